"""Detection of ground that is too sharp or too steep to be treated as a smooth curve."""

import numpy as np
from numpy.typing import NDArray

# Both exceed what the dunes of the shipped recipes reach, even at twice their height.
MAX_SLOPE_CHANGE = 2.0  # dy/dx across one vertex; from level ground, that is a wall of 63°
MAX_SLOPE = 5.0  # dy/dx, or 79°


def find_corners(points: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return the indices of the inner `points` at a sharp bend or on a near-vertical segment."""
    steps = np.diff(points, axis=0)
    slopes = steps[:, 1] / steps[:, 0]
    is_steep = np.abs(slopes) > MAX_SLOPE
    is_sharp = np.abs(np.diff(slopes)) > MAX_SLOPE_CHANGE
    return np.flatnonzero(is_sharp | is_steep[:-1] | is_steep[1:]) + 1
