"""The player rides against champions and their own best ride, under the same rules."""

from functools import partial

from msgspec.structs import replace

from bikes.dunes import Bike
from bikes.dunes.ride import DECISION_SECONDS
from bikes.dunes.rules.endings import ENDINGS
from bikes.files.errors import InputError
from bikes.scenes.base import EpisodeConfig
from bikes.viewer import personal_best
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import parse_colour, scale_alpha
from bikes.viewer.playback.dunes import DunesPlayback
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.screens.replay import ReplayScreen
from bikes.viewer.snapshots import DisplayedAgent, Fields

PLAYER_COLOUR = parse_colour("#ff6b4a")
_GO_SECONDS = 0.8  # for which the start signal is shown
_START_THROTTLE, _THROTTLE_PER_SECOND = 0.25, 0.3


class RaceScreen(ReplayScreen):
    """The player rides `bike`, by default that of the first champion. Their first key starts it."""

    playback: DunesPlayback
    hint = "→  drive      ←  brake and reverse      R  retry      H  help"
    mouse_help = ReplayScreen.mouse_help.split(", ", 2)[-1]  # clicks do nothing here

    def __init__(self, config: ReplayConfig, bike: Bike | None = None) -> None:
        self._bike = bike or config.champions[0].settings.bike
        self._held_keys: set[str] = set()
        super().__init__(config)

    def restart(self) -> str:
        spec = self.champions[0].agent
        spec = spec._replace(settings=replace(spec.settings, bike=self._bike))
        self.player = DisplayedAgent(
            spec, "You", PLAYER_COLOUR, True, controller=self._update_throttle
        )
        self._load_best()
        agents = self.create_champion_agents()
        if self.best:
            replay_output = partial(next, iter(self.best.outputs), 0.5)
            agents.append(DisplayedAgent(spec, "Your best", style.WHITE, True, True, replay_output))
        self.is_paused = self.has_started = self.is_new_best = self._is_scored = False
        self._throttle, self._outputs = 0.0, list[float]()
        self.start_playback(EpisodeConfig(self.seed), [*agents, self.player])
        self.playback.selected = self.playback.persistent_agent = self.player
        self.view.pan = -220  # shows more of the track ahead
        return "Get ready"

    def update(self, seconds: float) -> None:
        """Run the race once it has started. The result stays until a restart."""
        self.advance_playback(seconds * (self.has_started and not self.is_paused))
        try:
            self._score_ride()
        except InputError as error:
            self._error = str(error)
        if self._error:
            self.window.toast.show_message(self._error)
            self._error = ""

    def get_status(self) -> tuple[str, Fields]:
        rides = {a: bike.ride for a, bike in self.playback.bikes.items() if not a.is_ghost}
        ride = rides.pop(self.player)
        gap = ride.rules.distance - max(opponent.rules.distance for opponent in rides.values())
        return "Race", [
            ("Track", f"{self.settings.track.name}, seed {self.seed}"),
            *self.playback.get_world_fields(),
            ("Place", f"{self._get_rank()} of {len(rides) + 1}"),
            ("Gap", f"{abs(gap):.0f} m {'behind' if gap < 0 else 'ahead'}" if gap else "level"),
            ("Time", f"{ride.seconds:.1f} s"),
            ("Your best", self.best.describe() if self.best else "none yet"),
            *self.playback.get_reward_fields(),
        ]

    def get_result(self) -> tuple[str, str] | None:
        """Return the verdict and its details, once the player's ride has ended."""
        bikes, rank = self.playback.bikes, self._get_rank()
        if (outcome := bikes[self.player].ride.outcome) is None:
            return None
        if not outcome.finished:
            return f"{ENDINGS[outcome.ending].label.capitalize()}!", f"{outcome.distance:.0f} m"
        if rank == 1:
            return "You win!", f"{outcome.seconds:.1f} s"
        delay = outcome.seconds - bikes[self.playback.standings[0].agent].ride.seconds
        return f"Place {rank}", f"{outcome.seconds:.1f} s, {delay:.1f} s behind the winner"

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        centre = canvas.frame.get_point(0.5, 0) + 190j
        if result := self.get_result():
            canvas.draw_box(Rect(centre.real - 190, centre.imag - 56, 380, 128), style.PANEL, 16)
            canvas.draw_text(result[0], centre - 18j, 36, style.GOLD, "centre", bold=True)
            canvas.draw_text(result[1], centre + 22j, 15, style.TEXT, "centre")
            canvas.draw_text("R  retry      N  new course", centre + 50j, 12, style.DIM, "centre")
            if self.is_new_best:
                canvas.draw_badge(
                    "★ Your best so far", centre - 56j, 22, 10, style.DARK, style.GOLD
                )
        elif not self.has_started:
            canvas.draw_box(Rect(centre.real - 205, centre.imag - 56, 410, 100), style.PANEL, 16)
            canvas.draw_text("Press → to start", centre - 18j, 30, style.GOLD, "centre", bold=True)
            advice = "Holding it builds up power; tap to keep the nose down"
            canvas.draw_text(advice, centre + 22j, 12.5, style.TEXT, "centre")
        elif (alpha := 1 - self.playback.clock.seconds / _GO_SECONDS) > 0:
            canvas.draw_discs(centre, 58, scale_alpha(style.PANEL, alpha))
            canvas.draw_text("GO", centre, 48, scale_alpha(style.GOLD, alpha), "centre", bold=True)

    def get_bindings(self) -> list[Binding]:
        hold_key, labels = (
            self._hold_key,
            ("Space", "R", "N", "G", "+", "−", "I", "K", "B", "W", "L"),
        )
        inherited = {binding.label: binding for binding in super().get_bindings()}
        return [
            Binding("RIGHT", "→", "Drive; hold for more power", lambda: hold_key("RIGHT")),
            Binding("LEFT", "←", "Brake and reverse", lambda: hold_key("LEFT")),
            *(inherited[label] for label in labels),
        ]

    def on_key_release(self, key: str) -> None:
        self._held_keys.discard(key)

    def on_click(self, point: complex) -> Response:
        """Ignore the click: the camera stays on the player."""

    def _hold_key(self, key: str) -> None:
        self._held_keys.add(key)
        self.has_started = True

    def _load_best(self) -> None:
        self._best_path = personal_best.get_path(self.settings.track, self.seed, self._bike)
        try:
            self.best, self._error = personal_best.read_best(self._best_path), ""
        except InputError as error:
            self.best, self._error = None, str(error)

    def _score_ride(self) -> None:
        """Store the player's ride once it has ended, if it is their best."""
        if self._is_scored or not (outcome := self.playback.bikes[self.player].ride.outcome):
            return
        self._is_scored = True
        if outcome.distance >= 1 and (self.best is None or self.best.is_beaten_by(outcome)):
            result = outcome.distance, outcome.seconds, outcome.finished
            self.best, self.is_new_best = (
                personal_best.PersonalBest(*result, tuple(self._outputs)),
                True,
            )
            personal_best.write_best(self._best_path, self.best)

    def _get_rank(self) -> int:
        return 1 + [row.agent for row in self.playback.standings].index(self.player)

    def _update_throttle(self) -> float:
        """Return the next decision's output. It ramps up, so that a tap does not flip the bike."""
        direction = ("RIGHT" in self._held_keys) - ("LEFT" in self._held_keys)
        level = min(1.0, abs(self._throttle) + _THROTTLE_PER_SECOND * DECISION_SECONDS)
        self._throttle = direction * (level if direction * self._throttle > 0 else _START_THROTTLE)
        self._outputs.append(0.5 + 0.5 * self._throttle)
        return self._outputs[-1]
