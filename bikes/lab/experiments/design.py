"""Experiment files: named variants of the settings, and the seeds and limits that they share."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from bikes.files.errors import InputError, prefix_errors
from bikes.files.reading import Table, read_toml
from bikes.files.validation import validate
from bikes.plugins import loaded_plugins
from bikes.runs.settings_file import list_unused_values
from bikes.scenes.registry import SCENES
from bikes.settings.diff import flatten_table
from bikes.settings.layers import normalize_table, resolve_settings
from bikes.settings.plugins import create_plugin_layer
from bikes.settings.schema import Settings
from bikes.training.stop_conditions import StopConditions

_PROBE_SUBJECTS = {"abyss": "abyss", "rewards": "reward terms"}


class JobLimits(StopConditions, frozen=True):
    """When a job stops training, and how its champion is then measured."""

    courses: Annotated[int, Meta(ge=1, le=100_000)] = 100
    probe: Literal["none", "abyss", "rewards"] = "none"


class _ExperimentFile(JobLimits, frozen=True):
    seeds: Annotated[int, Meta(ge=1, le=10_000)] = 5
    first_seed: Annotated[int, Meta(ge=0, le=2**62)] = 1
    settings: dict[str, Any] = {}
    variants: Annotated[dict[str, dict[str, Any]], Meta(max_length=200)] = {}


class Job(NamedTuple):
    """One training run. It is self-contained, so that a worker needs no files."""

    variant: str
    settings: Settings
    limits: JobLimits


def load_jobs(path: Path) -> list[Job]:
    """Read the experiment file at `path`. Raises `InputError` if it is invalid.

    Jobs are ordered by seed, so that an interrupted experiment is balanced across variants.
    """
    design = validate(read_toml(path, "experiment"), _ExperimentFile, path)
    if not design.variants:
        raise InputError(f"{path}: variants: give at least one [variants.NAME] table")
    if design.is_unlimited:
        raise InputError(f"{path}: give each run a limit: generations, ticks or seconds")
    _reject_seed(design.settings, f"{path}: settings.")
    limits = JobLimits(*(getattr(design, name) for name in JobLimits.__struct_fields__))
    variants = {name: _resolve_variant(design, name, path) for name in design.variants}
    _require_effect(design, variants, path)
    if loaded_plugins and not any(settings.plugins.digest for settings in variants.values()):
        raise InputError(f"--plugin: no effect, as no variant of {path} is in the dunes scene")
    return [
        Job(name, replace(settings, seed=seed), limits)
        for seed in range(design.first_seed, design.first_seed + design.seeds)
        for name, settings in variants.items()
    ]


def _resolve_variant(design: _ExperimentFile, name: str, path: Path) -> Settings:
    try:
        _reject_seed(design.variants[name])
        layers = (path, design.settings), (path, design.variants[name])
        settings = resolve_settings(*layers)
        scene = SCENES[settings.scene]
        if "plugins" in scene.optional_keys:
            settings = resolve_settings(create_plugin_layer, *layers)
        scene.validate_settings(settings)
        scene.create_optimizer(settings, [])  # validates the settings for this scene
        if design.probe != "none" and scene.get_track(settings) is None:
            raise InputError(
                f"probe: the {scene.name} scene has no {_PROBE_SUBJECTS[design.probe]}"
            )
    except InputError as error:
        cause = str(error).removeprefix(f"{path}: ")
        raise InputError(f"{path}: variant '{name}': {cause}") from None
    return settings


def _require_effect(design: _ExperimentFile, variants: dict[str, Settings], path: Path) -> None:
    """A variant's key must affect that variant, and a shared key at least one."""
    unused_everywhere = None
    for name, settings in variants.items():
        scene, unused = SCENES[settings.scene], set(list_unused_values(settings))
        own_keys = dict(flatten_table(normalize_table(design.variants[name], path)))
        with prefix_errors(f"{path}: variant '{name}'"):
            scene.require_effect(settings, sorted(unused & set(own_keys)))
        unused_everywhere = unused if unused_everywhere is None else unused & unused_everywhere
    with prefix_errors(f"{path}: settings"):
        scene.require_effect(settings, sorted(unused_everywhere or ()))


def _reject_seed(table: Table, prefix: str = "") -> None:
    if "seed" in map(str.lower, table):
        advice = "set `first_seed` and `seeds` at the top of the file instead"
        raise InputError(f"{prefix}seed: each run gets its own seed; {advice}")
