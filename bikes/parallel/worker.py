"""A worker process: it leaves Ctrl-C to its parent, and exits as soon as the parent does."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.context import SpawnContext, SpawnProcess

_CURRENT_PROCESS = ctypes.c_void_p(-1)  # Windows' pseudo handle
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


class _WorkerProcess(SpawnProcess):
    def start(self) -> None:
        with _block_interrupts():  # inherited, so Ctrl-C cannot interrupt the child's start-up
            super().start()


class WorkerContext(SpawnContext):
    """The multiprocessing context of a pool whose initializer is `initialize_worker`."""

    Process = _WorkerProcess


def initialize_worker(low_priority: bool) -> None:
    """Set up this process. With `low_priority`, it yields the processor to the window."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
        if low_priority:
            ctypes.windll.kernel32.SetPriorityClass(_CURRENT_PROCESS, _BELOW_NORMAL_PRIORITY_CLASS)
    elif low_priority:
        os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)


@contextmanager
def _block_interrupts() -> Iterator[None]:
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
