"""NEAT: evolution of network weights and topology. Independent of the scenes and the viewer."""

from bikes.neat.activation import ACTIVATION
from bikes.neat.batch import NetworkBatch
from bikes.neat.genome import BIAS, Genome
from bikes.neat.network import Network
from bikes.neat.population import Population
from bikes.neat.runner import GenerationStatistics
from bikes.neat.settings import NeatSettings
from bikes.neat.state import PopulationState

__all__ = [
    "ACTIVATION",
    "BIAS",
    "GenerationStatistics",
    "Genome",
    "NeatSettings",
    "Network",
    "NetworkBatch",
    "Population",
    "PopulationState",
]
