"""Draws the signs along the track, and the finish flag."""

import math

import numpy as np

from bikes.dunes import Track
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import parse_colour
from bikes.viewer.renderers.dunes.camera import Camera

_WOOD = parse_colour("#3b2236")
_POST_SPACING = 25  # m
_WARNING_DISTANCE = 2.5  # m from a warning sign to its obstacle


def draw_markers(canvas: Canvas, camera: Camera, track: Track, record: float) -> None:
    """Draw the distance posts, the warning signs, the sign of `record` (m) and the finish."""
    left, right = camera.get_x_range(4.0)
    obstacles = track.get_obstacles(left, right)

    def draw_sign(x: float, height: float, text: str, fill: style.Colour) -> None:
        base, top = camera.project_ground(track, x, np.array([0, -height]))
        canvas.draw_lines(base, top, 3, _WOOD)
        colour = style.TEXT if fill is _WOOD else style.DARK
        canvas.draw_badge(text, top - 8j, 14, 4, colour, fill)

    if max(left, 5) < record < min(right, track.end - 1):
        x = record
        for pit in [each.pit for each in obstacles if each.pit]:
            if pit.left < record < pit.right:  # the sign stands on the nearer rim
                x = pit.left if record - pit.left < pit.right - record else pit.right
        is_beside_sign = any(abs(each.start - _WARNING_DISTANCE - x) < 5 for each in obstacles)
        height = (_compute_warning_height(camera) + 44) / camera.scale if is_beside_sign else 5.0
        draw_sign(x, height, f"★ record {record:.0f} m", style.GOLD)
    first_post = max(0, math.ceil(left / _POST_SPACING)) * _POST_SPACING
    for x in range(first_post, math.floor(right) + 1, _POST_SPACING):
        if x < track.end - 4 and not any(_is_obstructed(x, each) for each in obstacles):
            draw_sign(x, 3.8, f"{x} m" if x else "START", _WOOD)  # above the bikes' tags
    for obstacle in obstacles:
        _draw_warning_sign(canvas, camera, track, obstacle)
    if left < track.end < right and track.bottomless:
        draw_sign(track.end - 0.6, 3.8, "⚠ THE EDGE", style.GOLD)
    elif left < track.end < right:
        _draw_finish_flag(canvas, camera, track)


def _is_obstructed(x: float, obstacle: Obstacle) -> bool:
    """Return whether a post at `x` would meet the warning sign, pit or arch of `obstacle`."""
    is_beside_sign = abs(obstacle.start - _WARNING_DISTANCE - x) < 3
    is_inside = obstacle.start < x < obstacle.end and bool(obstacle.cliff or obstacle.arch)
    return is_beside_sign or is_inside


def _compute_warning_height(camera: Camera) -> float:
    """Return the height of a warning sign's centre, in canvas units."""
    return max(3.7 * camera.scale, 66)  # above the bikes' tags


def _draw_warning_sign(canvas: Canvas, camera: Camera, track: Track, obstacle: Obstacle) -> None:
    kind = OBSTACLE_KINDS[obstacle.kind]
    base = camera.project_ground(track, obstacle.start - _WARNING_DISTANCE)
    centre = base - 1j * _compute_warning_height(camera)
    canvas.draw_lines(base, centre, 3, _WOOD)
    canvas.draw_discs(centre, 17, _WOOD)
    canvas.draw_discs(centre, 14.5, parse_colour(kind.colour))
    canvas.draw_text(kind.symbol, centre - 1j, 19, style.DARK, "centre", bold=True)
    canvas.draw_badge(kind.label, centre - 28j, 14, 4, style.TEXT, _WOOD)


def _draw_finish_flag(canvas: Canvas, camera: Camera, track: Track) -> None:
    base, top = camera.project_ground(track, track.end, np.array([0, -5]))
    columns, rows = np.meshgrid(np.arange(6), np.arange(4))
    xs, ys = columns[..., None] + [0, 1, 1, 0], rows[..., None] + [0, 0, 1, 1]
    cloth = top + 0.38 * camera.scale * (xs + 1j * (ys + 0.25 * np.sin(xs * 1.1)))
    checks = np.where(((columns + rows) % 2)[..., None, None], style.DARK, style.TEXT)
    canvas.draw_polygons(cloth, checks)
    canvas.draw_lines(base, top, 4, _WOOD)
    canvas.draw_discs(top, 5, style.GOLD)
