"""Draws the arena's board, checkpoints and sprites."""

import numpy as np
from numpy.typing import NDArray

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import parse_colour, parse_colours, scale_alpha
from bikes.viewer.snapshots import Floats, Points

_BACKGROUND = parse_colours("#231a4a #231a4a #6b3a6c #6b3a6c")  # by corner
_BOARD = parse_colours("#10203a #10203a #16394d #16394d")
_CHECKPOINT = parse_colour("#8dffcf")


def draw_board(canvas: Canvas, board: Rect) -> None:
    """Draw the background, and the arena's floor and walls in `board`."""
    canvas.draw_polygons(canvas.frame.corners, _BACKGROUND)
    rim = board.inset(-6, -6, -6)
    canvas.draw_polygons(rim.corners, _BOARD)
    steps = np.linspace(0, 1, 13)[1:-1]
    grid = scale_alpha(style.POSITIVE, 0.08)
    canvas.draw_lines(rim.get_point(steps, 0), rim.get_point(steps, 1), 1, grid)
    canvas.draw_lines(rim.get_point(0, steps), rim.get_point(1, steps), 1, grid)
    canvas.draw_lines(rim.corners, np.roll(rim.corners, 1), 3, parse_colour("#e9a468"))


def draw_checkpoints(
    canvas: Canvas, positions: Points, remaining: NDArray[np.bool_], reach: float
) -> None:
    """The outer ring is the distance from which a checkpoint is picked up."""
    canvas.draw_discs(positions[~remaining], 3.5, scale_alpha(_CHECKPOINT, 0.25), stroke=1)
    uncollected = positions[remaining]
    canvas.draw_discs(uncollected, 9, scale_alpha(_CHECKPOINT, 0.3), blur=16)
    canvas.draw_discs(uncollected, reach, scale_alpha(_CHECKPOINT, 0.3), stroke=1)
    canvas.draw_discs(uncollected, 4.5, _CHECKPOINT)


def draw_sprites(canvas: Canvas, trails: Points, colours: Floats, size: float) -> None:
    """Draw a sprite for each row of `trails`, whose last point is its current position."""
    points = trails[:, 2::3]
    fade = np.linspace(0.05, 0.75, points.shape[1] - 1)
    canvas.draw_path(points, size * (0.15 + fade), scale_alpha(colours[:, None], fade))
    heads, motion = trails[:, -1], trails[:, -1] - trails[:, -3]
    gaze = motion / (np.abs(motion) + 1)
    canvas.draw_discs(heads, size, colours)
    for offset, radius, colour in (0.25, 0.55, style.WHITE), (0.45, 0.3, style.DARK):  # the eye
        centres = heads + offset * size * gaze
        canvas.draw_discs(centres, radius * size, scale_alpha(colour, colours[:, 3]))
