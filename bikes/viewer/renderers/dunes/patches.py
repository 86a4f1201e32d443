"""Draws the surfaces that change a wheel's grip or drag: soft sand and slick rock."""

import numpy as np

from bikes.dunes import Track
from bikes.dunes.terrain.obstacle import Patch
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import mix_colours, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.outcrops import compute_crack_width
from bikes.viewer.renderers.dunes.scatter import compute_scatter
from bikes.viewer.renderers.dunes.scenery import Ground
from bikes.viewer.snapshots import Floats

_SOFT_DEPTH = 1.7  # m
_RIPPLE = np.linspace(-0.45, 0.45, 7) + 0.07j * np.sin(np.linspace(0, 2 * np.pi, 7))  # m


def draw_soft_sand(
    canvas: Canvas, camera: Camera, track: Track, ground: Ground, patch: Patch
) -> None:
    """Draw `patch` as a basin of pale, rippled sand."""
    crest, lit, body, shadow = ground.soft_sand

    def compute_depth(x: Floats) -> Floats:
        inset = np.clip(np.minimum(x - patch.left, patch.right - x) / 4, 0, 1)
        return np.asarray((inset * (2 - inset)) ** 0.9 * (_SOFT_DEPTH + 0.12 * np.sin(1.9 * x)))

    xs = _sample_patch(track, patch)
    surface = camera.project_ground(track, xs)
    bottom = surface + 1j * camera.scale * compute_depth(xs)
    canvas.draw_band(surface, bottom, lit, body)
    fringe = bottom + 0.3 * (bottom - surface)
    canvas.draw_band(bottom, fringe, scale_alpha(shadow, 0.7), scale_alpha(shadow, 0.0))
    canvas.draw_path(bottom, 1.5, body)
    rows = np.arange(3)[:, None]
    centres = np.arange(patch.left + 0.7, patch.right - 1.4, 1.6) + 0.8 * (rows % 2)
    centres = centres + 0.3 * (compute_scatter(centres + rows)[0] - 0.5)
    depths = compute_depth(centres) * (0.24 + 0.26 * rows)
    has_room = compute_depth(centres) > 0.6 * _SOFT_DEPTH
    centres, depths = centres[has_room], depths[has_room][:, None] + _RIPPLE.imag
    ripples = camera.project_ground(track, centres[..., None] + _RIPPLE.real, depths)
    canvas.draw_path(ripples, max(1.2, 0.055 * camera.scale), mix_colours(body, shadow, 0.65))
    grains = np.arange(patch.left, patch.right, 0.25)
    depths = compute_depth(grains) * compute_scatter(grains)[0]
    grains = camera.project_ground(track, grains, depths)
    canvas.draw_discs(grains, 0.035 * camera.scale, scale_alpha(shadow, 0.5))
    canvas.draw_path(surface + 1j, 3.5, crest)


def draw_slick_rock(
    canvas: Canvas, camera: Camera, track: Track, ground: Ground, patch: Patch
) -> None:
    """Draw `patch` as polished rock with specular highlights."""
    glint, lit, body, shadow = ground.slick_rock
    xs = _sample_patch(track, patch)
    across, heights = (xs - patch.left) / (patch.right - patch.left), track.get_heights(xs)
    floor = heights[0] + (heights[-1] - heights[0]) * across
    corners = np.linspace(patch.left, patch.right, 12)
    ledges = np.interp(xs, corners, 1.0 + 0.9 * compute_scatter(corners)[0])  # m of depth
    floor = np.minimum(floor, heights) - (4 * across * (1 - across)) ** 0.6 * ledges
    surface, bottom = camera.project(xs + 1j * heights), camera.project(xs + 1j * floor)
    thickness = bottom - surface
    horizon = surface + 0.4 * thickness
    sheen = 0.7 + 0.3 * np.sin(9 * across + 2.6)
    canvas.draw_band(surface, horizon, mix_colours(body, lit, sheen), body)
    canvas.draw_band(horizon, bottom, mix_colours(body, shadow, 0.25), shadow)
    canvas.draw_path(horizon, 1.5, mix_colours(body, lit, 0.3))
    joints = np.arange(3, len(xs) - 8, 7)[:, None] + np.array([0, 1, 0, 1])
    cracks = surface[joints] + thickness[joints] * np.array([0.42, 0.6, 0.75, 0.98])
    canvas.draw_path(cracks, compute_crack_width(camera), scale_alpha(shadow, 0.8))
    canvas.draw_path(bottom, 2.5, shadow)
    # The highlights slide as the camera passes, as reflections do.
    shift = 0.1 * np.tanh((camera.focus.real - xs.mean()) / 15)
    for centre, half_width, depth in (0.58, 0.15, 0.11), (0.3, 0.07, 0.15):
        taper = np.maximum(0, 1 - ((across - centre - shift) / half_width) ** 2)
        middle = surface + depth * thickness
        width = 0.17 * camera.scale * taper[1:]
        canvas.draw_path(middle, width, scale_alpha(glint, taper[1:] > 0))
    canvas.draw_path(surface + 1j, 3, mix_colours(lit, glint, 0.7))
    fractions = np.array([0.27, 0.52, 0.71]) + shift
    sparkles = camera.project_ground(track, np.interp(fractions, across, xs), 0.1)[:, None]
    arms = camera.scale * np.outer([0.26, 0.42, 0.3], [1, 1j])
    rays = sparkles[..., None] + arms[..., None] * np.array([1, 0.16j, -1, -0.16j])
    canvas.draw_polygons(rays, glint)


def _sample_patch(track: Track, patch: Patch) -> Floats:
    """Return the x of each vertex of `patch`, with more near its rounded ends."""
    margins = np.array([0, 0.05, 0.15, 0.3])
    grid = np.arange(patch.left, patch.right, 0.5)
    vertices = track.get_vertices(patch.left, patch.right)[:, 0]
    xs = np.concatenate([vertices, grid, patch.left + margins, patch.right - margins])
    return np.unique(np.clip(xs, patch.left, patch.right))
