"""The input of a replay or a race."""

from typing import NamedTuple

from bikes.runs.champion import Champion
from bikes.settings.schema import Settings


class ReplayConfig(NamedTuple):
    champions: list[Champion]
    settings: Settings  # with `seed`, they define the course
    seed: int
