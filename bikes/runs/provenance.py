"""The commands that reproduce a run."""

from collections.abc import Iterable, Sequence

from bikes.files.text import replace_surrogates
from bikes.runs.champion import Champion
from bikes.runs.checkpoint import Checkpoint
from bikes.runs.shell import join_command
from bikes.settings.diff import format_assignments
from bikes.settings.layers import apply_layers, resolve_settings
from bikes.settings.plugins import create_plugin_layer
from bikes.settings.schema import Settings

_PLUGIN_KEYS = "plugins.files=", "plugins.digest="  # `--plugin` sets them


def build_initial_arguments(settings: Settings, parents: Sequence[Champion]) -> list[str]:
    """Return the arguments of `evolve` that give `settings` and start from `parents`."""
    options = {"scene": settings.scene, "seed": settings.seed}
    base = resolve_settings(*(parent.layer for parent in parents[:1]), ("options", options))
    if settings.plugins.digest:
        base = apply_layers(base, create_plugin_layer)
    arguments = ["--scene", settings.scene, "--seed", str(settings.seed)]
    arguments += [
        word for parent in parents for word in ("--from", replace_surrogates(parent.source))
    ]
    arguments += list_plugin_options(settings.plugins.files)
    return arguments + _to_set_options(format_assignments(base, settings))


def build_commands(checkpoint: Checkpoint, generation: int) -> list[str]:
    """Return commands that take a new run to `generation`, with every change on the way."""
    if not checkpoint.initial_arguments:
        return []
    changes = [change for change in checkpoint.changes if change.generation < generation]
    commands = [["evolve", "--out", "again", *checkpoint.initial_arguments]]
    has_plugins = "--plugin" in checkpoint.initial_arguments
    for change in changes:
        has_plugins |= any(text.startswith(_PLUGIN_KEYS) for text in change.assignments)
        plugins = list_plugin_options(checkpoint.settings.plugins.files) * has_plugins
        commands.append(["resume", "again", *plugins, *_to_set_options(change.assignments)])
    limits = [*(change.generation for change in changes), generation]
    return [
        join_command(["bikes", *command, "--generations", limit, "--headless"])
        for command, limit in zip(commands, limits, strict=True)
    ]


def list_plugin_options(files: Iterable[str]) -> list[str]:
    """Return the arguments that load the plug-ins `files`."""
    return [word for file in files for word in ("--plugin", file)]


def _to_set_options(assignments: Sequence[str]) -> list[str]:
    assignments = [text for text in assignments if not text.startswith(_PLUGIN_KEYS)]
    return [word for assignment in assignments for word in ("--set", assignment)]
