"""The process-wide stop event. Signal handlers set it, and long-running loops poll it."""

import threading

stop_event = threading.Event()


class StoppedError(Exception):
    """Work was abandoned at a safe point, because a stop was requested."""


def raise_if_stopped() -> None:
    """Raise `StoppedError` if `stop_event` is set."""
    if stop_event.is_set():
        raise StoppedError
