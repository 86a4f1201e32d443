import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bikes.neat import Genome, NeatSettings, Network, Population, PopulationState, mutation

STEADY = NeatSettings(breeding="steady")


@given(
    st.integers(2, 40),
    st.sampled_from(["generations", "steady"]),
    st.sampled_from([0.0, 1.0, 1e300]),
    st.integers(0, 1000),
)
def test_size_and_best_genome_survive_equal_negative_and_stagnant_scores(
    size, breeding, scale, seed
):
    population = Population(2, 1, seed, NeatSettings(breeding=breeding, patience=2), size=size)
    rng, scores = np.random.default_rng(seed), {}
    while population.generation < 8:
        genomes = population.ask()
        population.tell(scores.setdefault(genome, -scale * rng.random()) for genome in genomes)
        members = population.state.genomes
        assert len(members) == size
        assert scores[population.best] == max(scores.values())
        assert np.isfinite(population.favourite.weights).all()


@pytest.mark.parametrize("limit", [1, 3, 8])
def test_the_species_count_reaches_its_limit(limit):
    settings = NeatSettings(species=limit, add_neuron=0.5, speciation_delay=3)
    population, counts = Population(4, 1, 0, settings), []
    for _ in range(12):
        population.tell([-abs(sum(genome.weights) - 3) for genome in population.ask()])
        counts.append(len(set(population.species_ids)))
    assert counts[:3] == [1] * 3
    assert max(counts) == min(limit, 5)  # four links can be split


def test_initial_genomes_with_other_neurons_form_other_species():
    minimal = Genome(1, 1, ((0, -1), (1, -1)), (0.0, 1.0))
    genes = mutation.split_link(dict(zip(minimal.links, minimal.weights, strict=True)), (1, -1))
    deep = Genome(1, 1, tuple(genes), tuple(genes.values()))
    population = Population(1, 1, size=12, initial_genomes=[minimal, deep, minimal])
    assert population.ask()[:3] == [minimal, deep, minimal]
    assert population.species_ids[:3] == [1, 2, 1]


@pytest.mark.parametrize(("gain", "expected"), [(-1, 0), (1, 3)])
def test_a_new_neuron_stays_only_if_it_pays(gain, expected):
    settings = NeatSettings(patience=3, add_neuron=0.3, parents=1, selection="score")
    population = Population(4, 1, 0, settings, size=40)
    for _ in range(30):
        population.tell(gain * min(3, genome.hidden_count) for genome in population.ask())
    assert population.state.last_species_id > 3
    assert min(3, population.favourite.hidden_count) == expected


def test_useless_links_are_removed_and_useful_ones_stay():
    settings = NeatSettings(neutral_input=0, add_link=0, add_neuron=0, remove_link=0.5)
    population = Population(6, 1, 0, settings, size=30)
    for _ in range(40):
        genes = [dict(zip(each.links, each.weights, strict=True)) for each in population.ask()]
        population.tell(
            -sum((one.get((i, -1), 0) - 3 * (i == 1)) ** 2 for i in range(7)) for one in genes
        )
    assert population.favourite.links == ((0, -1), (1, -1))


@pytest.mark.parametrize("breeding", ["generations", "steady"])
def test_steps_adapt_to_a_narrow_rotated_valley(breeding):
    settings = NeatSettings(breeding, add_neuron=0, remove_link=0, step_rate=1, covariance_rate=0.1)
    population = Population(4, 1, 1, settings, size=24)
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 5)))[0]

    def compute_error(genome):
        return np.square(np.logspace(0, 2, 5) * (rotation @ (np.array(genome.weights) - 2))).sum()

    while population.generation < 100:
        population.tell(-compute_error(genome) for genome in population.ask(6))
    assert compute_error(population.best) < 1e-3


