"""Draws boulders exactly as they collide."""

import numpy as np

from bikes.dunes import Track
from bikes.dunes.terrain.obstacle import Circle
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import mix_colours, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.scatter import compute_scatter
from bikes.viewer.renderers.dunes.scenery import Ground

_CRACK = np.array([-0.55 - 0.75j, -0.3 - 0.45j, -0.42 - 0.2j, -0.15 + 0.1j])  # in radii
_STONE_SPACING = 0.8  # m
_STONE_DEPTHS = np.array([0.75, 1.9, 1.2, 2.7])  # m, cyclically, so that neighbours do not overlap
_STONE_CORNERS = np.exp(2j * np.pi * np.arange(7) / 7)


def draw_boulders(
    canvas: Canvas, camera: Camera, ground: Ground, circles: tuple[Circle, ...]
) -> None:
    """Draw `circles` in full. The ground is drawn next, and hides their buried parts."""
    glint, lit, body, shadow = ground.boulder
    xs, ys, radii = np.array(circles).T
    centres, radii = camera.project(xs + 1j * ys), radii * camera.scale
    canvas.draw_discs(centres, radii, body)
    canvas.draw_discs(centres + radii * (0.14 - 0.2j), 0.72 * radii, lit, blur=0.12 * radii)
    highlight = scale_alpha(glint, 0.55)
    canvas.draw_discs(centres + radii * (0.28 - 0.5j), 0.25 * radii, highlight, blur=0.3 * radii)
    axes = radii * np.exp(2.5j * (compute_scatter(xs)[0] - 0.5))
    marks = scale_alpha(shadow, 0.5)
    canvas.draw_path(centres[:, None] + np.outer(axes, _CRACK), 0.035 * camera.scale, marks)
    canvas.draw_discs(centres, radii, shadow, stroke=max(1.0, 0.045 * camera.scale))


def draw_buried_stones(
    canvas: Canvas, camera: Camera, track: Track, ground: Ground, circles: tuple[Circle, ...]
) -> None:
    """Draw stones inside the ground under `circles`, which mark even small ones from afar."""
    _, lit, body, shadow = ground.boulder
    xs = np.arange(circles[0].x, circles[-1].x + 1, _STONE_SPACING)
    size, turn, offset = compute_scatter(xs)
    depths = np.resize(_STONE_DEPTHS, len(xs)) + 0.3 * offset
    radii = (0.22 + 0.24 * size)[:, None] * camera.scale
    directions = np.exp(1j * turn)[:, None] * _STONE_CORNERS
    roughness = 0.75 + 0.35 * compute_scatter(xs[:, None] + _STONE_CORNERS.imag)[0]
    corners = camera.project_ground(track, xs, depths)[:, None] + radii * roughness * directions
    stone = mix_colours(body, lit, 0.4 + 0.6 * (directions * 1j**0.6).real)
    colours = mix_colours(stone, ground.rock[2], 0.2 * depths[:, None])
    canvas.draw_polygons(corners, colours)
    outline = mix_colours(shadow, ground.rock[2], 0.35)
    canvas.draw_lines(corners, np.roll(corners, 1, axis=1), max(1.0, 0.04 * camera.scale), outline)
