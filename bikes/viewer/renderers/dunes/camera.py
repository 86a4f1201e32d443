"""The camera. World points are x + iy in metres, with y up."""

import math
from typing import Any, NamedTuple

import numpy as np

from bikes.dunes import Track
from bikes.viewer.graphics.canvas import Rect
from bikes.viewer.renderers.base import View

_UNITS_PER_METRE = 38.0
_ANCHOR = 0.58, 0.5  # the followed bike's position in the frame
_FOLLOW_SECONDS, _ZOOM_SECONDS = 0.35, 1.5  # time constants
_MIN_AUTO_ZOOM = 0.6
_SHOT_ANCHOR = 0.47, 0.5  # leaves more room ahead, for obstacles
_SHOT_TOP, _SHOT_BOTTOM = 95.0, 190.0  # units that the panels cover, ahead of the bike
_TARGET_TOP, _TARGET_BOTTOM = 150.0, 265.0  # units from the frame's edges to the bike, at least
_MIN_SHOT_ZOOM = 0.5
_MIN_PAN_DISTANCE = 6.0  # m; further from the target, the camera is on its way from another
_CUT_DISTANCE = 45.0  # m; a pan to a further target would show only empty ground
_FAST_ZOOM = 0.62  # at fast playback, a constant wide view replaces a zoom for each obstacle
_FAST_FRAME_SECONDS = 0.07, 0.2  # simulated per frame, from normal to fast playback


class Shot(NamedTuple):
    """A moving target, and the area that must be in view with it. Lengths are in m."""

    position: complex
    velocity: complex
    lookahead: float
    bottom: float
    top: float


class Camera:
    def __init__(self, focus: complex, view: View) -> None:
        self.focus = focus
        self.frame = Rect(0, 0, 1280, 720)
        self._view = view
        self._velocity = 0j
        self._auto_zoom = 1.0
        self._anchor_fractions = _ANCHOR
        self._frame_seconds = 0.0  # a moving average

    def follow_target(self, position: complex, velocity: complex, seconds: float) -> None:
        """Ease towards `position` (m) and `velocity` (m/s), so the target stays in the frame."""
        ease = 1 - math.exp(-seconds / _FOLLOW_SECONDS)
        if abs((position - self.focus).real) > _CUT_DISTANCE + abs(velocity) * seconds:
            self.focus, self._velocity = position - velocity * seconds, velocity
        self._velocity += (velocity - self._velocity) * ease
        self.focus += self._velocity * seconds
        self.focus += (position - self.focus) * ease

    def fit_distance(self, metres: float, seconds: float) -> None:
        """Ease the zoom for `seconds`, until `metres` behind the target are in view."""
        target = self._compute_zoom(metres)
        self._auto_zoom += (target - self._auto_zoom) * (1 - math.exp(-seconds / _ZOOM_SECONDS))

    def follow_shot(self, shot: Shot, metres: float, seconds: float) -> None:
        """Ease for `seconds`, until `shot` and `metres` behind it are clear of the panels."""
        frame, self._anchor_fractions = self.frame, _SHOT_ANCHOR
        if seconds:
            self._frame_seconds += 0.1 * (seconds - self._frame_seconds)
        zoom = min(
            self._compute_zoom(metres),
            frame.width * (1 - _SHOT_ANCHOR[0]) / (shot.lookahead * _UNITS_PER_METRE),
            (frame.height - _SHOT_TOP - _SHOT_BOTTOM) / (shot.top - shot.bottom) / _UNITS_PER_METRE,
            float(np.interp(self._frame_seconds, _FAST_FRAME_SECONDS, (1, _FAST_ZOOM))),
        )
        change = max(zoom, _MIN_SHOT_ZOOM) - self._auto_zoom
        time_constant = _ZOOM_SECONDS * (0.4 if change < 0 else 1.5)
        # The limit per frame keeps the zoom smooth at fast playback.
        self._auto_zoom += change * min(1 - math.exp(-seconds / time_constant), 0.1)

        above, below = frame.height * _SHOT_ANCHOR[1], frame.height * (1 - _SHOT_ANCHOR[1])
        x, target_y = shot.position.real, shot.position.imag
        y = max(target_y, shot.top - (above - _SHOT_TOP) / self.scale)
        y = min(y, shot.bottom + (below - _SHOT_BOTTOM) / self.scale)
        low = target_y - (above - _TARGET_TOP) / self.scale
        high = target_y + (below - _TARGET_BOTTOM) / self.scale
        # The vertical velocity is ignored: it would carry the camera past each landing.
        self.follow_target(complex(x, min(max(y, low), high)), shot.velocity.real, seconds)
        if abs(self.focus.real - x) < _MIN_PAN_DISTANCE:
            self.focus = complex(self.focus.real, min(max(self.focus.imag, low), high))

    def _compute_zoom(self, metres: float) -> float:
        visible_metres = self.frame.width * self._anchor_fractions[0] / _UNITS_PER_METRE
        return min(1.0, max(_MIN_AUTO_ZOOM, visible_metres / (metres + 4)))

    @property
    def scale(self) -> float:
        """Canvas units per metre."""
        return _UNITS_PER_METRE * self._auto_zoom * self._view.zoom

    @property
    def _anchor(self) -> complex:
        return complex(self.frame.get_point(*self._anchor_fractions)) + self._view.pan

    def project(self, points: Any) -> Any:
        return self._anchor + (points - self.focus).conjugate() * self.scale

    def project_ground(self, track: Track, xs: Any, depth: Any = 0.0) -> Any:
        """Return the canvas points that lie `depth` m below the ground at `xs`."""
        return self.project(xs + 1j * (track.get_heights(xs) - depth))

    def get_x_range(self, margin: float = 0.0) -> tuple[float, float]:
        """Return the visible range of x, in m, widened by `margin`."""
        left = self.focus.real - self._anchor.real / self.scale
        return left - margin, left + self.frame.width / self.scale + margin
