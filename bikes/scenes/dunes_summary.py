"""One agent's results on many tracks."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean, median

from msgspec import UNSET, Struct, UnsetType

from bikes.dunes.physics import TICK_SECONDS
from bikes.scenes.base import DetailedResult, EpisodeResult, Summary
from bikes.scenes.rewards import format_terms, label_terms
from bikes.settings.schema import Settings


class RideSummary(Struct, frozen=True):
    seed: int
    ending: str
    distance: float  # m
    seconds: float
    reward: float | UnsetType = UNSET  # these two are set only under custom rewards
    terms: dict[str, float] | UnsetType = UNSET


class DunesSummary(Summary, frozen=True):
    track: str
    courses: int
    finished: int
    pace: float | None  # m/s, over the finished rides
    mean_distance: float  # m
    endings: dict[str, int]
    rides: list[RideSummary]
    mean_reward: float | UnsetType = UNSET  # these two are set only under custom rewards
    mean_terms: dict[str, float] | UnsetType = UNSET

    def describe(self) -> list[str]:
        lines = [self._format_headline()]
        for ending, count in self.endings.items():
            rides = [ride for ride in self.rides if ride.ending == ending]
            lines.append(
                f"  {ending:<11}{count:>5}   median {median(r.distance for r in rides):.0f} m in "
                f"{median(r.seconds for r in rides):.1f} s   e.g. --track-seed {rides[0].seed}"
            )
        if self.mean_reward is not UNSET:
            best = max(self.rides, key=lambda ride: ride.reward or 0.0)
            lines.append(
                f"Mean reward {self.mean_reward:.2f}; "
                f"the best was {best.reward:.2f} (--track-seed {best.seed})"
            )
            lines += [
                f"  {label:<19} {text}" for label, text in format_terms(self.mean_terms or {})
            ]
        return lines

    def get_measures(self) -> dict[str, float]:
        reward = {} if self.mean_reward is UNSET else {"mean reward": self.mean_reward}
        return reward | self._get_standard_measures() | label_terms(self.mean_terms or {})

    def _get_standard_measures(self) -> dict[str, float]:
        pace = {"pace, m/s": self.pace} if self.pace else {}
        return {"finished, %": 100 * self.finished / self.courses} | pace

    def _format_headline(self) -> str:
        pace = f", at {self.pace:.1f} m/s" if self.pace else ""
        return f"Finished {self.finished} of {self.courses} {self.track} tracks{pace}"


class EndlessSummary(DunesSummary, frozen=True):
    def _get_standard_measures(self) -> dict[str, float]:
        return {"mean distance, m": self.mean_distance}

    def _format_headline(self) -> str:
        best = max(self.rides, key=lambda ride: ride.distance)
        return (
            f"Mean distance {self.mean_distance:.0f} m on {self.courses} {self.track} tracks; "
            f"the best was {best.distance:.0f} m (--track-seed {best.seed})"
        )


def summarize_rides(
    settings: Settings, seeds: Sequence[int], results: Sequence[EpisodeResult]
) -> DunesSummary:
    """Aggregate the `results` on the courses `seeds`, with their rewards if those are custom."""
    paces = [result.pace for result in results if result.success]
    endings = dict(Counter(result.ending for result in results).most_common())
    rides = [_summarize_ride(seed, result) for seed, result in zip(seeds, results, strict=True)]
    pace = mean(paces) if paces else None
    distance = mean(ride.distance for ride in rides)
    summary_type = EndlessSummary if settings.track.is_endless else DunesSummary
    fields = settings.track.name, len(rides), len(paces), pace, distance, endings, rides
    detailed = [result for result in results if isinstance(result, DetailedResult)]
    if not detailed:
        return summary_type(*fields)
    terms = {name: mean(each.terms[name] for each in detailed) for name in detailed[0].terms}
    return summary_type(*fields, mean(result.score for result in detailed), terms)


def _summarize_ride(seed: int, result: EpisodeResult) -> RideSummary:
    fields = seed, result.ending, result.progress, result.ticks * TICK_SECONDS
    if isinstance(result, DetailedResult):
        return RideSummary(*fields, result.score, result.terms)
    return RideSummary(*fields)
