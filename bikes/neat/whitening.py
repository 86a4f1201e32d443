"""Weight mutations shaped by a sample of the inputs, so that each has a similar effect.

Correlated sources make some combinations of a neuron's weights dominant and others nearly
irrelevant, and a source that is seldom active hardly matters. Independent steps explore those
directions far too slowly.
"""

import math
from contextlib import suppress
from reprlib import repr as format_value

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from bikes.neat.genome import BIAS, Floats, Genome
from bikes.neat.network import Network

type Rows = list[list[float]]

_SAMPLE_SIZE = 400  # rows
_MAX_NEW_ROWS = 100  # per update, so that the sample spans several episodes
_MAX_INPUT = 1e50  # keeps the sums of squares finite
_DAMPING = 0.15  # of the mean variance; it bounds the step along a constant source


def update_sample(sample: Rows, rows: ArrayLike, input_count: int, rng: Generator) -> Rows:
    """Return `sample` with a random part of `rows` in place of its oldest rows.

    Raises `ValueError` unless each of `rows` has `input_count` numbers.
    """
    with suppress(TypeError, ValueError):
        array = np.asarray(rows, float)
        if array.size and array.shape[1:] == (input_count,) and (abs(array) < _MAX_INPUT).all():
            return [*sample, *rng.permutation(array)[:_MAX_NEW_ROWS].tolist()][-_SAMPLE_SIZE:]
    expected = f"one or more rows of {input_count} numbers within ±{_MAX_INPUT:g}"
    raise ValueError(f"rows must be {expected}, got {format_value(rows)}")


def compute_transform(genome: Genome, sample: Rows, link_count: int, strength: float) -> Floats:
    """Return the matrix that whitens the steps of the first `link_count` links of `genome`.

    `strength` runs from 0 to 1, which equalizes the effect of all directions on `sample`. The
    variance that the steps add to each neuron's sum stays the same. Biases and recurrent links
    keep their own steps.
    """
    transform = np.eye(link_count)
    try:
        network = Network(genome)
    except ValueError:  # the links of unrelated species may form a cycle, until one species is left
        return transform
    values = network.compute_activations(list(np.transpose(sample)))
    indices_by_target: dict[int, list[int]] = {}
    for index, (source, target) in enumerate(genome.links[:link_count]):
        if source > BIAS:
            indices_by_target.setdefault(target, []).append(index)
    for indices in indices_by_target.values():
        signals = [np.broadcast_to(values[genome.links[i][0]], len(sample)) for i in indices]
        covariance = np.atleast_2d(np.cov(signals, bias=True))
        transform[np.ix_(indices, indices)] = _compute_whitening(covariance, strength)
    return transform


def _compute_whitening(covariance: Floats, strength: float) -> Floats:
    variances, vectors = np.linalg.eigh(covariance)
    if (mean_variance := float(variances.mean())) < 1e-12:
        return np.eye(len(covariance))
    variances = variances.clip(0) / mean_variance
    gains = (variances + _DAMPING) ** (-strength / 2)
    gains *= math.sqrt(variances.sum() / (gains**2 @ variances))
    return np.asarray((vectors * gains) @ vectors.T)
