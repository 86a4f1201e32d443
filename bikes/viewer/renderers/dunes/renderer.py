"""Draws the dunes' snapshots, and owns the camera and the dust."""

import numpy as np

from bikes.dunes import Outcome, Track
from bikes.dunes.rules.endings import ENDINGS
from bikes.dunes.sensors import SENSORS
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import MARGIN, scale_alpha
from bikes.viewer.renderers.base import Layout, SceneRenderer, View
from bikes.viewer.renderers.dunes.backdrop import draw_backdrop
from bikes.viewer.renderers.dunes.bikes import draw_bike, draw_pack, project_bikes
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.dust import Dust, Spray
from bikes.viewer.renderers.dunes.framing import compute_shot
from bikes.viewer.renderers.dunes.ground import (
    draw_ground,
    draw_obstacle_backdrops,
    find_lowest_surface,
)
from bikes.viewer.renderers.dunes.instruments import (
    draw_gauges,
    draw_obstacle_sensor,
    draw_sensor_rays,
)
from bikes.viewer.renderers.dunes.markers import draw_markers
from bikes.viewer.renderers.dunes.minimap import compute_map_range, draw_minimap
from bikes.viewer.renderers.dunes.scenery import compute_scenery
from bikes.viewer.snapshots import (
    FADE_SECONDS,
    BikeSnapshot,
    DisplayedAgent,
    DunesSnapshot,
    Floats,
    Points,
)

_MAX_BIKES_PER_CELL = 8  # of 1 m²; any more would be hidden
_MAX_TAGS = 6
_MAX_FRAMED_GAP = 45.0  # m behind the leader, within which the camera zooms out for a bike
_DUST_SOURCE_COUNT = 10
_PANEL_HEIGHT = 206
_SENSOR_ROW_HEIGHT = 13  # units in the network panel
_SPRAY_RATE = 14  # particles per metre that a wheel covers in soft sand


