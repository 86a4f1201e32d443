"""`evolve` and `resume`."""

import math
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from bikes.cli.formatting import create_progress_bar, format_command
from bikes.cli.overrides import create_track_layers
from bikes.files.errors import InputError
from bikes.files.lookup import list_shipped_files
from bikes.files.text import replace_unprintable
from bikes.lab.descriptions import describe_validation
from bikes.parallel.pool import WorkerPool
from bikes.plugins import loaded_plugins
from bikes.runs.champion import load_champion
from bikes.runs.listing import create_run_path, find_latest_run, iterate_runs
from bikes.runs.provenance import list_plugin_options
from bikes.runs.run import Run
from bikes.runs.settings_file import is_saved_layer, read_settings_file
from bikes.scenes.registry import SCENES
from bikes.settings.diff import diff_settings, flatten_table
from bikes.settings.layers import (
    create_sensor_layer,
    normalize_table,
    parse_assignments,
    resolve_settings,
)
from bikes.settings.plugins import create_plugin_layer
from bikes.settings.schema import Layer
from bikes.settings.seeds import draw_run_seed
from bikes.training.events import GenerationStats
from bikes.training.stop_conditions import StopConditions
from bikes.viewer.display import NoDisplayError, open_window

_LAUNCH_TRACK = "endless"
_LOG_INTERVAL = 1.0  # s between progress lines


def start_run(
    is_launch: bool,
    out: Path | None,
    parents: Sequence[str],
    config: Path | None,
    track: str | None,
    bottomless: bool,
    assignments: Sequence[str],
    disabled_sensors: Sequence[str],
    **options: Any,
) -> None:
    """Run `evolve`, which `is_launch` if the user gave no command.

    `options` holds the top-level settings and the arguments of `_train`.
    """
    champions = list(map(load_champion, parents))
    layers: list[Layer] = [("defaults", {"seed": draw_run_seed()})]
    layers += [champion.layer for champion in champions[:1]]
    inherited_count = len(layers)
    layers += [read_settings_file(config)] if config else []
    inherited_count += sum(map(is_saved_layer, layers))
    for key in ("scene", "seed", "population", "evolve_body"):
        if (value := options.pop(key)) is not None:
            layers.append((f"--{key}", {key: value}))
    layers += [*create_track_layers(track, bottomless), parse_assignments(assignments)]
    if is_launch and not _selects_task(layers):
        layers[0][1]["track"] = str(list_shipped_files("track")[_LAUNCH_TRACK])
    # Plug-ins add to what a genome or a run saved, and the user's own values then adjust them.
    inherited, given = layers[:inherited_count], layers[inherited_count:]
    sensor_layer = partial(create_sensor_layer, disabled_sensors)
    settings = resolve_settings(*inherited, create_plugin_layer, *given, sensor_layer)
    scene = SCENES[settings.scene]
    for champion in champions:
        champion.require_scene(scene.name)
    if (track or bottomless) and not scene.get_track(settings):
        raise InputError(f"--track, --bottomless: the {scene.name} scene has no track")
    stored = [*(champion.layer for champion in champions[:1]), *filter(is_saved_layer, layers)]
    changed = diff_settings(resolve_settings(*stored, ("--scene", {"scene": scene.name})), settings)
    scene.validate_settings(settings)
    scene.require_effect(settings, changed)
    if champions and changed.get("training.warm_up"):
        raise InputError("training.warm_up: no effect, as a run from champions has no warm-up")
    path = out or create_run_path()
    notice = _describe_latest_run() if is_launch else ""
    _train(lambda pool: Run.start(path, settings, pool, champions), notice, **options)


def _describe_latest_run() -> str:
    run = next((each for each in iterate_runs() if each.generation), None)
    if run is None:
        return ""
    return replace_unprintable(
        f"Earlier run: {run.path} ({run.track or run.scene}, generation {run.generation})."
    )


def _selects_task(layers: Sequence[Layer]) -> bool:
    """Return whether `layers` choose a scene or a track, or place a finish line."""
    keys = {
        key for source, table in layers for key, _ in flatten_table(normalize_table(table, source))
    }
    has_finish = "track.length" in keys and "track.bottomless" not in keys
    return has_finish or bool(keys & {"scene", "track.name", "track.points"})


def resume_run(
    run: Path | None, assignments: Sequence[str], disabled_sensors: Sequence[str], **options: Any
) -> None:
    """Run `resume`. `options` holds the arguments of `_train`."""
    sensor_layer = partial(create_sensor_layer, disabled_sensors)
    layers = create_plugin_layer, parse_assignments(assignments), sensor_layer
    path = run or find_latest_run()
    _train(lambda pool: Run.resume(path, pool, *layers), "", **options)


def _train(
    open_run: Callable[[WorkerPool], AbstractContextManager[Run]],
    notice: str,
    workers: int | None,
    headless: bool,
    **limits: Any,
) -> None:
    window, conditions = None, StopConditions(**limits)
    try:
        window = None if headless else open_window()
    except NoDisplayError:
        print("There is no display, so evolving without a window.", file=sys.stderr)
    with WorkerPool(workers, background=bool(window)) as pool, ExitStack() as resources:
        run = resources.enter_context(open_run(pool))
        settings, path = run.settings, run.directory.path
        track = run.trainer.scene.get_track(settings)
        task = track.name if track else settings.scene
        print(f"Run {path}: {task}, seed {settings.seed}", flush=True)
        if notice:
            print(f"{notice} `{format_command('runs')}` lists all of them.", flush=True)
        reason = "interrupted"
        try:
            if window:
                if notice:
                    window.toast.show_message(f"{notice} Continue it from the menu: press M.")
                reason = window.launcher.watch_run(run, conditions, resources)
            else:
                reason = _train_headless(run, conditions)
        except InputError:
            reason = "an error"
            raise
        finally:
            run = (window and window.launcher.run) or run  # the menu may have opened another
            path = run.directory.path
            print(f"Stopped after generation {run.generation}: {reason}.")
            plugins = list_plugin_options(plugin.path for plugin in loaded_plugins)
            if run.champion:
                options = ["--bottomless"] * run.champion.settings.track.bottomless
                print(f"Champion: {run.directory.champion} ({describe_validation(run.champion)})")
                print(f"Watch it: {format_command('replay', path, *options, *plugins)}")
            print(f"Carry on: {format_command('resume', path, *plugins)}")


def _train_headless(run: Run, conditions: StopConditions) -> str:
    start_time, log_time = time.monotonic(), -_LOG_INTERVAL
    with create_progress_bar() as bar:
        task = bar.add_task("Evolving (Ctrl-C stops)", total=None if conditions.is_unlimited else 1)

        def log_generation(stats: GenerationStats) -> None:
            nonlocal log_time
            elapsed = time.monotonic() - start_time
            totals = stats.generation, stats.ticks, elapsed
            pairs = zip(totals, astuple(conditions), strict=True)
            bar.update(task, completed=max(total / (limit or math.inf) for total, limit in pairs))
            if run.champion and elapsed - log_time >= _LOG_INTERVAL:
                log_time = elapsed
                bar.console.print(
                    f"generation {stats.generation:>4}  best {stats.best:5.1f}  mean "
                    f"{stats.mean:5.1f} {run.champion.scene.progress_unit}  "
                    f"champion: {describe_validation(run.champion)}"
                )

        return run.train(conditions, log_generation)
