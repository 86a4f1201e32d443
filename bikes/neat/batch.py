"""Vectorized evaluation of many NEAT networks on many cases."""

from collections.abc import Sequence

import numpy as np

from bikes.neat.activation import ACTIVATIONS, MAX_STATE, compile_activation
from bikes.neat.genome import Floats, Genome, is_delayed, list_state_neurons, to_undelayed


class NetworkBatch:
    """Equivalent to a `Network` for each of `genomes` and each case, up to rounding.

    Raises `ValueError` unless `genomes` share their input count, output count and activation.
    """

    def __init__(self, genomes: Sequence[Genome]) -> None:
        if len(kinds := {(each.inputs, each.outputs, each.activation) for each in genomes}) != 1:
            raise ValueError(f"genomes must share (inputs, outputs, activation), got {kinds}")
        ((input_count, self._output_count, activation),) = kinds
        self._genomes, self._activate = genomes, compile_activation(activation)
        self._neutral = ACTIVATIONS[activation].neutral
        self._offset = offset = 1 + input_count  # rows of the bias and the inputs
        column_count = self._output_count + max(genome.hidden_count for genome in genomes)
        self._weights = np.zeros((len(genomes), offset + column_count, column_count))
        self._recurrent_weights = np.zeros((len(genomes), column_count, column_count))
        self._depth = max(max(genome.depths.values(), default=1) for genome in genomes)
        for index, genome in enumerate(genomes):
            neurons = *range(offset), *genome.output_neurons, *genome.hidden
            rows = {neuron: row for row, neuron in enumerate(neurons)}
            for (source, target), weight in zip(genome.links, genome.weights, strict=True):
                row, column = rows[to_undelayed(source)], rows[target] - offset
                if is_delayed(source):
                    self._recurrent_weights[index, row - offset, column] = weight
                else:
                    self._weights[index, row, column] = weight
        self._is_recurrent = any(genome.recurrent_links for genome in genomes)
        self._state: Floats
        self.reset()

    def __call__(self, inputs: Floats) -> Floats:
        """Return the outputs for `inputs`. Both are indexed by network, case and neuron."""
        if (shape := np.shape(inputs))[-1:] != (self._offset - 1,):
            raise ValueError(
                f"inputs must have {self._offset - 1} values per case, got shape {shape}"
            )
        input_sums = self._weights[:, :1] + inputs @ self._weights[:, 1 : self._offset]
        if self._is_recurrent:
            input_sums = input_sums + self._state @ self._recurrent_weights
        values = self._activate(input_sums)
        # Synchronous updates converge after as many iterations as the longest path has links.
        for _ in range(self._depth - 1):
            values = self._activate(input_sums + values @ self._weights[:, self._offset :])
        if self._is_recurrent:
            self._state = values.clip(-MAX_STATE, MAX_STATE)
        return np.asarray(values[..., : self._output_count])

    def reset(self) -> None:
        """Restore the initial state of every case. The number of cases may then change."""
        self._state = np.full_like(self._weights[:, :1], self._neutral)

    def get_state(self, index: int, case: int) -> list[float]:
        """Return the `Network.state` of the genome `index` in `case`."""
        genome, values = self._genomes[index], self._state[index, case % self._state.shape[1]]
        by_neuron = dict(zip([*genome.output_neurons, *genome.hidden], values, strict=False))
        return [float(by_neuron[neuron]) for neuron in list_state_neurons(genome.links)]
