"""Fully connected networks, evaluated in batches."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Activation = Literal["sigmoid", "tanh"]
type Floats = NDArray[np.float64]


class LayeredGenome(Struct, frozen=True, array_like=True, tag="layered"):
    sizes: tuple[int, ...]  # neurons per layer, inputs first
    weights: tuple[float, ...]  # layer by layer: a row of biases, then a row per source

    @property
    def inputs(self) -> int:
        return self.sizes[0]

    @property
    def hidden_count(self) -> int:
        return sum(self.sizes[1:-1])


def count_weights(sizes: Sequence[int]) -> int:
    """Return the number of weights and biases in a network with the layer `sizes`."""
    return sum((sources + 1) * targets for sources, targets in pairwise(sizes))


def _apply_tanh(sums: Floats) -> Floats:
    """Use single precision, which is five times as fast on processors without AVX-512."""
    return np.tanh(sums.astype(np.float32)).astype(np.float64)


class LayeredNetworks:
    """The networks of `genomes`, all of one shape. Arrays are indexed by network, case and neuron.

    With `centred`, each input x is mapped to 2x - 1.
    """

    def __init__(
        self, genomes: Sequence[LayeredGenome], activation: Activation, centred: bool = False
    ) -> None:
        self._is_tanh = activation == "tanh"
        remainder = np.array([genome.weights for genome in genomes])
        self._layers: list[tuple[Floats, Floats]] = []  # biases, weights
        for sources, targets in pairwise(genomes[0].sizes):
            block, remainder = np.hsplit(remainder, [(sources + 1) * targets])
            block = block.reshape(len(genomes), sources + 1, targets)
            self._layers.append((block[:, :1].copy(), block[:, 1:].copy()))
        if centred:
            biases, weights = self._layers[0]
            self._layers[0] = biases - weights.sum(axis=1, keepdims=True), 2 * weights
        self._tiled_layers = self._layers  # biases repeated per case, as broadcasting is slower

    def __call__(self, inputs: Floats) -> Floats:
        """Return the logits for `inputs`; softmax would not change their argmax."""
        return self._propagate_inputs(inputs)[-1]

    def compute_activations(self, inputs: Floats) -> list[Floats]:
        """Return the values of each non-input layer, with softmax applied to the last."""
        *hidden, outputs = self._propagate_inputs(inputs)
        exponentials = np.exp(outputs - outputs.max(axis=-1, keepdims=True))
        return [*hidden, exponentials / exponentials.sum(axis=-1, keepdims=True)]

    def _propagate_inputs(self, values: Floats) -> list[Floats]:
        if self._tiled_layers[0][0].shape[1] != (case_count := values.shape[1]):
            self._tiled_layers = [(b.repeat(case_count, 1), w) for b, w in self._layers]
        layers = []
        for biases, weights in self._tiled_layers[:-1]:
            sums = values @ weights
            sums += biases
            # The sigmoid is computed from tanh, which cannot overflow.
            values = _apply_tanh(sums) if self._is_tanh else 0.5 + 0.5 * _apply_tanh(sums / 2)
            layers.append(values)
        biases, weights = self._tiled_layers[-1]
        return [*layers, values @ weights + biases]
