import gc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bikes.neat import BIAS, Genome, NeatSettings, Network, NetworkBatch, Population, mutation
from bikes.neat.centring import centre_genes, uncentre_weights
from bikes.neat.gene_pool import GenePool
from bikes.neat.genome import (
    FIRST_HIDDEN,
    sort_topologically,
)

HIGH_MUTATION = NeatSettings(
    add_link=0.8, add_neuron=0.5, remove_link=0.6, patience=1, neuron_cost=0
)
seeds = st.integers(0, 2**32)


def generate_lineage(seed, generations, inputs=3, outputs=2):
    """Yield each generation under random selection."""
    rng = np.random.default_rng(seed)
    population = Population(inputs, outputs, seed, HIGH_MUTATION, size=12, traits=[0.5])
    for _ in range(generations):
        yield [*population.ask()]
        population.tell(rng.random(12))


def compute_reference_outputs(genome, inputs):
    def compute_value(neuron):
        if BIAS <= neuron < FIRST_HIDDEN:
            return [1.0, *inputs][neuron]
        genes = zip(genome.links, genome.weights, strict=True)
        x = sum(
            weight * compute_value(source) for (source, target), weight in genes if target == neuron
        )
        return 0.5 + x / (2 * (0.2 + abs(x)))

    return [compute_value(-1 - output) for output in range(genome.outputs)]


def test_a_minimal_genome_links_the_bias_and_every_input_to_every_output():
    genome, _ = Population(2, 2, size=2).ask()
    assert set(genome.links) == {(source, target) for source in (0, 1, 2) for target in (-1, -2)}


def test_the_activation_is_the_steep_softsign():
    assert Network(Genome(1, 1, ((BIAS, -1),), (-1.0,)))([0.3])[0] == pytest.approx(
        0.0833, abs=1e-4
    )


@given(seeds)
def test_genomes_stay_valid_under_any_breeding(seed):
    for genomes in generate_lineage(seed, 15):
        for genome in genomes:
            links = genome.links
            assert len(set(links)) == len(links) == len(genome.weights)
            for neuron in sort_topologically(links):  # which raises on a cycle
                assert (BIAS, neuron) in links
            hidden = {end for link in links for end in link if end >= FIRST_HIDDEN}
            assert hidden <= {target for source, target in links if source != BIAS}
            assert hidden <= {source for source, _ in links}
            assert all(source >= 0 and not 0 <= target < FIRST_HIDDEN for source, target in links)
            assert np.isfinite(genome.weights).all()
            assert 0 <= genome.traits[0] <= 1


@given(seeds, st.lists(st.floats(0, 1), min_size=3, max_size=3))
def test_the_compiled_and_the_batched_network_follow_the_formula(seed, inputs):
    *_, genomes = generate_lineage(seed, 8)
    batch = NetworkBatch(genomes)(np.tile(inputs, (len(genomes), 1, 1)))
    for genome, (batched,) in zip(genomes, batch, strict=True):
        expected = pytest.approx(compute_reference_outputs(genome, inputs), abs=1e-6)
        assert Network(genome)(inputs) == expected
        assert batched.tolist() == expected


def test_a_neuron_with_thousands_of_inputs_compiles():
    genome, _ = Population(3000, 1, size=2).ask()
    assert Network(genome)([0.25] * 3000) == pytest.approx(
        compute_reference_outputs(genome, [0.25] * 3000)
    )


def test_a_new_neuron_replaces_a_connection_and_takes_its_id_from_it():
    child = mutation.add_neuron({(BIAS, -1): 0.1, (1, -1): 2.0}, np.random.default_rng(0))
    neuron = mutation.compute_neuron_id((1, -1))
    assert set(child) == {(BIAS, -1), (BIAS, neuron), (1, neuron), (neuron, -1)}
    assert neuron != mutation.compute_neuron_id((2, -1))


def test_removing_a_neurons_only_input_removes_the_neuron():
    rng = np.random.default_rng(0)
    chain = mutation.add_neuron({(BIAS, -1): 0.1, (1, -1): 2.0}, rng)
    assert mutation.remove_link(chain, list(chain), rng) == {(BIAS, -1): 0.1}


def test_a_weight_change_preserves_the_response_to_neutral_inputs():
    genome, _ = Population(2, 1, size=2).ask()
    links, (bias, _, second) = centre_genes(genome, 0.5)
    changed = Genome(2, 1, links, uncentre_weights(links, (bias, 9.0, second), 0.5))
    assert Network(changed)([0.5, 0.5]) == pytest.approx(Network(genome)([0.5, 0.5]))
    assert Network(changed)([1.0, 0.5]) != pytest.approx(Network(genome)([1.0, 0.5]))


def test_crossover_aligns_genes_by_id_not_by_index():
    first = Genome(2, 1, ((0, -1), (1, -1), (2, -1)), (0.0, 1.0, 5.0))
    second = Genome(2, 1, ((1, -1), (0, -1)), (3.0, 0.0))
    pool = GenePool.from_parents([first, second], np.array([0.75, 0.25]), HIGH_MUTATION)
    child = pool.create_average_genome(first.links)
    weights = dict(zip(child.links, child.weights, strict=True))
    assert 1.0 < weights[1, -1] < 2.0  # between the two, nearer the better parent
    assert weights[2, -1] == pytest.approx(5.0)


def test_compiled_networks_are_freed_without_the_garbage_collector():
    gc.collect()
    gc.disable()
    try:
        for inputs in range(1, 500):  # more topologies than the cache holds
            Network(Genome(inputs, 1, ((1, -1),), (1.0,)))
        assert gc.collect() < 100
    finally:
        gc.enable()
