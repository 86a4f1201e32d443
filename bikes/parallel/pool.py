"""A process pool that retries the jobs of dead workers, and whose workers exit with the parent."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import suppress
from importlib import import_module
from typing import Any, Never, Self

from bikes.files.errors import InputError
from bikes.parallel.stop import StoppedError, stop_event
from bikes.parallel.worker import WorkerContext, initialize_worker
from bikes.plugins import bind_plugins

MAX_WORKERS = 61  # the limit of Windows
_MAX_CRASHES = 5  # consecutive, with no job completed in between

type StopPredicate = Callable[[], bool]


def _raise_error(error: BaseException) -> Never:
    raise error


class WorkerPool:
    """Runs jobs on `count` processes (default: one per core), or on `executor`.

    Work that cannot be parallelized runs in the parent, unless `background` is set, which also
    lowers the workers' priority. With `includes_parent`, the parent is one of the `count`: that
    saves a start-up for a single batch, but slows a sequence of small batches.
    """

    def __init__(
        self,
        count: int | None = None,
        *,
        background: bool = False,
        includes_parent: bool = False,
        executor: futures.Executor | None = None,
    ) -> None:
        self.count = count or min(os.process_cpu_count() or 1, MAX_WORKERS)
        self._background = background or executor is not None
        self._includes_parent = includes_parent
        self._external_executor = executor
        self._executor: futures.ProcessPoolExecutor | None = None
        self._imports: list[futures.Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Kill the workers, without waiting for running jobs."""
        if self._executor:
            self._executor.kill_workers()
        self._executor = None

    def preload(self, module: str) -> None:
        """Start all workers but one, and have them import `module`."""
        if self._executor is None:
            with suppress(futures.BrokenExecutor):
                self._imports = [self._submit(_import, module) for _ in range(self.count - 1)]

    def run[T](
        self,
        function: Callable[..., T],
        jobs: Sequence[tuple[Any, ...]],
        on_error: Callable[[BaseException], T] = _raise_error,
        short_jobs: bool = False,
        should_stop: StopPredicate = lambda: False,
    ) -> Iterator[tuple[int, T]]:
        """Yield each job's index and `function(*job)`, in order of completion.

        `on_error` supplies the result of a job that failed in a worker. `short_jobs` run in the
        parent until the first worker is ready. Raises `StoppedError` once `should_stop()` is true
        or the stop event is set.
        """
        pending = dict(enumerate(jobs))
        running: dict[futures.Future[T], int] = {}
        queue = list(reversed(pending))
        max_running = len(jobs) if self._external_executor else 4 * self.count  # bounds each wait
        if self._includes_parent:
            max_running = 2 * (self.count - 1)  # the parent cannot reclaim a submitted job
        remote_function = bind_plugins(function)
        is_serial, crash_count = min(self.count, len(jobs)) <= 1, 0
        while pending:
            if stop_event.is_set() or should_stop():
                raise StoppedError
            is_local = not self._background and (
                is_serial or (short_jobs and not running and self._is_starting(function))
            )
            local_index = queue.pop() if queue and (is_local or self._includes_parent) else None
            try:
                while queue and not is_local and len(running) < max_running:
                    index = queue.pop()
                    running[self._submit(remote_function, *jobs[index])] = index
                if local_index is not None:
                    yield local_index, function(*pending.pop(local_index))
                timeout = 0.1 if local_index is None else 0
                for future in futures.wait(running, timeout, futures.FIRST_COMPLETED).done:
                    if isinstance(error := future.exception(), futures.BrokenExecutor):
                        raise error
                    del pending[index := running.pop(future)]
                    crash_count = 0
                    yield index, on_error(error) if error else future.result()
            except futures.BrokenExecutor:
                self.close()
                if (crash_count := (crash_count + 1) % _MAX_CRASHES) == 0:
                    del pending[index := min(pending)]
                    advice = "check free memory, or try --workers 1"
                    yield index, on_error(InputError(f"the worker processes keep dying; {advice}"))
                running, queue = {}, list(reversed(pending))

    def _is_starting(self, function: Callable[..., Any]) -> bool:
        self.preload(function.__module__)
        return bool(self._imports) and not (self._includes_parent or self._imports[0].done())

    def _submit[T](self, function: Callable[..., T], *arguments: object) -> futures.Future[T]:
        if self._external_executor:
            return self._external_executor.submit(function, *arguments)
        self._executor = self._executor or futures.ProcessPoolExecutor(
            self.count - self._includes_parent,
            WorkerContext(),
            initialize_worker,
            (self._background,),
        )
        return self._executor.submit(function, *arguments)


def _import(module: str) -> None:
    import_module(module)  # the module itself cannot be pickled as a result
