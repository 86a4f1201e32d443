"""Differences between settings, in the form that `--set` takes."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bikes.files.errors import InputError
from bikes.files.reading import Table
from bikes.files.validation import to_table
from bikes.settings.layers import apply_layers, parse_assignments
from bikes.settings.schema import Settings

_RESERVED_WORDS = ("true", "false", "nan", "inf", "infinity")


def diff_settings(old: Settings, new: Settings) -> Table:
    """Return the values of `new` that differ from those of `old`, by dotted key."""
    previous = dict(flatten_table(to_table(old)))
    return {key: value for key, value in flatten_table(to_table(new)) if previous.get(key) != value}


def format_assignments(old: Settings, new: Settings) -> list[str]:
    """Return `--set` assignments that turn `old` into `new`."""
    changed = diff_settings(old, new)
    if not {"track.name", "track.points"} & set(changed):
        return _format_table(changed)
    others = {key: value for key, value in changed.items() if not key.startswith("track.")}
    by_name = others | {"track": new.track.name}
    for table in (by_name, by_name | {"track.bottomless": new.track.bottomless}):
        with suppress(InputError):
            if apply_layers(old, parse_assignments(_format_table(table))) == new:
                return _format_table(table)
    return _format_table(others | dict(flatten_table(to_table(new.track), "track.")))


def flatten_table(table: Table, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each value of the nested `table` with its dotted key, after `prefix`."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flatten_table(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _format_table(table: Table) -> list[str]:
    return [f"{key}={_format_value(value)}" for key, value in table.items()]


def _format_value(value: object) -> str:
    if isinstance(value, str) and value.isalpha() and value.lower() not in _RESERVED_WORDS:
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
