"""The error type that is shown to users, and helpers for its messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """Invalid user input. The message is complete, and is shown without a traceback."""


def format_suggestion(name: str, known_names: Iterable[str]) -> str:
    """Return a hint for an unknown `name`: the closest of `known_names`, or else all of them."""
    names = list(known_names)
    closest = get_close_matches(name.lower(), names, n=1)
    return f"did you mean '{closest[0]}'?" if closest else f"choose from {', '.join(names)}"


def format_missing_extra(feature: str, extra: str) -> str:
    """Return the message for a `feature` whose optional dependencies, `extra`, are absent."""
    return (
        f"{feature} needs the `{extra}` extra: use `uv run --extra {extra}`, "
        f"or install the program again with `[{extra}]` after its path"
    )


@contextmanager
def prefix_errors(source: object) -> Iterator[None]:
    """Prefix the message of any `InputError` with `source`, a file or a field."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{source}: {error}") from None


@contextmanager
def translate_os_errors(path: Path, verb: str = "write") -> Iterator[None]:
    """Raise any `OSError` as an `InputError` that names `path` and the operation `verb`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot {verb} it: {error.strerror or error}") from None
