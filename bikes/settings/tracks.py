"""The rule for track settings.

The last layer that names or defines a track selects it. All other track keys, from any layer,
then adjust that track.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from bikes.dunes.terrain.config import (
    TrackConfig,
    load_track_config,
    require_track_effect,
)
from bikes.files.errors import InputError
from bikes.files.reading import Table
from bikes.files.validation import to_table, validate
from bikes.settings.schema import Layer, Settings

_DEFINING_KEYS = {"name", "length", "height", "wavelength"}
TRACK_BASE_KEYS = {*_DEFINING_KEYS, "octaves", "roughness", "points", "bottomless"}


def is_complete_track(table: Table) -> bool:
    """Return whether `table` lists a whole track, as genome files and saved settings do."""
    return set(table) >= TRACK_BASE_KEYS


def resolve_track(track: TrackConfig, layers: Sequence[Layer]) -> TrackConfig:
    """Return `track` after `layers`, whose tables hold track keys only.

    Raises `InputError` for an invalid key, or one that the selected track would ignore.
    """
    adjustments: dict[str, Layer] = {}
    for source, table in layers:
        is_definition = bool(table.get("points")) or set(table) >= _DEFINING_KEYS
        if is_definition or "name" in table:
            selected = _select_track(source, table, is_definition)
            inherited = {"bottomless": selected.bottomless or track.bottomless}
            track = _update_track(selected, source, inherited | (table if is_definition else {}))
        for key, value in table.items():
            if is_definition:
                adjustments.pop(key, None)
            elif key != "name":
                adjustments[key] = source, {key: value}
        if is_definition and not is_complete_track(table):
            require_track_effect(track, source, table)
    for source, table in adjustments.values():
        track = _update_track(track, source, table)
    for source, table in adjustments.values():
        require_track_effect(track, source, table)
    return track


def _select_track(source: str | Path, table: Table, is_definition: bool) -> TrackConfig:
    """Load the track that `table` names. A definition needs no file, but may extend one."""
    if table.get("points") or is_complete_track(table):
        return TrackConfig("custom")
    name = str(table["name"])
    sibling = Path(source).parent / name  # a file may name a track in its own directory
    try:
        return load_track_config(
            sibling if isinstance(source, Path) and os.path.isfile(sibling) else name
        )
    except InputError as error:
        if is_definition:
            return TrackConfig()
        raise InputError(f"{source}: track: {error}".removeprefix("--track: track: ")) from None


def _update_track(track: TrackConfig, source: str | Path, table: Table) -> TrackConfig:
    return validate({"track": to_table(track) | table}, Settings, source).track
