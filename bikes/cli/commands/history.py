"""The options of `replay` that show a run's past: `--generation`, `--march` and `--timelapse`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from bikes.cli.overrides import Overrides, apply_overrides
from bikes.files.errors import InputError, prefix_errors
from bikes.runs.directory import RunDirectory
from bikes.scenes.registry import SCENES
from bikes.viewer.overview import load_overview
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.history import HistoryScreen
from bikes.viewer.screens.march import MarchScreen, create_march_config
from bikes.viewer.screens.simulation import SimulationScreen
from bikes.viewer.screens.timelapse import TimelapseScreen

type ScreenFactory = Callable[..., SimulationScreen]  # takes `is_interactive`
_OPTION_NAMES = "--track", "--bottomless", "--config", "--set", "--disable-sensor"  # of `Overrides`


def open_run(names: Sequence[str], option: str) -> RunDirectory:
    """Return the one run that `names` must hold for `option`. Raises `InputError`."""
    if len(names) > 1:
        raise InputError(f"{option}: give one run directory, not {len(names)}")
    directory = RunDirectory(Path(names[0]))
    with prefix_errors(option):
        directory.require_run()
    directory.archive.require_generations()
    return directory


def refuse_overrides(overrides: Overrides, seed: int | None, option: str) -> None:
    """Raise `InputError` if any is given, as `option` replays generations just as they were."""
    given = [name for name, value in zip(_OPTION_NAMES, overrides, strict=True) if value]
    for name in given + ["--track-seed"] * (seed is not None):
        raise InputError(f"{name}: no effect with {option}, which keeps the run's own courses")


def prepare_generation(directory: RunDirectory, generation: int) -> ScreenFactory:
    """Print the results of `generation`, and return its screen."""
    pack = directory.archive.read_pack(generation)
    progress = pack.summary.list_progress()
    unit = SCENES[pack.settings.scene].progress_unit
    print(f"Generation {generation}: best {max(progress):.1f}, mean {fmean(progress):.1f} {unit}")
    if not pack.is_complete:
        nearest = directory.archive.find_nearest_pack(generation)
        print(f"Only its best is kept. The nearest whole pack is that of generation {nearest}.")
    return partial(HistoryScreen, load_overview(directory), generation)


def prepare_march(directory: RunDirectory, seed: int, overrides: Overrides) -> ScreenFactory:
    """Return the screen of the march, on the course `seed` under `overrides`."""
    last_generation = directory.read_checkpoint().state.generation
    champions = create_march_config(directory.archive, last_generation, seed).champions
    champions = apply_overrides(champions, overrides)
    return partial(MarchScreen, ReplayConfig(champions, champions[0].settings, seed))


def prepare_timelapse(directory: RunDirectory) -> ScreenFactory:
    """Return the screen of the timelapse."""
    return partial(TimelapseScreen, load_overview(directory))
