"""Edits of a track's settings. Each returns a valid `TrackConfig`, or raises `InputError`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from bikes.dunes import TrackConfig
from bikes.dunes.terrain.carving import POINT_SPACING, Points, compute_footprint
from bikes.dunes.terrain.config import RECIPE_FIELDS
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS, ObstacleConfig
from bikes.files.errors import InputError
from bikes.files.validation import list_non_defaults, to_table, validate
from bikes.files.writing import write_toml

_DEFAULTS = TrackConfig()
_MAX_SHIFT = 15  # m by which an obstacle is moved to find room
_MAX_EDGE_LENGTH = 2 * POINT_SPACING  # m; longer edges are subdivided for sculpting


def update_track(config: TrackConfig, **fields: Any) -> TrackConfig:
    """Return `config` with `fields`. Values that lose their effect return to their defaults."""
    if isinstance(points := fields.get("points"), np.ndarray):
        fields["points"] = points.tolist()
    config = replace(config, **fields)
    absent = [kind for kind in OBSTACLE_KINDS if not getattr(config, f"{kind}_rate")]
    unused = [f"{kind}_size" for kind in absent]
    if len(absent) == len(OBSTACLE_KINDS):
        unused.append("obstacle_start")
    elif config.obstacle_start >= config.length and not config.endless:
        config = replace(config, obstacle_start=max(10.0, config.length / 2))
    defaults = {k: getattr(_DEFAULTS, k) for k in (RECIPE_FIELDS if config.points else unused)}
    return validate(to_table(config) | defaults, TrackConfig, "track")


def convert_to_points(config: TrackConfig, seed: int) -> TrackConfig:
    """Return the course `seed` as points from x = 0 that are dense enough to sculpt."""
    points, obstacles = config.build(seed).profile
    xs = points[:, 0]
    counts = np.ceil(np.diff(xs) / _MAX_EDGE_LENGTH).astype(int)
    if config.points and config.points[0][0] == 0 and counts.max() == 1:
        return config
    indices = np.cumsum([0, *counts])  # of the old points among the new ones
    dense = np.interp(np.arange(indices[-1] + 1), indices, xs)
    points = np.column_stack([dense, np.interp(dense, xs, points[:, 1]).round(3)])
    return update_track(config, points=points, obstacles=obstacles)


def resize_points(config: TrackConfig, length: float) -> TrackConfig:
    """Cut the points of `config` at `length` m, or extend them with level ground."""
    points: Points = np.array(config.points)
    kept = points[points[:, 0] <= length - POINT_SPACING]
    xs = np.arange(length, kept[-1, 0] + POINT_SPACING / 2, -POINT_SPACING)[::-1]
    added = np.column_stack([xs, np.interp(xs, points[:, 0], points[:, 1])])
    limit = length - POINT_SPACING
    obstacles = [each for each in config.obstacles if compute_footprint(each.lay_out())[1] <= limit]
    return update_track(config, points=np.vstack([kept, added]), obstacles=obstacles)


def place_obstacle(
    config: TrackConfig, obstacle: ObstacleConfig, replaced: ObstacleConfig | None = None
) -> tuple[TrackConfig, ObstacleConfig]:
    """Put `obstacle` in the nearest free position, in place of `replaced`. Return both results."""
    others = [each for each in config.obstacles if each != replaced]
    footprints = [compute_footprint(each.lay_out()) for each in others]
    for shift in sorted(range(-_MAX_SHIFT, _MAX_SHIFT + 1), key=abs):
        candidate = replace(obstacle, x=float(round(obstacle.x) + shift))
        left, right = compute_footprint(candidate.lay_out())
        is_free = all(right < start or left > end for start, end in footprints)
        if is_free and left > 0 and right + POINT_SPACING <= config.points[-1][0]:
            return replace_obstacles(config, [*others, candidate]), candidate
    label = OBSTACLE_KINDS[obstacle.kind].label
    raise InputError(f"There is no room here for the {label} with its run-up and run-out")


def replace_obstacles(config: TrackConfig, obstacles: Iterable[ObstacleConfig]) -> TrackConfig:
    """Return `config`, a list of points, with `obstacles` in any order."""
    return replace(config, obstacles=tuple(sorted(obstacles, key=lambda each: each.x)))


def write_track_file(config: TrackConfig, path: Path) -> None:
    """Write `config` as a track file, which takes its name from `path`."""
    table = list_non_defaults(config)
    table.pop("name", None)
    write_toml(path, "track", table)
