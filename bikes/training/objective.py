"""What a generation is selected for: finishing first, and then pace while that stays reliable."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple, Protocol

from bikes.scenes.base import EpisodeResult

PACE_WEIGHT = 1.1  # per m/s; finishing is worth 1
HEIGHT_WEIGHT = 0.4  # per m of a ride's highest jump, which foretells a crash
PACE_RAMP = 0.3, 0.7  # the population's success between which those weights grow from 0
_PACE_FACTORS = 0.85, 1.15  # after a challenger that failed too often, and after any other
_PACE_FACTOR_RANGE = 0.02, 2.0
_WARM_UP_DISCOUNT = 0.15  # per m of the highest jump

type Scorer = Callable[[EpisodeResult], float]


class Objective(Protocol):
    """How the results on one course become fitness."""

    def create_scorer(self, reference: Sequence[EpisodeResult]) -> Scorer:
        """Return the fitness function for the course of `reference`, on which its mean is 0."""


class PaceObjective(NamedTuple):
    """The score, plus a bonus for a finished ride that is fast and stays low."""

    pace_weight: float = 0.0
    height_weight: float = 0.0

    def create_scorer(self, reference: Sequence[EpisodeResult]) -> Scorer:
        def compute_bonus(result: EpisodeResult) -> float:
            return self.pace_weight * result.pace - self.height_weight * result.height

        # A centred bonus leaves the worth of finishing the same at every pace.
        mean_bonus = fmean([compute_bonus(each) for each in reference if each.success] or [0.0])
        return _centre_scorer(
            lambda result: result.score + result.success * (compute_bonus(result) - mean_bonus),
            reference,
        )


class RankObjective(NamedTuple):
    """Only the order of `compute_value` counts, and only in the better half."""

    compute_value: Scorer = lambda result: result.score

    def create_scorer(self, reference: Sequence[EpisodeResult]) -> Scorer:
        values = sorted(map(self.compute_value, reference))

        def compute_fitness(result: EpisodeResult) -> float:
            value = self.compute_value(result)
            index = (bisect_left(values, value) + bisect_right(values, value)) / 2
            return max(0.0, math.log((len(values) + 1) / 2 / (len(values) + 0.5 - index)))

        return _centre_scorer(compute_fitness, reference)


def create_pace_objective(success: float, pace_factor: float) -> PaceObjective:
    """Return the objective for a population with the mean `success` on a track with a finish."""
    low, high = PACE_RAMP
    ramp = min(1.0, max(0.0, (success - low) / (high - low)))
    return PaceObjective(ramp * pace_factor * PACE_WEIGHT, ramp * HEIGHT_WEIGHT)


def adapt_pace_factor(pace_factor: float, objective: Objective, was_reliable: bool | None) -> float:
    """Return `pace_factor` after a challenge, if there was one while `objective` paid for pace."""
    if was_reliable is None or not (isinstance(objective, PaceObjective) and objective.pace_weight):
        return pace_factor
    low, high = _PACE_FACTOR_RANGE
    return min(high, max(low, pace_factor * _PACE_FACTORS[was_reliable]))


def compute_warm_up_value(result: EpisodeResult) -> float:
    """Return the progress, discounted by the highest jump.

    Short courses reward climbing power; only low jumps show the balance that long ones need.
    """
    return (result.score - result.success) * math.exp(-_WARM_UP_DISCOUNT * result.height)


def _centre_scorer(scorer: Scorer, reference: Sequence[EpisodeResult]) -> Scorer:
    mean = fmean(map(scorer, reference))
    return lambda result: scorer(result) - mean
