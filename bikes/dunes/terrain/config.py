"""Track settings: a Perlin-noise recipe or explicit points."""

import math
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta, to_builtins
from msgspec.structs import force_setattr, replace

from bikes.dunes.conversion import convert_fields, convert_value
from bikes.dunes.sensors import ALL_SENSORS, SENSORS
from bikes.dunes.terrain.carving import MIN_SPACING, POINT_SPACING, Profile, compute_footprint
from bikes.dunes.terrain.generation import Recipe
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS, ObstacleConfig
from bikes.dunes.terrain.profile_csv import read_profile_csv
from bikes.dunes.terrain.track import Track
from bikes.dunes.terrain.world import EARTH_GRAVITY
from bikes.files.errors import InputError
from bikes.files.lookup import find_file
from bikes.files.reading import read_toml
from bikes.files.validation import Record, is_float_table, list_non_defaults, validate

MIN_LENGTH, MAX_LENGTH = 20, 20_000  # m
MAX_RISE = 1_000  # m above or below the start
MAX_RATE = 50  # obstacles of one kind per km

Coordinate = Annotated[float, Meta(ge=-100_000, le=100_000)]


def _describe_rate(plural: str) -> Meta:
    return Meta(ge=0, le=MAX_RATE, description=f"{plural} per km")


def _describe_size(kind: str, measure: str) -> Meta:
    bounds = OBSTACLE_KINDS[kind]
    return Meta(ge=bounds.min_size, le=bounds.max_size, description=f"m, {measure}")


