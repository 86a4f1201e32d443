from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bikes.neat import Genome, NeatSettings, Network, Population
from bikes.neat.genome import FIRST_HIDDEN

FIXED_TOPOLOGY = {"add_neuron": 0, "remove_link": 0, "max_stagnation": 0}


def create_correlated_rows(rng):
    """Return three inputs, of which the first two are nearly equal."""
    common, difference, other = rng.standard_normal((3, 100))
    return np.transpose([common + 0.1 * difference, common - 0.1 * difference, other])


def sample_steps(whitening, rows):
    settings = NeatSettings(whitening=whitening, step_rate=0, **FIXED_TOPOLOGY)
    population = Population(3, 1, 0, settings, size=600)
    population.tell([0] * len(population.ask()))
    population.observe_inputs(rows)
    weights = np.array([genome.weights[1:] for genome in population.ask()])
    return weights - weights.mean(axis=0)


def test_steps_grow_along_weak_input_directions_while_their_total_effect_stays():
    rows = create_correlated_rows(np.random.default_rng(0))
    plain, whitened = sample_steps(0, rows), sample_steps(1, rows)
    assert (whitened @ [1, -1, 0]).std() > 2.5 * (plain @ [1, -1, 0]).std()
    assert (whitened @ [1, 1, 0]).std() < (plain @ [1, 1, 0]).std()
    assert (rows @ whitened.T).std() == pytest.approx((rows @ plain.T).std(), rel=0.1)


def test_whitening_finds_a_difference_of_correlated_inputs_sooner():
    def compute_error(whitening, seed):
        rows = create_correlated_rows(np.random.default_rng(seed))
        settings = NeatSettings(
            whitening=whitening, initial_weight=0.3, step_rate=0, **FIXED_TOPOLOGY
        )
        population = Population(3, 1, seed, settings, size=12)
        for _ in range(10):
            weights = np.array([genome.weights[1:] for genome in population.ask()])
            population.tell(-np.square(rows @ (weights - [8, -8, 0]).T).mean(axis=0))
            population.observe_inputs(rows)
        return np.abs(np.subtract(population.favourite.weights[1:], [8, -8, 0])).sum()

    plain, whitened = (sum(compute_error(value, seed) for seed in range(5)) for value in (0, 1))
    assert whitened < 0.5 * plain


@given(
    rows=st.lists(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=2), min_size=1, max_size=4),
    is_recurrent=st.booleans(),
    breeding=st.sampled_from(["generations", "steady"]),
)
def test_any_sample_gives_finite_weights(rows, is_recurrent, breeding):
    settings = NeatSettings(
        breeding, add_neuron=0.5, speciation_delay=0, recurrent=is_recurrent, whitening=1
    )
    population = Population(2, 2, 0, settings, size=8)
    for _ in range(3):
        genomes = population.ask(8)
        assert all(np.isfinite(genome.weights).all() for genome in genomes)
        population.tell(sum(genome.weights) for genome in genomes)
        population.observe_inputs(rows)


def test_the_sample_is_saved(tmp_path):
    population = Population(3, 1, 0, NeatSettings(whitening=1), size=8)
    population.tell(range(len(population.ask())))
    population.observe_inputs(create_correlated_rows(np.random.default_rng(0)))
    population.save(tmp_path / "population.json")
    assert Population.load(tmp_path / "population.json").ask() == population.ask()


@pytest.mark.parametrize("rows", [[], [1, 2, 3], [[1, 2]], [[1, 2, np.nan]], [[1, 2, "a"]], None])
def test_invalid_rows_are_refused(rows):
    population = Population(3, 1, size=4)
    population.tell(range(len(population.ask())))
    with pytest.raises(ValueError, match="rows must be one or more rows of 3 numbers"):
        population.observe_inputs(rows)


def test_inputs_are_refused_while_genomes_await_their_scores():
    population = Population(1, 1, size=4)
    population.tell(range(len(population.ask())))
    population.ask()
    with pytest.raises(RuntimeError, match="after tell"):
        population.observe_inputs([[1]])


def test_initial_genomes_whose_links_form_a_cycle_together_still_breed_and_load(tmp_path):
    first, second, third = range(FIRST_HIDDEN, FIRST_HIDDEN + 3)
    chains = (1, first, second, -1), (1, second, first, third, -1)
    genomes = [Genome(1, 1, tuple(pairwise(chain)), (1.0,) * (len(chain) - 1)) for chain in chains]
    population = Population(1, 1, 0, NeatSettings(whitening=1), size=12, initial_genomes=genomes)
    for _ in range(3):
        population.tell(Network(genome)([1])[0] for genome in population.ask())
        population.observe_inputs([[0], [1]])
        population.save(tmp_path / "population.json")
        population = Population.load(tmp_path / "population.json")
    assert population.generation == 3
