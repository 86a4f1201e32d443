"""A run in the window, and the other scene's run beside it."""

import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from bikes.parallel.pool import WorkerPool
from bikes.runs.directory import RunDirectory
from bikes.runs.run import Run
from bikes.scenes.registry import SCENES
from bikes.settings.layers import resolve_settings
from bikes.training.stop_conditions import StopConditions
from bikes.viewer.playback.training_thread import TrainingThread, TrainUntil
from bikes.viewer.screens.training import TrainingScreen

if TYPE_CHECKING:
    from bikes.viewer.app import Window


class TrainingSession(ExitStack):
    """A screen and a training thread per scene. Other scenes' runs are inside that of `run`.

    It closes `resources` last.
    """

    def __init__(
        self, window: Window, run: Run, conditions: StopConditions, resources: ExitStack
    ) -> None:
        super().__init__()
        self.push(resources)
        self._window, self._worker_count = window, run.pool.count
        self._timeout = StopConditions(seconds=conditions.seconds)
        self._start_time = time.monotonic()
        self._paths = {name: run.directory.path / name for name in SCENES}
        self._paths[run.settings.scene] = run.directory.path
        self._screens: dict[str, TrainingScreen] = {}
        self._screen = self._open_screen(run, conditions)
        window.show_screen(self._screen)

    def get_path(self) -> Path:
        """Return the directory of the run on screen."""
        return self._paths[self._screen.scene.name]

    def show_run(self, path: Path) -> bool:
        """Show the run at `path` if this session has it open, and return whether it has."""
        if path.resolve() not in [self._paths[name].resolve() for name in self._screens]:
            return False
        self._window.show_screen(self._screen)
        if path.resolve() != self.get_path().resolve():
            self._switch_scene()
        return True

    def remove_screen(self) -> None:
        self._window.remove_screen(self._screen)

    def get_timeout_reason(self) -> str | None:
        """Return a reason once the time limit is reached. Screens apply the other limits."""
        generation = max(screen.progress.generation for screen in self._screens.values())
        return self._timeout.get_reason(generation, 0, time.monotonic() - self._start_time)

    def _open_screen(self, run: Run, conditions: StopConditions) -> TrainingScreen:
        thread = TrainingThread(run, conditions)
        self.callback(thread.stop)
        screen = TrainingScreen(thread, self._switch_scene)
        return self._screens.setdefault(screen.scene.name, screen)

    def _switch_scene(self) -> str:
        names = list(SCENES)
        name = names[names.index(self._screen.scene.name) - 1]
        other = self._screens.get(name) or self._open_screen(self._open_run(name), StopConditions())
        self._screen.thread.send_command(TrainUntil(0))
        self._screen = other
        self._window.replace_screen(other)
        return f"Now in the {name}, saved in {self._paths[name]}"

    def _open_run(self, scene: str) -> Run:
        path = self._paths[scene]
        pool = self.enter_context(WorkerPool(self._worker_count, background=True))
        if RunDirectory(path).checkpoint.exists():
            return self.enter_context(Run.resume(path, pool))
        layer = "window", {"scene": scene, "seed": self._screen.settings.seed}
        return self.enter_context(Run.start(path, resolve_settings(layer), pool))
