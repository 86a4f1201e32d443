"""Bike parameters, and the geometry, mass and motor derived from them."""

import math
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, inspect

from bikes.dunes.conversion import convert_fields
from bikes.dunes.hull import (
    STOCK_END,
    HullEnd,
    Point,
    compute_area_ratio,
    compute_corners,
    compute_height_ratio,
)
from bikes.files.validation import Record

MOTOR_TORQUE = 1300.0  # N·m at gearing 1
MOTOR_SPIN = 70.0  # rad/s at gearing 1; gearing keeps torque × spin, the power, fixed
MAX_SPIN = 30 * math.pi  # rad/s; Box2D clamps a body to a quarter turn per tick
MOTOR_MASS = 35.0  # kg
HULL_DENSITY = 25.0  # kg/m²
FRAME_DENSITY = 6.0  # kg per m of wheelbase and strut
WHEEL_DENSITY = 14.0  # kg/m²
HUB_MASS = 3.0  # kg
BASIC_GENE_COUNT = 12  # the genes before those of the outline; older runs store only these

_Floor = Annotated[
    float, Meta(ge=0.28, le=0.47, description="hull lengths from the middle to the floor's end")
]
_TipHeight = Annotated[float, Meta(ge=0.1, le=0.7, description="hull heights above the floor")]
_Shoulder = Annotated[float, Meta(ge=-1.0, le=1.0, description="from a flat slope to a square one")]
_Top = Annotated[float, Meta(ge=-1.0, le=1.0, description="from a peak to a roof up to the end")]


