import numpy as np
import pytest

from bikes.arena.sensors import get_sensor_names
from bikes.arena.settings import ArenaSettings
from bikes.layered import LayeredNetworks, LayeredPopulation, LayeredSettings


def test_the_classic_set_up_has_the_five_inputs_sigmoid_layers_and_softmax():
    assert get_sensor_names(ArenaSettings(preset="classic")) == (
        "distance",
        "delta bearing",
        "speed",
        "direction",
        "wall",
    )
    (genome, _) = LayeredPopulation(5, 5, 0, LayeredSettings(hidden=(3, 4)), size=2).ask()
    first, _, last = LayeredNetworks([genome], "sigmoid").compute_activations(np.zeros((1, 1, 5)))
    assert genome.sizes == (5, 3, 4, 5)
    assert first.ravel() == pytest.approx(1 / (1 + np.exp(-np.array(genome.weights[:3]))))
    assert last.sum() == pytest.approx(1)


def test_centred_networks_feel_their_inputs_from_minus_one_to_one():
    genomes = LayeredPopulation(5, 5, 0, LayeredSettings(), size=3).ask()
    readings = np.random.default_rng(0).random((3, 4, 5))
    centred, raw = (LayeredNetworks(genomes, "tanh", centred) for centred in (True, False))
    assert centred(readings) == pytest.approx(raw(2 * readings - 1))
