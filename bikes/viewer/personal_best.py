"""The player's best ride on each course, stored as the motor's outputs, which replay it exactly."""

import os
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from bikes.dunes import Bike, Outcome, TrackConfig
from bikes.dunes.rules.standard import RULES_VERSION
from bikes.files.reading import read_json
from bikes.files.validation import Record, compute_digest, list_non_defaults, to_table, validate
from bikes.files.writing import write_json


class PersonalBest(Record, frozen=True):
    distance: float  # m
    seconds: float
    finished: bool
    outputs: tuple[Annotated[float, Meta(ge=0, le=1)], ...]  # one per decision

    def describe(self) -> str:
        return f"{self.seconds:.1f} s" if self.finished else f"{self.distance:.0f} m"

    def is_beaten_by(self, outcome: Outcome) -> bool:
        """A finish beats any other ending; then the faster or the further ride wins."""
        if outcome.finished and self.finished:
            return outcome.seconds < self.seconds
        return (outcome.finished, outcome.distance) > (self.finished, self.distance)


def get_path(track: TrackConfig, seed: int, bike: Bike) -> Path:
    """Return the file for `bike` on the course `seed` of `track`, whatever the track's name."""
    values = list_non_defaults(track) | {"name": ""}
    key = RULES_VERSION, values, 0 if track.points else seed, list_non_defaults(bike)
    return Path("races", f"{compute_digest(key)}.json")


def read_best(path: Path) -> PersonalBest | None:
    """Return None if there is no file. Raises `InputError` if it is invalid."""
    return validate(read_json(path, "race"), PersonalBest, path) if os.path.exists(path) else None


def write_best(path: Path, best: PersonalBest) -> None:
    write_json(path, "race", to_table(best))
