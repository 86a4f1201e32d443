"""Four-layer perceptrons of fixed topology, and an evolution strategy for them."""

from bikes.layered.network import Activation, LayeredGenome, LayeredNetworks
from bikes.layered.population import LayeredPopulation, LayeredSettings, LayeredState

__all__ = [
    "Activation",
    "LayeredGenome",
    "LayeredNetworks",
    "LayeredPopulation",
    "LayeredSettings",
    "LayeredState",
]
