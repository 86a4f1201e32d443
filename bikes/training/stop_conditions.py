"""The limits at which training ends, for headless runs, the window and experiments alike."""

from typing import Annotated

from msgspec import Meta

from bikes.files.validation import Record


class StopConditions(Record, frozen=True):
    """Totals of `generations` and `ticks`, and wall `seconds`. The first one reached applies."""

    generations: Annotated[int, Meta(ge=1)] | None = None
    ticks: Annotated[int, Meta(ge=1)] | None = None
    seconds: Annotated[float, Meta(gt=0)] | None = None

    @property
    def is_unlimited(self) -> bool:
        return (self.generations, self.ticks, self.seconds) == (None, None, None)

    def get_reason(self, generation: int, ticks: int, seconds: float) -> str | None:
        """Return why to stop after `generation`, `ticks` and `seconds`, or None to continue."""
        if self.generations is not None and generation >= self.generations:
            return "all generations done"
        if self.ticks is not None and ticks >= self.ticks:
            return "all ticks done"
        # Time never ends the first generation, so that there is always a champion.
        if self.seconds is not None and seconds >= self.seconds and generation:
            return "time is up"
        return None
