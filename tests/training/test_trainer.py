import pytest

from bikes.neat import BIAS, Network
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.scenes.base import EpisodeConfig
from bikes.scenes.dunes import create_constant_genome
from bikes.scenes.evaluation import evaluate_agent
from bikes.scenes.registry import SCENES
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.trainer import Trainer
from bikes.training.validation import select_incumbent
from tests.helpers import create_quick_settings


def test_bikes_learn_to_ride_the_dunes():
    trainer = Trainer(resolve_settings(parse_assignments(["seed=3"])), WorkerPool(1))
    while trainer.step().ticks < 4e5:
        pass
    assert evaluate_agent(trainer.champion, range(50)).finished >= 44


def test_the_warm_up_is_short_and_dunes_rise_once_enough_bikes_finish():
    settings = create_quick_settings("track.height=0", "track.length=80")
    trainer, batches = Trainer(settings, WorkerPool(1)), []
    history = [trainer.step(batches.append) for _ in range(9)]
    assert [stats.difficulty for stats in history[:3]] == [1.5, 1.5, 1.0]
    assert [stats.best for stats in history[:3]] == [60, 60, 80]
    assert [bool(stats.validation_courses) for stats in history[:3]] == [False, False, True]
    assert history[-1].difficulty == batches[-1].course.difficulty == 1.2


def test_a_population_that_fails_gets_no_harder_dunes():
    settings = create_quick_settings("track.height=40", "track.length=400", "training.warm_up=0")
    trainer = Trainer(settings, WorkerPool(1))
    history = [trainer.step() for _ in range(6)]
    assert all(stats.champion_success < 0.5 and stats.difficulty == 1 for stats in history)


def test_validation_waits_until_it_is_within_its_share_of_the_ticks():
    trainer = Trainer(create_quick_settings("training.validation_share=0.2"), WorkerPool(1))
    contest_count = 0
    for _ in range(24):
        before = trainer.state.validation_ticks
        trainer.step()
        if spent := trainer.state.validation_ticks - before:
            contest_count += 1
            assert before <= 0.2 * (trainer.state.ticks - spent)
    assert 2 <= contest_count < 12


def test_the_rides_that_sample_the_inputs_count_as_ticks():
    def train(whitening):
        trainer = Trainer(create_quick_settings(f"neat.whitening={whitening}"), WorkerPool(1))
        trainer.step()
        return trainer.state

    plain, whitened = train(0), train(0.7)
    assert not plain.optimizer.pool.input_sample
    row_count = len(whitened.optimizer.pool.input_sample)
    assert whitened.ticks - plain.ticks >= row_count > 0


def test_custom_rewards_select_the_champion_by_mean_reward():
    assignments = "rewards.distance=-1", "rewards.finish=0", "training.warm_up=0"
    trainer = Trainer(create_quick_settings(*assignments), WorkerPool(1))
    (parent,) = trainer.scene.encode_agents(trainer.settings, [load_champion("dunes").agent])
    contest = select_incumbent(
        None,
        [parent, create_constant_genome(0.5)],
        1,
        trainer.settings,
        lambda genomes, courses: trainer.scene.run_episodes(trainer.settings, genomes, courses),
    )
    assert contest.incumbent.success == 0


def test_biases_vary_less_in_the_warm_up():
    def get_initial_biases(warm_up):
        batches = []
        settings = create_quick_settings(
            f"training.warm_up={warm_up}", "neat.neutral_input=0", "neat.saturated_start=0"
        )
        trainer = Trainer(settings, WorkerPool(1))
        trainer.step(batches.append)
        return [one.weights[one.links.index((BIAS, -1))] for one in batches[0].genomes]

    assert get_initial_biases(0) == pytest.approx([bias / 0.35 for bias in get_initial_biases(2)])
    assert all(get_initial_biases(2))


def test_the_first_generation_on_endless_has_flips_and_reversers_that_do_not_dominate_the_parents():
    settings = resolve_settings(parse_assignments(["seed=1", "track=endless"]))
    scene, population = SCENES["dunes"], SCENES["dunes"].create_optimizer(settings, [])
    rows = scene.run_episodes(settings, population.ask(), [EpisodeConfig(0)])
    results = [result for (result,) in rows]
    assert sum(r.ending == "overturned" and r.ticks < 240 for r in results) >= 8
    assert sum(result.progress == 0 for result in results) >= 8
    population.tell(r.ending == "overturned" and r.ticks < 240 for r in results)  # favour flips
    assert 0.2 < Network(population.favourite)([0.5] * 18)[0] < 0.8


@pytest.mark.parametrize(("track", "is_ranked"), [("rally", True), ("dunes", False)])
def test_the_first_generation_is_ranked_only_on_a_track_with_obstacles(track, is_ranked):
    settings = create_quick_settings(f"track={track}", "track.length=200", "training.warm_up=0")
    trainer = Trainer(settings, WorkerPool(1))
    trainer.step()
    (batch,) = trainer.scored_batches
    # Ranks ignore the size of a lead, whereas raw fitness is the score less its mean.
    offsets = [
        one.score - fitness for one, fitness in zip(batch.results, batch.fitness, strict=True)
    ]
    assert (max(offsets) - min(offsets) > 0.1) == is_ranked
