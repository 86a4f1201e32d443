"""`evaluate` and `inspect`."""

import json
import sys
from functools import partial
from pathlib import Path

from bikes.cli.formatting import create_progress_bar
from bikes.cli.overrides import Overrides, apply_overrides
from bikes.files.errors import InputError, prefix_errors
from bikes.files.validation import to_table
from bikes.files.writing import require_new_file
from bikes.genetics.crossover import cross_agents
from bikes.lab.descriptions import describe_champion, describe_crossover
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import Champion, load_champion
from bikes.scenes.dunes import create_constant_genome
from bikes.scenes.evaluation import evaluate_agent
from bikes.settings.layers import resolve_settings
from bikes.settings.seeds import USER_SEEDS


def evaluate_genome(
    pool: WorkerPool,
    overrides: Overrides,
    genome: str | None,
    throttle: float | None,
    courses: int,
    first_seed: int,
    as_json: bool,
) -> None:
    """Run `evaluate` on `pool`."""
    if genome is not None and throttle is None:
        champion = load_champion(genome)
    elif genome is None and throttle is not None:
        champion = Champion("throttle", create_constant_genome(throttle), resolve_settings())
    else:
        raise InputError("give either a GENOME or --throttle U")
    if first_seed + courses > USER_SEEDS:
        raise InputError(f"--first-seed: the last course's seed must be at most {USER_SEEDS - 1}")
    (champion,) = apply_overrides([champion], overrides)
    seeds = range(first_seed, first_seed + courses)
    with create_progress_bar() as bar:
        task = bar.add_task(f"Evaluating {courses:,} courses", total=courses)
        summary = evaluate_agent(champion.agent, seeds, pool, partial(bar.advance, task))
    if not champion.scene.has_varied_courses(champion.settings):
        print("This track is fixed points, so every course is the same.", file=sys.stderr)
    print(json.dumps(to_table(summary)) if as_json else "\n".join(summary.describe()))


def inspect_genome(genome: str, other: str | None, plot: Path | None, force: bool) -> None:
    """Run `inspect` on `genome`, or on its crossover with `other`."""
    champion = load_champion(genome)
    if plot:
        require_new_file(plot, force)
    if other is None:
        _inspect_champion(champion, plot)
    else:
        _inspect_crossover(champion, load_champion(other), plot)
    if plot:
        print(f"Wrote {plot}")


def _inspect_champion(champion: Champion, plot: Path | None) -> None:
    if plot:
        from bikes.lab.figures.base import save_figure
        from bikes.lab.figures.champion import plot_champion

        save_figure(plot_champion(champion), plot)
    for label, value in describe_champion(champion):
        print(f"{label:<12}{value}")


def _inspect_crossover(first: Champion, second: Champion, plot: Path | None) -> None:
    second.require_scene(first.scene.name)
    names = first.name, second.name
    with prefix_errors(f"{first.name} and {second.name} cannot breed"):
        crossover = cross_agents(first.agent, second.agent, resolve_settings(first.layer))
    if plot:
        from bikes.lab.figures.base import save_figure
        from bikes.lab.figures.crossover import plot_crossover

        save_figure(plot_crossover(crossover, names), plot)
    print("\n".join(describe_crossover(crossover, names)))
