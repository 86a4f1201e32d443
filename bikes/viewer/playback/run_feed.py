"""Buffers a training thread's events until the window is ready to show them."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from bikes.training.events import CandidateBatch
from bikes.viewer.playback.training_thread import GenerationCompleted, TrainingThread

_MAX_QUEUED_POPULATIONS = 3  # turbo breeds more children than can be shown


class ChildBatch(NamedTuple):
    batch: CandidateBatch
    first_index: int  # of its first genome among the members of its generation


class RunFeed:
    """The events of `thread`, as of the last `receive_events`."""

    def __init__(self, thread: TrainingThread) -> None:
        self.progress = thread.initial_event  # the last completed generation
        self.latest_batch: CandidateBatch | None = None  # the first of the latest generation
        self.child_batches: deque[ChildBatch] = deque()  # of steady breeding, not yet shown
        self._thread, self._member_count = thread, 0
        self._unrevealed: deque[GenerationCompleted] = deque()

    def receive_events(self) -> None:
        """Raises any error that ended training."""
        for event in self._thread.receive_events():
            if isinstance(event, GenerationCompleted):
                self.progress = event
                self._unrevealed.append(event)
            else:
                self._add_batch(event)

    def pop_generations(self, last_generation: float) -> Iterator[GenerationCompleted]:
        """Yield, once each, the completed generations up to `last_generation`."""
        while self._unrevealed and self._unrevealed[0].generation <= last_generation:
            yield self._unrevealed.popleft()

    def count_children(self) -> int:
        return sum(len(batch.genomes) for batch, _ in self.child_batches)

    def _add_batch(self, batch: CandidateBatch) -> None:
        if self.latest_batch is None or batch.generation != self.latest_batch.generation:
            self.latest_batch, self._member_count = batch, 0
        else:
            self.child_batches.append(ChildBatch(batch, self._member_count))
            queued_count = len(self.child_batches) * len(batch.genomes)
            if queued_count > _MAX_QUEUED_POPULATIONS * batch.settings.population:
                self.child_batches.popleft()
        self._member_count += len(batch.genomes)
