"""The ride as a Gymnasium environment: `gymnasium.make("bikes.lab.gym:Dunes-v0")`."""

from copy import deepcopy
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from bikes.dunes import Bike, Ride
from bikes.dunes.bike import STOCK_BIKE
from bikes.dunes.ride import DECISION_SECONDS
from bikes.dunes.terrain.config import load_track_config
from bikes.files.errors import InputError
from bikes.settings.seeds import USER_SEEDS

if TYPE_CHECKING:
    from bikes.viewer.env_renderer import EnvRenderer

type Floats = NDArray[np.float64]


class DunesEnv(gymnasium.Env[Floats, Floats]):
    """A step is one decision. Rewards add up to the ride's score.

    Spaces are float64, so a network sees and does exactly what it does in `evaluate`. It can be
    copied and pickled at any step. Invalid arguments raise `InputError`, a `ValueError`.
    """

    metadata = {"render_modes": ["human", "rgb_array"], "render_fps": round(1 / DECISION_SECONDS)}

    def __init__(
        self,
        track: str | Path = "dunes",
        bottomless: bool = False,
        bike: Bike = STOCK_BIKE,
        render_mode: str | None = None,
    ) -> None:
        modes = None, *self.metadata["render_modes"]
        _require(isinstance(track, str | Path), "track", "a name or a path", track)
        _require(isinstance(bottomless, Integral | np.bool_), "bottomless", "a bool", bottomless)
        _require(isinstance(bike, Bike), "bike", "a Bike", bike)
        _require(render_mode in modes, "render_mode", f"one of {modes}", render_mode)
        self._track, self._bike = load_track_config(track, bool(bottomless)), bike
        shape = (len(self._track.sensor_names),)
        self.observation_space = gymnasium.spaces.Box(0.0, 1.0, shape, np.float64)
        self.action_space = gymnasium.spaces.Box(0.0, 1.0, (1,), np.float64)
        self.render_mode = render_mode
        self._renderer: EnvRenderer | None = None
        self._ride: Ride | None = None
        self._seed = 0
        self._outputs: list[float] = []  # since the last reset

    def __getstate__(self) -> tuple[dict[str, Any], bool]:
        """Box2D worlds and OpenGL contexts cannot be pickled, so they are left out."""
        return deepcopy(vars(self) | {"_ride": None, "_renderer": None}), self._ride is not None

    def __setstate__(self, state: tuple[dict[str, Any], bool]) -> None:
        """Rebuild the ride from its seed and outputs, which determine it exactly."""
        attributes, has_ride = state
        vars(self).update(attributes)
        if has_ride:
            self._ride = Ride(self._track.build(self._seed), self._bike)
            for output in self._outputs:
                self._ride.step(output)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Start a ride. `seed` is the track's seed, as in `--track-seed`."""
        is_valid = seed is None or (isinstance(seed, Integral) and seed >= 0)
        _require(is_valid, "seed", "an integer >= 0", seed)
        _require(not options, "options", "none", options)
        seed = None if seed is None else int(seed)
        super().reset(seed=seed)
        self._seed = int(self.np_random.integers(USER_SEEDS)) if seed is None else seed
        self._ride = Ride(self._track.build(self._seed), self._bike)
        self._score, self._outputs = 0.0, []
        if self.render_mode == "human":
            self.render()
        return np.array(self._ride.sensors), {"track_seed": self._seed}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        """Take one decision. `action` is one number, in any container; it is clipped to [0, 1]."""
        ride, output = self._get_ride(), _convert_action(action)
        ride.step(output)
        self._outputs.append(output)
        previous_score, self._score = self._score, ride.rules.score
        info: dict[str, Any] = {"distance": ride.rules.distance, "seconds": ride.seconds}
        truncated = False
        if ride.outcome:
            info["ending"] = ride.outcome.ending
            truncated = ride.outcome.ending == "timed_out"
        if self.render_mode == "human":
            self.render()
        terminated = ride.outcome is not None and not truncated
        return np.array(ride.sensors), self._score - previous_score, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        ride = self._get_ride()
        if self._renderer is None:
            from bikes.viewer.env_renderer import EnvRenderer

            self._renderer = EnvRenderer(self._track, is_human=self.render_mode == "human")
        return self._renderer.render(ride, self._seed, self._outputs)

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer = None

    def _get_ride(self) -> Ride:
        if self._ride is None:
            raise gymnasium.error.ResetNeeded("call reset() before step() or render()")
        return self._ride


def _require(is_valid: bool, name: str, expected: str, value: object) -> None:
    if not is_valid:
        raise InputError(f"{name}: expected {expected}, got {value!r}")


def _convert_action(action: Any) -> float:
    try:
        output = float(np.asarray(action).item() + 0)  # the sum rejects text
    except TypeError, ValueError:
        output = np.nan
    _require(not np.isnan(output), "action", "one number", action)
    return min(max(output, 0.0), 1.0)


gymnasium.register("Dunes-v0", f"{__name__}:DunesEnv")
