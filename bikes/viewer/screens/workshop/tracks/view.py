"""The track editor's picture of the track, and its overview."""

import numpy as np

from bikes.dunes import Track
from bikes.dunes.bike import STOCK_BIKE
from bikes.dunes.physics import START_X
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import scale_alpha
from bikes.viewer.renderers.base import View
from bikes.viewer.renderers.dunes import ground
from bikes.viewer.renderers.dunes.backdrop import draw_backdrop
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.markers import draw_markers
from bikes.viewer.renderers.dunes.scenery import compute_scenery
from bikes.viewer.renderers.previews import create_track_preview, draw_parked_bike, draw_profile
from bikes.viewer.widgets.form import Control, Form
from bikes.viewer.widgets.panels import draw_panel

_MIN_ZOOM, _START_ZOOM, _MAX_ZOOM = 0.12, 0.3, 1.5
_GROUND_OFFSET = 110j  # units from the camera's anchor down to the ground
_MARGIN_METRES = 8.0  # that are in view before the start, once it is scrolled to


class TrackView:
    """A free camera over a track. It changes height only when it pans."""

    def __init__(self) -> None:
        self._view = View(zoom=_START_ZOOM, pan=_GROUND_OFFSET)
        self.camera = Camera(0j, self._view)

    def unproject(self, point: complex) -> complex:
        """Return the world point, in m, at the canvas `point`."""
        camera = self.camera
        offset = complex(point - camera.project(camera.focus))
        return camera.focus + offset.conjugate() / camera.scale

    def show_start(self, track: Track, left: float) -> None:
        """Put the start line just right of the canvas x `left`."""
        self.pan_to(track, self.camera.focus.real - self.unproject(left).real - _MARGIN_METRES)

    def pan_to(self, track: Track, x: float) -> None:
        """Centre on the ground near `x` m."""
        x = min(max(x, 0.0), track.length)
        heights = track.get_heights(x + np.linspace(-300, 300, 21) / self.camera.scale)
        self.camera.focus = complex(x, heights.mean())

    def pan_by(self, track: Track, offset: complex) -> None:
        """Move the picture by `offset` canvas units."""
        focus = self.camera.focus - offset.conjugate() / self.camera.scale
        x, reach = min(max(focus.real, 0.0), track.length), 500 / self.camera.scale
        height = track.get_height(x)
        self.camera.focus = complex(x, min(max(focus.imag, height - reach), height + reach))

    def zoom_at(self, track: Track, point: complex, factor: float) -> None:
        """Multiply the zoom by `factor`, around the canvas `point`."""
        anchor = self.unproject(point)
        self._view.zoom = min(_MAX_ZOOM, max(_MIN_ZOOM, self._view.zoom * factor))
        self.pan_by(track, point - self.camera.project(anchor))

    def draw_world(self, canvas: Canvas, track: Track) -> None:
        camera = self.camera
        camera.frame, scenery = canvas.frame, compute_scenery(track, 0)
        draw_backdrop(canvas, camera, scenery, ground.find_lowest_surface(camera, track))
        ground.draw_obstacle_backdrops(canvas, camera, track, scenery)
        draw_markers(canvas, camera, track, 0)
        canvas.flush()
        ground.draw_ground(canvas, camera, track, scenery)
        draw_parked_bike(canvas, STOCK_BIKE, camera.project_ground(track, START_X), camera.scale)

    def highlight_ground(self, canvas: Canvas, track: Track, left: float, right: float) -> None:
        """Light up the ground from `left` to `right` m."""
        inner = track.get_vertices(left, right)[:, 0]
        xs = np.unique([left, *inner.clip(left, right), right])
        surface = self.camera.project_ground(track, xs)
        canvas.draw_band(surface - 46j, surface, *scale_alpha(style.WHITE, [0.0, 0.3]))
        canvas.draw_path(surface, 3, style.WHITE)
        canvas.draw_discs(surface[[0, -1]], 4, style.WHITE)

    def draw_overview(self, form: Form, rect: Rect, track: Track) -> None:
        """Draw all of `track` as a control that pans to where it is pressed."""
        canvas, note = form.canvas, f"steepest climb {track.compute_steepest_climb():.0f}°"
        title = f"{'The first ' * track.is_endless}{track.length:,.0f} metres"
        inside = draw_panel(canvas, rect, title, note).inset(0, -4, 0)
        draw_profile(canvas, inside, create_track_preview(track), has_symbols=True)
        left, right = np.clip(np.array(self.camera.get_x_range()) / track.length, 0, 1)
        window = inside._replace(
            x=inside.x + left * inside.width, width=max(6, (right - left) * inside.width)
        )
        canvas.draw_box(window.inset(-2, 0, -2), style.FAINT, 3)
        canvas.draw_box(window.inset(-2, 0, -2), style.GOLD, 3, stroke=1.5)
        form.controls["overview"] = Control(
            rect,
            drag=lambda p: self.pan_to(track, (p.real - inside.x) / inside.width * track.length),
        )
