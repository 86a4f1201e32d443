"""Pseudo-random values that depend only on position, so that details stay fixed to the ground."""

from typing import Any

import numpy as np

from bikes.viewer.snapshots import Floats

_FREQUENCIES = np.array([12.9898, 78.233, 37.719])


def compute_scatter(keys: Any) -> Floats:
    """Return three arrays of values from 0 to 1, each in the shape of `keys`."""
    return np.asarray(np.sin(np.multiply.outer(_FREQUENCIES, keys)) * 43758.5453 % 1)
