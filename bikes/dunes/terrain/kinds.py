"""The kinds of obstacle, and the entry that places one on a track."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from msgspec import Meta

from bikes.dunes.conversion import convert_fields
from bikes.dunes.terrain import layouts
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.files.errors import InputError, format_suggestion
from bikes.files.validation import Record


class ObstacleKind(NamedTuple):
    """How a kind of obstacle is displayed, sized and shaped. Sizes are in m."""

    label: str
    symbol: str
    colour: str  # on maps and in figures
    min_size: float
    typical_size: float  # its sensor reads 0.75 at this size
    max_size: float
    lay_out: Callable[[float, float], Obstacle]  # from x and size


OBSTACLE_KINDS = {
    "gap": ObstacleKind("gap", "∪", "#E4572E", 1.0, 10.0, 60.0, layouts.lay_out_gap),
    "drop": ObstacleKind("drop", "▼", "#F3A712", 0.3, 3.0, 30.0, layouts.lay_out_drop),
    "step": ObstacleKind("step up", "▲", "#76B041", 0.1, 1.2, 5.0, layouts.lay_out_step),
    "boulders": ObstacleKind("boulders", "●", "#A8A29E", 0.1, 0.6, 1.5, layouts.lay_out_boulders),
    "sand": ObstacleKind("soft sand", "≈", "#F5E6A8", 2.0, 20.0, 100.0, layouts.lay_out_sand),
    "slick": ObstacleKind("slick rock", "◆", "#56B4E9", 0.2, 2.0, 12.0, layouts.lay_out_slick),
    "arch": ObstacleKind("low arch", "∩", "#CC79A7", 0.1, 0.8, 1.5, layouts.lay_out_arch),
}


class ObstacleConfig(Record, frozen=True):
    """One entry of a track file's `obstacles`."""

    kind: Annotated[str, Meta(description="a key of OBSTACLE_KINDS")]
    x: Annotated[float, Meta(description="m, where it starts")]
    size: Annotated[float, Meta(description="m, measured as the recipe's size of this kind is")]

    def __post_init__(self) -> None:
        convert_fields(self)
        if self.kind not in OBSTACLE_KINDS:
            hint = format_suggestion(str(self.kind), OBSTACLE_KINDS)
            raise InputError(f"kind: unknown value {self.kind!r}; {hint}")
        low, high = OBSTACLE_KINDS[self.kind].min_size, OBSTACLE_KINDS[self.kind].max_size
        if not (isinstance(self.size, int | float) and low <= self.size <= high):
            raise InputError(f"size must be from {low:g} to {high:g} m, got {self.size!r}")

    def lay_out(self) -> Obstacle:
        """Return the geometry, from level ground at y = 0."""
        return OBSTACLE_KINDS[self.kind].lay_out(self.x, self.size)