class Bike(Record, frozen=True):
    """Lengths are in the chassis' frame: x forward, y up, from the middle of the hull's floor."""

    rear_radius: Annotated[float, Meta(ge=0.3, le=0.75, description="m")] = 0.45
    front_radius: Annotated[float, Meta(ge=0.3, le=0.75, description="m")] = 0.45
    wheelbase: Annotated[float, Meta(ge=1.5, le=3.0, description="m between the axles")] = 2.2
    hull_length: Annotated[float, Meta(ge=1.2, le=2.6, description="m")] = 2.0
    hull_height: Annotated[
        float, Meta(ge=0.5, le=1.1, description="m that the back rises over floor and wheels")
    ] = 0.7
    hump: Annotated[
        float, Meta(ge=-0.25, le=0.25, description="hull lengths from the middle to the top")
    ] = 0.1
    weight_forward: Annotated[
        float, Meta(ge=-0.25, le=0.25, description="hull lengths from the middle to the weight")
    ] = 0.0
    weight_height: Annotated[
        float, Meta(ge=0.05, le=0.6, description="hull heights from the floor to the weight")
    ] = 0.15
    stiffness: Annotated[float, Meta(ge=1.5, le=4.0, description="Hz, the hull's bounce")] = 2.2
    travel: Annotated[float, Meta(ge=0.15, le=0.6, description="m from axle to floor")] = 0.3
    gearing: Annotated[
        float, Meta(ge=0.5, le=2.0, description="multiplies torque, divides top spin")
    ] = 1.0
    rear_drive: Annotated[
        float, Meta(ge=0.0, le=1.0, description="the rear wheel's share of the torque")
    ] = 0.6
    front_floor: _Floor = STOCK_END.floor
    nose_height: _TipHeight = STOCK_END.tip_height
    front_shoulder: _Shoulder = STOCK_END.shoulder
    front_top: _Top = STOCK_END.top
    rear_floor: _Floor = STOCK_END.floor
    tail_height: _TipHeight = STOCK_END.tip_height
    rear_shoulder: _Shoulder = STOCK_END.shoulder
    rear_top: _Top = STOCK_END.top

    def __post_init__(self) -> None:
        convert_fields(self)

    @property
    def radii(self) -> tuple[float, float]:
        return self.rear_radius, self.front_radius

    @property
    def axles(self) -> tuple[Point, Point]:
        """Rear and front, with the springs relaxed. Both wheels reach equally far down."""
        clearance = self.travel + max(self.radii)
        half = self.wheelbase / 2
        return (-half, self.rear_radius - clearance), (half, self.front_radius - clearance)

    @property
    def roof(self) -> float:
        """The hull's height in m: above the wheels, so that no bike can ride upside down."""
        return self.hull_height + max(0.0, max(self.radii) - self.travel)

    @property
    def outline(self) -> tuple[Point, ...]:
        """The convex hull that collides, anticlockwise from the rear of the floor."""
        corners, roof = compute_corners(self.hump, *self._ends), self.roof
        return tuple((x * self.hull_length, y * roof) for x, y in corners)

    @property
    def waist(self) -> tuple[float, float]:
        """The line from tail to nose, below the back: its height at x = 0, and its slope."""
        nose, tail = self.nose_height * self.roof, self.tail_height * self.roof
        return (nose + tail) / 2, (nose - tail) / self.hull_length

    @property
    def _ends(self) -> tuple[HullEnd, HullEnd]:
        front = HullEnd(self.front_floor, self.nose_height, self.front_shoulder, self.front_top)
        return front, HullEnd(self.rear_floor, self.tail_height, self.rear_shoulder, self.rear_top)

    @property
    def centre(self) -> Point:
        """The chassis' centre of mass. It sinks with the outline above it, so it stays inside."""
        ratio = compute_height_ratio(self.weight_forward, self.hump, *self._ends)
        return self.weight_forward * self.hull_length, self.weight_height * self.roof * ratio**2

    @property
    def chassis_mass(self) -> float:
        frame = FRAME_DENSITY * (self.wheelbase + 2 * self.travel)
        hull = HULL_DENSITY * 0.75 * self.hull_length * self.roof
        return MOTOR_MASS + frame + hull * compute_area_ratio(self.hump, *self._ends)

    @property
    def chassis_inertia(self) -> float:
        """kg·m² about the centre of mass, as a slab that reaches both axles."""
        length = max(self.hull_length, self.wheelbase)
        return self.chassis_mass * (length**2 + self.roof**2) / 12

    @property
    def wheel_masses(self) -> tuple[float, ...]:
        return tuple(HUB_MASS + WHEEL_DENSITY * math.pi * radius**2 for radius in self.radii)

    @property
    def mass(self) -> float:
        return self.chassis_mass + sum(self.wheel_masses)

    @property
    def torque(self) -> float:
        return MOTOR_TORQUE * self.gearing

    @property
    def top_spin(self) -> float:
        """rad/s. Past `MAX_SPIN`, the motor would accelerate the chassis without limit."""
        return min(MOTOR_SPIN / self.gearing, MAX_SPIN)

    @property
    def genes(self) -> tuple[float, ...]:
        """Each field, normalized to [0, 1] between its bounds."""
        return tuple(
            (getattr(self, name) - low) / (high - low) for name, (low, high) in BODY_GENES.items()
        )

    @classmethod
    def from_genes(cls, genes: Sequence[float]) -> Bike:
        """Return the bike whose `genes` are given, one in [0, 1] per field.

        With only `BASIC_GENE_COUNT` of them, the outline is the stock one.
        """
        # Rounding keeps files readable, and makes the round trip through genes exact.
        bounds = zip(genes, BODY_GENES.values(), strict=len(genes) != BASIC_GENE_COUNT)
        return cls(*(round(low + gene * (high - low), 4) for gene, (low, high) in bounds))


def _get_gene_bounds() -> dict[str, tuple[float, float]]:
    record = inspect.type_info(Bike)
    assert isinstance(record, inspect.StructType)
    bounds = {}
    for field in record.fields:
        match field.type:
            case inspect.Metadata(type=inspect.FloatType(ge=float(low), le=float(high))):
                bounds[field.name] = low, high
    return bounds


BODY_GENES = _get_gene_bounds()
STOCK_BIKE = Bike()
