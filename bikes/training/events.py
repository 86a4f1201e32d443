"""The immutable events that the trainer emits."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from msgspec import Struct

from bikes.scenes.base import AnyGenome, EpisodeConfig, EpisodeResult
from bikes.settings.schema import Settings


class CandidateBatch(NamedTuple):
    """Genomes that are about to be scored: a whole generation, or children of steady breeding."""

    generation: int
    settings: Settings
    course: EpisodeConfig  # the first one, which all of them run
    genomes: tuple[AnyGenome, ...]
    species_ids: tuple[int, ...]


class ScoredBatch(NamedTuple):
    """A batch after selection. Each tuple has an item per genome."""

    batch: CandidateBatch
    results: tuple[EpisodeResult, ...]  # on `batch.course`
    fitness: tuple[float, ...]  # comparable within the generation only


class GenerationStats(Struct, frozen=True):
    """A completed generation. The fields are the columns of history.csv."""

    generation: int  # from 1
    seconds: float  # wall time spent training so far
    ticks: int  # simulated so far, validation included
    best: float  # progress on the first course, in the scene's unit
    mean: float
    champion_generation: int
    champion_success: float  # from 0 to 1, on the validation courses
    champion_pace: float  # m/s; 0 in the arena
    validation_courses: int
    difficulty: float
    mean_weights: float  # per network
    mean_hidden: float  # neurons per network
    species: str  # counts by species id
    endings: str  # counts by ending
    champion_progress: float = 0.0  # its mean on the validation courses, if they are endless
    champion_reward: float = 0.0  # its mean score there, if the rewards are not the default


def format_counts(items: Iterable[Hashable]) -> str:
    """Return the frequency of each of `items`, as in `finished=3 stalled=57`."""
    return " ".join(f"{item}={count}" for item, count in Counter(items).items())


def parse_counts(text: str) -> dict[str, int]:
    """Invert `format_counts`."""
    return {item: int(count) for item, count in (pair.split("=") for pair in text.split())}