class TrackConfig(Record, frozen=True):
    """The `track` section of the settings, and the contents of a track file."""

    name: Annotated[str, Meta(max_length=200, description="shown in the window and reports")] = (
        "dunes"
    )
    length: Annotated[
        float, Meta(ge=MIN_LENGTH, le=MAX_LENGTH, description="m from start to finish")
    ] = 400.0
    height: Annotated[float, Meta(ge=0, le=50, description="m, scale of the last dunes")] = 13.2
    wavelength: Annotated[float, Meta(ge=5, le=500, description="m, scale of a dune's width")] = (
        22.0
    )
    octaves: Annotated[
        int, Meta(ge=1, le=6, description="layers of noise, each half as wide as the last")
    ] = 2
    roughness: Annotated[
        float, Meta(ge=0, le=1, description="each layer's height as a share of the last one's")
    ] = 0.55
    points: Annotated[
        tuple[tuple[Coordinate, Coordinate], ...],
        Meta(max_length=100_000, description="[x, y] in m; if given, they replace the recipe"),
    ] = ()
    bottomless: Annotated[bool, Meta(description="the ground ends in an abyss")] = False
    endless: Annotated[
        bool, Meta(description="no finish; the height and sizes are reached at 1 km, and grow on")
    ] = False
    obstacle_start: Annotated[
        float, Meta(ge=10, le=MAX_LENGTH, description="m of plain dunes before any obstacle")
    ] = 40.0
    gap_rate: Annotated[float, _describe_rate("ramps with a gap")] = 0.0
    gap_size: Annotated[float, _describe_size("gap", "the width of the last gaps")] = 10.0
    drop_rate: Annotated[float, _describe_rate("drops")] = 0.0
    drop_size: Annotated[float, _describe_size("drop", "the height of the last drops")] = 3.0
    step_rate: Annotated[float, _describe_rate("steps up")] = 0.0
    step_size: Annotated[float, _describe_size("step", "the height of the last steps")] = 1.2
    boulders_rate: Annotated[float, _describe_rate("boulder fields")] = 0.0
    boulders_size: Annotated[
        float, _describe_size("boulders", "the height of the last boulders")
    ] = 0.6
    sand_rate: Annotated[float, _describe_rate("patches of soft sand")] = 0.0
    sand_size: Annotated[float, _describe_size("sand", "the length of the last patches")] = 20.0
    slick_rate: Annotated[float, _describe_rate("domes of slick rock")] = 0.0
    slick_size: Annotated[float, _describe_size("slick", "the height of the last domes")] = 2.0
    arch_rate: Annotated[float, _describe_rate("low arches")] = 0.0
    arch_size: Annotated[
        float, _describe_size("arch", "the height of the mound before the last arches")
    ] = 0.8
    obstacles: Annotated[
        tuple[ObstacleConfig, ...],
        Meta(max_length=2_000, description="{kind, x, size} by x, to cut into `points`"),
    ] = ()
    gravity: Annotated[
        float, Meta(ge=1, le=30, description="m/s²; Moon 1.62, Mars 3.71, Jupiter 24.79")
    ] = EARTH_GRAVITY
    friction: Annotated[
        float, Meta(ge=0.02, le=2, description="multiplies the grip of all ground")
    ] = 1.0

    def __post_init__(self) -> None:
        convert_fields(self)
        if self.points:
            _validate_points(self.points)
        if self.obstacles:
            if not self.points:
                raise InputError("obstacles: they need points; a recipe takes rates and sizes")
            entries = [to_builtins(entry) for entry in self.obstacles]
            obstacles = validate(entries, tuple[ObstacleConfig, ...], "obstacles")
            force_setattr(self, "obstacles", obstacles)
            _validate_footprints(self._create_profile(), self.points[0][0])

    @property
    def is_endless(self) -> bool:
        """Whether its courses have neither a finish nor an abyss."""
        return self.endless and not (self.bottomless or self.points)

    @property
    def sensor_names(self) -> tuple[str, ...]:
        """The `sensor_names` of its courses."""
        has_obstacles = self.obstacles if self.points else self._get_obstacle_recipes()
        return ALL_SENSORS if has_obstacles else SENSORS

    def build(self, seed: int = 0, height_scale: float = 1.0) -> Track:
        """Return the course `seed`, with a recipe's heights multiplied by `height_scale`.

        Raises `InputError` if a field or an argument is out of range.
        """
        config, seed = _validate_config(self), _validate_seed(seed)
        scale = convert_value(height_scale)
        if not (isinstance(scale, int | float) and 0 <= scale < math.inf):
            raise InputError(f"height_scale must be a finite number >= 0, got {scale!r}")
        source = config._create_profile() if self.points else config._create_recipe(seed, scale)
        return Track(self.name, source, self.bottomless, config.gravity, config.friction)

    def _create_profile(self) -> Profile:
        origin = self.points[0][0]
        obstacles = tuple(replace(each, x=each.x - origin) for each in self.obstacles)
        return Profile(np.array(self.points) - (origin, 0.0), obstacles)

    def _create_recipe(self, seed: int, height_scale: float) -> Recipe:
        dunes = self.length, self.height, self.wavelength, self.octaves, self.roughness
        obstacles = self._get_obstacle_recipes(), self.obstacle_start
        return Recipe(*dunes, self.endless, *obstacles, seed, height_scale)

    def _get_obstacle_recipes(self) -> dict[str, tuple[float, float]]:
        return {
            kind: (rate, getattr(self, f"{kind}_size"))
            for kind in OBSTACLE_KINDS
            if (rate := getattr(self, f"{kind}_rate"))
        }


# The fields that have no effect beside `points`.
RECIPE_FIELDS = tuple(
    name
    for name in TrackConfig.__struct_fields__
    if name not in ("name", "points", "obstacles", "bottomless", "gravity", "friction")
)


@lru_cache(maxsize=8)
def _validate_config(config: TrackConfig) -> TrackConfig:
    """A config built in Python is unvalidated, and invalid values can crash `noise`."""
    return validate(to_builtins(config), TrackConfig, "track")


def _validate_seed(seed: object) -> int:
    seed = convert_value(seed)
    if not (isinstance(seed, int | float) and seed >= 0 and seed % 1 == 0):
        raise InputError(f"seed must be an integer >= 0, got {seed!r}")
    return int(seed)


