"""Genome files. Each holds a network and the settings that define its inputs and body."""

import os
import re
import reprlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, to_builtins
from msgspec.structs import replace

from bikes.arena.settings import ArenaSettings
from bikes.dunes import Bike, TrackConfig
from bikes.dunes.bike import BASIC_GENE_COUNT, BODY_GENES, STOCK_BIKE
from bikes.dunes.rules.rewards import RewardSettings
from bikes.dunes.terrain.config import load_track_config
from bikes.files.errors import InputError, format_suggestion, prefix_errors
from bikes.files.lookup import find_file, list_named_files, report_shadowing
from bikes.files.reading import Table, read_json
from bikes.files.text import replace_surrogates
from bikes.files.validation import (
    Record,
    compute_digest,
    list_non_defaults,
    to_table,
    validate,
)
from bikes.files.writing import write_json
from bikes.neat import Genome
from bikes.plugins import loaded_plugins
from bikes.runs.archive.reader import Archive
from bikes.runs.network_format import StoredNetwork, decode_network, encode_network
from bikes.scenes.base import Agent, AnyGenome, Scene
from bikes.scenes.registry import SCENES
from bikes.settings.layers import apply_layers
from bikes.settings.schema import Layer, PluginSettings, SceneName, SensorNames, Settings
from bikes.settings.tracks import TRACK_BASE_KEYS

CHAMPION_FILE = "champion.json"


class Ancestor(Record, frozen=True):
    generation: int
    bike: Bike


class Origin(Record, frozen=True, omit_defaults=True):
    """A genome's provenance. It does not affect behaviour."""

    commands: tuple[str, ...] = ()  # that reproduce it
    generation: int = 0
    validation_courses: int = 0
    success: float = 0.0
    pace: float = 0.0  # m/s
    ancestors: tuple[Ancestor, ...] = ()  # the bodies of its run's champions, oldest first
    progress: float = 0.0  # the mean on the validation courses, in the scene's unit
    reward: float = 0.0  # the mean on the validation courses, if the rewards are custom
    digest: str = ""  # of the agent that all this describes; version 1.0 wrote none


class _GenomeFile(Record, frozen=True):
    scene: SceneName
    rules: int
    sensors: Annotated[tuple[str, ...], Meta(max_length=100)]
    network: StoredNetwork
    origin: Origin = Origin()
    track: TrackConfig = TrackConfig()
    bike: Bike = Bike()
    arena: ArenaSettings = ArenaSettings()
    disabled_sensors: SensorNames = ()
    rewards: RewardSettings = RewardSettings()
    plugins: PluginSettings = PluginSettings()


class Champion(NamedTuple):
    """An agent with a name and a provenance."""

    name: str
    genome: AnyGenome
    settings: Settings  # only the scene and its sections are stored
    origin: Origin = Origin()
    source: str = ""  # the argument of `load_champion`
    old_rules: int | None = None  # the rules' version of `origin`, if it is not the current one

    @property
    def scene(self) -> Scene:
        return SCENES[self.settings.scene]

    @property
    def agent(self) -> Agent:
        return Agent(self.genome, self.settings)

    @property
    def is_origin_current(self) -> bool:
        """Whether the results and commands in `origin` hold for this agent under these rules."""
        return self.old_rules is None and bool(self.origin.digest)

    @property
    def layer(self) -> Layer:
        """The settings that its file stores."""
        sections = {name: to_table(getattr(self.settings, name)) for name in self.scene.sections}
        return self.name, {"scene": self.settings.scene} | sections | self.optional_values

    @property
    def optional_values(self) -> Table:
        """Those of the scene's `optional_keys` that are not at their defaults."""
        values = {key: getattr(self.settings, key) for key in self.scene.optional_keys}
        defaults = Settings()
        return {k: to_builtins(v) for k, v in values.items() if v != getattr(defaults, k)}

    def require_scene(self, scene: str) -> None:
        """Raise `InputError` unless this genome is for `scene`."""
        if self.settings.scene != scene:
            raise InputError(
                f"{self.name}: scene: this genome is for the {self.settings.scene} scene, "
                f"not the {scene} scene"
            )

    def require_runnable(self) -> None:
        """Raise `InputError` if this genome needs a plug-in that is not loaded."""
        with prefix_errors(self.name):
            self.scene.validate_settings(self.settings)

    def attach_origin(self, origin: Origin) -> Champion:
        """Return a copy with `origin`, which later edits to the agent will invalidate."""
        return self._replace(origin=replace(origin, digest=self.compute_digest()))

    def compute_digest(self) -> str:
        """Return a hash of all that determines this agent's results."""
        sections = [getattr(self.settings, name) for name in self.scene.sections]
        optional = filter(None, [self.optional_values])
        return compute_digest(
            [self._encode_network(), *map(list_non_defaults, sections), *optional]
        )

    def save(self, path: str | Path) -> None:
        """Write the genome file `path`, replacing any file there."""
        write_json(Path(path), "genome", self.encode_table())

    def encode_table(self) -> Table:
        """Return the body of its genome file."""
        rules = self.scene.rules_version if self.old_rules is None else self.old_rules
        metadata = {"scene": self.scene.name, "rules": rules, "origin": to_table(self.origin)}
        sensors = self.scene.get_input_names(self.agent)
        body = {"sensors": sensors, "network": self._encode_network()}
        sections = self.layer[1]
        if track := self.scene.get_track(self.settings):  # unused obstacle keys are only noise
            keys = {*TRACK_BASE_KEYS, *list_non_defaults(track)}
            sections["track"] = {k: v for k, v in sections["track"].items() if k in keys}
        if body_fields := sections.get("bike"):  # and so is a stock outline
            for key in list(BODY_GENES)[BASIC_GENE_COUNT:]:
                if body_fields[key] == getattr(STOCK_BIKE, key):
                    del body_fields[key]
        return metadata | sections | body

    def _encode_network(self) -> dict[str, object]:
        scene = self.scene
        names = scene.get_input_names(self.agent), scene.output_names
        return encode_network(self.genome, scene.get_activation(self.agent), *names)


