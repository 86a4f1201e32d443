"""Converts frame time into fixed simulation steps."""

import time
from collections.abc import Callable


class Clock:
    """A fixed-timestep accumulator with steps of `step_seconds`."""

    def __init__(self, step_seconds: float) -> None:
        self.step_seconds = step_seconds
        self.seconds = 0.0  # simulated so far
        self._time_accumulator = 0.0
        self._task_index, self._task_count = 0, 1  # of the step in progress

    @property
    def fraction(self) -> float:
        """The fraction of the next step that has elapsed, for interpolation."""
        return self._time_accumulator / self.step_seconds

    def advance(
        self,
        seconds: float,
        run_task: Callable[[int, int], None],
        timeout: float,
        task_count: int = 1,
    ) -> bool:
        """Run the steps in `seconds`, and return whether one was completed.

        A step that begins now has `task_count` calls of `run_task(index, task_count)`. They are
        due at even intervals, so a long step spreads over several frames. Time that remains after
        `timeout` seconds of work is dropped: playback slows down, and the frame rate does not.
        """
        deadline, start = time.perf_counter() + timeout, self.seconds
        self._time_accumulator += seconds
        while True:
            index = self._task_index
            count = self._task_count = self._task_count if index else task_count
            due_seconds = self.step_seconds * (index + 1) / count
            if self._time_accumulator < due_seconds - 1e-9 or time.perf_counter() >= deadline:
                break
            self._task_index = (index + 1) % count
            if not self._task_index:
                self._time_accumulator = max(0.0, self._time_accumulator - self.step_seconds)
                self.seconds += self.step_seconds
            run_task(index, count)
        self._time_accumulator = min(self._time_accumulator, due_seconds)
        return self.seconds > start
