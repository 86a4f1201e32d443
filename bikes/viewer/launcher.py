"""Starts and resumes runs from inside the window. One run is open at a time."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from bikes.files.reading import Table
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import Champion
from bikes.runs.listing import create_run_path
from bikes.runs.run import Run
from bikes.settings.layers import resolve_settings
from bikes.settings.plugins import create_plugin_layer
from bikes.settings.seeds import draw_run_seed
from bikes.training.stop_conditions import StopConditions
from bikes.viewer.session import TrainingSession

if TYPE_CHECKING:
    from bikes.viewer.app import Window


class RunLauncher:
    """Its methods return a confirmation. On an `InputError`, the open run stays open."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self.session: TrainingSession | None = None
        self.run: Run | None = None  # the last one that was opened
        self._pool = WorkerPool(background=True)  # it starts no process until it is used

    @property
    def open_path(self) -> Path | None:
        """The absolute path of the run that trains in the window."""
        return self.session.get_path().resolve() if self.session else None

    def start_run(self, table: Table, parents: Sequence[Champion] = ()) -> str:
        """Start a run under the settings `table`, descended from `parents`."""
        layer, path = ("New run", {"seed": draw_run_seed()} | table), create_run_path()
        settings = resolve_settings(layer, create_plugin_layer)
        self._open_run(Run.start(path, settings, self._pool, parents))
        return f"A new run, saved in {path}"

    def resume_run(self, path: Path) -> str:
        """Continue the run at `path`."""
        if not (self.session and self.session.show_run(path)):
            self._open_run(Run.resume(path, self._pool, create_plugin_layer))
        return f"Continuing {path}"

    def watch_run(self, run: Run, conditions: StopConditions, resources: ExitStack) -> str:
        """Train `run` until the window is closed or `conditions` are met, and return the reason.

        Raises `StoppedError` if the stop event is set.
        """
        return self._window.run(self.attach_run(run, conditions, resources).get_timeout_reason)

    def attach_run(
        self, run: Run, conditions: StopConditions, resources: ExitStack
    ) -> TrainingSession:
        """Replace the open run with `run`. Take over its pool, and `resources`."""
        if previous := self.session:
            previous.close()  # first, as it shares the pool
        self.session = TrainingSession(self._window, run, conditions, resources.pop_all())
        self.run, self._pool = run, run.pool
        if previous:
            previous.remove_screen()
        return self.session

    def close(self) -> None:
        """Stop training. Raises any error that ended it."""
        with self._pool:
            if self.session:
                self.session.close()

    def _open_run(self, context: AbstractContextManager[Run]) -> None:
        with ExitStack() as resources:
            self.attach_run(resources.enter_context(context), StopConditions(), resources)
