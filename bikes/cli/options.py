"""Arguments that several commands share."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click import Context, Parameter, argument, option

from bikes.settings.seeds import USER_SEEDS

GENOME_HELP = (
    "GENOME is a genome file, a bare name such as 'dunes', a run directory, "
    "or RUN@N: that run's champion after generation N."
)
RUN_HELP = "RUN is a run directory."
TRACK_HELP = "track file (.toml or .csv), or a bare name: meadow, dunes, erg, rally, endless."


class IntegerRange(click.IntRange):
    name = "whole number"


class FiniteRange(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: Parameter | None, ctx: Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail("give a finite number", param, ctx)
        return number


class StartTime(FiniteRange):
    name = "number or 'fall'"

    def convert(self, value: Any, param: Parameter | None, ctx: Context | None) -> Any:
        return "fall" if str(value).lower() == "fall" else super().convert(value, param, ctx)


def _load_plugins(context: Context, parameter: Parameter, paths: tuple[str, ...]) -> None:
    for path in paths:
        from bikes.plugins import load_plugin

        load_plugin(path)


PATH = click.Path(path_type=Path, readable=False)  # the loaders report unreadable files
SEED = IntegerRange(0, USER_SEEDS - 1)

run = argument("run", type=PATH)
track = option("--track", metavar="TRACK", help=f"A {TRACK_HELP}")
track_seed = option("--track-seed", type=SEED, metavar="N", help="Which course. Default: any.")
bottomless = option("--bottomless", is_flag=True, help="End the ground in an abyss.")
generations = option(
    "--generations",
    type=IntegerRange(0),
    metavar="N",
    help="Stop when the run has this many in all.",
)
ticks = option(
    "--ticks", type=IntegerRange(1), metavar="N", help="Stop when the run has simulated this many."
)
seconds = option("--seconds", type=FiniteRange(0), metavar="S", help="Stop after this wall time.")
workers = option(
    "--workers", type=IntegerRange(1, 61), metavar="N", help="Processes. Default: one per core."
)
headless = option("--headless", is_flag=True, help="No window: evolve at full speed.")
assignments = option(
    "--set",
    "assignments",
    multiple=True,
    metavar="SECTION.KEY=VALUE",
    help="Change one setting. May be repeated.",
)
config = option("--config", type=PATH, metavar="FILE.toml", help="A settings file.")
disabled_sensors = option(
    "--disable-sensor",
    "disabled_sensors",
    multiple=True,
    metavar="NAME",
    help="Hold a sensor at neutral. May be repeated.",
)
plugins = option(
    "--plugin",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=_load_plugins,
    help="Run a file that adds sensors or reward terms. May be repeated.",
)
as_json = option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
plot = option("--plot", type=PATH, metavar="FILE", help="Draw it to a .png, .svg or .pdf file.")
force = option("--force", is_flag=True, help="Replace output files that already exist.")


def add_setting_options[F: Callable[..., Any]](command: F) -> F:
    """Give `command` the options `--config`, `--set`, `--disable-sensor` and `--plugin`."""
    return config(assignments(disabled_sensors(plugins(command))))
