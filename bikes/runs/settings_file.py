"""Settings files, as a run saves them and as `--config` and `resume` read them.

A saved file lists every key of its track. If the user edits only the track's name, the remaining
keys are stale. The key `saved_track` records what was written, which tells the two cases apart.
Likewise `saved_unused` tells values that the run once used or accepted from newly typed ones.
"""

from pathlib import Path

from msgspec.structs import replace

from bikes.dunes.terrain.config import TrackConfig, load_track_config, require_track_effect
from bikes.files.errors import InputError, prefix_errors
from bikes.files.lookup import list_named_files, list_shipped_files
from bikes.files.reading import Table, read_toml
from bikes.files.validation import compute_digest, list_non_defaults, to_table, validate
from bikes.files.writing import write_toml
from bikes.scenes.registry import SCENES
from bikes.settings.diff import diff_settings
from bikes.settings.layers import normalize_table, resolve_settings
from bikes.settings.migration import remove_retired_keys
from bikes.settings.schema import OPTIONAL_KEYS, Layer, Settings
from bikes.settings.tracks import is_complete_track

_MARKER_KEY, _UNUSED_KEY = "saved_track", "saved_unused"


def write_settings_file(path: Path, settings: Settings) -> None:
    """Write all of `settings` to `path`."""
    markers = {_MARKER_KEY: _format_marker(settings.track)}
    if unused := list_unused_values(settings):
        markers[_UNUSED_KEY] = compute_digest(unused)
    write_toml(path, "settings", markers | to_table(settings))


def is_saved_layer(layer: Layer) -> bool:
    """Return whether `layer` has every section, as a file that a run saved does."""
    return {*layer[1], *OPTIONAL_KEYS} == set(Settings.__struct_fields__)


def read_settings_file(path: Path, previous: Settings | None = None) -> Layer:
    """Return the layer in the file `path`, which was saved from `previous` if that is given."""
    table = normalize_table(read_toml(path, "settings"), path)
    remove_retired_keys(table)
    marker, track = str(table.pop(_MARKER_KEY, "")), table.get("track")
    unused_digest = table.pop(_UNUSED_KEY, None)
    if not (isinstance(track, dict) and is_complete_track(track)):
        return path, table
    if marker and not previous and is_saved_layer((path, table)):
        settings = resolve_settings((path, table))
        if compute_digest(unused := list_unused_values(settings)) != unused_digest:
            with prefix_errors(path):
                SCENES[settings.scene].require_effect(settings, unused)
    config = validate({"track": track}, Settings, path).track
    if _is_renamed(config, marker or (_format_marker(previous.track) if previous else ""), path):
        table["track"] = {"name": config.name, "bottomless": config.bottomless}
    elif previous and marker != _format_marker(config):  # else the window chose this track
        saved = to_table(previous.track)
        require_track_effect(
            config, path, (k for k, v in to_table(config).items() if v != saved[k])
        )
    return path, table


def _format_marker(track: TrackConfig) -> str:
    values = list_non_defaults(replace(track, name="", bottomless=False))
    return f"{compute_digest(values)} {track.name}"


def _is_renamed(track: TrackConfig, marker: str, path: Path) -> bool:
    """Return whether `track` has the name of one track and the values of another."""
    is_known = track.name.lower() in list_named_files("track") or track.name.endswith(".toml")
    if not marker:
        return is_known and any(
            replace(other, name=track.name, length=track.length, bottomless=track.bottomless)
            == track
            for name, file in list_shipped_files("track").items()
            if name != track.name.lower() and (other := load_track_config(file))
        )
    saved_name = marker.partition(" ")[2]
    if track.name == saved_name:
        return False
    is_unchanged = _format_marker(replace(track, name=saved_name)) == marker
    if is_known and not is_unchanged:
        raise InputError(
            f"{path}: track.name: changed from '{saved_name}' to '{track.name}' together with "
            f"other track keys; delete the keys that '{track.name}' should supply"
        )
    return is_unchanged


def list_unused_values(settings: Settings) -> Table:
    """Return the values in `settings` that are not defaults and have no effect, by dotted key."""
    changed = diff_settings(resolve_settings(("defaults", {"scene": settings.scene})), settings)
    return {key: changed[key] for key in SCENES[settings.scene].find_unused_keys(settings, changed)}
