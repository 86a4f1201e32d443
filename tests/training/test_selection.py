import numpy as np
import pytest

from bikes.scenes.base import EpisodeConfig, EpisodeResult
from bikes.settings.seeds import USER_SEEDS
from bikes.training.episodes import (
    create_training_stages,
    create_warm_up_stages,
    get_validation_course,
)
from bikes.training.objective import PaceObjective, RankObjective, create_pace_objective
from bikes.training.successive_halving import SuccessiveHalving
from bikes.training.validation import DECISIVE_COURSES, MIN_COURSES, select_incumbent
from tests.helpers import create_quick_settings


def create_result(success, pace=0.0):
    return EpisodeResult(success, success, pace, 0.0, 1, "finished")


def test_only_better_genomes_advance_and_later_batches_use_the_same_thresholds():
    batches = []

    def evaluate(genomes, courses):
        batches.append(genomes)
        return [[create_result(genome)] * len(courses) for genome in genomes]

    halving = SuccessiveHalving(
        [[EpisodeConfig(1)], [EpisodeConfig(2)]], 0.5, evaluate, PaceObjective()
    )
    scores = halving.compute_fitness([-3, 8, -9, 2]) + halving.compute_fitness([1, 5])
    assert batches == [[-3, 8, -9, 2], [8, 2], [1, 5], [5]]
    assert sorted(range(6), key=scores.__getitem__) == [2, 0, 3, 4, 5, 1]


@pytest.mark.parametrize(("success", "is_paid"), [(0.2, False), (0.9, True)])
def test_pace_and_low_jumps_are_paid_only_once_most_genomes_finish(success, is_paid):
    slow, fast, failed = create_result(1.0, 5.0), create_result(1.0, 5.5), create_result(0.0)
    results = [slow, fast, fast._replace(height=1.0), failed]
    scorer = create_pace_objective(success, 1.0).create_scorer(results)
    assert (scorer(fast) > scorer(results[2]) > scorer(slow)) == is_paid
    assert min(results, key=scorer) == failed
    assert sum(map(scorer, results)) == pytest.approx(0)


def test_a_ranked_objective_ignores_the_size_of_a_lead_and_the_worse_half():
    def compute_fitness(*scores):
        results = [EpisodeResult(score, 0.0, 0.0, score, 1, "stalled") for score in scores]
        return list(map(RankObjective().create_scorer(results), results))

    best, second, *others = compute_fitness(9, 8, 3, 2)
    assert best > second > others[0] == others[1]
    assert compute_fitness(900, 8, 3, 0) == [best, second, *others]


def test_the_incumbent_is_selected_by_success_then_pace():
    settings = create_quick_settings("training.validation=40")
    failing_course = get_validation_course(settings, 37)

    def evaluate(genomes, courses):
        ((reliable, pace),) = genomes
        return [
            [
                create_result(1.0, pace) if reliable or c != failing_course else create_result(0.0)
                for c in courses
            ]
        ]

    def select_genome(*genomes):
        incumbent = None
        for generation in range(6):  # until the set holds all 40 courses
            incumbent = select_incumbent(incumbent, genomes, generation, settings, evaluate)[0]
        return incumbent.genome

    assert (
        select_genome((True, 5), (False, 50)) == select_genome((False, 50), (True, 5)) == (True, 5)
    )
    assert select_genome((True, 5), (True, 6), (True, 4)) == (True, 6)


def test_training_validation_and_user_seeds_are_disjoint():
    settings = create_quick_settings("seed=9223372036854775807")
    stages = [stage for g in range(1, 11) for stage in create_warm_up_stages(settings, g)]
    stages += [stage for g in range(11, 50) for stage in create_training_stages(settings, g, 1.0)]
    training = [course.seed for stage in stages for course in stage]
    validation = [get_validation_course(settings, index).seed for index in range(10_000)]
    assert len(set(training)) == len(training)
    assert USER_SEEDS <= min(validation) < max(validation) < min(training)


def select_by_failure_rate(rates, paces, seed, max_ticks=np.inf):
    """Return the index of the selected genome, and the number of episodes run."""
    settings, counts = create_quick_settings("training.validation=600", f"seed={seed}"), []

    def evaluate(genomes, courses):
        (index,) = genomes
        counts.append(len(courses))
        draws = [np.random.default_rng([index, course.seed]).random() for course in courses]
        return [
            [
                create_result(1.0, paces[index]) if draw > rates[index] else create_result(0.0)
                for draw in draws
            ]
        ]

    return select_incumbent(None, [0, 1], 1, settings, evaluate, max_ticks)[0].genome, sum(counts)


def test_a_faster_but_less_reliable_challenger_does_not_win_on_a_short_streak():
    # At most 3 failures in 150 courses: a rate of 6% passes with probability 0.019, 8% with 0.002.
    for rate, max_win_count in ((0.06, 2), (0.08, 0)):
        winners = [select_by_failure_rate((0.005, rate), (5, 9), seed)[0] for seed in range(30)]
        assert sum(winners) <= max_win_count


def test_a_contest_of_pace_waits_until_it_is_affordable_but_one_of_success_does_not():
    assert select_by_failure_rate((0.0, 0.0), (5, 6), 0, DECISIVE_COURSES)[0] == 1
    assert select_by_failure_rate((0.0, 0.0), (5, 6), 0, DECISIVE_COURSES - 1) == (0, 18)
    assert select_by_failure_rate((1.0, 0.0), (5, 5), 0, 0) == (1, 24)


def test_a_clearly_better_challenger_wins_on_few_courses_and_a_faster_one_on_many():
    assert select_by_failure_rate((1.0, 0.0), (5, 5), 0) == (1, 24)
    assert select_by_failure_rate((0.0, 0.0), (5, 6), 0) == (1, DECISIVE_COURSES + MIN_COURSES)


def test_without_a_finish_the_incumbent_is_selected_by_mean_distance():
    settings = create_quick_settings("track=endless", "training.validation=600")

    def evaluate(genomes, courses):
        (mean,) = genomes
        draws = [np.random.default_rng([mean, c.seed]).normal(mean, 100) for c in courses]
        return [[EpisodeResult(draw / 1000, 0.0, 0.0, draw, 1, "stalled") for draw in draws]]

    incumbent = select_incumbent(None, [300, 600, 450], 1, settings, evaluate).incumbent
    assert incumbent.genome == 600
    assert incumbent.progress == pytest.approx(600, rel=0.1)
