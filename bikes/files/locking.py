"""Files that another program holds open, which Windows then refuses to write or replace."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from bikes.files.errors import InputError

RETRY_SECONDS = 1.0  # a virus scanner or an indexer is usually done by then
_RETRY_INTERVAL = 0.02  # s
_is_retrying = ContextVar("is_retrying", default=True)
_logger = logging.getLogger(__name__)


class FileLockedError(InputError):
    """Access to a file was denied, as it is while another program holds the file open."""


def retry_while_locked[T](path: Path, operation: Callable[[], T], verb: str = "write") -> T:
    """Return `operation()`, which accesses `path`. Repeat it after a `PermissionError`.

    Raises `FileLockedError`, which names `path` and `verb`, after `RETRY_SECONDS`.
    """
    deadline = time.monotonic() + RETRY_SECONDS * _is_retrying.get()
    while True:
        try:
            return operation()
        except PermissionError as error:
            if os.path.isdir(path):  # Windows reports a directory with the same error
                raise
            if time.monotonic() >= deadline:
                cause = f"{error.strerror or error}; if another program has it open, close it there"
                raise FileLockedError(f"{path}: cannot {verb} it: {cause}") from None
        time.sleep(_RETRY_INTERVAL)


@contextmanager
def suspend_retries() -> Iterator[None]:
    """Make `retry_while_locked` try only once, in this thread."""
    with _is_retrying.set(False):
        yield


class WriteQueue:
    """Runs writes, and keeps the latest one for each locked file until it succeeds."""

    def __init__(self) -> None:
        self._pending: dict[Path, Callable[[], object]] = {}

    def __contains__(self, path: Path) -> bool:
        return path in self._pending

    def submit(self, path: Path, write: Callable[[], object]) -> None:
        """Call `write`, which brings `path` up to date, now or else later. It must be repeatable.

        Only the first denial waits and logs a warning. Other errors are raised.
        """
        if path in self._pending:
            self._pending[path] = write
            with suspend_retries():
                self._retry_write(path)
            return
        try:
            write()
        except FileLockedError:
            self._pending[path] = write
            _logger.warning("%s is locked or read-only; it is updated once that ends.", path)

    def retry_pending(self) -> dict[Path, FileLockedError]:
        """Repeat every pending write. Return the error of each that is still denied."""
        return {path: error for path in list(self._pending) if (error := self._retry_write(path))}

    def _retry_write(self, path: Path) -> FileLockedError | None:
        try:
            self._pending[path]()
        except FileLockedError as error:
            return error
        del self._pending[path]
        return None
