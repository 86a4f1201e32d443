"""The base of the screens that show a playback: its speed, camera and panels."""

import math
from abc import abstractmethod
from collections.abc import Sequence

from bikes.genetics.mutations import Mutations
from bikes.parallel.stop import raise_if_stopped
from bikes.scenes.base import EpisodeConfig
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.legends import Legend
from bikes.viewer.registry import SCENE_VIEWERS
from bikes.viewer.renderers.base import Layout, View
from bikes.viewer.screens.base import Binding, Response, Screen
from bikes.viewer.snapshots import DisplayedAgent, Fields, Snapshot
from bikes.viewer.widgets.network import draw_network
from bikes.viewer.widgets.panels import draw_leaderboard, draw_status

_SPEEDS = {0.25: "¼×", 0.5: "½×", 1: "1×", 2: "2×", 4: "4×", 8: "8×", 16: "16×"}
_STEP_TIMEOUT = 0.01  # s of simulation work per frame
_PANEL_SECONDS = 0.045  # the least time between redraws of the panels during playback
_MIN_ZOOM, _MAX_ZOOM = 0.3, 4.0


class PlaybackScreen(Screen):
    """Shows one playback at a time. `settings` is the window's only current copy of them."""

    hint: str

    def __init__(self, settings: Settings, is_interactive: bool = True) -> None:
        self.settings, self.scene, self.view = settings, SCENES[settings.scene], View()
        self.is_interactive, self.is_paused = is_interactive, False
        self.speed: float = 1
        self.leaderboard_rows: dict[Rect, DisplayedAgent] = {}
        self.sensor_areas: dict[Rect, str] = {}  # in the followed agent's network
        self._panel_key: object = None  # as last drawn
        self._panel_age = 0.0  # s of wall time since then
        self._reuses_panels = False  # in the next frame

    @property
    def shows_menu_button(self) -> bool:
        return self.view.shows_panels

    @abstractmethod
    def get_status(self) -> tuple[str, Fields]:
        """Return the title and the rows of the status panel."""

    def start_playback(self, course: EpisodeConfig, agents: Sequence[DisplayedAgent]) -> None:
        create_playback, create_renderer, _ = SCENE_VIEWERS[self.scene.name]
        self.playback = create_playback(self.settings, course)
        self.renderer = create_renderer(self.view)
        if agents:
            self.playback.add_agents(agents)
        self.advance_playback(0)

    def advance_playback(self, seconds: float) -> None:
        """Advance the playback and its renderer by `seconds` of simulated time."""
        self._panel_age += seconds / self.speed
        self._reuses_panels = (
            self.is_interactive and seconds > 0 and self._panel_age < _PANEL_SECONDS
        )
        self.playback.advance(seconds, _STEP_TIMEOUT if self.is_interactive else math.inf)
        self._snapshot = self.playback.take_snapshot()
        self.renderer.animate(self._snapshot, seconds)

    def count_frames(self, rate: int, limit: float = math.inf) -> int:
        """Play up to `limit` frames, at `rate` per second, and return how many there were."""
        frame_count = 0
        while frame_count < limit and not self.playback.is_over:
            raise_if_stopped()
            self.playback.advance(1 / rate)
            frame_count += 1
        return frame_count

    def update(self, seconds: float) -> None:
        self.advance_playback(0 if self.is_paused else seconds * self.speed)

    def draw(self, canvas: Canvas) -> None:
        snapshot = self._snapshot
        self.renderer.draw_world(canvas, snapshot)
        if self.view.shows_panels:
            if not self._reuses_panels and (key := self.get_panel_key()) != self._panel_key:
                self._panel_key, self._panel_age = key, 0.0
            self._reuses_panels = False
            layout = self.renderer.compute_layout(canvas.frame, snapshot)
            canvas.draw_cached_layer(
                self._panel_key, lambda: self.draw_panels(canvas, layout, snapshot)
            )
            self.draw_static_panels(canvas, layout, snapshot)
        canvas.flush()

    def get_panel_key(self) -> object:
        """Return a value that changes whenever the panels do. Between steps they rarely do."""
        playback, snapshot = self.playback, self._snapshot
        state = playback, playback.clock.seconds, snapshot.standings, snapshot.followed
        disabled = snapshot.followed and playback.get_disabled_sensors(snapshot.followed)
        return state, disabled, self.view.shows_ghosts, self.get_status()

    def draw_panels(self, canvas: Canvas, layout: Layout, snapshot: Snapshot) -> None:
        self.renderer.draw_instruments(canvas, snapshot)
        draw_status(canvas, layout.status, *self.get_status())
        self.leaderboard_rows = draw_leaderboard(canvas, layout.leaderboard, snapshot)
        self.sensor_areas = {}
        if (agent := snapshot.followed) and not agent.controller:
            inputs = snapshot.readings, self.playback.get_disabled_sensors(agent)
            self.sensor_areas = draw_network(
                canvas,
                layout.network,
                agent,
                *inputs,
                self.get_mutations(agent),
                snapshot.network_state,
            )
        if self.is_interactive:
            position = canvas.frame.get_point(0.5, 1) - 12j
            canvas.draw_text(self.hint, position, 11, style.TEXT, "centre")

    def draw_static_panels(self, canvas: Canvas, layout: Layout, snapshot: Snapshot) -> None:
        """Draw the panels that steps do not change, and that are therefore cached separately."""

    def get_mutations(self, agent: DisplayedAgent) -> Mutations:
        """Return the genes to mark in the network of `agent`."""
        return Mutations()

    def get_legend(self) -> Legend:
        return SCENE_VIEWERS[self.scene.name].create_legend(self.settings)

    def format_speed(self) -> str:
        return "paused" if self.is_paused else _SPEEDS[self.speed]

    def on_click(self, point: complex) -> Response:
        rows = self.leaderboard_rows.items() if self.view.shows_panels else []
        listed = (agent for rect, agent in rows if rect.contains(point))
        agent = next(listed, None) or self.renderer.find_agent(point)
        return self._follow_agent(agent) if agent and self.playback.can_follow(agent) else None

    def on_drag(self, offset: complex) -> Response:
        self.view.pan += offset
        return ""

    def on_scroll(self, steps: float) -> Response:
        return self._change_zoom(1.1**steps)

    def get_bindings(self) -> list[Binding]:
        return [
            Binding("SPACE", "Space", "Pause", self._toggle_pause),
            Binding("PERIOD", ".", "Single step", self._step_once),
            Binding("RIGHT", "→", "Faster, up to 16×", lambda: self.change_speed(2)),
            Binding("LEFT", "←", "Slower, down to ¼×", lambda: self.change_speed(0.5)),
            Binding("TAB", "Tab", "Follow the next one", self._follow_next),
            Binding("F", "F", "Follow the leader", lambda: self._follow_agent(None)),
            Binding("O", "O", "Show only the followed one", self._toggle_others),
            Binding("G", "G", "Ghosts on or off", self._toggle_ghosts),
            Binding("EQUAL PLUS NUM_ADD", "+", "Zoom in", lambda: self._change_zoom(1.25)),
            Binding("MINUS NUM_SUBTRACT", "−", "Zoom out", lambda: self._change_zoom(0.8)),
            Binding("I", "I", "Panels on or off", self._toggle_panels),
        ]

    def _toggle_pause(self) -> str:
        self.is_paused = not self.is_paused
        return "Paused" if self.is_paused else "Playing"

    def _step_once(self) -> str:
        self.is_paused = True
        self.advance_playback(self.playback.clock.step_seconds)
        return f"Step to {self.playback.clock.seconds:.2f} s"

    def change_speed(self, factor: float) -> str:
        """Multiply the speed by `factor`, and round it to the nearest fixed one."""
        self.speed = min(_SPEEDS, key=lambda speed: abs(math.log(speed / (self.speed * factor))))
        return f"Speed {_SPEEDS[self.speed]}"

    def _change_zoom(self, factor: float) -> str:
        self.view.zoom = min(_MAX_ZOOM, max(_MIN_ZOOM, self.view.zoom * factor))
        return f"Zoom {self.view.zoom:.0%}"

    def _follow_agent(self, agent: DisplayedAgent | None) -> str:
        self.playback.selected, self.view.pan = agent, 0j
        return f"Following {agent.label if agent else 'the leader'}"

    def _follow_next(self) -> str:
        return self._follow_agent(self.playback.get_next_agent())

    def _toggle_others(self) -> str:
        self.view.shows_all = not self.view.shows_all
        return "Showing everyone" if self.view.shows_all else "Showing only the followed one"

    def _toggle_ghosts(self) -> str:
        self.view.shows_ghosts = not self.view.shows_ghosts
        return format_toggle("Ghosts", self.view.shows_ghosts)

    def _toggle_panels(self) -> str:
        self.view.shows_panels = not self.view.shows_panels
        return format_toggle("Panels", self.view.shows_panels)


def format_toggle(name: str, is_on: bool) -> str:
    """Return the confirmation that the option `name` is now on or off."""
    return f"{name} {'on' if is_on else 'off'}"
