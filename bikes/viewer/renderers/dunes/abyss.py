"""Draws the end of a bottomless track."""

import math

import numpy as np

from bikes.dunes import Track
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import mix_colours, parse_colour, parse_colours, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.scenery import Ground, Sky

_HAZE = scale_alpha(parse_colours("#7a4a86 #7a4a86 #62428a #2f2a66 #2f2a66"), [0, 0.85, 1, 1, 1])
_SUNSET_RIDGE = parse_colour("#6b4166")  # the haze shifts with the nearest ridge's colour
_PARTICLE = parse_colour("#ffd08a")


def draw_abyss(canvas: Canvas, camera: Camera, track: Track, sky: Sky) -> None:
    """Draw the haze that hides the backdrop below the edge."""
    frame = canvas.frame
    edge = camera.project(complex(*track.points[-1]))
    if edge.real < frame.right:
        ys = edge.imag + camera.scale * np.array([-1.0, 4.0, 9.0, 60.0, 1e3])
        haze = _HAZE + np.outer([1, 1, 0.8, 0, 0], sky.ridges[5] - _SUNSET_RIDGE)
        canvas.draw_band(max(edge.real, 0) + 1j * ys, frame.right + 1j * ys, haze, haze)
        # Particles fixed in the world make a fall visible.
        origin = complex(round(camera.focus.real / 3), round(camera.focus.imag / 3))
        cells = (origin + np.arange(-30, 30)[:, None] + np.arange(-8, 8) * 1j).ravel()
        scatter = np.sin(cells.real * 12.9898 + cells.imag * 78.233) * 43758.5453
        particles = camera.project(3 * (cells + scatter % 1 + 1j * (scatter * 7 % 1)))
        is_inside = (particles.real > edge.real) & (particles.imag > edge.imag + 4 * camera.scale)
        canvas.draw_discs(particles[is_inside], 1.4, scale_alpha(_PARTICLE, 0.4))


def draw_cliff(canvas: Canvas, camera: Camera, ground: Ground, edge: complex) -> None:
    """Draw the rock inside the ground, so that its face matches the collision wall."""
    (crest, _, shaded, *_), rock = ground.sand, ground.rock[-1]
    first = max(0, math.floor(-edge.imag / camera.scale / 0.8))
    ledges = np.arange(first, first + canvas.frame.height / camera.scale / 0.8 + 2)
    face = edge + 0.8j * camera.scale * ledges
    depth = 1.6 + 0.7 * np.sin(ledges * 2.4) + 0.4 * np.sin(ledges * 0.9)
    inner_edge = face - depth * np.minimum(ledges / 3, 1) * camera.scale
    stone = mix_colours(rock, parse_colour("#b86a52"), 0.5 + 0.25 * np.sin(ledges * 1.7))
    seams = face[(ledges % 4 == 0) & (ledges > 8)] - 1.5 * camera.scale
    seam_ends = -20 + 1j * (seams.imag - 0.06 * seams.real)
    canvas.draw_lines(seams, seam_ends, 0.25 * camera.scale, scale_alpha(rock, 0.3))
    canvas.draw_band(inner_edge, face, rock, stone)
    canvas.draw_lines(face + 0.7 * (inner_edge - face) + 3j, face - 2, 1.5, scale_alpha(rock, 0.7))
    canvas.draw_path(face, 2.5, mix_colours(crest, shaded, np.minimum(ledges[:-1] / 10, 1)))
