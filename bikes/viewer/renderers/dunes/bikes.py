"""Draws bikes. Hulls and wheels are drawn exactly as they collide."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import mix_colours, parse_colour, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.snapshots import BikeSnapshot, Floats, Points

_TYRE, _METAL = parse_colour("#241a2e"), parse_colour("#f3e6d8")
_CORNER_LIGHT = np.array([-0.45, -0.3, 0.0, 0.3, 0.35, 0.15, 0.0, -0.25])  # by corner of the hull
_EYE_WEIGHTS = np.array([0.115, 0.115, 0.115, 0.27, 0.27, 0, 0.115, 0], complex)  # likewise
_SHADES = np.where(_CORNER_LIGHT[:, None] > 0, style.WHITE, style.DARK)
_AERIAL_STEPS = np.linspace(0, 1, 4)
_SPOKE_ROTATIONS = np.exp(2j * np.pi * np.arange(3) / 3)
_MAX_COVER = 1.5  # opacity drawn over a bike, weighted by overlap, at which it is culled
_COILS = np.linspace(0, 1, 10) + 0.11j * np.array([0, 0, 1, -1, 1, -1, 1, -1, 0, 0])


class ProjectedBikes(NamedTuple):
    """Bikes on the canvas, one per row."""

    hull: Points
    centre: Points
    forward: Points  # of length 1
    hubs: Points  # rear, front
    spokes: Points  # from the hub to the rim
    colour: Floats

    def select_rows(self, rows: Any) -> ProjectedBikes:
        return ProjectedBikes(*(column[rows] for column in self))

    @property
    def eye(self) -> Points:
        return np.asarray(self.hull @ _EYE_WEIGHTS)

    @property
    def height(self) -> Floats:
        return np.abs(((self.hull[:, 4] - self.hull[:, 0]) / self.forward).imag)


def project_bikes(bikes: Sequence[BikeSnapshot], poses: Floats, camera: Camera) -> ProjectedBikes:
    """Return `bikes` in canvas coordinates, each in its row of `poses`."""
    positions, rotations = poses[:, 0::3] + 1j * poses[:, 1::3], np.exp(1j * poses[:, 2::3])
    points = camera.project(positions[:, :1] + rotations[:, :1] * [bike.shape for bike in bikes])
    spokes = rotations[:, 1:].conjugate() * [bike.body.radii for bike in bikes] * camera.scale
    colours = np.array([bike.agent.colour for bike in bikes])
    hubs, forward = camera.project(positions[:, 1:]), rotations[:, 0].conjugate()
    return ProjectedBikes(points[:, :-1], points[:, -1], forward, hubs, spokes, colours)


def _compute_visibility(bikes: ProjectedBikes, alpha: Floats) -> Floats:
    """Return 1 for an uncovered bike, down to 0 for one that others cover entirely."""
    centres = bikes.centre.astype(np.complex64)
    reach = np.abs(bikes.hubs[:, 1] - bikes.hubs[:, 0]).astype(np.float32) / 2
    overlap = np.maximum(0, 1 - np.abs(centres - centres[:, None]) / reach)
    cover = np.triu(overlap, 1) @ alpha  # by those that are drawn later
    return np.asarray(np.clip(_MAX_COVER - cover, 0, 1))


def draw_pack(canvas: Canvas, bikes: ProjectedBikes, alpha: Floats, darkness: float) -> None:
    """Draw `bikes` in low detail, since there may be a thousand.

    As `darkness` goes from 0 to 1, they become more opaque and their wheels turn pale.
    """
    if not len(alpha):
        return
    alpha = alpha * _compute_visibility(bikes, alpha)
    bikes, alpha = bikes.select_rows(alpha > 0), alpha[alpha > 0]
    radii = np.abs(bikes.spokes)
    alpha = np.minimum(1, alpha * (1 + 0.4 * darkness))
    dark = scale_alpha(_TYRE, alpha)
    wheel = scale_alpha(mix_colours(_TYRE, _METAL, darkness), alpha)[:, None]
    canvas.draw_polygons(bikes.hull, scale_alpha(bikes.colour, alpha)[:, None])
    canvas.draw_discs(bikes.hubs, radii, wheel, stroke=0.24 * radii)
    bar = 0.8 * bikes.spokes
    canvas.draw_lines(bikes.hubs - bar, bikes.hubs + bar, 1.5, wheel)
    canvas.draw_lines(bikes.hubs, bikes.hull[:, :2], 2.0, wheel)
    eye, height = bikes.eye, bikes.height
    canvas.draw_discs(eye, 0.22 * height, scale_alpha(style.WHITE, alpha))
    canvas.draw_discs(eye + 0.07 * height * bikes.forward, 0.1 * height, dark)


def draw_bike(
    canvas: Canvas, bike: ProjectedBikes, state: BikeSnapshot, alpha: float, scale: float
) -> None:
    """Draw `bike`, which has a single row, in full detail. `scale` is in units per metre."""
    hull, hubs, spokes, colour = bike.hull[0], bike.hubs[0], bike.spokes[0], bike.colour[0]
    eye, height, forward = complex(bike.eye[0]), float(bike.height[0]), complex(bike.forward[0])
    dark, metal, white, tint = scale_alpha(np.array([_TYRE, _METAL, style.WHITE, colour]), alpha)

    canvas.draw_polygons(
        hull, mix_colours(tint, scale_alpha(_SHADES, alpha), np.abs(_CORNER_LIGHT))
    )
    canvas.draw_path(np.append(hull, hull[0]), 0.055 * scale, dark)
    canvas.draw_lines(hull[7], hull[2], 0.04 * scale, scale_alpha(dark, 0.55))
    portholes = hull[6] + (hull[7] - hull[6]) * 0.62 + forward * scale * np.array([0.2, 0.42])
    canvas.draw_discs(portholes, 0.06 * scale, scale_alpha(dark, 0.55))

    # The aerial bends in the wind, and its bulb shows the motor: blue drives, orange brakes.
    root, up = (hull[4] + hull[5]) / 2, -1j * forward
    wind = -state.velocity.conjugate() / (8 + abs(state.velocity))
    aerial = root + 0.42 * scale * (up * _AERIAL_STEPS + wind * _AERIAL_STEPS**2)
    canvas.draw_path(aerial, 0.04 * scale, dark)
    lamp = scale_alpha(style.POSITIVE if state.output > 0.5 else style.NEGATIVE, alpha)
    power = abs(2 * state.output - 1) ** 0.5
    canvas.draw_discs(aerial[-1], 0.085 * scale, mix_colours(metal, lamp, power))

    size = 0.25 * height
    canvas.draw_discs(eye, size + 0.045 * scale, dark)
    canvas.draw_discs(eye, size, white)
    outcome = state.outcome
    if outcome and outcome.ending == "overturned":
        arms = 0.55 * size * forward * np.exp([0.25j * np.pi, 0.75j * np.pi])
        canvas.draw_lines(eye - arms, eye + arms, 0.06 * scale, dark)
    elif outcome and not outcome.finished:
        lid = 0.6 * size * forward
        canvas.draw_lines(eye - lid, eye + lid, 0.06 * scale, dark)
    else:
        pupil = eye - 0.6 * size * wind
        canvas.draw_discs(pupil, (0.25 if state.is_falling else 0.5) * size, dark)
        canvas.draw_discs(pupil + 0.17 * size * (1 - 1j), 0.13 * size, white)

    radii = np.abs(spokes)
    canvas.draw_discs(hubs, radii, scale_alpha(dark, 0.25))
    rays = spokes[:, None] * _SPOKE_ROTATIONS
    canvas.draw_lines(hubs[:, None], hubs[:, None] + 0.75 * rays, 0.06 * scale, metal)
    canvas.draw_discs(hubs, 0.8 * radii, tint, stroke=0.16 * radii)
    canvas.draw_discs(hubs, radii, dark, stroke=0.26 * radii)
    studs = hubs[:, None] + 0.87 * rays * np.exp(1j * np.pi / 3)
    canvas.draw_discs(studs, 0.03 * scale, scale_alpha(metal, 0.6))
    canvas.draw_lines((hull[0] + hull[1]) / 2, hubs, 0.1 * scale, dark)
    mounts = hull[[7, 2]] + (hull[[2, 7]] - hull[[7, 2]]) * 0.16
    springs = hubs[:, None] + (mounts - hubs)[:, None] * _COILS.real
    springs += (mounts - hubs)[:, None] / np.abs(mounts - hubs)[:, None] * 1j * _COILS.imag * scale
    canvas.draw_path(springs, 0.075 * scale, dark)
    canvas.draw_path(springs, 0.035 * scale, scale_alpha(style.GOLD, alpha))
    canvas.draw_discs(hubs, 0.1 * scale, dark)
    canvas.draw_discs(hubs, 0.05 * scale, metal)
