"""The options that change settings, and their effect on a saved genome."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from bikes.files.errors import InputError, format_suggestion
from bikes.runs.champion import Champion
from bikes.runs.settings_file import is_saved_layer, read_settings_file
from bikes.settings.diff import diff_settings, flatten_table
from bikes.settings.layers import (
    apply_layers,
    create_sensor_layer,
    normalize_table,
    parse_assignments,
)
from bikes.settings.plugins import create_plugin_layer
from bikes.settings.schema import Layer, Settings


class Overrides(NamedTuple):
    """The options that `replay`, `race` and `evaluate` share."""

    track: str | None = None
    bottomless: bool = False
    config: Path | None = None
    assignments: Sequence[str] = ()
    disabled_sensors: Sequence[str] = ()


def pop_overrides(options: dict[str, Any]) -> Overrides:
    """Remove the fields of `Overrides` from a command's `options`, and return them."""
    return Overrides(*(options.pop(name) for name in Overrides._fields))


def create_track_layers(track: str | None, bottomless: bool) -> list[Layer]:
    """Return a layer for each of the two options that was given."""
    layers: list[Layer] = [] if track is None else [("--track", {"track": track})]
    return layers + [("--bottomless", {"track": {"bottomless": True}})] * bottomless


def apply_overrides(champions: Sequence[Champion], overrides: Overrides) -> list[Champion]:
    """Return `champions` under `overrides`, on the first one's track.

    That track is bottomless only on request. Raises `InputError` for a value without effect.
    """
    first, scene = champions[0], champions[0].scene
    layers = create_track_layers(overrides.track, overrides.bottomless)
    if layers and not scene.get_track(first.settings):
        raise InputError(
            f"{first.name}: this genome is for the {scene.name} scene, which has no "
            "track; --track and --bottomless are for the dunes scene"
        )
    layers = [*_read_config(first, overrides.config), *layers]
    layers.append(parse_assignments(overrides.assignments))
    _require_task_keys(first, layers)
    track = replace(first.settings.track, bottomless=False)
    adjusted = []
    for champion in champions:
        champion.require_scene(scene.name)
        old = replace(champion.settings, track=track)
        new = apply_layers(old, create_plugin_layer(old, adds_sensors=False), *layers)
        _require_same_network(champion, old, new)
        new = apply_layers(new, create_sensor_layer(overrides.disabled_sensors, new))
        adjusted.append(champion._replace(settings=new))
    _require_sensors(adjusted, overrides.disabled_sensors)
    return [_drop_foreign_sensors(each, overrides.disabled_sensors) for each in adjusted]


def _read_config(champion: Champion, path: Path | None) -> list[Layer]:
    """Read the settings file `path`. Of one that a run saved, only the task is relevant."""
    if path is None:
        return []
    _, table = layer = read_settings_file(path)
    if is_saved_layer(layer):
        keys = {"scene", *champion.scene.sections, *champion.scene.optional_keys}
        table = {key: value for key, value in table.items() if key in keys}
        if isinstance(table.get("plugins"), dict):  # its sensors are those of another network
            table["plugins"] = {k: v for k, v in table["plugins"].items() if k == "rewards"}
    return [(path, table)]


def _require_task_keys(champion: Champion, layers: Sequence[Layer]) -> None:
    scene = champion.scene
    apply_layers(champion.settings, *layers)  # reports unknown keys first
    allowed = "scene", *scene.sections, *scene.optional_keys
    for source, table in layers:
        for key, _ in flatten_table(normalize_table(table, source)):
            if key.partition(".")[0] not in allowed:
                reason = f"a saved {scene.name} genome follows only {', '.join(allowed[1:])}"
                raise InputError(f"{source}: {key}: no effect, as {reason}; remove it")


def _require_same_network(champion: Champion, old: Settings, new: Settings) -> None:
    champion.require_scene(new.scene)
    changed = diff_settings(old, new)
    if "plugins.sensors" in changed:
        raise InputError("plugins.sensors: a saved genome keeps its sensors; use --disable-sensor")
    champion.scene.require_effect(new, changed)
    champion.scene.encode_agents(new, [champion.agent])  # fails if the inputs change meaning


def _require_sensors(champions: Sequence[Champion], names: Sequence[str]) -> None:
    known = dict.fromkeys(n for each in champions for n in each.scene.get_input_names(each.agent))
    for name in names:
        if name.strip().lower() not in known:
            hint = format_suggestion(name, known)
            raise InputError(f"--disable-sensor: no genome here has the sensor '{name}'; {hint}")


def _drop_foreign_sensors(champion: Champion, names: Sequence[str]) -> Champion:
    """Enable those of `names` that only other genomes have, and validate the settings."""
    settings = champion.settings
    foreign = {name.strip().lower() for name in names}
    foreign -= set(champion.scene.get_input_names(champion.agent))
    disabled = tuple(name for name in settings.disabled_sensors if name not in foreign)
    champion = champion._replace(settings=replace(settings, disabled_sensors=disabled))
    champion.require_runnable()
    return champion
