import numpy as np
import pytest

from bikes.layered import LayeredPopulation, LayeredSettings


def breed_once(**settings):
    population = LayeredPopulation(5, 5, 0, LayeredSettings(**settings), size=12)
    parents = np.array([genome.weights for genome in population.ask()])[::-1]
    population.tell(range(12))
    return parents, np.array([genome.weights for genome in population.ask()])


def test_the_top_parents_share_the_children():
    parents, children = breed_once(parents=3)
    assert (children - np.tile(parents[:3], (4, 1))).std() == pytest.approx(0.2, rel=0.1)


def test_crossover_takes_each_weight_from_one_of_the_best_two():
    parents, children = breed_once(method="crossover", weight_step=0)
    assert ((children == parents[0]) | (children == parents[1])).all()
    assert (children == parents[0]).mean() == pytest.approx(0.5, abs=0.05)