class DunesRenderer(SceneRenderer[DunesSnapshot]):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._camera, self._dust, self._spray = Camera(0j, view), Dust(), Spray()
        self._reach = 0.0  # m, the greatest x of any bike
        self._has_started = False

    def animate(self, snapshot: DunesSnapshot, seconds: float) -> None:
        track, poses, view, camera = snapshot.track, snapshot.poses, self.view, self._camera
        if not self._has_started:
            camera.focus, self._has_started = complex(0.0, track.get_height(0) + 1), True
        view.record = max(view.record, snapshot.record)
        self._reach = poses[:, 0].max(initial=self._reach)
        agents = [bike.agent for bike in snapshot.visible_bikes]
        if snapshot.followed in agents:
            row = agents.index(snapshot.followed)
            rows = [row, *np.argsort(np.abs(poses[:, 0] - poses[row, 0]))[1:_DUST_SOURCE_COUNT]]
            bikes = [snapshot.visible_bikes[row] for row in rows]
            gaps = poses[row, 0] - poses[rows, 0]
            frames_pack = view.shows_all and not snapshot.is_selected
            pack_length = gaps[gaps < _MAX_FRAMED_GAP].max() * frames_pack
            position, velocity = complex(*poses[row, :2]), bikes[0].velocity
            if track.has_obstacles and position.real < track.end:
                camera.follow_shot(compute_shot(track, position, velocity), pack_length, seconds)
            else:
                camera.follow_target(position, velocity, seconds)
                camera.fit_distance(pack_length, seconds)
            treads = poses[rows, 3] + 1j * (poses[rows, 4] - [b.body.rear_radius for b in bikes])
            is_grounded = treads.imag - track.get_heights(treads.real) < 0.25
            is_grounded &= [not bike.is_falling for bike in bikes]
            effort = [(2 * bike.output - 1) * 60 + bike.velocity.real * 2.5 for bike in bikes]
            rates = is_grounded * effort * np.where(np.arange(len(rows)), 0.3, 1)
            self._dust.emit_particles(treads, rates, seconds)
            if track.has_obstacles:
                self._emit_spray(track, bikes, poses[rows], seconds)
        self._dust.advance(seconds)
        if track.has_obstacles:
            self._spray.advance(seconds)

    def compute_layout(self, frame: Rect, snapshot: DunesSnapshot) -> Layout:
        top = frame.bottom - _PANEL_HEIGHT - 2 * MARGIN
        leaderboard = Rect(frame.right - MARGIN - 200, MARGIN, 200, 160)
        extra_height: float = _SENSOR_ROW_HEIGHT * _count_extra_sensors(snapshot.followed)
        extra_height = max(extra_height, self.view.footer_height)
        network = Rect(MARGIN, top - extra_height, 280, _PANEL_HEIGHT + extra_height)
        top -= self.view.footer_height  # the network stays low, or it would cover the pack
        species = Rect(frame.right - MARGIN - 170, top + 60, 170, _PANEL_HEIGHT - 60)
        progress = species._replace(x=species.x - MARGIN - 260, width=260)
        status, birth = (
            Rect(MARGIN, MARGIN, 236, 0),
            leaderboard._replace(y=leaderboard.bottom + 10),
        )
        return Layout(
            status, leaderboard, network, progress, species, birth, network.right + MARGIN
        )

    def draw_world(self, canvas: Canvas, snapshot: DunesSnapshot) -> None:
        camera, track = self._camera, snapshot.track
        camera.frame = canvas.frame
        scenery = compute_scenery(track, min(camera.focus.real, track.end))
        draw_backdrop(canvas, camera, scenery, find_lowest_surface(camera, track))
        draw_obstacle_backdrops(canvas, camera, track, scenery)
        draw_markers(canvas, camera, track, self.view.record)
        canvas.flush()
        draw_ground(canvas, camera, track, scenery)
        self._dust.draw(canvas, camera, scenery.ground.dust[0])
        if track.has_obstacles:
            self._spray.draw(canvas, camera, scenery.ground.soft_sand[1])
        self._targets = [], np.zeros(0, complex), 0.0
        if rows := self._find_drawn_rows(snapshot):
            self._draw_bikes(canvas, snapshot, rows, scenery.sky.darkness)

    def draw_instruments(self, canvas: Canvas, snapshot: DunesSnapshot) -> None:
        status, leaderboard, network, *_ = self.compute_layout(canvas.frame, snapshot)
        track, left = snapshot.track, status.right + MARGIN
        height = 76 if track.is_endless or track.has_obstacles else 66
        map_range = compute_map_range(track, max(self._reach, self.view.record))
        minimap = Rect(left, MARGIN, leaderboard.x - MARGIN - left, height)
        draw_minimap(canvas, minimap, snapshot, self.view, map_range)
        if bike := snapshot.followed_bike:
            gauges = self._compute_gauges_rect(network, bike.agent)
            draw_gauges(canvas, gauges, bike, snapshot.stall_fraction)

    def _compute_gauges_rect(self, network: Rect, agent: DisplayedAgent) -> Rect:
        x = network.x if agent.controller else network.right + MARGIN
        return Rect(x, network.bottom - _PANEL_HEIGHT - self.view.footer_height, 186, _PANEL_HEIGHT)

    def _emit_spray(
        self, track: Track, bikes: list[BikeSnapshot], poses: Floats, seconds: float
    ) -> None:
        """Emit from each wheel of `bikes` that is in soft sand. The first bike emits most."""
        for obstacle in track.get_obstacles(poses[:, 0].min(), poses[:, 0].max()):
            if (patch := obstacle.patch) and patch.material == "sand":
                xs, ys = poses[:, 3::3], poses[:, 4::3] - [bike.body.radii for bike in bikes]
                is_in_sand = (xs > patch.left) & (xs < patch.right)
                is_in_sand &= ys - track.get_heights(xs) < 0.25
                rates = (
                    np.array([[_SPRAY_RATE * bike.velocity.real] for bike in bikes]) * is_in_sand
                )
                rates[1:] *= 0.15
                self._spray.emit_particles((xs + 1j * ys).ravel(), rates.ravel(), seconds)

    def _find_drawn_rows(self, snapshot: DunesSnapshot) -> list[int]:
        """Return the indices of the bikes that are on screen and not hidden, in drawing order."""
        agents, poses = [bike.agent for bike in snapshot.visible_bikes], snapshot.poses
        followed, (left, right) = snapshot.followed, self._camera.get_x_range(3.0)
        layers = np.array([2 * (agent is followed) + agent.is_named for agent in agents], int)
        is_shown = (layers > 1) | np.array(list(map(self.view.is_visible, agents)), bool)
        rows = np.flatnonzero(is_shown & (poses[:, 0] > left) & (poses[:, 0] < right))
        rows = rows[np.argsort(layers[rows], kind="stable")]
        # Sorted by cell, a bike is hidden if the one `_MAX_BIKES_PER_CELL` later shares its cell.
        cells = np.floor(poses[rows, 0]) + 1j * np.floor(poses[rows, 1])
        order = np.argsort(cells, kind="stable")
        lower, upper = order[:-_MAX_BIKES_PER_CELL], order[_MAX_BIKES_PER_CELL:]
        hidden = lower[(cells[lower] == cells[upper]) & (layers[rows[lower]] == 0)]
        return [int(row) for row in np.delete(rows, hidden)]

    def _draw_bikes(
        self, canvas: Canvas, snapshot: DunesSnapshot, rows: list[int], darkness: float
    ) -> None:
        camera, followed, poses = self._camera, snapshot.followed, snapshot.poses[rows]
        bikes = [snapshot.visible_bikes[row] for row in rows]
        projected = project_bikes(bikes, poses, camera)
        self._targets = [bike.agent for bike in bikes], projected.centre, 2 * camera.scale
        ages = [b.seconds_since_end * (b.agent is not snapshot.persistent_agent) for b in bikes]
        alpha = np.clip(2 * (1 - np.array(ages) / FADE_SECONDS), 0, 1)
        pack_size = sum(not (bike.agent is followed or bike.agent.is_named) for bike in bikes)
        draw_pack(
            canvas, projected.select_rows(slice(pack_size)), 0.42 * alpha[:pack_size], darkness
        )
        for row, bike in enumerate(bikes[pack_size:], start=pack_size):
            single, agent = projected.select_rows(slice(row, row + 1)), bike.agent
            is_sensing = not (bike.outcome or agent.controller)
            if agent is followed and self.view.shows_panels and is_sensing:
                draw_sensor_rays(canvas, camera, snapshot.track, single.eye[0], poses[row, 0])
                if "proximity" in agent.diagram.inputs:
                    _, _, network, *_ = self.compute_layout(canvas.frame, snapshot)
                    gauges = self._compute_gauges_rect(network, agent)
                    draw_obstacle_sensor(
                        canvas, camera, snapshot.track, single.eye[0], poses[row, 0], gauges
                    )
            opacity = 0.45 if agent.is_ghost and agent is not followed else 1.0
            draw_bike(canvas, single, bike, alpha[row] * opacity, camera.scale)
        anchors = projected.centre - 1j * (1.5 * camera.scale + 12)
        _draw_tags(canvas, snapshot.track, bikes, anchors, alpha)


