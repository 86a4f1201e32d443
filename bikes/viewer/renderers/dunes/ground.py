"""Draws the terrain: the dunes, and the obstacles that interrupt them."""

import math

import numpy as np

from bikes.dunes import Track
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import mix_colours, scale_alpha
from bikes.viewer.renderers.dunes.abyss import draw_abyss, draw_cliff
from bikes.viewer.renderers.dunes.arches import draw_arch
from bikes.viewer.renderers.dunes.boulders import draw_boulders, draw_buried_stones
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.chasms import HAZE_DEPTH, draw_chasm
from bikes.viewer.renderers.dunes.outcrops import DEEP_DEPTH, draw_outcrop
from bikes.viewer.renderers.dunes.patches import draw_slick_rock, draw_soft_sand
from bikes.viewer.renderers.dunes.scatter import compute_scatter
from bikes.viewer.renderers.dunes.scenery import Ground, Scenery

_MAX_POINTS = 1500
_SEAM_DEPTHS = np.array([[1.3], [2.9], [5.0]])  # m


def find_lowest_surface(camera: Camera, track: Track) -> float:
    """Return the canvas y below which the ground covers the whole frame."""
    left, right = camera.get_x_range(1.0)
    if track.bottomless and right > track.length:
        return math.inf
    xs = track.get_vertices(left, right)[:, 0]
    xs = np.append(xs.clip(left, right), [left, right])
    heights = track.get_heights(xs)
    for obstacle in track.get_obstacles(left, right):
        if pit := obstacle.pit:
            is_inside = (xs > pit.left) & (xs < pit.right)
            heights[is_inside] = np.maximum(heights[is_inside], pit.rim - HAZE_DEPTH)
    return float(camera.project(1j * heights.min()).imag) + 8


def draw_obstacle_backdrops(canvas: Canvas, camera: Camera, track: Track, scenery: Scenery) -> None:
    """Draw the visible arches, chasms and boulders, which lie behind the signs and the ground."""
    for obstacle in track.get_obstacles(*camera.get_x_range()):
        if obstacle.pit:
            draw_chasm(canvas, camera, track, scenery, obstacle.pit)
        if obstacle.arch:
            draw_arch(canvas, camera, track, scenery, obstacle.arch)
        if obstacle.circles:
            draw_boulders(canvas, camera, scenery.ground, obstacle.circles)


def draw_ground(canvas: Canvas, camera: Camera, track: Track, scenery: Scenery) -> None:
    """Draw the visible part of `track` in the colours of `scenery`."""
    (left, right), ground = camera.get_x_range(1.0), scenery.ground
    if track.bottomless:
        draw_abyss(canvas, camera, track, scenery.sky)
        right = min(right, track.length)
    obstacles = track.get_obstacles(left, right)
    patches = [obstacle.patch for obstacle in obstacles if obstacle.patch]
    for patch in patches:  # rock reaches the frame's bottom, so no sand is drawn under it
        if patch.material == "rock":
            _draw_sand(canvas, camera, track, ground, left, min(patch.left, right))
            left = max(left, patch.right)
    _draw_sand(canvas, camera, track, ground, left, right)
    draw_functions = {"rock": draw_outcrop, "sand": draw_soft_sand, "slick": draw_slick_rock}
    for patch in patches:
        draw_functions[patch.material](canvas, camera, track, ground, patch)
    for obstacle in obstacles:
        if obstacle.circles:
            draw_buried_stones(canvas, camera, track, ground, obstacle.circles)


def _draw_sand(
    canvas: Canvas, camera: Camera, track: Track, ground: Ground, left: float, right: float
) -> None:
    if right <= left:
        return
    crest, lit, shaded, body, dark = ground.sand
    inner = track.get_vertices(left, right)[:, 0]
    inner = inner[(inner >= left) & (inner < right)]
    xs = np.unique([left, *inner[:: 1 + len(inner) // _MAX_POINTS], right])
    surface = camera.project_ground(track, xs)
    # The sun is low on the right, so slopes that fall away to the right catch it.
    ahead, behind = np.minimum(xs + 0.7, right), np.maximum(xs - 0.7, left)
    if not track.has_obstacles:  # no cliff to exclude from the slope
        ahead, behind = xs + 0.7, xs - 0.7
    light = np.clip(0.6 - 0.45 * (track.get_heights(ahead) - track.get_heights(behind)), 0, 1)
    top = mix_colours(shaded, lit, light)
    middle, deep = surface + 2.2j * camera.scale, surface + 1j * DEEP_DEPTH * camera.scale
    canvas.draw_band(surface, middle, top, body)
    canvas.draw_band(middle, deep, body, dark)
    bottom = deep.real + 1j * np.maximum(deep.imag, canvas.frame.bottom)
    canvas.draw_band(deep, bottom, dark, dark)
    depths = _SEAM_DEPTHS * (1 + 0.12 * np.sin(xs * 0.35 + _SEAM_DEPTHS * 3))
    seams = surface + 1j * camera.scale * depths
    canvas.draw_band(seams, seams + 0.5j * camera.scale, *scale_alpha(lit, [0.09, 0.0]))
    if right == track.length and track.bottomless:
        draw_cliff(canvas, camera, ground, complex(surface[-1]))

    # Specks are fixed to the ground, which shows speed even where it is level.
    cells = np.arange(math.ceil(left * 2), math.floor(right * 2) - 1)
    scatter = compute_scatter(cells)
    specks = camera.project_ground(track, (cells + scatter[0]) / 2, 0.35 + 6 * scatter[1] ** 2)
    tints = scale_alpha(crest, 0.3), scale_alpha(ground.rock[-1], 0.18)
    radii = camera.scale * (0.025 + 0.035 * scatter[0])
    canvas.draw_discs(specks, radii, np.where(scatter[2, :, None] > 0.5, *tints))
    canvas.draw_path(surface + 1j, 2.5, mix_colours(shaded, crest, 0.35 + 0.65 * light[:-1]))
