"""The state of training, as checkpoints store it."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from bikes.layered import LayeredState
from bikes.neat import PopulationState
from bikes.scenes.base import AnyGenome
from bikes.training.validation import Incumbent


class TrainingState(Struct, frozen=True):
    """With the settings, all that is needed to continue exactly."""

    initial_genomes: list[AnyGenome] = field(default_factory=list, name="founders")
    optimizer: PopulationState | LayeredState | None = field(default=None, name="breeder")
    incumbent: Incumbent | None = field(default=None, name="title")
    generation: int = 0  # completed generations
    seconds: float = 0.0
    ticks: int = 0
    warmed_up: bool = False
    record: float = 0.0  # the highest `best` of any generation under the current rules
    milestones: tuple[str, ...] = ()  # that those episodes reached, in order of first occurrence
    validation_ticks: int = 0  # the part of `ticks` that chose champions
    success: float = 0.0  # the running mean of the population's, after the warm-up
    pace_factor: float = 1.0  # on the reward for pace; it falls while challengers are unreliable

    def invalidate_results(self, adapt: Callable[[Any], Any]) -> TrainingState:
        """Return this state for other rules: no results, and genomes mapped by `adapt`."""
        incumbent = self.incumbent and Incumbent(
            adapt(self.incumbent.genome), self.incumbent.generation, []
        )
        optimizer = self.optimizer
        if isinstance(optimizer, PopulationState):
            optimizer = optimizer.map_genomes(adapt)
        genomes = list(map(adapt, self.initial_genomes))
        return replace(
            self,
            initial_genomes=genomes,
            optimizer=optimizer,
            incumbent=incumbent,
            record=0.0,
            milestones=(),
            success=0.0,
            pace_factor=1.0,
        )