def _count_extra_sensors(agent: DisplayedAgent | None) -> int:
    return max(0, agent.spec.genome.inputs - len(SENSORS)) if agent else 0


def _describe_ending(track: Track, outcome: Outcome) -> str:
    """A bike that hits an arch counts as overturned, but may still be upright."""
    x = outcome.distance
    for obstacle in track.get_obstacles(x, x) if outcome.ending == "overturned" else ():
        if obstacle.arch and x > min(corner[0] for corner in obstacle.arch.vertices) - 1.5:
            return "crashed at the arch"
    return ENDINGS[outcome.ending].label


def _draw_tags(
    canvas: Canvas, track: Track, bikes: list[BikeSnapshot], anchors: Points, alpha: Floats
) -> None:
    """Draw names and endings, from the topmost bike down. Skip any that would overlap another."""
    used: list[complex] = []
    for row, bike in reversed(list(enumerate(bikes))):
        words, colour = [bike.agent.label] * bike.agent.is_named, style.TEXT
        if bike.outcome:
            ending = ENDINGS[bike.outcome.ending]
            words.append(f"{ending.symbol} {_describe_ending(track, bike.outcome)}")
            colour = style.GOLD if ending.is_success else style.NEGATIVE
        if not words or len(used) >= _MAX_TAGS:
            continue
        centre = anchors[row] - 8j * min(bike.seconds_since_end, FADE_SECONDS)
        if all(abs((centre - p).real) >= 100 or abs((centre - p).imag) >= 22 for p in used):
            used.append(centre)
            text = canvas.truncate_text("  ".join(words), 11, 240, bold=True)
            colours = scale_alpha(colour, alpha[row]), scale_alpha(style.PANEL, alpha[row])
            canvas.draw_badge(text, centre, 16, 10, *colours)
