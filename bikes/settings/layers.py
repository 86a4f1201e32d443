"""Settings from layers of defaults, files and options. Later layers win."""

import tomllib
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from bikes.files.errors import InputError
from bikes.files.reading import Table, normalize_keys
from bikes.files.validation import to_table, validate
from bikes.settings.schema import SCENE_DEFAULTS, Layer, Settings
from bikes.settings.tracks import resolve_track

# Builds a layer from the settings so far. Their track is not resolved yet.
type LayerFactory = Callable[[Settings], Layer]


def resolve_settings(*layers: Layer | LayerFactory) -> Settings:
    """Return the defaults of the scene that `layers` select, after `apply_layers`."""
    scene = Settings().scene
    for source, table in (layer for layer in layers if not callable(layer)):
        name = normalize_keys(table, source).get("scene", scene)
        scene = validate({"scene": name}, Settings, source).scene
    return apply_layers(Settings(scene), ("defaults", SCENE_DEFAULTS[scene]), *layers)


def apply_layers(settings: Settings, *layers: Layer | LayerFactory) -> Settings:
    """Return `settings` after `layers`. Raises an `InputError` that names the source and key."""
    track, track_layers = settings.track, []
    settings = replace(settings, track=Settings().track)
    for layer in layers:
        source, table = layer(settings) if callable(layer) else layer
        table = normalize_table(table, source)
        if isinstance(table.get("track"), dict):
            track_layers.append((source, table.pop("track")))
        settings = validate(_merge_tables(to_table(settings), table), Settings, source)
    return replace(settings, track=resolve_track(track, track_layers))


def parse_assignments(assignments: Iterable[str]) -> Layer:
    """Return the layer for `--set` arguments such as `neat.species=3`."""
    table: Table = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals and text):
            example = "SECTION.KEY=VALUE, as in neat.species=3"
            raise InputError(f"--set {assignment}: expected {example}")
        value: Any = {"true": True, "false": False}.get(text.lower(), text)
        for parse in (float, lambda text: tomllib.loads(f"value = {text}")["value"]):
            with suppress(ValueError):
                value = parse(text)
        for part in reversed(key.split(".")):
            value = {part: value}
        table = _merge_tables(table, normalize_table(value, "--set"))
    return "--set", table


def create_sensor_layer(names: Collection[str], settings: Settings) -> Layer:
    """Return the layer for `--disable-sensor`, whose `names` add to those of `settings`."""
    table = {"disabled_sensors": [*settings.disabled_sensors, *names]} if names else {}
    return "--disable-sensor", table


def normalize_table(table: Table, source: object) -> Table:
    """Return a copy of `table` with normalized keys, and `track = NAME` as `track.name`."""
    table = {
        key: normalize_table(value, source) if isinstance(value, dict) else value
        for key, value in normalize_keys(table, source).items()
    }
    if isinstance(table.get("track"), str):
        table["track"] = {"name": table["track"]}
    return table


def _merge_tables(base: Table, overrides: Table) -> Table:
    merged = dict(base)
    for key, value in overrides.items():
        is_section = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge_tables(base[key], value) if is_section else value
    return merged
