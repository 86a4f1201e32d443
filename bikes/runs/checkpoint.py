"""The contents of checkpoint.json."""

from msgspec import Struct, field

from bikes.runs.champion import Ancestor
from bikes.settings.schema import Settings
from bikes.training.state import TrainingState


class Change(Struct, frozen=True):
    """A change of settings during a run."""

    generation: int  # completed generations when it was made
    assignments: list[str]  # as `--set` takes them


class Checkpoint(Struct, frozen=True):
    """The authoritative state of a run. The run's other files are rewritten to match it."""

    settings: Settings
    initial_arguments: list[str] = field(name="opening")  # of `evolve`; none if not repeatable
    state: TrainingState
    changes: list[Change] = []
    ancestors: list[Ancestor] = []
    generations: int | None = None  # the total that the last command was asked to reach
    rules: int = 0  # the rules' version under which `state` was measured; version 1.0 wrote none
