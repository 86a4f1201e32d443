"""Shows a run while it trains."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from bikes.files.errors import InputError
from bikes.scenes.base import EpisodeConfig
from bikes.settings.schema import Settings
from bikes.training.events import CandidateBatch
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.playback.pacing import Pacer
from bikes.viewer.playback.training_thread import (
    GenerationCompleted,
    StoreRecord,
    TrainingThread,
    TrainUntil,
)
from bikes.viewer.screens.announcer import Announcer, describe_champion
from bikes.viewer.screens.base import Binding
from bikes.viewer.screens.history import HistoryScreen
from bikes.viewer.screens.playback import format_toggle
from bikes.viewer.screens.training_controls import TrainingControls
from bikes.viewer.snapshots import DisplayedAgent, Fields, create_champion_ghost
from bikes.viewer.widgets import selection
from bikes.viewer.widgets.banner import Announcement, draw_announcement

_TURBO_SECONDS = 8.0  # for which turbo shows a generation before it jumps to the latest
_WAIT_NOTICE_SECONDS = 0.3  # a shorter wait for training is not mentioned


class TrainingScreen(TrainingControls):
    """Plays the batches that `thread` reports, and paces it to the playback."""

    hint = "H  help      T  turbo      N  next generation      ← →  speed      Z  go back"

    def __init__(self, thread: TrainingThread, switch_scene: Callable[[], str]) -> None:
        super().__init__(thread)
        self._switch_scene = switch_scene
        self.is_turbo = self._is_skipping = self._is_in_past = False
        self._pacer = Pacer()
        self.revealed = self.progress  # the last generation whose results are on screen
        self.batch: CandidateBatch | None = None  # the generation on screen
        self._children: list[DisplayedAgent] = []  # of steady breeding, waiting for a vacancy
        self._ghosts: list[DisplayedAgent] = []
        self._seconds_waited = self._seconds_shown = 0.0
        self._is_steady = self.settings.neat.breeding == "steady"
        self.shows_selection = not self._is_steady  # it would interrupt a continuous playback
        self.start_playback(EpisodeConfig(0), [])
        goal = self.overview.charts.goal
        self.announcer = Announcer(self.progress, goal, self.playback.has_records)
        self._add_stats(self.progress)

    @property
    def generation(self) -> int:
        batch = self.feed.latest_batch if self._is_steady else self.batch
        return batch.generation if batch else self.progress.generation + 1

    def update(self, seconds: float) -> None:
        if self._is_in_past:  # just back from it
            self._is_in_past, self._is_skipping = False, self.batch is not self.feed.latest_batch
        if self.selection:
            self.selection.age += seconds * (not self.is_paused or self.selection.age < 1.5)
            if self.selection.age > selection.SECONDS or self.is_turbo or self._is_skipping:
                self.selection = None
        elif self.is_paced:
            self._pacer.update(self.playback.get_focus(), self.announcer.record, seconds)
            self.speed = self._pacer.speed
        super().update(0.0 if self.selection else seconds)
        previous_generation, is_watched = self.generation, not (self.is_turbo or self._is_skipping)
        self.receive_events()
        self._update_announcements(seconds)
        self._pace_training(seconds)
        if self.shows_selection and is_watched and self.generation > previous_generation:
            self._show_selection()

    def update_hidden(self) -> None:
        """While the past is on screen, train at full speed unless paused."""
        self.receive_events()
        if self._is_in_past:
            self._reveal_generations(math.inf)
            is_training = isinstance(self.window.screen, HistoryScreen) and not self.is_paused
            self.thread.send_command(TrainUntil(math.inf if is_training else 0))

    def restart(self) -> None:
        """Play the latest generation."""
        if (batch := self.feed.latest_batch) is None:
            return
        self.batch, self._is_skipping, self._seconds_shown = batch, False, 0.0
        self._reveal_generations(batch.generation - 1)
        course = batch.course
        # Under steady breeding the playback never ends, so it must not keep a warm-up's course.
        if self._is_steady or not self.scene.has_same_rules(self.settings, batch.settings):
            course = EpisodeConfig(course.seed)
        loaded = self.create_champion_agents()
        self.start_playback(course, self._create_agents(batch) + self._create_ghosts() + loaded)
        self.playback.selected = loaded[-1] if loaded else None

    def show_generation(self, generation: int, pointer_x: float | None = None) -> None:
        screen = HistoryScreen(self.overview, generation, is_live=True)
        screen.pointer_x, self._is_in_past, self.selection = pointer_x, True, None
        while self.window.stack[-1].is_overlay:
            self.window.pop_screen()
        self.window.push_screen(screen)

    def change_rules(self, settings: Settings) -> None:
        self.thread.send_command(settings)
        self.overview.charts.goal = self.scene.compute_goal(settings)
        self.announcer.reset_record(self.overview.charts.goal)
        self._pacer = Pacer()
        super().change_rules(settings)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if self.selection:
            self.selection.draw(canvas, "Enter skips   ·   Space holds   ·   U turns it off")
            return
        self.announcer.banner.draw(canvas)
        if notice := self.get_wait_notice():
            draw_announcement(canvas, notice, 0.42 * canvas.frame.height)

    def get_wait_notice(self) -> Announcement | None:
        """Return a notice if the playback has nothing to show until training catches up."""
        if self._seconds_waited < _WAIT_NOTICE_SECONDS:
            return None
        dots = "." * int(1 + 2 * self._seconds_waited % 3)
        detail = f"Generation {self.progress.generation + 1} is being tested on more courses"
        return Announcement(f"Training{dots:<3}", detail)

    def get_status(self) -> tuple[str, Fields]:
        shown = self.batch.generation if self.batch else self.progress.generation + 1
        latest = self.feed.latest_batch.generation if self.feed.latest_batch else shown
        speed = "turbo" if self.is_turbo and not self.is_paused else self.format_speed()
        fields = [*self.playback.get_status_fields(), ("Champion", self._describe_champion())]
        fields += [("Playback", speed), *[("On screen", f"generation {shown}")] * self.is_turbo]
        return f"Generation {latest if self.is_turbo or self._is_steady else shown}", fields

    def get_bindings(self) -> list[Binding]:
        return [
            Binding("T", "T", "Turbo: evolve flat out", self._toggle_turbo),
            Binding("N", "N", "Next generation", self._skip_generation),
            Binding("U", "U", "Selection view on or off", self._toggle_selection),
            Binding("A", "A", "Switch between dunes and arena", self._switch_scene),
            *super().get_bindings(),
        ]

    def _pace_training(self, seconds: float) -> None:
        """Move on to the next generation when it is due, and say how far to train."""
        self._seconds_shown += 0 if self.is_paused else seconds
        latest, playback, is_steady = self.feed.latest_batch, self.playback, self._is_steady
        is_over = playback.is_over and not (is_steady and playback.count_vacancies())
        is_advancing = self.batch is None or self._is_skipping or is_over
        if is_steady and not is_advancing:
            target = self._add_children()
        else:
            is_advancing |= self.is_turbo and self._seconds_shown > _TURBO_SECONDS
            target = (self.batch or self.progress).generation + is_advancing
        if is_advancing and latest and latest is not self.batch:
            self.restart()
            target = latest.generation
        is_waiting = not self.playback.active if is_steady else is_advancing
        self._seconds_waited = (self._seconds_waited + seconds) * (is_waiting and not self.is_turbo)
        is_unpaced = self.is_turbo and not self.is_paused
        self.thread.send_command(TrainUntil(math.inf if is_unpaced else target))
        has_shown_all = is_advancing and self.batch is latest and self._seconds_shown > 0
        has_shown_all |= is_steady and not (self.feed.child_batches or self._children)
        if self.is_turbo or has_shown_all or latest is None:
            self.stop_reason = self.progress.stop_reason

    def _show_selection(self) -> None:
        if batch := self.feed.latest_batch if self._is_steady else self.batch:
            with suppress(InputError):  # the first recorded generation has no parents to show
                self.selection = self.overview.create_selection_view(batch.generation, batch)

    def _update_announcements(self, seconds: float) -> None:
        """Announce what is on screen. A generation's results wait until its ride is over."""
        announcer, previous_record = self.announcer, self.announcer.record
        announcer.banner.update(0.0 if self.selection else seconds)
        announcer.observe_playback(self.playback)
        is_all_shown = self.is_turbo or self.playback.is_over
        self._reveal_generations(math.inf if is_all_shown else self.generation - 1)
        self.view.record = announcer.record
        if announcer.record > previous_record:
            self.thread.send_command(StoreRecord(announcer.record, self.settings))

    def _reveal_generations(self, last_generation: float) -> None:
        for event in self.feed.pop_generations(last_generation):
            self.revealed = event
            self._add_stats(event)
            if self.scene.has_same_rules(event.settings, self.settings):
                self.announcer.observe_generation(event, self._describe_champion())

    def _add_stats(self, event: GenerationCompleted) -> None:
        self.overview.add_generations(event.stats, event.generation)
        for stats in event.stats:
            self._pacer.add_generation(stats.best)

    def _create_ghosts(self) -> list[DisplayedAgent]:
        champion = self.revealed.champion
        self._ghosts = [create_champion_ghost(champion.agent)] if champion else []
        return self._ghosts

    def _create_agents(
        self, batch: CandidateBatch, first_index: int = 0, other_species: Sequence[int] = ()
    ) -> list[DisplayedAgent]:
        self.overview.charts.assign_colours([*other_species, *batch.species_ids])
        specs = (self.scene.decode_genome(self.settings, genome) for genome in batch.genomes)
        suffix = f" ({batch.generation})" * self._is_steady  # several generations ride together
        return [
            self.overview.create_member(spec, species_id, batch.generation, index, suffix)
            for index, (spec, species_id) in enumerate(
                zip(specs, batch.species_ids, strict=True), first_index
            )
        ]

    def _add_children(self) -> int:
        """Fill the playback's vacancies, and return the generation to train up to."""
        feed, vacancy_count = self.feed, self.playback.count_vacancies()
        assert feed.latest_batch
        while feed.child_batches and len(self._children) < vacancy_count:
            batch, first_index = feed.child_batches.popleft()
            self._children += self._create_agents(batch, first_index, feed.latest_batch.species_ids)
        if agents := self._children[:vacancy_count]:
            del self._children[:vacancy_count]
            has_ghost = any(map(self.playback.can_follow, self._ghosts))
            self.playback.add_agents(agents + ([] if has_ghost else self._create_ghosts()))
        return self.progress.generation + (feed.count_children() < self.settings.population // 2)

    def _describe_champion(self) -> str:
        return describe_champion(self.revealed, self.settings, self.playback.success_format)

    def _toggle_selection(self) -> str:
        self.shows_selection, self.selection = not self.shows_selection, None
        if self.shows_selection:
            self._show_selection()
        return format_toggle("Selection view", self.shows_selection)

    def _toggle_turbo(self) -> str:
        self.is_turbo = not self.is_turbo
        self._is_skipping = not self.is_turbo and self.batch is not self.feed.latest_batch
        return format_toggle("Turbo", self.is_turbo)

    def _skip_generation(self) -> str:
        self._is_skipping = True
        return "Next generation"
