"""Draws an arch: its span exactly as it collides, and its legs behind the bikes."""

import numpy as np

from bikes.dunes import Track
from bikes.dunes.terrain.obstacle import Arch
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import mix_colours, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.outcrops import compute_crack_width
from bikes.viewer.renderers.dunes.scatter import compute_scatter
from bikes.viewer.renderers.dunes.scenery import Scenery
from bikes.viewer.snapshots import Floats

_STRATUM_HEIGHT = 0.9  # m
_OUTWARD = np.array([[-1], [1]])  # this and the next two have a row for each leg: left, right
_OPENING = np.array([[2.4], [3.6]])  # m from the ceiling's end to the leg, at the ground
_LEG_WIDTH = np.array([[2.0], [2.6]])  # m, at the ground
_LEG_ROW_COUNT = 7  # below the ceiling


def draw_arch(canvas: Canvas, camera: Camera, track: Track, scenery: Scenery, arch: Arch) -> None:
    """Draw `arch`. The ground is drawn next, and hides the foot of each leg."""
    levels, sides = _slice_arch(arch)
    _draw_legs(canvas, camera, track, scenery, levels, sides)
    edge, lit, body, shadow = scenery.ground.rock
    jitter, tones, chance = compute_scatter(levels)
    across = np.array([0, 0.22, 0.72, 1]) + np.outer(jitter - 0.5, [0, 0.25, 0.3, 0])
    xs = sides[0, :, None] + (sides[1] - sides[0])[:, None] * across
    grid = camera.project(xs + 1j * levels[:, None])
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1)
    facets = np.array([[0.05], [0.25], [0.45]]) + np.array([0, 0, 0.25, 0.25])
    canvas.draw_polygons(quads, mix_colours(body, lit, 0.45 * tones[:-1, None, None] + facets))
    width, colour = compute_crack_width(camera), scale_alpha(shadow, 0.42)
    canvas.draw_lines(grid[1:-1, 0], grid[1:-1, -1], width, colour)
    has_joint = np.column_stack([chance < 0.4, chance > 0.6])[:-1]
    canvas.draw_lines(grid[:-1, 1:3][has_joint], grid[1:, 1:3][has_joint], width, colour)
    # The outline is brightest at the ceiling, which is where bikes hit.
    height = (levels[:-1] - levels[0]) / np.ptp(levels)
    outline = scale_alpha(edge, np.maximum(0, 1 - 2.6 * height) ** 2)
    canvas.draw_path(grid[:, [0, -1]].T, 2.5, outline)
    canvas.draw_lines(grid[0, 0], grid[0, -1], 3, edge)
    canvas.draw_path(grid[-1], 2, mix_colours(lit, edge, 0.4))


def _slice_arch(arch: Arch) -> tuple[Floats, Floats]:
    """Return heights that include each vertex's, and rows of the left and right x at them."""
    xs, ys = np.array(arch.vertices).T
    strata = np.arange(ys.min(), ys.max(), _STRATUM_HEIGHT)[1:]
    strata -= 0.5 * _STRATUM_HEIGHT * compute_scatter(strata)[0]
    levels = np.union1d(ys, strata[np.abs(strata[:, None] - ys).min(axis=1) > 0.3])
    rises = np.roll(ys, -1) - ys
    along = (levels[:, None] - ys) / np.where(rises, rises, np.nan)
    crossings = np.where(abs(along - 0.5) < 0.5001, xs + along * (np.roll(xs, -1) - xs), np.nan)
    return levels, np.array([np.nanmin(crossings, axis=1), np.nanmax(crossings, axis=1)])


def _draw_legs(
    canvas: Canvas, camera: Camera, track: Track, scenery: Scenery, levels: Floats, sides: Floats
) -> None:
    """The legs do not collide, so they fade to the backdrop's tone at the height of the bikes."""
    _, lit, body, shadow = scenery.ground.rock
    ceiling, corners, reach = levels[0], sides[:, :1], _OPENING + _LEG_WIDTH
    feet = corners + _OUTWARD * (reach + 1)
    floor = track.get_heights(np.linspace(feet[0, 0], feet[1, 0], 16)).min() - 0.2
    angles = np.linspace(0, np.pi / 2, _LEG_ROW_COUNT + 1)[:-1]  # the opening is elliptical
    ys = np.concatenate([floor + (ceiling - floor) * np.sin(angles), levels])
    inner_xs = np.hstack([corners + _OUTWARD * _OPENING * np.cos(angles), sides])
    height = (ys - floor) / (ys[-1] - floor)
    jitter = compute_scatter(ys + _OUTWARD)[0] * (np.diff(ys, prepend=floor) > 0.45)
    spread = reach * (1 - height**2.6) ** 0.6 + np.exp(-12 * height) - 0.7 * jitter
    outer_xs = _OUTWARD * np.maximum(_OUTWARD * corners + spread, _OUTWARD * inner_xs)
    inner, outer = camera.project(inner_xs + 1j * ys), camera.project(outer_xs + 1j * ys)

    tones = 0.3 * compute_scatter(ys)[1] * (ys >= ceiling) + np.array([[-0.1], [0.15]])
    distant = mix_colours(shadow, scenery.sky.ridges[5], 0.55)
    fade = np.clip(0.85 - 1.1 * height, 0.08, 1)
    near = mix_colours(mix_colours(body, lit, tones), distant, fade)
    far = mix_colours(near, lit, np.array([[0.0], [0.3]]))
    canvas.draw_band(inner, outer, near, far)
    strata = np.s_[:, _LEG_ROW_COUNT + 1 : -1]
    width = compute_crack_width(camera)
    canvas.draw_lines(inner[strata], outer[strata], width, scale_alpha(shadow, 0.3))
    canvas.draw_path(outer, 2, mix_colours(far[:, 1:], lit, height[1:]))
    canvas.draw_path(inner[:, : _LEG_ROW_COUNT + 1], 2, near[:, :_LEG_ROW_COUNT])