@pytest.mark.parametrize("selection", ["rank", "score"])
def test_weights_stay_bounded_when_larger_is_always_better(selection):
    settings = NeatSettings(neutral_input=0, add_neuron=0, selection=selection, max_weight=5)
    population = Population(3, 1, 0, settings, size=12)
    for _ in range(60):
        population.tell(sum(genome.weights) for genome in population.ask())
    assert 4 < max(weight for each in population.state.genomes for weight in each.weights) <= 5


def test_averaging_brings_the_favourite_nearer_a_noisy_optimum():
    def compute_error(averaging, seed):
        settings = NeatSettings(neutral_input=0, add_neuron=0, remove_link=0, averaging=averaging)
        population, rng = Population(9, 1, seed, settings, size=12), np.random.default_rng(seed)
        for _ in range(120):
            weights = np.array([genome.weights for genome in population.ask()])
            population.tell(rng.normal(-np.square(weights - 1).sum(axis=1), 3))
        return np.square(np.array(population.favourite.weights) - 1).sum()

    plain, averaged = (sum(compute_error(share, seed) for seed in range(3)) for share in (0, 0.3))
    assert averaged < 0.7 * plain


@pytest.mark.parametrize("breeding", ["generations", "steady"])
def test_a_stored_state_resumes_exactly(breeding):
    settings = NeatSettings(breeding, patience=2, add_neuron=0.5, remove_link=0.3)
    whole, state = Population(3, 2, 0, settings, size=16), None
    while whole.generation < 14:
        resumed = Population(3, 2, 0, settings, size=16)
        resumed.state = msgspec.json.decode(state, type=PopulationState) if state else resumed.state
        genomes = whole.ask(5)
        assert resumed.ask(5) == genomes
        for population in (whole, resumed):
            population.tell(np.sin(sum(genome.weights)) for genome in genomes)
        state = msgspec.json.encode(resumed.state)


def test_the_first_genomes_come_in_antithetic_pairs():
    outputs = [Network(genome)([0.9, 0.2])[0] for genome in Population(2, 1, size=6).ask()]
    assert sorted(outputs) == pytest.approx(sorted(1 - output for output in outputs))


def test_steady_breeding_replaces_one_member_at_a_time():
    population = Population(2, 1, 0, STEADY, size=20)
    population.tell(range(len(first := population.ask())))
    (child,) = population.ask()
    population.tell([100.0])
    assert set(population.state.genomes) - set(first) == {child}
    (removed,) = set(first) - set(population.state.genomes)
    assert first.index(removed) < 10


def test_ask_and_tell_reject_a_wrong_order_length_or_score():
    population = Population(2, 1, size=3)
    with pytest.raises(RuntimeError, match="call ask"):
        population.tell([])
    population.ask()
    with pytest.raises(RuntimeError, match="twice"):
        population.ask()
    with pytest.raises(ValueError, match="expected 3 scores"):
        population.tell([1.0])
    with pytest.raises(ValueError, match="finite"):
        population.tell([1.0, 2.0, float("nan")])
    population.tell([1, 2, 3])
    assert population.generation == 1


def test_settings_out_of_range_are_rejected():
    with pytest.raises(ValueError, match="species"):
        Population(2, 1, settings=NeatSettings(species=0))


def test_the_seed_determines_the_genomes():
    assert Population(2, 1, 4).ask() == Population(2, 1, 4).ask() != Population(2, 1, 5).ask()


@pytest.mark.parametrize("settings", [None, STEADY])
@pytest.mark.parametrize("seed", range(3))
def test_xor_is_solved(seed, settings):
    population = Population(2, 1, seed, settings)
    inputs, expected = np.array([[0, 0, 1, 1], [0, 1, 0, 1]]), np.array([0, 1, 1, 0])
    while population.generation < 200:
        errors = np.abs([Network(genome)(inputs)[0] - expected for genome in population.ask(50)])
        if (errors < 0.5).all(axis=1).any():
            return
        population.tell(-np.square(errors).sum(axis=1))
    pytest.fail("XOR is unsolved after 200 generations")
