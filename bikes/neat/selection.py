"""From scores to each genome's influence on the next generation."""

import math
from collections.abc import Sequence

import numpy as np

from bikes.neat.genome import Floats
from bikes.neat.settings import NeatSettings
from bikes.neat.species import Member

_VARIANCE_RATE = 0.2  # per generation, of the running variance of the scores
_MAX_UTILITY = 4.0  # σ


def select_parents(members: Sequence[Member], settings: NeatSettings) -> Sequence[Member]:
    """Return the best share `parents` of `members`, which are sorted best first."""
    return members[: math.ceil(len(members) * settings.parents)]


def compute_rank_shares(count: int) -> Floats:
    """Return the share of each of `count` parents by rank, best first. The shares sum to 1."""
    weights = math.log(count + 0.5) - np.log(np.arange(1, count + 1))
    return np.asarray(weights / weights.sum())


def compute_rank_utilities(scores: Floats, settings: NeatSettings) -> Floats:
    """Return each genome's share as a parent, × the genome count, − 1. Ties share equally."""
    shares = np.zeros(len(scores))
    parent_shares = compute_rank_shares(math.ceil(len(scores) * settings.parents))
    shares[np.argsort(-scores, kind="stable")[: len(parent_shares)]] = parent_shares
    _, groups, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    if len(sizes) == 1:
        return np.zeros(len(scores))
    return np.asarray((np.bincount(groups, shares) / sizes)[groups] * len(scores) - 1)


def compute_parent_shares(scores: Sequence[float], settings: NeatSettings) -> list[float]:
    """Return each genome's share of the pull on the next generation's genes. They sum to 1."""
    if settings.selection == "rank":
        pulls = compute_rank_utilities(np.array(scores), settings) + 1
    else:
        pulls = compute_score_utilities(np.array(scores), 0.0, 1.0)[0].clip(0)
    pulls = np.where(pulls > 1e-9, pulls, 0.0) if pulls.any() else pulls + 1
    return list((pulls / pulls.sum()).tolist())


def compute_score_utilities(scores: Floats, spread: float, fraction: float) -> tuple[Floats, float]:
    """Return standardized `scores`, and `spread`, their running σ, after they have entered it.

    With a running σ, a generation whose scores barely differ has little influence. `fraction` is
    the share of a generation that `scores` make up.
    """
    unit = float(np.abs(scores).max()) or 1.0  # keeps the squares finite
    deviations = scores / unit - (scores / unit).mean()
    rate = _VARIANCE_RATE * fraction if spread else 1.0
    spread = math.hypot(math.sqrt(1 - rate) * spread, math.sqrt(rate) * unit * deviations.std())
    if not spread or np.ptp(scores / unit) == 0:
        return np.zeros(len(scores)), spread
    return (deviations / (spread / unit)).clip(-_MAX_UTILITY, _MAX_UTILITY), spread
