"""The median of a sample, with a distribution-free confidence interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class MedianEstimate(NamedTuple):
    median: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    label: str  # what `low` and `high` bound: "95% interval" or "range"


def estimate_median(samples: ArrayLike) -> MedianEstimate:
    """Return the median of `samples` along the first axis, between two order statistics.

    They are the narrowest pair that covers the true median with a probability of at least 95%.
    With fewer than 6 samples there is no such pair, and they are the minimum and the maximum.
    """
    values = np.sort(np.asarray(samples, float), axis=0)
    count, rank = len(values), 0
    # The number of samples below the median is binomial; each tail may hold 1/40 of 2**count.
    tail = coefficient = 1
    while 40 * tail <= 2**count:
        rank += 1
        coefficient = coefficient * (count - rank + 1) // rank
        tail += coefficient
    index, label = (rank - 1, "95% interval") if rank else (0, "range")
    return MedianEstimate(np.median(values, axis=0), values[index], values[-1 - index], label)