def _validate_points(points: tuple[tuple[float, float], ...]) -> None:
    if not isinstance(points, tuple):
        raise InputError(f"points: expected a list of [x, y], got {points!r}")
    if not (is_float_table(points) and set(map(len, points)) == {2}):
        for index, point in enumerate(points):
            match point:
                case (int() | float(), int() | float()):
                    continue
            raise InputError(f"points[{index}]: expected [x, y], got {point!r}")
    for index, ((previous_x, _), (x, y)) in enumerate(pairwise(points), start=1):
        if x < previous_x:
            raise InputError(f"points[{index}]: out of order: x = {x:g} comes after {previous_x:g}")
        if x - previous_x < MIN_SPACING - 1e-9:
            raise InputError(
                f"points[{index}]: too close to the point before; x must grow by {MIN_SPACING} m"
            )
        if abs(y - points[0][1]) > MAX_RISE:
            raise InputError(f"points[{index}]: over {MAX_RISE:,} m above or below the start")
    length = points[-1][0] - points[0][0]
    if not MIN_LENGTH <= length <= MAX_LENGTH:
        raise InputError(f"points: they span {length:g} m, not {MIN_LENGTH} to {MAX_LENGTH:,} m")


def _validate_footprints(profile: Profile, origin: float) -> None:
    limit, limit_name = 0.0, "the start"
    for index, obstacle in enumerate(profile.obstacles):
        left, right = compute_footprint(obstacle.lay_out())
        extent = f"obstacles[{index}]: it occupies x = {left + origin:g} to {right + origin:g}"
        if left <= limit:
            raise InputError(f"{extent}, which must be after {limit_name} at {limit + origin:g}")
        if right + POINT_SPACING > (length := profile.points[-1, 0]):
            raise InputError(f"{extent}, which must be before the finish at {length + origin:g}")
        limit, limit_name = right, f"the end of obstacles[{index}]"


def require_track_effect(track: TrackConfig, source: object, keys: Iterable[str]) -> None:
    """Raise an `InputError` that names `source` if `track` ignores any of its fields `keys`."""
    absent = [kind for kind in OBSTACLE_KINDS if not getattr(track, f"{kind}_rate")]
    reasons = {f"{kind}_size": f"track.{kind}_rate is 0" for kind in absent}
    if len(absent) == len(OBSTACLE_KINDS):
        reasons["obstacle_start"] = "every obstacle's rate is 0"
    elif track.obstacle_start >= track.length and not track.endless:
        late_keys = (
            "obstacle_start",
            *(f"{kind}_rate" for kind in OBSTACLE_KINDS if kind not in absent),
        )
        reasons |= dict.fromkeys(late_keys, "track.obstacle_start is not before track.length")
    if track.points:
        reasons = dict.fromkeys(RECIPE_FIELDS, f"the track '{track.name}' is a list of points")
    for key in keys:
        if key in reasons:
            raise InputError(f"{source}: track.{key}: no effect, as {reasons[key]}; remove it")


def load_track_config(name: str | os.PathLike[str], bottomless: bool = False) -> TrackConfig:
    """Read the track file `name`, a path or a bare name. Raises `InputError` if it is invalid.

    The track is bottomless if the file or `bottomless` says so.
    """
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"name must be a track's name or path, got {name!r}")
    if bottomless not in (False, True):
        raise InputError(f"bottomless must be True or False, got {bottomless!r}")
    path = find_file("track", os.fspath(name))
    config = _load_csv(path) if path.suffix.lower() in (".csv", ".tsv") else _load_toml(path)
    return replace(config, bottomless=True) if bottomless else config


def _load_toml(path: Path) -> TrackConfig:
    table = read_toml(path, "track")
    if table.get("points") == []:
        raise InputError(f"{path}: points: the list is empty")
    config = validate({"name": path.stem} | table, TrackConfig, path)
    require_track_effect(config, path, list_non_defaults(config))
    return config


def _load_csv(path: Path) -> TrackConfig:
    points = read_profile_csv(path)
    try:
        return validate({"name": path.stem, "points": list(points.values())}, TrackConfig, path)
    except InputError as error:
        lines, pattern = list(points), r"points\[(\d+)\](?:\[\d\])?: "
        message = re.sub(pattern, lambda match: f"line {lines[int(match[1])]}: ", str(error))
        raise InputError(message) from None


def load_track(name: str | os.PathLike[str], seed: int = 0, bottomless: bool = False) -> Track:
    """Return the course `seed` of `load_track_config(name, bottomless)`."""
    return load_track_config(name, bottomless).build(seed)
