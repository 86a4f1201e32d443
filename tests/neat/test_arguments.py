import copy
import pickle
import re

import msgspec
import numpy as np
import pytest

from bikes.neat import Genome, NeatSettings, Network, NetworkBatch, Population

LINKS = (0, -1), (1, -1), (2, -1)
GENOME = Genome(2, 1, LINKS, (0.5, -1.0, 2.0), (0.25,))
COPY_FUNCTIONS = copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))


def run_generations(population, convert_scores=list):
    for _ in range(10):
        population.tell(convert_scores([sum(genome.weights) for genome in population.ask()]))
    return msgspec.json.encode(population.state)


def tell_scores(scores):
    population = Population(2, 1, size=2)
    population.ask()
    population.tell(scores)


@pytest.mark.parametrize("convert", [np.array, list, lambda values: tuple(np.array(values))])
def test_a_genome_converts_lists_and_numpy_values(convert):
    weights, traits = np.float32(GENOME.weights), np.float32(GENOME.traits)
    genome = Genome(np.int64(2), np.uint8(1), convert(LINKS), convert(weights), convert(traits))
    assert {genome} == {GENOME}
    assert msgspec.json.encode(genome) == msgspec.json.encode(GENOME)
    assert Network(genome)(convert([0.1, 0.7])) == Network(GENOME)([0.1, 0.7])


def test_numpy_arguments_give_the_same_evolution_as_built_in_ones():
    expected = Population(
        2, 1, 3, NeatSettings(species=2, crossover=0.25), size=12, traits=[0.5, 1]
    )
    settings = NeatSettings(np.str_("generations"), np.float64(2), crossover=np.float32(0.25))
    actual = Population(
        *np.array([2, 1, 3]), settings, size=np.array(12), traits=np.array([0.5, 1])
    )
    assert run_generations(actual, np.array) == run_generations(expected)


@pytest.mark.parametrize("copy_value", [copy.copy, *COPY_FUNCTIONS])
def test_a_network_can_be_copied_and_pickled(copy_value):
    assert copy_value(Network(GENOME))([0.1, 0.7]) == Network(GENOME)([0.1, 0.7])


@pytest.mark.parametrize("copy_value", COPY_FUNCTIONS)
@pytest.mark.parametrize("breeding", ["generations", "steady"])
def test_a_copied_population_continues_identically(copy_value, breeding):
    population = Population(2, 1, settings=NeatSettings(breeding), size=12)
    run_generations(population)
    scores = range(len(population.ask()))
    duplicate = copy_value(population)
    for each in (population, duplicate):
        each.tell(scores)
    assert run_generations(duplicate) == run_generations(population)


@pytest.mark.parametrize(
    ("call", "name", "value"),
    [
        (lambda: Population(0, 1), "inputs", "0"),
        (lambda: Population(2, 1.5), "outputs", "1.5"),
        (lambda: Population(2, 1, -4), "seed", "-4"),
        (lambda: Population(2, 1, size=1), "size", "1"),
        (lambda: Population(5000, 2), "inputs", "10002"),
        (lambda: Population(2, 1, traits=[1.5]), "traits", "1.5"),
        (lambda: Population(2, 1, initial_genomes=[GENOME]), "initial_genomes", "(2, 1, 1)"),
        (lambda: Population(2, 1, initial_genomes=["dunes"]), "initial_genomes", "dunes"),
        (lambda: Population(2, 1, 0, NeatSettings(species=65)), "species", "65"),
        (lambda: Population(2, 1, 0, NeatSettings(crossover=np.nan)), "crossover", "nan"),
        (lambda: Population(2, 1, 0, NeatSettings("fast")), "breeding", "fast"),
        (lambda: Population(2, 1).ask(litter=0), "litter", "0"),
        (lambda: tell_scores(3.5), "scores", "3.5"),
        (lambda: tell_scores([1, None]), "scores", "None"),
        (lambda: tell_scores([1, np.inf]), "scores[1]", "inf"),
        (lambda: Genome(2, 1, LINKS, [1.0]), "weights", "1"),
        (lambda: Genome(2, 1, [0, -1], [1.0]), "links", "[0, -1]"),
        (lambda: Genome(2, 1, LINKS * 4000, [0] * 12_000), "links", "12000"),
        (lambda: Network(Genome(2, 1, LINKS * 2, [0] * 6)), "links", "(0, -1)"),
        (lambda: Network(GENOME)([1, 2, 3]), "inputs", "3"),
        (lambda: Network(GENOME).function(np.zeros(1)), "inputs", "1"),
        (lambda: Network(GENOME)(0.5), "inputs", "0.5"),
        (lambda: NetworkBatch([GENOME])(np.zeros((1, 4, 3))), "inputs", "(1, 4, 3)"),
    ],
)
def test_an_error_names_the_parameter_and_its_value(call, name, value):
    with pytest.raises(ValueError, match=f"{re.escape(name)}.* got .*{re.escape(value)}"):
        call()


@pytest.mark.parametrize("link", [(3, -1), (1, -2), (1, 2)])
def test_a_link_between_missing_neurons_is_rejected(link):
    with pytest.raises(ValueError, match=re.escape(f"links: {link}")):
        Network(Genome(2, 1, [link], [1.0]))


def test_an_exception_in_a_generator_of_scores_propagates():
    with pytest.raises(ValueError, match="invalid literal"):
        tell_scores(int(text) for text in "1x")
