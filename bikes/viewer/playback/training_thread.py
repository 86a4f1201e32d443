"""Trains a run on its own thread: immutable commands go in, and immutable events come out."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

from bikes.parallel.stop import StoppedError
from bikes.runs.archive.reader import Archive
from bikes.runs.champion import Champion
from bikes.runs.run import Run
from bikes.settings.schema import Settings
from bikes.training.events import CandidateBatch, GenerationStats
from bikes.training.stop_conditions import StopConditions
from bikes.training.validation import Incumbent


class TrainUntil(NamedTuple):
    """Command: start no generation after this one."""

    generation: float


class StoreRecord(NamedTuple):
    """Command: on stopping, keep this record if the run still has the rules of `settings`."""

    record: float
    settings: Settings


class GenerationCompleted(NamedTuple):
    """Event: the run's state after a generation."""

    generation: int
    stats: tuple[GenerationStats, ...]  # of the generations since the previous event
    champion: Champion | None
    incumbent: Incumbent | None
    settings: Settings  # under which `incumbent` was validated
    stop_reason: str | None  # set once the limit of generations or ticks is reached
    record: float
    milestones: tuple[str, ...]


# Settings apply from the next generation, and None stops the thread.
type Command = TrainUntil | StoreRecord | Settings | None
type Event = CandidateBatch | GenerationCompleted


class TrainingThread:
    """Owns `run` until `stop`, and trains it up to the generations and ticks of `conditions`."""

    def __init__(self, run: Run, conditions: StopConditions) -> None:
        self._run, self._conditions = run, conditions
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self._last_command: Command = None  # belongs to the sending thread
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._next_settings, self._is_stopping = run.settings, False
        self._record = StoreRecord(0.0, run.settings)
        # Idle until the first `TrainUntil`, or it would compete with its screen's construction.
        self._last_generation: float = 0
        self.archive = Archive(run.directory.path)  # any thread may read it
        self.initial_event = self._create_event(*run.history)
        self._future = ThreadPoolExecutor(1).submit(self._train_run)

    def send_command(self, command: Command) -> None:
        # Screens repeat `TrainUntil` in every frame, and each command wakes the thread.
        if not (isinstance(command, TrainUntil) and command == self._last_command):
            self._commands.put(command)
        self._last_command = command

    def receive_events(self) -> list[Event]:
        """Return the events since the last call. Raises any error that ended training."""
        if self._future.done():
            self._future.result()
        return [self._events.get() for _ in range(self._events.qsize())]

    def stop(self) -> None:
        """Discard the generation in progress, and wait. Raises any error that ended training."""
        self.send_command(None)
        self._future.result()
        self._process_commands()  # the stop event may have ended the thread before it read them
        if self._run.trainer.scene.has_same_rules(self._record.settings, self._run.settings):
            self._run.raise_record(self._record.record)
        if self._next_settings != self._run.settings:
            self._run.directory.write_settings(self._next_settings)  # `resume` applies them

    def _train_run(self) -> None:
        run, event, is_idle = self._run, self.initial_event, False
        with suppress(StoppedError):
            while not self._process_commands(block=is_idle):
                is_idle = run.generation >= self._last_generation or bool(event.stop_reason)
                if not is_idle:
                    run.apply_settings(self._next_settings)
                    stats = run.step(self._events.put, self._process_commands)
                    self._events.put(event := self._create_event(stats))

    def _process_commands(self, block: bool = False) -> bool:
        """Apply all queued commands, at least one if `block` is set. Return whether to stop."""
        for _ in range(max(block, self._commands.qsize())):
            match self._commands.get():
                case TrainUntil(generation):
                    self._last_generation = generation
                case Settings() as settings:
                    self._next_settings = settings
                case StoreRecord() as command:
                    self._record = command
                case None:
                    self._is_stopping = True
        return self._is_stopping

    def _create_event(self, *stats: GenerationStats) -> GenerationCompleted:
        run, state = self._run, self._run.checkpoint.state
        reason = self._conditions.get_reason(state.generation, state.ticks, 0)
        champion = run.champion, state.incumbent, run.settings
        return GenerationCompleted(
            state.generation, stats, *champion, reason, state.record, state.milestones
        )
