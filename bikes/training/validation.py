"""Champion selection: the incumbent stays until a challenger beats it on the validation courses."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bikes.scenes.base import AnyGenome, EpisodeResult, compute_mean_score
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings
from bikes.training.episodes import get_validation_course
from bikes.training.successive_halving import Evaluator

MIN_COURSES, COURSE_GROWTH = 10, 6  # the validation set's first size, and its growth per contest
# On this many courses any lead wins; on fewer, only a significant one. A failure is rare, so it
# takes more courses to measure than a mean score does.
DECISIVE_COURSES, DECISIVE_SCORED_COURSES = 150, 32
MAX_FAILURES = 3  # of a reliable genome on a decisive set. Of two such, the faster is better
_WINNING_Z, _LOSING_Z = 2.0, -0.5  # of a lead; 2 is 4 more finishes, if it loses no course
_FIRST_ROUND_SIZE = 8  # courses; each later round adds half of the total


class Incumbent(Struct, frozen=True):
    """The champion's genome and its validation results."""

    genome: AnyGenome
    generation: int  # in which it became champion
    results: list[EpisodeResult]  # by validation course; none in the warm-up

    @property
    def success(self) -> float:
        return math.fsum(result.success for result in self.results) / max(1, len(self.results))

    @property
    def progress(self) -> float:
        return math.fsum(result.progress for result in self.results) / max(1, len(self.results))

    @property
    def pace(self) -> float:
        return _compute_mean_pace(self.results)


class Contest(NamedTuple):
    """The outcome of `select_incumbent`."""

    incumbent: Incumbent
    was_reliable: bool | None  # whether the last challenger, if any, kept within its allowance


def select_incumbent(
    incumbent: Incumbent | None,
    challengers: Sequence[AnyGenome],
    generation: int,
    settings: Settings,
    evaluate: Evaluator,
    max_ticks: float = math.inf,
) -> Contest:
    """Select `incumbent`, or the last of `challengers` with enough evidence of being better.

    A challenger that is only faster needs the whole set, and gets it if that takes <= `max_ticks`.
    """
    scene = SCENES[settings.scene]
    limit = settings.training.validation if scene.has_varied_courses(settings) else 1
    is_scored = scene.is_endless(settings) or scene.has_custom_rewards(settings)

    def run_courses(genome: AnyGenome, indices: Sequence[int]) -> list[EpisodeResult]:
        return evaluate([genome], [get_validation_course(settings, i) for i in indices])[0]

    def extend_results(holder: Incumbent, count: int) -> Incumbent:
        added = run_courses(holder.genome, range(len(holder.results), count))
        return replace(holder, results=[*holder.results, *added][:limit])

    incumbent, is_reliable = incumbent or Incumbent(challengers[0], generation, []), True
    # Added courses test the incumbent again, which corrects an overestimate.
    count = max(MIN_COURSES, len(incumbent.results) + COURSE_GROWTH)
    incumbent = extend_results(incumbent, min(limit, count))
    size = max(len(incumbent.results), DECISIVE_SCORED_COURSES if is_scored else DECISIVE_COURSES)
    size = min(limit, size)
    allowance = min(MAX_FAILURES, MAX_FAILURES * size // DECISIVE_COURSES)
    for challenger in challengers:
        # The newest courses come first, as the incumbent was selected on the others. So do its
        # failures, so that most challengers are rejected early.
        order = list(reversed(range(known_count := len(incumbent.results))))
        if not is_scored:
            order.sort(key=[result.success for result in incumbent.results].__getitem__)
        order += range(known_count, size)
        results: list[EpisodeResult] = []
        while challenger != incumbent.genome:
            end = min(size, max(_FIRST_ROUND_SIZE, scene.min_job_size, len(results) * 3 // 2))
            results += run_courses(challenger, order[len(results) : end])
            is_reliable = _count_failures(results) <= allowance
            is_faster = _compute_mean_pace(results) > incumbent.pace > 0
            is_affordable = size * fmean(result.ticks for result in results) <= max_ticks
            if is_reliable and is_faster and is_affordable and not is_scored and end > known_count:
                is_ahead, z_score = True, 0.0  # whatever the incumbent's further results are
            else:
                incumbent = extend_results(incumbent, end)
                baseline = [incumbent.results[i] for i in order[:end]]
                is_ahead, z_score = _compare_results(results, baseline, is_scored, allowance)
                is_ahead &= is_affordable or z_score > 0
            if not is_ahead and (end == size or not is_scored or z_score <= _LOSING_Z):
                break
            if end == size or (end >= known_count and z_score >= _WINNING_Z):
                by_course = sorted(zip(order[:end], results, strict=True))
                incumbent = Incumbent(challenger, generation, [result for _, result in by_course])
    return Contest(incumbent, is_reliable)


def _compare_results(
    results: Sequence[EpisodeResult],
    baseline: Sequence[EpisodeResult],
    is_scored: bool,
    allowance: int,
) -> tuple[bool, float]:
    """Return whether `results` are ahead of `baseline`, and the z-score of a paired test.

    The test is of success or, if `is_scored` or neither ever succeeds, of score.
    """
    pairs = list(zip(results, baseline, strict=True))
    has_success = not is_scored and any(new.success or old.success for new, old in pairs)
    gains = [
        new.success - old.success if has_success else new.score - old.score for new, old in pairs
    ]
    z_score = math.fsum(gains) / math.hypot(*gains) if any(gains) else 0.0
    if not has_success:
        return z_score > 0, z_score if any(gains) else -math.inf

    def compute_rank(rows: Sequence[EpisodeResult]) -> tuple[float, float, float]:
        excess = max(0.0, _count_failures(rows) - allowance)
        return -excess, _compute_mean_pace(rows), compute_mean_score(rows)

    return compute_rank(results) > compute_rank(baseline), z_score


def _count_failures(results: Sequence[EpisodeResult]) -> float:
    return round(math.fsum(1 - result.success for result in results), 9)


def _compute_mean_pace(results: Sequence[EpisodeResult]) -> float:
    paces = [result.pace for result in results if result.pace]
    return math.fsum(paces) / max(1, len(paces))
