"""The ways in which a ride ends, and the record of a ride that has ended."""

from typing import NamedTuple

from bikes.dunes.physics import TICK_SECONDS

FALL_TICKS = 180  # of free fall past the edge of a bottomless track, by default


class Ending(NamedTuple):
    """How an ending is counted and displayed."""

    label: str
    symbol: str
    colour: str  # in figures
    is_success: bool = False


ENDINGS = {
    "finished": Ending("finished", "⚑", "#009E73", is_success=True),
    "fell": Ending("fell", "↓", "#CC79A7", is_success=True),
    "overturned": Ending("overturned", "↺", "#D55E00"),
    "fell_in_gap": Ending("fell in a gap", "∪", "#7B3294"),
    "stalled": Ending("stalled", "■", "#0072B2"),
    "timed_out": Ending("timed out", "◷", "#999999"),
}


class Outcome(NamedTuple):
    """The result of one ride."""

    ending: str  # a key of ENDINGS
    distance: float  # m, the furthest point reached
    seconds: float  # simulated, any free fall included
    ticks: int
    score: float
    fall_ticks: int = FALL_TICKS  # of the free fall, if the ending is `fell`

    @property
    def finished(self) -> bool:
        """Whether the bike reached the finish line, or the edge of a bottomless track."""
        return ENDINGS[self.ending].is_success

    @property
    def pace(self) -> float:
        """m/s, excluding any free fall."""
        fall_seconds = (self.ending == "fell") * self.fall_ticks * TICK_SECONDS
        return self.distance / (self.seconds - fall_seconds)
