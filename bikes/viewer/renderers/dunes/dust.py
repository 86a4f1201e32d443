"""Dust particles. They have their own random generator, and affect no ride."""

import numpy as np

from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import Colour, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.snapshots import Floats, Points

_LIFETIME = 0.9  # s
_MAX_COUNT = 160


class Dust:
    """Soft puffs that drift to a halt."""

    _launch_scale, _gravity = 1.0, 0.0  # m/s² for the latter

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        self._positions = np.zeros(0, complex)
        self._velocities = np.zeros(0, complex)
        self._ages = np.zeros(0)

    def emit_particles(self, positions: Points, rates: Floats, seconds: float) -> None:
        """Emit at `positions` for `seconds`. `rates` are per second; negative ones emit forward."""
        counts = self._rng.poisson(np.abs(rates) * min(seconds, 0.1))
        spread = self._rng.random((2, counts.sum()))
        velocities = -np.sign(rates).repeat(counts) * 2.5 * spread[0] + 1j * (0.4 + 2 * spread[1])
        velocities *= self._launch_scale
        self._positions = np.append(self._positions, positions.repeat(counts))[-_MAX_COUNT:]
        self._velocities = np.append(self._velocities, velocities)[-_MAX_COUNT:]
        self._ages = np.append(self._ages, np.zeros(len(velocities)))[-_MAX_COUNT:]

    def advance(self, seconds: float) -> None:
        alive = self._ages + seconds < _LIFETIME
        self._ages = self._ages[alive] + seconds
        self._velocities = self._velocities[alive] * np.exp(-2.5 * seconds)
        self._velocities -= 1j * self._gravity * seconds
        self._positions = self._positions[alive] + self._velocities * seconds

    def draw(self, canvas: Canvas, camera: Camera, colour: Colour) -> None:
        age = self._ages / _LIFETIME
        radius = camera.scale * (0.07 + 0.26 * age)
        colour = scale_alpha(colour, 0.5 * (1 - age) ** 1.5)
        canvas.draw_discs(camera.project(self._positions), radius, colour, blur=radius)


class Spray(Dust):
    """Grains that a wheel throws up from soft sand."""

    _launch_scale, _gravity = 3.2, 9.8

    def draw(self, canvas: Canvas, camera: Camera, colour: Colour) -> None:
        age = self._ages / _LIFETIME
        radius = camera.scale * (0.1 - 0.06 * age)
        canvas.draw_discs(camera.project(self._positions), radius, scale_alpha(colour, 1 - age**2))
