"""Draws rock ground in strata. Its surface is exactly the one that collides."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bikes.dunes import Track
from bikes.dunes.terrain.obstacle import Patch
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.chasms import PIT_COLOUR
from bikes.viewer.renderers.dunes.scatter import compute_scatter
from bikes.viewer.renderers.dunes.scenery import Ground
from bikes.viewer.snapshots import Floats, Points

DEEP_DEPTH = 11.0  # m below the surface, where sand and rock have faded to one colour
_STRATUM_HEIGHT = 0.95  # m, on average
_COLUMN_WIDTH = 2.0  # m
_MAX_WARP = 0.3  # m by which a stratum deviates from level
_PIT_SHADOW_REACH = 4.0  # m into the rock
_BASE_DEPTH = 1000.0  # m of the lowest stratum, so that it reaches the frame's bottom
_MAX_CRACK_FADE = 0.7  # fainter cracks are omitted
# Outside its patch the rock continues under the sand: m outward, and m down.
_FLANK = np.array([0.7 - 0.5j, 0.9 - 1.5j, 1.9 - 2.1j, 2.2 - 3.9j, 3.1 - 4.6j, 3.4 - 7j, 4.4 - 12j])


class _Mesh(NamedTuple):
    """An outcrop in world coordinates."""

    outline: Points  # left flank, surface, right flank
    is_exposed: NDArray[np.bool_]  # by edge of the outline: whether it is not under the sand
    outline_fades: Floats  # by edge
    quads: Points
    weights: Floats  # by corner, of four colours: body, lit, deep and pit
    cracks: Points  # rows of start, end
    crack_fades: Floats


def draw_outcrop(
    canvas: Canvas, camera: Camera, track: Track, ground: Ground, patch: Patch
) -> None:
    """Draw the rock of `patch`, down to the frame's bottom."""
    mesh, (edge, lit, body, shadow), deep = _build_mesh(track, patch), ground.rock, ground.sand[-1]
    quads, cracks, outline = map(camera.project, (mesh.quads, mesh.cracks, mesh.outline))
    is_visible = _find_visible_rows(canvas, quads)
    colours = mesh.weights[is_visible] @ np.array([body, lit, deep, PIT_COLOUR])
    colours[..., 3] = 1  # a rounding error would enable blending
    canvas.draw_polygons(quads[is_visible], colours)
    is_visible = _find_visible_rows(canvas, cracks)
    colours = scale_alpha(shadow, 0.42 * (1 - mesh.crack_fades[is_visible, None]))
    canvas.draw_path(cracks[is_visible], compute_crack_width(camera), colours)
    opacity = 1 - mesh.outline_fades
    exposed, buried = scale_alpha(edge, opacity**3), scale_alpha(shadow, 0.6 * opacity)
    canvas.draw_path(outline + 1j, 2.5, np.where(mesh.is_exposed[:, None], exposed, buried))


def compute_crack_width(camera: Camera) -> float:
    """Return the width of the lines in rock, in canvas units."""
    return min(2.0, 0.045 * camera.scale)


def _find_visible_rows(canvas: Canvas, points: Points) -> NDArray[np.bool_]:
    """Return which rows of canvas `points` span shapes that may reach into the frame."""
    frame, xs = canvas.frame, points.real
    is_outside = (xs < -2).all(axis=1) | (xs > frame.right + 2).all(axis=1)
    return np.asarray(~is_outside & (points.imag < frame.bottom).any(axis=1))


@lru_cache(maxsize=16)
def _build_mesh(track: Track, patch: Patch) -> _Mesh:
    strata = _Strata(track, patch)
    layers = [strata.create_quads(index) for index in range(len(strata.levels) - 1)]
    quads, tones = map(np.concatenate, zip(*layers, strict=True))
    fades, shadows = strata.compute_fades(quads), _compute_pit_shadows(track, patch, quads)
    rock = (1 - fades) * (1 - shadows)
    weights = np.stack([rock * (1 - tones), rock * tones, fades * (1 - shadows), shadows], axis=-1)
    cracks = np.concatenate([quads[:, :2], strata.create_joints()])
    crack_fades = strata.compute_fades(cracks[:, 0])
    is_distinct = crack_fades < _MAX_CRACK_FADE
    middles = (strata.outline[:-1] + strata.outline[1:]) / 2
    is_exposed = (middles.real > patch.left) & (middles.real < patch.right)
    edges = strata.outline, is_exposed, strata.compute_fades(middles)
    return _Mesh(*edges, quads, weights, cracks[is_distinct], crack_fades[is_distinct])


