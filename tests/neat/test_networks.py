import copy
import math
import pickle
from xml.etree import ElementTree

import msgspec
import numpy as np
import pytest

from bikes.neat import BIAS, Genome, NeatSettings, Network, NetworkBatch, Population
from bikes.neat.activation import ACTIVATIONS
from bikes.neat.genome import FIRST_HIDDEN, is_delayed, to_delayed, to_undelayed

FORMULAS = {
    "steep softsign": lambda x: 0.5 + x / (2 * (0.2 + abs(x))),
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)),
    "tanh": math.tanh,
    "relu": lambda x: max(0.0, x),
    "identity": lambda x: x,
}
ACCUMULATOR = Genome(1, 1, ((1, -1), (to_delayed(-1), -1)), (1.0, 1.0), activation="identity")


def evolve_randomly(**changes):
    settings = NeatSettings(
        add_link=0.9, add_neuron=0.4, remove_link=0.4, patience=1, initial_weight=0.3, **changes
    )
    population = Population(2, 2, 1, msgspec.structs.replace(settings, step_rate=0), size=12)
    rng = np.random.default_rng(0)
    for _ in range(12):
        population.tell(rng.random(len(population.ask())))
    return population.ask()


def compute_reference_sequence(genome, sequence):
    activate, previous, outputs = FORMULAS[genome.activation], {}, []

    def compute_value(neuron, inputs):
        if is_delayed(neuron):
            return previous.get(to_undelayed(neuron), activate(0.0))
        if BIAS <= neuron < FIRST_HIDDEN:
            return [1.0, *inputs][neuron]
        genes = zip(genome.links, genome.weights, strict=True)
        return activate(sum(w * compute_value(s, inputs) for (s, t), w in genes if t == neuron))

    for inputs in sequence:
        previous = {target: compute_value(target, inputs) for _, target in genome.links}
        outputs.append([previous[neuron] for neuron in genome.output_neurons])
    return np.array(outputs)


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_compiled_batched_and_exported_networks_follow_the_formula(activation, recurrent):
    genomes = evolve_randomly(activation=activation, recurrent=recurrent)
    assert any(genome.hidden for genome in genomes)
    assert any(genome.recurrent_links for genome in genomes) == recurrent
    sequence = np.random.default_rng(1).normal(size=(4, 2)).tolist()
    batch = NetworkBatch(genomes)
    batched = np.array([batch(np.tile(inputs, (len(genomes), 3, 1))) for inputs in sequence])
    for index, genome in enumerate(genomes):
        expected = pytest.approx(compute_reference_sequence(genome, sequence))
        network, scope = Network(genome), {}
        assert np.array([network(inputs) for inputs in sequence]) == expected
        assert batched[:, index, 2] == expected
        assert batch.get_state(index, 2) == pytest.approx(network.state)
        exec(network.to_python(), scope)
        state = [[]] if genome.recurrent_links else []
        assert np.array([scope["network"](inputs, *state) for inputs in sequence]) == expected


def test_reset_restores_the_initial_state():
    network, batch = Network(ACCUMULATOR), NetworkBatch([ACCUMULATOR])
    for case_count in (2, 3):
        assert [network.function([2.0])[0] for _ in range(3)] == [2, 4, 6]
        assert [batch(np.ones((1, case_count, 1)))[0, -1, 0] for _ in range(3)] == [1, 2, 3]
        network.reset()
        batch.reset()


@pytest.mark.parametrize("copy_value", [copy.copy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_has_its_own_state_and_inspection_changes_none(copy_value):
    network = Network(ACCUMULATOR)
    network([5.0])
    assert network.compute_activations([1.0])[-1] == 6
    assert copy_value(network)([1.0]) == network([1.0]) == [6]


def test_unbounded_feedback_does_not_overflow():
    network = Network(msgspec.structs.replace(ACCUMULATOR, weights=(1.0, -100.0)))
    assert np.isfinite([network([1.0]) for _ in range(500)]).all()


@pytest.mark.parametrize("source", [1, -2, FIRST_HIDDEN])
def test_a_recurrent_link_must_start_at_a_computed_neuron(source):
    with pytest.raises(ValueError, match="is invalid"):
        Network(Genome(1, 1, [(to_delayed(source), -1)], [1.0]))


def test_a_genome_stored_without_an_activation_has_the_default():
    genome = msgspec.json.decode('["neat", 1, 1, [[0, -1]], [0.2], []]', type=Genome)
    assert Network(genome)([0.0]) == [0.75]


def test_the_picture_has_every_neuron_and_link_and_keeps_names_as_text():
    genome = max(evolve_randomly(recurrent=True), key=lambda genome: len(genome.links))
    root = ElementTree.fromstring(Network(genome).to_svg(["<a>", "θ & b"]))
    assert len(root.findall("{*}circle")) == 5 + genome.hidden_count
    paths = [path.get("d") for path in root.findall("{*}path")]
    assert [path.count("M") > 1 for path in paths] == [is_delayed(s) for s, _ in genome.links]
    assert [text.text for text in root.findall("{*}text")][:3] == ["<a>", "θ & b", "bias"]
    with pytest.raises(ValueError, match="output_names must have 2 items, got 1"):
        Network(genome).to_svg(output_names=["x"])
