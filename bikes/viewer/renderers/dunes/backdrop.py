"""The sky, the sun, the moon and the far ridges."""

import numpy as np

from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import WHITE, mix_colours, parse_colours, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.scenery import Scenery, Sky

_SKY_STOPS = np.array([0.0, 0.14, 0.29, 0.41, 0.52, 0.6])  # fractions of the frame's height
_SUN_X, _MOON_X = 0.73, 0.33  # fractions of the frame's width
_SET_Y = 0.62  # the sun and the moon are behind the ridges below this fraction of the height
# Per ridge, far to near: fraction of the camera's motion, level, height, width and phase.
_PARALLAX, _LEVEL, _HEIGHT, _WIDTH, _PHASE = np.array(
    [(0.02, 0.475, 20, 95, 0.0), (0.06, 0.535, 30, 125, 7.3), (0.14, 0.62, 42, 170, 14.6)]
).T[..., None]
_STEP = 16.0  # units between a ridge's points
_MOON, _CRATER, _AURORA_FOOT, _AURORA_TOP = parse_colours("#f2f4ff #ccd4f0 #6dffb8 #7a6cff")
_CRATER_OFFSETS = np.array([-11 - 9j, 9 + 10j, 12 - 12j, -9 + 15j])
_CRATER_RADII = np.array([8, 6.5, 4, 3])
_rng = np.random.default_rng(5)
_STARS = _rng.random((3, 60))
_CLOUDS = _rng.random((3, 9))
_NIGHT_STARS = _rng.random((3, 130))


def draw_backdrop(canvas: Canvas, camera: Camera, scenery: Scenery, hidden_below: float) -> None:
    """Draw down to the canvas y `hidden_below`: overdraw is slow on a software renderer."""
    frame, travelled, sky = canvas.frame, camera.focus.real * 38, scenery.sky
    lift = 30 * np.tanh(camera.focus.imag / 25)
    left, right = frame.get_point(0, _SKY_STOPS), frame.get_point(1, _SKY_STOPS)
    canvas.draw_band(left, right, sky.gradient, sky.gradient)
    if sky.aurora:
        _draw_aurora(canvas, travelled, sky.aurora)
    _draw_celestial_bodies(canvas, sky)

    xs, ys, size = _CLOUDS
    clouds = frame.get_point((xs * 1.4 - travelled * 8e-6) % 1.4 - 0.3, 0.17 + 0.17 * ys)
    high, low = scale_alpha(sky.accents[:2], np.array([0.22, 0.3]) * min(1, 2 - sky.stars))
    tint = mix_colours(high, low, ys)
    canvas.draw_lines(clouds, clouds + 70 + 110 * size, 7, tint)
    canvas.draw_lines(clouds + 36 + 9j, clouds + 130 + 120 * size + 9j, 4, tint)

    _draw_ridges(canvas, scenery, travelled, lift, min(frame.height, hidden_below))


def _draw_celestial_bodies(canvas: Canvas, sky: Sky) -> None:
    frame, (xs, ys, size) = canvas.frame, _STARS
    colours = scale_alpha(WHITE, 0.7 * (1 - ys) * min(sky.stars, 1))
    canvas.draw_discs(frame.get_point(xs, ys**1.5 * 0.24), 0.4 + 0.7 * size, colours)
    if sky.stars > 1:
        xs, ys, size = _NIGHT_STARS
        colours = scale_alpha(WHITE, (1 - 0.7 * ys) * (sky.stars - 1))
        canvas.draw_discs(frame.get_point(xs, 0.46 * ys), 0.6 + 1.2 * size**3, colours)
    if sky.moon_y < _SET_Y:
        moon = frame.get_point(_MOON_X, sky.moon_y)
        canvas.draw_discs(moon, 48, scale_alpha(_CRATER, 0.3), blur=80)
        canvas.draw_discs(moon, 31, _MOON)
        canvas.draw_discs(moon + _CRATER_OFFSETS, _CRATER_RADII, _CRATER)
    if sky.sun_y < _SET_Y:
        sun, (halo, disc) = frame.get_point(_SUN_X, sky.sun_y), sky.accents[2:]
        opacity = min(0.55, 6 * (_SET_Y - sky.sun_y))
        canvas.draw_discs(sun, 78, scale_alpha(halo, opacity), blur=130)
        canvas.draw_discs(sun, 44, disc, blur=2)


def _draw_aurora(canvas: Canvas, travelled: float, opacity: float) -> None:
    xs = np.linspace(0, 1, 90)
    phase = 7 * xs + travelled * 4e-4
    foot = canvas.frame.get_point(xs, 0.3 + 0.05 * np.sin(phase) + 0.025 * np.sin(2.7 * phase))
    rays = 0.75 + 0.15 * np.sin(17 * phase) + 0.1 * np.sin(29 * phase)
    glow = scale_alpha(_AURORA_FOOT, opacity * rays * (0.5 + 0.25 * np.sin(1.3 * phase)))
    canvas.draw_band(foot + 20 - 130j * rays, foot, scale_alpha(_AURORA_TOP, 0.0), glow)
    canvas.draw_band(foot, foot + 12j, glow, scale_alpha(glow, 0.0))


def _draw_ridges(
    canvas: Canvas, scenery: Scenery, travelled: float, lift: float, bottom: float
) -> None:
    """Draw each ridge, a row of the arrays, only down to the next."""
    frame, colours = canvas.frame, scenery.sky.ridges
    lit, shaded, deep = colours[:3, None], colours[3:6, None], colours[6]
    xs = np.arange(0, frame.width + _STEP, _STEP)
    phase = (xs + travelled * _PARALLAX) / _WIDTH + _PHASE
    # A phase-modulated sine gives a dune's gentle and steep sides.
    wave = np.sin(phase + 0.55 * np.sin(phase)) * (0.6 + 0.25 * np.sin(0.37 * phase))
    wave += 0.35 * np.sin(0.43 * phase + 1.0) + 0.1 * np.sin(2.3 * phase)
    if scenery.mesas:
        wave += scenery.mesas * (0.9 * np.tanh(5 * wave - 1) + 0.2 - 0.8 * wave)
    crest = frame.height * _LEVEL - _HEIGHT * wave + lift * _PARALLAX * 8
    floor = np.vstack([crest[1:] + 1, np.full_like(xs, bottom)])
    gradient_end = np.clip(floor, crest, crest + 70)

    top = mix_colours(shaded, lit, np.clip(0.55 + 1.6 * np.gradient(crest, _STEP, axis=1), 0, 1))
    darkness = np.clip((floor - crest - 70) / (frame.height - crest - 70), 0, 1)
    darkness[:-1] = 0  # only the nearest ridge darkens toward its foot
    edge, bend = xs + 1j * crest, xs + 1j * gradient_end
    canvas.draw_band(edge, bend, top, mix_colours(top, shaded, (gradient_end - crest) / 70))
    base = xs + 1j * np.maximum(floor, gradient_end)
    canvas.draw_band(bend, base, shaded, mix_colours(shaded, deep, darkness))
    # Smooth the edge, except where a nearer ridge hides it.
    canvas.draw_band(edge - 1.2j, edge, scale_alpha(top, 0.0), scale_alpha(top, crest < floor))