class _Strata:
    """Divides the rock of `patch` into layers, which are level once a warp is subtracted."""

    def __init__(self, track: Track, patch: Patch) -> None:
        self._ends = ends = np.array([patch.left, patch.right])
        self._end_heights = track.get_heights(ends)
        column_count = math.ceil(np.ptp(ends) / _COLUMN_WIDTH)
        self._grid = np.linspace(patch.left, patch.right, column_count + 1)
        self._warps = _MAX_WARP * compute_scatter(self._grid)[0]
        xs = np.unique(np.clip([*track.get_vertices(*ends)[:, 0], *self._grid], *ends))
        surface = xs + 1j * track.get_heights(xs)
        left, right = surface[0] - _FLANK[::-1].conj(), surface[-1] + _FLANK
        outline = np.concatenate([left, surface, right])
        self._bends = np.concatenate([left.real, self._grid, right.real])

        xs, tops = outline.real, outline.imag - self._compute_warp(outline.real)
        indices = np.arange(tops.min() // _STRATUM_HEIGHT - 2, tops.max() // _STRATUM_HEIGHT + 3)
        offsets, self._tones, _ = compute_scatter(indices)
        self.levels = (indices + 0.65 * offsets) * _STRATUM_HEIGHT
        self.levels[0] -= _BASE_DEPTH
        # A column starts at each vertex, and wherever a level meets the outline.
        along = (self.levels[:, None] - tops[:-1]) / (np.diff(tops) + 1e-12)
        self._xs = np.union1d(xs, (xs[:-1] + along * np.diff(xs))[(along > 0) & (along < 1)])
        self._tops = np.interp(self._xs, xs, tops)
        self.outline = self._warp_points(self._xs, self._tops)

    def create_quads(self, index: int) -> tuple[Points, Floats]:
        """Return the quads of stratum `index`, bottom edge first, and each corner's tone."""
        low, high = self.levels[index : index + 2]
        is_cut = (self._tops > low - 1e-6) & (self._tops < high + 1e-6)
        is_kept = is_cut | np.isin(self._xs, self._bends)
        xs, tops = self._xs[is_kept], np.clip(self._tops[is_kept], low, high)
        starts = np.flatnonzero(np.maximum(tops[:-1], tops[1:]) > low + 1e-6)
        columns = starts[:, None] + np.array([0, 1, 1, 0])
        ys = np.where([False, False, True, True], tops[columns], low)
        tones = 0.15 + 0.55 * self._tones[index] + 0.3 * (ys - low) / (high - low)
        return self._warp_points(xs[columns], ys), tones

    def create_joints(self) -> Points:
        """Return the start and the end of each crack that crosses a stratum."""
        ys = np.column_stack([self.levels[:-1], self.levels[1:]])[:, None]
        shift, lean, chance = compute_scatter(self._grid + 0.37 * ys[..., 0])[..., None]
        xs = self._grid[:, None] + _COLUMN_WIDTH * shift + (lean - 0.5) * np.array([0, 0.4])
        is_inside = np.interp(xs, self._xs, self._tops) > ys[..., 1:]
        return np.asarray(self._warp_points(xs, ys)[(is_inside & (chance < 0.45)).all(axis=-1)])

    def compute_fades(self, points: Points) -> Floats:
        """Return 0 for `points` at the height of the surrounding sand, and 1 at `DEEP_DEPTH`."""
        depths = np.interp(points.real, self._ends, self._end_heights) - points.imag
        return np.asarray(np.clip(depths / DEEP_DEPTH, 0, 1))

    def _compute_warp(self, xs: Floats) -> Floats:
        return np.asarray(np.interp(xs, self._grid, self._warps))

    def _warp_points(self, xs: Floats, ys: Floats) -> Points:
        return np.asarray(xs + 1j * (ys + self._compute_warp(xs)))


def _compute_pit_shadows(track: Track, patch: Patch, points: Points) -> Floats:
    """Return how far a pit in `patch` darkens `points`, from 0 to 1. This conceals its floor."""
    shadows = np.zeros(points.shape)
    for obstacle in track.get_obstacles(patch.left, patch.right):
        if pit := obstacle.pit:
            floor = track.get_height((pit.left + pit.right) / 2)
            distance = np.abs(points.real - points.real.clip(pit.left, pit.right))
            proximity = np.maximum(0, 1 - distance / _PIT_SHADOW_REACH)
            depth = np.clip((pit.rim - points.imag) / (pit.rim - floor), 0, 1)
            shadows = np.maximum(shadows, proximity**1.5 * depth**1.5)
    return shadows
