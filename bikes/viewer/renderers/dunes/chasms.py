"""Draws the inside of a gap, behind the ground."""

import numpy as np

from bikes.dunes import Track
from bikes.dunes.terrain.obstacle import Pit
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import mix_colours, parse_colour, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.scatter import compute_scatter
from bikes.viewer.renderers.dunes.scenery import Scenery

PIT_COLOUR = parse_colour("#150c20")
HAZE_DEPTH = 3.0  # m below the rim, from which the haze hides the backdrop
_ROWS = np.linspace(0, 1, 12)  # fractions of the depth
# Per pair of walls, far to near: fraction of the width, m below the rim, and fraction of haze.
_WALLS = (0.36, 1.3, 0.7), (0.17, 0.5, 0.25)
_MAX_WALL_SPAN = 12.0  # m of a wider pit that the walls are sized for


def draw_chasm(canvas: Canvas, camera: Camera, track: Track, scenery: Scenery, pit: Pit) -> None:
    """Draw walls that recede and darken. None reaches the rim, where it would suggest a bridge."""
    width, (_, lit, body, _) = pit.right - pit.left, scenery.ground.rock
    depth = pit.rim - track.get_height(pit.left + width / 2)
    ys, darkness = pit.rim - (depth + 0.1) * _ROWS, np.minimum(1.15 * _ROWS, 1)
    sides, inward = np.array([[pit.left], [pit.right]]), np.array([[1], [-1]])
    haze = mix_colours(scenery.sky.ridges[-1], PIT_COLOUR, darkness)
    haze = scale_alpha(haze, np.minimum(1.3 * (pit.rim - ys) / HAZE_DEPTH, 1))
    left, right = camera.project(sides + 1j * ys)
    first_opaque = int(haze[:, 3].argmax())  # blending is slower, so the rest is drawn separately
    for rows in slice(first_opaque + 1), slice(first_opaque, None):
        canvas.draw_band(left[rows], right[rows], haze[rows], haze[rows])
    for reach, drop, haze_fraction in _WALLS:
        jitter = compute_scatter(sides + reach + _ROWS)[0]
        extent = min(width, _MAX_WALL_SPAN) * reach * (0.45 + 0.55 * _ROWS + 0.3 * jitter)
        wall = sides + 1j * (ys - drop * (1 - _ROWS))
        edge = camera.project(wall + inward * extent * (_ROWS > 0))
        stone = mix_colours(mix_colours(body, lit, 0.2), scenery.sky.ridges[5], haze_fraction)
        colours = mix_colours(stone, PIT_COLOUR, darkness)
        canvas.draw_band(camera.project(wall), edge, mix_colours(colours, PIT_COLOUR, 0.4), colours)
        canvas.draw_path(edge, 1.5, colours[1:])
