"""The handles by which a bike's parts are dragged."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from bikes.dunes import Bike
from bikes.dunes.bike import BODY_GENES
from bikes.dunes.hull import Point

_SEARCH_SPANS = 1, 1 / 3, 1 / 9, 1 / 27, 1 / 81  # of a field's range
_SEARCH_OFFSETS = np.linspace(-1, 1, 9)


class Handle(NamedTuple):
    fields: tuple[str, ...]  # of `Bike`, that a drag changes
    get_point: Callable[[Bike], Point]  # in the chassis' frame

    def locate(self, bike: Bike) -> complex:
        """Return its position in m from the ground below the middle of `bike`."""
        return complex(*self.get_point(bike)) + 1j * (bike.travel + max(bike.radii))

    def drag_to(self, bike: Bike, target: complex) -> Bike:
        """Return the bike whose handle is nearest to `target`, by a coordinate search."""
        for span in _SEARCH_SPANS:
            for field in self.fields:
                low, high = BODY_GENES[field]
                values = getattr(bike, field) + span * (high - low) * _SEARCH_OFFSETS
                candidates = [replace(bike, **{field: v}) for v in values.round(3).clip(low, high)]
                bike = min([bike, *candidates], key=lambda each: abs(self.locate(each) - target))
        return bike


def _create_corner_handle(index: int, *fields: str) -> Handle:
    return Handle(fields, lambda bike: bike.outline[index])


HANDLES = {
    "rear wheel": Handle(("wheelbase", "rear_radius"), lambda bike: bike.axles[0]),
    "front wheel": Handle(("wheelbase", "front_radius"), lambda bike: bike.axles[1]),
    "weight": Handle(("weight_forward", "weight_height"), lambda bike: bike.centre),
    "hump": Handle(("hump", "hull_height"), lambda bike: (bike.hump * bike.hull_length, bike.roof)),
    "rear floor": _create_corner_handle(0, "rear_floor", "travel"),
    "front floor": _create_corner_handle(1, "front_floor", "travel"),
    "nose": _create_corner_handle(2, "hull_length", "nose_height"),
    "front shoulder": _create_corner_handle(3, "front_shoulder"),
    "front top": _create_corner_handle(4, "front_top", "hull_height"),
    "rear top": _create_corner_handle(5, "rear_top", "hull_height"),
    "rear shoulder": _create_corner_handle(6, "rear_shoulder"),
    "tail": _create_corner_handle(7, "hull_length", "tail_height"),
}