def load_champion(name: str | Path) -> Champion:
    """Load `name`: a genome file, a bare name, a run directory or `RUN@N`.

    Raises `InputError` if it is missing or invalid.
    """
    if past := _parse_past_name(str(name)):
        return load_past_champion(*past)._replace(source=str(name))
    if os.path.isfile(Path(name, CHAMPION_FILE)):
        path, label = Path(name, CHAMPION_FILE), Path(name).resolve().name
        report_shadowing("genome", name, path)
    elif os.path.isfile(Path(name, "settings.toml")):
        raise InputError(f"{name}: this run has no champion yet; resume it for a generation")
    else:
        path = find_file("genome", name)
        label = path.resolve().parent.name if path.name == CHAMPION_FILE else path.stem
    return _decode_champion(read_json(path, "genome"), path, label)._replace(source=str(name))


def load_past_champion(run: Path, generation: int) -> Champion:
    """Load the champion of `run` as it stood after `generation`. Raises `InputError`."""
    table, source = Archive(run).read_champion_table(generation), f"{run}@{generation}"
    label = f"{run.resolve().name}@{generation}"
    return _decode_champion(table, source, label)._replace(source=source)


def _parse_past_name(name: str) -> tuple[Path, int] | None:
    """Return the run and the generation of `RUN@N`, unless a file or a run has that very name."""
    run, separator, number = name.rpartition("@")
    if not separator or os.path.exists(name) or name.lower() in list_named_files("genome"):
        return None
    if not os.path.isfile(Path(run, "checkpoint.json")):
        if number.isdecimal():
            raise InputError(f"{name}: '{run}' is not a run directory, which RUN@N needs")
        return None
    if not re.fullmatch(r"[0-9]{1,15}", number):
        raise InputError(f"{name}: expected a generation's number after @, got '{number}'")
    return Path(run), int(number)


def _decode_champion(table: Table, path: Path | str, label: str) -> Champion:
    stored = validate(table, _GenomeFile, path)
    keys = *SCENES[stored.scene].sections, *SCENES[stored.scene].optional_keys
    settings = Settings(stored.scene, **{key: getattr(stored, key) for key in keys})
    with prefix_errors(path):
        genome = _decode_genome(stored, settings)
    old_rules = None if stored.rules == SCENES[stored.scene].rules_version else stored.rules
    champion = Champion(replace_surrogates(label), genome, settings, stored.origin, "", old_rules)
    is_edited = stored.origin.digest and stored.origin.digest != champion.compute_digest()
    return champion._replace(origin=Origin(), old_rules=None) if is_edited else champion


def save_genome(
    genome: Genome,
    path: str | os.PathLike[str],
    track: str | os.PathLike[str] = "dunes",
    bike: Bike = STOCK_BIKE,
    *,
    plugin_sensors: Sequence[str] = (),
    disabled_sensors: Sequence[str] = (),
) -> None:
    """Write `genome`, a policy for `drive`, as the genome file `path`, replacing any file there.

    It will ride `bike` on `track`, a name or a path. Its last inputs are `plugin_sensors`, and it
    keeps `disabled_sensors` at 0.5. Raises `InputError` if an argument does not fit the dunes.
    """
    if not (isinstance(genome, Genome) and genome.outputs == 1):
        raise InputError(f"genome must be a Genome with one output, got {reprlib.repr(genome)}")
    if not isinstance(bike, Bike):
        raise InputError(f"bike must be a Bike, got {bike!r}")
    plugins = {"sensors": plugin_sensors}
    if plugin_sensors:
        plugins["files"] = [plugin.path for plugin in loaded_plugins]
    table = {"bike": to_table(bike), "disabled_sensors": disabled_sensors, "plugins": plugins}
    settings = apply_layers(Settings(track=load_track_config(track)), ("save_genome", table))
    champion = Champion("genome", replace(genome, traits=()), settings)
    champion.require_runnable()
    champion.scene.require_activation(settings, "genome.activation", genome.activation)
    champion.save(Path(path))


def _decode_genome(stored: _GenomeFile, settings: Settings) -> AnyGenome:
    scene = SCENES[stored.scene]
    sensors = scene.select_sensor_names(settings, (name.lower() for name in stored.sensors))
    for name in stored.sensors:
        if name.lower() not in sensors:
            raise InputError(
                f"sensors: unknown sensor '{name}'; {format_suggestion(name, sensors)}"
            )
    scene.require_activation(settings, "network.activation", stored.network.activation)
    if stored.network.layers and tuple(name.lower() for name in stored.sensors) != sensors:
        raise InputError(f"sensors: a layered network needs exactly {', '.join(sensors)}")
    is_layered = scene.get_optimizer_section(settings) == "layered"
    return decode_network(stored.network, sensors, scene.output_names, is_layered)
