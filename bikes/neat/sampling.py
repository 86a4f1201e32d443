"""Orthogonal sampling, which avoids evaluating nearly parallel mutations."""

import numpy as np
from numpy.random import Generator

from bikes.neat.genome import Floats

_MAX_BLOCK_SIZE = 16  # rows; the cost per row grows with it


def sample_orthogonal_normal(rng: Generator, row_count: int, column_count: int) -> Floats:
    """Return standard normal rows, in blocks of mutually orthogonal rows."""
    block_size = max(1, min(row_count, column_count, _MAX_BLOCK_SIZE))
    samples = rng.standard_normal((-(-row_count // block_size), column_count, block_size))
    q, r = np.linalg.qr(samples)
    # QR's sign convention is biased, so restore each sample's own sign and norm.
    signs = np.sign(np.diagonal(r, axis1=1, axis2=2))
    steps = q * (signs * np.linalg.norm(samples, axis=1))[:, None, :]
    return np.asarray(steps.transpose(0, 2, 1).reshape(-1, column_count)[:row_count])


def sample_mirrored_normal(rng: Generator, row_count: int, column_count: int) -> Floats:
    """Return orthogonal normal rows and then their negatives, so that one of each pair helps."""
    half = sample_orthogonal_normal(rng, -(-row_count // 2), column_count)
    return np.vstack([half, -half])[:row_count]
