"""The abstract scene, and the types that cross it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from bikes.dunes.bike import Bike
from bikes.dunes.terrain.config import TrackConfig
from bikes.files.errors import InputError, format_suggestion
from bikes.layered import LayeredGenome
from bikes.neat import ACTIVATION, Genome
from bikes.neat.species import MIN_SPECIES_SIZE
from bikes.settings.schema import SceneName, Settings

AnyGenome = Genome | LayeredGenome


class EpisodeConfig(NamedTuple):
    """One course."""

    seed: int
    difficulty: float = 1.0  # scales the terrain's height
    length: float = 0.0  # m; if above 0, it shortens the track


class EpisodeResult(NamedTuple):
    """The result of one genome on one course."""

    score: float  # the objective of evolution
    success: float  # from 0 to 1; the objective of champion selection
    pace: float  # m/s; separates equally successful genomes
    progress: float  # for display, in the scene's `progress_unit`
    ticks: int
    ending: str
    height: float = 0.0  # m, of the highest jump


class DetailedResult(EpisodeResult):
    """A result with the amount of each rewarded term. Checkpoints do not store those."""

    terms: dict[str, float]


class InputSample(NamedTuple):
    """A network's inputs during one episode."""

    rows: list[list[float]]  # one per decision
    ticks: int


type ResultTable = list[list[EpisodeResult]]  # by genome, then course


def compute_mean_score(results: Sequence[EpisodeResult]) -> float:
    """Return the mean score of `results`, or 0 if there are none."""
    return math.fsum(result.score for result in results) / max(1, len(results))


class Agent(NamedTuple):
    """A genome, with the settings that define its inputs, outputs and body."""

    genome: AnyGenome
    settings: Settings


class Trace(NamedTuple):
    """One episode, with a row per decision."""

    columns: Sequence[str]  # time first; among the rest, the sensors, `output`, `x` and `y`
    rows: list[list[float]]
    outcome: str  # completes "Result: …"
    unit: str  # of x and y
    landmarks: Sequence[complex] = ()  # drawn beside the path, as x + iy
    ending: str = ""  # as in `EpisodeResult`, if the scene's episodes can end in several ways


class Summary(Struct, frozen=True):
    """An agent's results on many courses. The fields are the output of `evaluate --json`."""

    @abstractmethod
    def describe(self) -> list[str]:
        """Return the summary as lines of text."""

    @abstractmethod
    def get_measures(self) -> dict[str, float]:
        """Return the values that experiments compare, by label, the primary one first."""


class Optimizer(Protocol):
    """The part of `Population` that the trainer uses."""

    state: Any

    @property
    def species_ids(self) -> list[int]: ...
    @property
    def generation(self) -> int: ...
    @property
    def favourite(self) -> AnyGenome: ...
    def ask(self, litter: int = ...) -> Sequence[AnyGenome]: ...
    def tell(self, scores: Iterable[float]) -> None: ...
    def expire_scores(self) -> None: ...


