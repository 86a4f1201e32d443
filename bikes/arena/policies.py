"""Policies that select moves: evolved networks, and two scripted baselines."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from bikes.arena.sensors import SensorMask, read_sensors
from bikes.arena.settings import ArenaSettings
from bikes.arena.simulation import MOVES, ArenaSimulation
from bikes.layered import Activation, LayeredGenome, LayeredNetworks
from bikes.neat import Genome, NetworkBatch


def create_layered_networks(
    settings: ArenaSettings, genomes: Sequence[LayeredGenome]
) -> LayeredNetworks:
    """Return the networks of `genomes`, with the activation and input scaling of `settings`."""
    activation = cast(Activation, settings.resolve_key("activation"))
    return LayeredNetworks(genomes, activation, centred=settings.resolve_key("inputs") == "centred")


class NetworkPolicy:
    """A policy in which sprite i takes the argmax of the outputs of `genomes[i]`.

    `mask` is passed to `read_sensors` at every tick. Each simulation starts from the initial state.
    """

    def __init__(
        self,
        settings: ArenaSettings,
        genomes: Sequence[Genome | LayeredGenome],
        mask: SensorMask | None = None,
    ) -> None:
        self._mask = mask
        self._networks: NetworkBatch | LayeredNetworks
        if settings.brain == "neat":
            self._networks = NetworkBatch(cast(Sequence[Genome], genomes))
        else:
            self._networks = create_layered_networks(
                settings, cast(Sequence[LayeredGenome], genomes)
            )

    def __call__(self, simulation: ArenaSimulation) -> NDArray[np.intp]:
        if not simulation.tick and isinstance(self._networks, NetworkBatch):
            self._networks.reset()
        return np.asarray(self._networks(read_sensors(simulation, self._mask)).argmax(axis=-1))

    def get_state(self, index: int, trial: int) -> list[float]:
        """Return the `Network.state` of `genomes[index]` in `trial`. A layered network has none."""
        is_neat = isinstance(self._networks, NetworkBatch)
        return cast(NetworkBatch, self._networks).get_state(index, trial) if is_neat else []


def select_greedy_moves(simulation: ArenaSimulation) -> NDArray[np.intp]:
    """Thrust along the axis on which the nearest checkpoint is farther away."""
    offset = simulation.offset
    return np.asarray(np.argmax([offset.imag, -offset.imag, -offset.real, offset.real], axis=0))


def select_random_moves(simulation: ArenaSimulation) -> NDArray[np.intp]:
    """Draw uniform moves, seeded by the tick and the layouts so that they are reproducible."""
    rng = np.random.default_rng([simulation.tick, *simulation.seeds])
    return rng.integers(len(MOVES), size=simulation.position.shape)
