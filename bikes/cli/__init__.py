"""The command line: arguments, wiring and messages."""

import atexit
import gc
import os
import sys
from contextlib import suppress

from bikes.cli.console import configure_output, get_arguments
from bikes.cli.signals import INTERRUPTED_STATUS, install_stop_handler
from bikes.files.errors import InputError
from bikes.parallel.stop import StoppedError, stop_event

_GROUP_OPTIONS = "-h", "--help", "--version"


def main() -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    install_stop_handler()
    # The matrices are small and each worker has one core, so BLAS threads only add overhead.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # a final garbage collection would only delay the exit
    configure_output()
    from bikes.cli.app import app

    arguments = get_arguments()
    is_launch = not arguments or (arguments[0][:1] == "-" and arguments[0] not in _GROUP_OPTIONS)
    try:
        with suppress(StoppedError):
            app(["evolve", *arguments] if is_launch else arguments, obj=is_launch)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        if stop_event.is_set():
            sys.exit(INTERRUPTED_STATUS)
