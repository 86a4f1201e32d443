"""The rules of an ordinary ride."""

from math import nextafter

from bikes.dunes.physics import TICK_SECONDS
from bikes.dunes.rules.endings import FALL_TICKS
from bikes.dunes.state import BikeState
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.dunes.terrain.track import Track

RULES_VERSION = 2
STALL_DISTANCE = 3.0  # m of new ground that a bike must gain within STALL_SECONDS
STALL_SECONDS = 4.0
STALL_TICKS = round(STALL_SECONDS / TICK_SECONDS)
MIN_X = -20.0  # m; a bike behind it has stalled
MIN_PACE = 2.0  # m/s; with GRACE_SECONDS it sets the timeout
GRACE_SECONDS = 10.0
ENDLESS_TIMEOUT = 600.0  # s
PIT_MARGIN = 1.0  # m below a gap's rim, from where the centre of mass cannot climb back


def compute_timeout(track: Track) -> float:
    """Return the seconds after which a ride on `track` ends at its next milestone."""
    return ENDLESS_TIMEOUT if track.is_endless else track.length / MIN_PACE + GRACE_SECONDS


class Rules:
    """Tracks the progress of one ride on `track`, and decides its ending and score."""

    def __init__(self, track: Track, fall_ticks: int = FALL_TICKS) -> None:
        self.fall_ticks = fall_ticks
        self.distance = 0.0  # m
        self.max_air = 0.0  # m above the ground, the fall excluded
        self.is_falling = False  # past the edge of a bottomless track
        self._track, self._timeout = track, compute_timeout(track)
        self._next_milestone = 0.0  # m
        self._deadline = STALL_TICKS

    @property
    def score(self) -> float:
        """The distance as a fraction of the track's `length`, plus 1 for finishing."""
        return self.distance / self._track.length + (self.distance == self._track.end)

    def measure_terms(self) -> dict[str, float]:
        """Return the amount so far of each rewarded term, other than distance and finish."""
        return {}

    def get_stall_fraction(self, tick: int) -> float:
        """Return the fraction of the stall timeout that has elapsed at `tick`."""
        return 0.0 if self.is_falling else min(1.0, 1 - (self._deadline - tick) / STALL_TICKS)

    def check_ending(self, state: BikeState, tick: int, has_crashed: bool) -> str | None:
        """Record the progress in `state` at `tick`. Return a key of `ENDINGS` if the ride ends."""
        if self.is_falling:
            return self._check_fall(state, tick) if tick >= self._deadline else None
        if (x := state.x) > self.distance:
            self.distance = x
            if x >= self._next_milestone:
                ending = self._pass_milestone(x, tick)
                if ending or self.is_falling:
                    return ending
        if state.air > self.max_air:
            self.max_air = state.air
        if state.obstacle and (ending := _check_obstacle(state.obstacle, state, has_crashed)):
            return ending
        if has_crashed:
            return "overturned"
        return "stalled" if tick >= self._deadline or x < MIN_X else None

    def _check_fall(self, state: BikeState, tick: int) -> str | None:
        """Extend the fall by up to `STALL_TICKS` until the bike is clear of the edge."""
        extra_ticks = tick - self._deadline
        if state.is_clear_of_edge:
            self.fall_ticks += extra_ticks
            return "fell"
        if extra_ticks < STALL_TICKS:
            return None
        # Only a distance equal to the track's end scores as a finish.
        self.distance, self.is_falling = nextafter(self.distance, 0), False
        return "stalled"

    def _pass_milestone(self, x: float, tick: int) -> str | None:
        end = self._track.end
        if x >= end:
            self.distance, self._deadline = end, tick + self.fall_ticks
            self.is_falling = self._track.bottomless
            return None if self.is_falling else "finished"
        if tick * TICK_SECONDS > self._timeout:
            return "timed_out"
        self._next_milestone, self._deadline = min(x + STALL_DISTANCE, end), tick + STALL_TICKS
        return None


def _check_obstacle(obstacle: Obstacle, state: BikeState, has_crashed: bool) -> str | None:
    if (pit := obstacle.pit) and pit.left < state.x < pit.right:
        return "fell_in_gap" if has_crashed or state.y < pit.rim - PIT_MARGIN else None
    if obstacle.arch:  # the only way past an arch is under it
        (left, ceiling), (right, _) = obstacle.arch.vertices[:2]
        return "overturned" if left < state.x < right and state.y > ceiling else None
    return None
