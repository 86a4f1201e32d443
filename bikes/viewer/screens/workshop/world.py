"""The controls for gravity and friction."""

from collections.abc import Callable

from bikes.dunes.terrain.world import FRICTIONS, GRAVITIES
from bikes.viewer.graphics.canvas import Rect
from bikes.viewer.screens.base import Response
from bikes.viewer.widgets.form import Form


def add_world_choices(
    form: Form, rects: list[Rect], gravity: float, friction: float, update: Callable[..., Response]
) -> None:
    """Add the presets of each to one of two `rects`. `update` takes either as a keyword."""
    form.add_choice(rects[0], GRAVITIES, gravity, lambda value: update(gravity=value))
    form.add_choice(rects[1], FRICTIONS, friction, lambda value: update(friction=value))
