"""The minimap: the track's profile, its obstacles, the bikes and the record."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from bikes.dunes import Track
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import parse_colour, scale_alpha
from bikes.viewer.renderers.base import View
from bikes.viewer.snapshots import DunesSnapshot, Floats
from bikes.viewer.widgets.panels import draw_panel

_SAND = parse_colour("#e9a468")
_SAMPLE_COUNT = 160
_MIN_RANGE = 200  # m
_RANGE_STEPS = 1, 1.5, 2, 3, 4, 5, 6, 8, 10  # times a power of ten
_SYMBOL_WIDTH = 10  # units


def compute_map_range(track: Track, reach: float) -> float:
    """Return the distance that the minimap covers once a bike has got to `reach`. Both are in m.

    On an endless track it grows in round steps, so that the map is still between them.
    """
    return (
        _round_up(max(_MIN_RANGE, 1.1 * reach + 30), _RANGE_STEPS)
        if track.is_endless
        else track.length
    )


def draw_minimap(
    canvas: Canvas, rect: Rect, snapshot: DunesSnapshot, view: View, map_range: float
) -> None:
    """Draw the first `map_range` m of the track."""
    track, inside = snapshot.track, draw_panel(canvas, rect).inset(4, 4, 0)
    inside = inside._replace(width=inside.width - 10)
    xs, heights = _sample_profile(track, map_range)
    if is_annotated := track.is_endless or track.has_obstacles:
        inside = inside.inset(0, 1, 8)
        _draw_scale(canvas, inside, map_range)
    low, span = heights.min(), max(np.ptp(heights), 8.0)

    def project(x: Any) -> Any:
        x = np.clip(x, 0, map_range)
        height = np.interp(x, xs, heights) if is_annotated else track.get_heights(x)
        return inside.get_point(x / map_range, 0.85 * (1 - (height - low) / span))

    profile, base = project(xs), inside.get_point(xs / map_range, 1)
    canvas.draw_band(profile, base, scale_alpha(_SAND, 0.6), scale_alpha(_SAND, 0.1))
    canvas.draw_path(profile, 1.2, _SAND)
    end_symbol = "→" if track.is_endless else "↓" if track.bottomless else "⚑"
    canvas.draw_text(end_symbol, profile[-1] + 4 - 5j, 13, style.TEXT)
    if obstacles := _select_obstacles(track, map_range, inside.width):
        positions = project([obstacle.start for obstacle in obstacles]) - 8j
        for obstacle, position in zip(obstacles, positions.tolist(), strict=True):
            kind = OBSTACLE_KINDS[obstacle.kind]
            canvas.draw_text(kind.symbol, position, 12, parse_colour(kind.colour), "centre", True)
        canvas.flush()  # the bikes go on top of the symbols
    if 0 < view.record < track.end:
        star = project(view.record) - 9j
        if is_annotated:  # clear of the symbols
            foot = complex(star.real, inside.bottom)
            star = complex(star.real, rect.y + 8)
            canvas.draw_lines(star + 5j, foot, 1, scale_alpha(style.GOLD, 0.7))
        canvas.draw_text("★", star, 11, style.GOLD, "centre")
    if bikes := [bike for bike in snapshot.bikes if view.shows_ghosts or not bike.agent.is_ghost]:
        has_ended = np.array([bike.outcome is not None for bike in bikes])
        colours = scale_alpha(np.array([bike.agent.colour for bike in bikes]), 1 - 0.55 * has_ended)
        canvas.draw_discs(project([bike.pose.x for bike in bikes]) - 2j, 3 - has_ended, colours)
    if snapshot.followed_bike:
        canvas.draw_discs(project(snapshot.followed_bike.pose.x) - 2j, 6.5, style.WHITE, stroke=1.5)


def _draw_scale(canvas: Canvas, rect: Rect, map_range: float) -> None:
    step = _round_up(map_range / 8, (1, 2, 5, 10))
    distances = np.arange(0, map_range + 1e-6, step)
    ticks = rect.get_point(distances / map_range, 1)
    canvas.draw_lines(ticks - 3j, ticks + 1j, 1, style.DIM)
    for distance, tick in zip(distances, ticks.tolist(), strict=True):
        text = f"{distance / 1000:g} km" if distance >= 1000 else f"{distance:g} m"
        canvas.draw_text(text, tick + 9j, 10, style.DIM, "centre")


def _round_up(value: float, steps: tuple[float, ...]) -> float:
    """Return the least of `steps`, times a power of ten, that is at least `value`."""
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in steps if step * unit >= value)


@lru_cache(maxsize=2)
def _sample_profile(track: Track, map_range: float) -> tuple[Floats, Floats]:
    """Return x and the height at even steps. Pits are level: the samples would miss some."""
    xs = np.linspace(0, map_range, _SAMPLE_COUNT)
    heights = track.get_heights(xs)
    for obstacle in track.get_obstacles(0, map_range):
        if pit := obstacle.pit:
            heights[(xs > pit.left) & (xs < pit.right)] = pit.rim
    return xs, heights


@lru_cache(maxsize=2)
def _select_obstacles(track: Track, map_range: float, width: float) -> list[Obstacle]:
    """Return the obstacles whose symbols fit into `width` units without overlap."""
    selected, free_x = [], 0.0
    for obstacle in track.get_obstacles(0, map_range):
        if free_x <= obstacle.start <= map_range:
            selected.append(obstacle)
            free_x = obstacle.start + _SYMBOL_WIDTH * map_range / width
    return selected
