from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean

import pytest
from msgspec.structs import replace

from bikes.dunes.bike import STOCK_BIKE
from bikes.parallel.pool import WorkerPool
from bikes.parallel.stop import StoppedError
from bikes.runs.champion import load_champion
from bikes.runs.run import Run
from bikes.scenes.evaluation import evaluate_agent, run_episodes
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.episodes import (
    get_validation_course,
)
from bikes.training.stop_conditions import StopConditions
from tests.helpers import create_quick_settings, read_run_outputs

SETUPS = {
    "generations": (),
    "steady": ("neat.breeding=steady",),
    "bodies": ("evolve_body=true",),
    "arena": ("scene=arena", "arena.ticks=60", "population=120"),
    "arena steady": ("scene=arena", "arena.ticks=60", "arena.brain=neat", "neat.breeding=steady"),
}


@pytest.fixture(scope="module")
def pool():
    with WorkerPool(2) as pool:
        yield pool


@pytest.mark.parametrize("name", SETUPS)
def test_worker_count_resuming_and_moving_do_not_change_a_run(name, pool):
    settings = create_quick_settings(*SETUPS[name])
    with Run.start(Path("whole"), settings, WorkerPool(1)) as run:
        run.train(StopConditions(5))
    with Run.start(Path("parts"), settings, pool) as run:
        run.train(StopConditions(2))
    with Run.resume(Path("parts").rename("moved"), pool) as run:
        run.train(StopConditions(5))
    assert read_run_outputs("moved") == read_run_outputs("whole")
    reloaded, seeds = load_champion("moved"), range(4)
    assert evaluate_agent(reloaded.agent, seeds) == evaluate_agent(run.trainer.champion, seeds)


def test_a_generation_stopped_at_any_point_does_not_change_the_run():
    settings, poll_counts = create_quick_settings(), Counter()
    with Run.start(Path("whole"), settings, WorkerPool(1)) as run:
        for generation in range(3):
            run.step(should_stop=partial(poll_counts.update, [generation]))
    with Run.start(Path("cut"), settings, WorkerPool(1)) as run:
        for generation in range(3):
            for stop_index in range(poll_counts[generation]):
                answers = chain([False] * stop_index, [True])
                with pytest.raises(StoppedError):
                    run.step(should_stop=partial(next, answers))
            run.step()
    assert poll_counts.total() > 3
    assert max(poll_counts.values()) > 1  # so that a stop discards completed episodes
    assert read_run_outputs("cut") == read_run_outputs("whole")


def test_in_the_warm_up_each_generation_saves_its_own_champion():
    with Run.start(Path("run"), create_quick_settings(), WorkerPool(1)) as run:
        for generation in (1, 2):
            run.step()
            origin = load_champion("run").origin
            assert (origin.generation, origin.validation_courses) == (generation, 0)


def test_an_unlimited_run_stops_when_the_champion_stagnates():
    with Run.start(Path("run"), create_quick_settings("training.patience=3"), WorkerPool(1)) as run:
        assert "no new champion" in run.train(StopConditions())
        assert run.generation == run.champion.origin.generation + 3


def test_a_run_from_a_champion_starts_at_least_as_good():
    parent = load_champion("dunes")
    settings = resolve_settings(parse_assignments(["population=6", "training.validation=30"]))
    with Run.start(Path("run"), settings, WorkerPool(1), [parent]) as run:
        stats = run.step()
    courses = [get_validation_course(settings, i) for i in range(stats.validation_courses)]
    (results,) = run_episodes(settings, [parent.genome], courses, WorkerPool(1))
    assert stats.champion_success >= fmean(result.success for result in results) > 0.9


def test_champions_of_unrelated_runs_cross():
    parents = [load_champion("dunes"), load_champion("erg-body")]
    settings = create_quick_settings("evolve_body=true", "neat.trait_step=0")
    with Run.start(Path("run"), settings, WorkerPool(1), parents) as run:
        run.step()
    bases = sorted(parent.settings.bike.genes[2] for parent in parents)
    assert any(
        bases[0] < genome.traits[2] < bases[1] for genome in run.checkpoint.state.optimizer.genomes
    )


def test_an_evolved_body_is_stored_with_its_champion():
    with Run.start(Path("run"), create_quick_settings("evolve_body=true"), WorkerPool(1)) as run:
        run.train(StopConditions(4))
    champion = load_champion("run")
    assert champion.origin.ancestors[-1].bike == champion.settings.bike != STOCK_BIKE


def test_changed_rules_cause_the_champion_to_be_validated_again():
    with Run.start(Path("run"), create_quick_settings(), WorkerPool(1)) as run:
        run.train(StopConditions(2))
        old = run.champion
        run.apply_settings(replace(run.settings, track=replace(run.settings.track, height=40.0)))
        run.step()
    incumbent = run.checkpoint.state.incumbent
    courses = [
        get_validation_course(run.settings, index) for index in range(len(incumbent.results))
    ]
    assert [incumbent.results] == run_episodes(
        run.settings, [incumbent.genome], courses, WorkerPool(1)
    )
    assert load_champion("run/champion-2.json").genome == old.genome
    assert Path("run/changes.csv").read_text().splitlines()[1] == "2,track.height=40.0"