class Scene[G: AnyGenome = Any](ABC):
    """A task for genomes of type `G`. Shared code reaches a scene only through this class."""

    name: SceneName
    rules_version: int
    sections: tuple[str, ...]  # of the settings; they define the task, and genome files hold them
    optional_keys: tuple[str, ...] = ("disabled_sensors",)  # likewise, but stored only if set
    output_names: tuple[str, ...]
    progress_unit: str
    success_label: str  # completes "90% of …"
    goal_label: str  # names `compute_goal` in charts
    min_job_size: int = 1  # episodes; fewer cost more to dispatch than to run

    @abstractmethod
    def get_sensor_names(self, settings: Settings) -> tuple[str, ...]:
        """Return the lower-case names of the sensors that a new network gets under `settings`."""

    @abstractmethod
    def create_optimizer(
        self, settings: Settings, initial_genomes: Sequence[G], is_warm_up: bool = False
    ) -> Optimizer:
        """Return a new optimizer. Raises `InputError` if `settings` do not fit this scene."""

    @abstractmethod
    def run_episodes(
        self, settings: Settings, genomes: Sequence[G], courses: Sequence[EpisodeConfig]
    ) -> ResultTable:
        """Run each of `genomes` on each of `courses`, in this process."""

    @abstractmethod
    def compute_goal(self, settings: Settings) -> float:
        """Return the reference progress, in `progress_unit`; infinity if `is_endless`."""

    @abstractmethod
    def encode_agents(self, settings: Settings, agents: Sequence[Agent]) -> list[AnyGenome]:
        """Return `agents` as genomes of a run under `settings`, or raise `InputError`."""

    @abstractmethod
    def get_unused_prefixes(self, settings: Settings) -> dict[str, str]:
        """Return the keys, or key prefixes, that `settings` make irrelevant, with the reasons."""

    @abstractmethod
    def summarize(
        self, settings: Settings, seeds: Sequence[int], results: Sequence[EpisodeResult]
    ) -> Summary:
        """Aggregate one genome's `results` on the courses `seeds`."""

    @abstractmethod
    def trace_episode(self, agent: Agent, seed: int) -> Trace:
        """Record `agent` on the course `seed`."""

    def sample_inputs(self, settings: Settings, genome: G, course: EpisodeConfig) -> InputSample:
        """Return the inputs of `genome` on `course`; none if the scene has no use for whitening."""
        return InputSample([], 0)

    def decode_genome(self, settings: Settings, genome: G) -> Agent:
        """Return `genome`, from a run under `settings`, as a self-contained agent."""
        return Agent(genome, settings)

    def get_input_names(self, agent: Agent) -> tuple[str, ...]:
        """Return the sensors of `agent`, which keeps its own under any settings."""
        return self.get_sensor_names(agent.settings)

    def select_sensor_names(self, settings: Settings, names: Iterable[str]) -> tuple[str, ...]:
        """Return the inputs of a stored network that uses the sensors `names`."""
        return self.get_sensor_names(settings)

    def adapt_genome(self, old: Settings, new: Settings, genome: G) -> G:
        """Return `genome`, from `old`, with any inputs that `new` adds at weight 0.

        Raises `InputError` if `new` lacks one of its sensors.
        """
        return genome

    def has_custom_rewards(self, settings: Settings) -> bool:
        """Return whether `settings` define their own objective, which is then the mean `score`."""
        return False

    def validate_settings(self, settings: Settings) -> None:
        """Raise `InputError` if `settings` name an unknown sensor, or need a missing plug-in."""
        known = self.list_known_sensors(settings)
        for name in settings.disabled_sensors:
            if name not in known:
                hint = format_suggestion(name, known)
                raise InputError(f"disabled_sensors: unknown sensor '{name}'; {hint}")

    def list_known_sensors(self, settings: Settings) -> tuple[str, ...]:
        """Return every sensor that a network under `settings` may have."""
        return self.get_sensor_names(settings)

    def list_milestones(
        self, settings: Settings, course: EpisodeConfig, progress: float
    ) -> list[str]:
        """Return the labels of what an episode on `course` has overcome at `progress`."""
        return []

    def has_warm_up(self, settings: Settings) -> bool:
        """Return whether short courses are a fair sample of those under `settings`."""
        return True

    def is_endless(self, settings: Settings) -> bool:
        """Return whether episodes cannot succeed, so that agents are compared by progress."""
        return False

    def list_activations(self, settings: Settings) -> tuple[str, ...]:
        """Return the activations that a network may have: by default, those from 0 to 1."""
        return ACTIVATION, "sigmoid"

    def get_activation(self, agent: Agent) -> str:
        """Return the activation's name, as in genome files."""
        genome, settings = agent
        return (
            genome.activation if isinstance(genome, Genome) else self.list_activations(settings)[0]
        )

    def require_activation(self, settings: Settings, key: str, activation: str) -> None:
        """Raise an `InputError` that names `key`, unless a network may have `activation`."""
        if activation not in (names := self.list_activations(settings)):
            expected = " or ".join(map(repr, names))
            raise InputError(
                f"{key}: expected {expected} in this scene and set-up, got '{activation}'"
            )

    def require_same_activation(self, settings: Settings, agents: Sequence[Agent]) -> None:
        """Raise `InputError` unless the NEAT genomes of `agents` can breed under `settings`."""
        for genome, _ in agents:
            if isinstance(genome, Genome) and genome.activation != settings.neat.activation:
                cause = (
                    f"the genome needs {genome.activation}, the run has {settings.neat.activation}"
                )
                raise InputError(f"neat.activation: {cause}")

    def get_optimizer_section(self, settings: Settings) -> str:
        """Return the name of the settings section that configures the optimizer."""
        return "neat"

    def get_track(self, settings: Settings) -> TrackConfig | None:
        """Return the track, if this scene has one."""
        return None

    def get_body(self, settings: Settings) -> Bike | None:
        """Return the agent's body, if this scene has one."""
        return None

    def get_fixed_keys(self, settings: Settings) -> tuple[str, ...]:
        """Return the keys, or key prefixes, that define the genes and so cannot change in a run."""
        return ()

    def has_varied_courses(self, settings: Settings) -> bool:
        """Return whether courses differ by seed."""
        return True

    def has_same_rules(self, first: Settings, second: Settings) -> bool:
        """Return whether results under `first` are valid under `second`."""
        keys = *self.sections, *self.optional_keys
        return all(getattr(first, key) == getattr(second, key) for key in keys)

    def find_unused_keys(self, settings: Settings, keys: Iterable[str]) -> dict[str, str]:
        """Return those of the dotted `keys` that have no effect under `settings`, with reasons."""
        reasons = self.get_unused_prefixes(settings)
        if not settings.evolve_body:
            reasons["neat.trait_step"] = "evolve_body is off"
        if settings.training.warm_up and not self.has_warm_up(settings):
            reasons["training.warm_up"] = "it is for tracks with no obstacles, and default rewards"
        if not settings.neat.add_neuron:
            reasons["neat.hidden_step"] = "neat.add_neuron is 0"
        if len(settings.training.heats) == 1:
            reasons["training.advance"] = "training.heats has a single heat"
        if settings.neat.species > max(1, settings.population // MIN_SPECIES_SIZE):
            reasons["neat.species"] = f"each species needs {MIN_SPECIES_SIZE} of the population"
        return {
            key: reasons[prefix] for key in keys for prefix in reasons if key.startswith(prefix)
        }

    def require_effect(self, settings: Settings, keys: Iterable[str]) -> None:
        """Raise `InputError` if any of the dotted `keys` has no effect under `settings`."""
        for key, reason in self.find_unused_keys(settings, keys).items():
            raise InputError(f"{key}: no effect, as {reason}; remove it")
