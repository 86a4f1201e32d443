"""The one signal handler: Ctrl-C, Ctrl-Break and SIGTERM set the stop event."""

import signal
import sys

from bikes.parallel.stop import stop_event

INTERRUPTED_STATUS = 130  # as shells expect


def install_stop_handler() -> None:
    """Handle the signals that ask for a stop, unless the parent process chose to ignore them."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    for number in numbers:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop_event.set())
