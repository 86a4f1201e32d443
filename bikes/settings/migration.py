"""Settings that were stored for the search of release 1.0.0."""

from typing import Any

from bikes.files.reading import Table
from bikes.settings.schema import SCENE_DEFAULTS


def remove_retired_keys(table: Any) -> bool:
    """Delete `neat.drift` from the stored settings `table`. Return whether it was there."""
    neat = table.get("neat") if isinstance(table, dict) else None
    return isinstance(neat, dict) and neat.pop("drift", None) is not None


def add_missing_defaults(table: Table) -> None:
    """Give the stored settings `table` its scene's default for each key that it lacks."""
    for name, defaults in SCENE_DEFAULTS.get(str(table.get("scene")), {}).items():
        if isinstance(table.get(name), dict) and isinstance(defaults, dict):
            table[name] = defaults | table[name]
