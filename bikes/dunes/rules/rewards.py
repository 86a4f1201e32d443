"""Rewards: a score that is a weighted sum of terms, under the standard endings."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from msgspec import Meta

from bikes.dunes.physics import TICK_SECONDS
from bikes.dunes.rules.endings import FALL_TICKS
from bikes.dunes.rules.standard import Rules
from bikes.dunes.rules.terms import METERS, Meter, PluginMeter
from bikes.dunes.state import BikeState
from bikes.dunes.terrain.track import Track
from bikes.files.validation import Record
from bikes.plugins import MAX_WEIGHT, plugin_rewards

Weight = Annotated[float, Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]


class RewardSettings(Record, frozen=True):
    distance: Annotated[Weight, Meta(description="per `track.length` covered")] = 1.0
    finish: Annotated[Weight, Meta(description="for reaching the finish line or the edge")] = 1.0
    pace: Annotated[
        Weight, Meta(description="per 10 m/s of mean speed, times the share of the track covered")
    ] = 0.0
    air_time: Annotated[Weight, Meta(description="per 10 s off the ground, the fall excluded")] = (
        0.0
    )
    flips: Annotated[Weight, Meta(description="per full turn that is landed")] = 0.0
    energy: Annotated[Weight, Meta(description="per 1,000 kJ; a negative weight saves energy")] = (
        0.0
    )
    level_fall: Annotated[
        Weight, Meta(description="for a level fall into the abyss; tumbling earns half")
    ] = 0.0
    fall_seconds: Annotated[
        float, Meta(ge=0.5, le=10, description="s, the length of the fall into the abyss")
    ] = 3.0

    @property
    def fall_ticks(self) -> int:
        return round(self.fall_seconds / TICK_SECONDS)


class Term(NamedTuple):
    """How a term is displayed and scaled."""

    label: str
    unit: str = ""
    scale: float = 1.0  # the amount, in `unit`, that earns the weight once


# The scales make a weight of 1 comparable to the reward for covering the track.
TERMS = {
    "pace": Term("mean speed", "m/s", 10.0),
    "air_time": Term("air time", "s", 10.0),
    "flips": Term("flips"),
    "energy": Term("energy", "kJ", 1000.0),
    "level_fall": Term("level in the fall"),
}
DEFAULT_WEIGHTS = {"distance": 1.0, "finish": 1.0}
BUILT_IN_TERMS = *DEFAULT_WEIGHTS, *TERMS


def get_term(name: str) -> Term:
    """Return the term `name`, which is a plug-in's unless it is in `TERMS`."""
    return TERMS.get(name) or Term(name)


class RewardRules(Rules):
    """Scores a ride on `track` by `weights`, by term name. Only those terms are measured."""

    def __init__(
        self, track: Track, weights: Mapping[str, float], fall_ticks: int = FALL_TICKS
    ) -> None:
        super().__init__(track, fall_ticks)
        self._weights = weights
        self._meters: dict[str, Meter] = {
            name: METERS[name]() if name in METERS else PluginMeter(plugin_rewards[name])
            for name in weights
            if name in METERS or name not in BUILT_IN_TERMS
        }
        self._tick = self._riding_ticks = 0

    @property
    def score(self) -> float:
        weights, share = self._weights, self.distance / self._track.length
        total = weights.get("distance", 0.0) * share
        total += weights.get("finish", 0.0) * (self.distance == self._track.end)
        for name, value in self.measure_terms().items():
            # Without the share, a sprint into the first dune would earn the most for pace.
            total += weights[name] * value / get_term(name).scale * (share if name == "pace" else 1)
        return total

    def measure_terms(self) -> dict[str, float]:
        terms = {name: meter.value for name, meter in self._meters.items()}
        if "pace" in self._weights:
            return {"pace": self.distance / (max(1, self._riding_ticks) * TICK_SECONDS)} | terms
        return terms

    def check_ending(self, state: BikeState, tick: int, has_crashed: bool) -> str | None:
        was_falling, seconds, self._tick = self.is_falling, (tick - self._tick) * TICK_SECONDS, tick
        if not was_falling:
            self._riding_ticks = tick
        ending = super().check_ending(state, tick, has_crashed)
        for meter in self._meters.values():
            meter.update(state, seconds, was_falling)
            if ending == "finished":
                meter.finish()
        return ending
