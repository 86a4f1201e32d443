"""Arguments and output streams, made to behave the same on every system."""

import glob
import io
import os
import re
import sys


def get_arguments() -> list[str]:
    """Return the command's arguments. On Windows, whose shells do not, expand `~`, `*` and `?`."""
    if sys.platform != "win32":
        return sys.argv[1:]
    return [word for argument in sys.argv[1:] for word in _expand_argument(argument)]


def configure_output() -> None:
    """Write UTF-8 to files and pipes, unless PYTHONIOENCODING is set. Windows uses a code page."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            errors = "replace" if stream is sys.stdout else stream.errors
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors=errors)


def _expand_argument(argument: str) -> list[str]:
    """Click's expansion would also alter names with `[`, `%` or `$`, even in quotes."""
    if re.match(r"~($|[/\\])", argument):
        argument = os.path.expanduser(argument)
    is_pattern = "*" in argument or "?" in argument  # no Windows file name has them
    return (is_pattern and sorted(glob.glob(argument.replace("[", "[[]")))) or [argument]
