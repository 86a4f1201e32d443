"""The parameters of the arena. Lengths are in px and times in ticks."""

from typing import Annotated, Literal

from msgspec import Meta

from bikes.files.validation import Record

POLICY_KEYS = "brain", "bearing", "inputs", "activation"  # they define a genome's function
_PRESETS = {
    "bearing": {"default": "absolute", "classic": "relative"},
    "inputs": {"default": "centred", "classic": "raw"},
    "activation": {"default": "tanh", "classic": "sigmoid"},
    "approach": {"default": "signed", "classic": "gains"},
}


class ArenaSettings(Record, frozen=True):
    preset: Annotated[
        Literal["default", "classic"],
        Meta(description="decides the next four, where they say `preset`"),
    ] = "default"
    bearing: Annotated[
        Literal["preset", "absolute", "relative"],
        Meta(description="the target's direction: on the map, or from the sprite's heading"),
    ] = "preset"
    inputs: Annotated[
        Literal["preset", "centred", "raw"],
        Meta(description="layered networks get readings in [-1, 1], or as they are"),
    ] = "preset"
    activation: Annotated[
        Literal["preset", "tanh", "sigmoid"], Meta(description="of layered networks")
    ] = "preset"
    approach: Annotated[
        Literal["preset", "signed", "gains"],
        Meta(description="retreating costs what approaching earns, or is free"),
    ] = "preset"
    brain: Annotated[Literal["layered", "neat"], Meta(description="what evolves")] = "layered"
    size: Annotated[float, Meta(ge=100, le=10_000, description="px, the square's side")] = 600.0
    checkpoints: Annotated[int, Meta(ge=1, le=200, description="per layout")] = 20
    reach: Annotated[float, Meta(ge=1, le=500, description="px, the pick-up radius")] = 15.0
    trials: Annotated[int, Meta(ge=1, le=50, description="per layout, each from a new spawn")] = 5
    ticks: Annotated[int, Meta(ge=1, le=10_000, description="per trial")] = 300
    thrust: Annotated[float, Meta(ge=0.01, le=50, description="px per tick²")] = 1.0
    glide: Annotated[float, Meta(ge=0, le=0.99, description="share of speed kept each tick")] = 0.8
    approach_reward: Annotated[float, Meta(ge=0, le=1e3, description="score per px")] = 0.01
    collect_reward: Annotated[float, Meta(ge=0, le=1e3, description="score per checkpoint")] = 1.0
    move_cost: Annotated[float, Meta(ge=0, le=1e3, description="score per tick of moving")] = 0.002
    still_cost: Annotated[float, Meta(ge=0, le=1e3, description="score per tick at rest")] = 0.004

    def resolve_key(self, name: str) -> str:
        """Return the setting `name`, or the preset's value for it if it is `preset`."""
        value: str = getattr(self, name)
        return _PRESETS[name][self.preset] if value == "preset" else value

    @property
    def top_speed(self) -> float:
        return self.thrust / (1 - self.glide)
