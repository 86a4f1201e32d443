"""The connection of a screen to a training run, and the keys that adjust the run."""

from msgspec.structs import replace

from bikes.viewer.overview import RunOverview
from bikes.viewer.playback.run_feed import RunFeed
from bikes.viewer.playback.training_thread import GenerationCompleted, TrainingThread, TrainUntil
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.base import Binding
from bikes.viewer.screens.race import RaceScreen
from bikes.viewer.screens.run import RunScreen
from bikes.viewer.screens.workshop.saving import SaveTarget, create_champion_target

_MIN_WEIGHT_STEP, _MAX_WEIGHT_STEP = 0.01, 5.0


class TrainingControls(RunScreen):
    """The part of the training screen that does not depend on which generation it plays."""

    is_persistent = True

    def __init__(self, thread: TrainingThread) -> None:
        settings = thread.initial_event.settings
        super().__init__(RunOverview(thread.archive, settings), settings)
        self.thread, self.feed, self.is_paced = thread, RunFeed(thread), True

    @property
    def progress(self) -> GenerationCompleted:
        return self.feed.progress

    def receive_events(self) -> None:
        self.feed.receive_events()
        self.overview.recorded_count = self.progress.generation

    def close(self) -> None:
        self.thread.send_command(TrainUntil(0))

    def get_save_targets(self) -> dict[str, SaveTarget]:
        self.receive_events()
        if (champion := self.progress.champion) is None:
            return super().get_save_targets()
        target = create_champion_target(champion, f"gen{champion.origin.generation}")
        return {"The champion": target} | super().get_save_targets()

    def get_bindings(self) -> list[Binding]:
        race = [Binding("R", "R", "Race the champion", self._start_race)]
        return [
            *(race if self.scene.get_track(self.settings) else []),
            Binding("_0 NUM_0 NUM_INSERT", "0", "Automatic speed", self._enable_pacing),
            Binding("BRACKETRIGHT UP", "↑", "Stronger mutation", lambda: self._scale_step(1.25)),
            Binding("BRACKETLEFT DOWN", "↓", "Weaker mutation", lambda: self._scale_step(0.8)),
            *super().get_bindings(),
        ]

    def change_speed(self, factor: float) -> str:
        self.is_paced = False
        return f"{super().change_speed(factor)}; 0 makes it automatic"

    def format_speed(self) -> str:
        if self.is_paced and not self.is_paused:
            return f"auto, {round(2 * self.speed) / 2:g}×"
        return super().format_speed() if not self.is_paced else "paused"

    def _enable_pacing(self) -> str:
        self.is_paced = True
        return "Automatic speed"

    def _start_race(self) -> str | None:
        self.receive_events()
        if (champion := self.progress.champion) is None:
            return "There is no champion until the first generation has been scored"
        config = ReplayConfig([champion._replace(name="champion")], self.settings, 0)
        self.window.show_screen(RaceScreen(config))
        return None

    def _scale_step(self, factor: float) -> str:
        name = self.scene.get_optimizer_section(self.settings)
        section = getattr(self.settings, name)
        step = round(min(_MAX_WEIGHT_STEP, max(_MIN_WEIGHT_STEP, section.weight_step * factor)), 4)
        self.settings = replace(self.settings, **{name: replace(section, weight_step=step)})
        self.thread.send_command(self.settings)
        return f"Mutation strength {step:.2g}, from the next generation"
