"""The arena scene."""

from collections.abc import Sequence
from itertools import batched, product
from statistics import mean
from typing import Any

from bikes.arena.policies import NetworkPolicy, select_greedy_moves, select_random_moves
from bikes.arena.sensors import create_sensor_mask, get_sensor_names, read_sensors
from bikes.arena.settings import POLICY_KEYS
from bikes.arena.simulation import MOVES, RULES_VERSION, ArenaSimulation, Policy
from bikes.files.errors import InputError
from bikes.layered import LayeredPopulation
from bikes.neat import Population
from bikes.neat.activation import ACTIVATIONS
from bikes.parallel.stop import raise_if_stopped
from bikes.scenes.base import (
    Agent,
    AnyGenome,
    EpisodeConfig,
    EpisodeResult,
    Optimizer,
    ResultTable,
    Scene,
    Summary,
    Trace,
)
from bikes.settings.schema import Settings

_LAYOUT_BATCH_SIZE = 200  # bounds the arrays' size


class ArenaSummary(Summary, frozen=True):
    courses: int
    checkpoints: int
    collected: float  # these three are means per trial
    greedy_collected: float
    random_collected: float

    def describe(self) -> list[str]:
        greedy = self.greedy_collected
        ratio = f"   {self.collected / greedy:.0%} of greedy" if greedy else ""
        return [
            f"Checkpoints per trial, of {self.checkpoints}, on {self.courses} layouts",
            f"  genome        {self.collected:5.1f}{ratio}",
            f"  greedy pilot  {greedy:5.1f}",
            f"  random pilot  {self.random_collected:5.1f}",
        ]

    def get_measures(self) -> dict[str, float]:
        greedy = self.greedy_collected
        ratio = {"of greedy, %": 100 * self.collected / greedy} if greedy else {}
        return ratio | {"collected": self.collected}


class ArenaScene(Scene[AnyGenome]):
    name = "arena"
    rules_version = RULES_VERSION
    sections = ("arena",)
    output_names = MOVES
    progress_unit, goal_label = "checkpoints", "greedy pilot"
    success_label = "checkpoints collected"
    min_job_size = 100

    def get_sensor_names(self, settings: Settings) -> tuple[str, ...]:
        return get_sensor_names(settings.arena)

    def list_activations(self, settings: Settings) -> tuple[str, ...]:
        if settings.arena.brain == "neat":
            return tuple(ACTIVATIONS)  # only the order of the outputs matters
        return (settings.arena.resolve_key("activation"),)

    def get_optimizer_section(self, settings: Settings) -> str:
        return settings.arena.brain

    def get_fixed_keys(self, settings: Settings) -> tuple[str, ...]:
        return "layered.hidden", "arena.preset", *(f"arena.{key}" for key in POLICY_KEYS)

    def compute_goal(self, settings: Settings) -> float:
        return _measure_policy(settings, range(32), select_greedy_moves)

    def create_optimizer(
        self, settings: Settings, initial_genomes: Sequence[Any], is_warm_up: bool = False
    ) -> Optimizer:
        if settings.evolve_body:
            raise InputError("evolve_body: sprites have no body; it is for the dunes scene")
        shape = len(self.get_sensor_names(settings)), len(MOVES), settings.seed
        size = settings.population
        if settings.arena.brain == "neat":
            return Population(*shape, settings.neat, size=size, initial_genomes=initial_genomes)
        if settings.neat.breeding == "steady":
            raise InputError("neat.breeding: steady breeding is NEAT's; add --set arena.brain=neat")
        for genome in initial_genomes:
            if (hidden := genome.sizes[1:-1]) != settings.layered.hidden:
                raise InputError(f"layered.hidden: must be {list(hidden)}, as in the --from genome")
        return LayeredPopulation(*shape, settings.layered, size, initial_genomes)

    def encode_agents(self, settings: Settings, agents: Sequence[Agent]) -> list[AnyGenome]:
        for agent, key in product(agents, POLICY_KEYS):
            actual, expected = (each.arena.resolve_key(key) for each in (settings, agent.settings))
            if actual != expected:
                raise InputError(f"arena.{key}: the genome needs {expected}, the run has {actual}")
        self.require_same_activation(settings, agents)
        return [agent.genome for agent in agents]

    def get_unused_prefixes(self, settings: Settings) -> dict[str, str]:
        layered, brain = settings.layered, settings.arena.brain
        keys: tuple[str, ...] = (
            ("layered.", "arena.inputs", "arena.activation") if brain == "neat" else ("neat.",)
        )
        method_key = "layered.crossover_share" if layered.method == "top" else "layered.parents"
        reasons = {method_key: f"layered.method is {layered.method}"}
        if layered.parents > settings.population:
            reasons["layered.parents"] = f"the population is only {settings.population}"
        reasons |= dict.fromkeys(keys, f"arena.brain is {brain}")
        reasons["plugins."] = "--plugin is for the dunes scene"
        keys = "track.", "bike.", "rewards.", "training.difficulty", "neat.whitening"
        return reasons | dict.fromkeys(keys, "it is for the dunes scene")

    def run_episodes(
        self, settings: Settings, genomes: Sequence[AnyGenome], courses: Sequence[EpisodeConfig]
    ) -> ResultTable:
        arena = settings.arena
        simulation = ArenaSimulation(arena, [course.seed for course in courses], len(genomes))
        mask = create_sensor_mask(arena, settings.disabled_sensors)
        simulation.run(NetworkPolicy(arena, genomes, mask))
        shape, ticks = (len(genomes), len(courses), arena.trials), arena.ticks * arena.trials
        scores = simulation.score.reshape(shape).mean(axis=2).tolist()
        counts = simulation.collected.reshape(shape).mean(axis=2).tolist()

        def create_result(score: float, count: float) -> EpisodeResult:
            ending = "finished" if count == arena.checkpoints else "timed_out"
            # Rounding removes the last digits, which depend on how numpy batched the work.
            return EpisodeResult(
                round(score, 9), count / arena.checkpoints, 0.0, count, ticks, ending
            )

        return [
            list(map(create_result, *pair, strict=True))
            for pair in zip(scores, counts, strict=True)
        ]

    def summarize(
        self, settings: Settings, seeds: Sequence[int], results: Sequence[EpisodeResult]
    ) -> ArenaSummary:
        greedy = _measure_policy(settings, seeds, select_greedy_moves)
        random = _measure_policy(settings, seeds, select_random_moves)
        collected = mean(result.progress for result in results)
        return ArenaSummary(len(results), settings.arena.checkpoints, collected, greedy, random)

    def trace_episode(self, agent: Agent, seed: int) -> Trace:
        """Record the first trial of the layout `seed`."""
        arena, rows = agent.settings.arena, []
        simulation = ArenaSimulation(arena, [seed], 1)
        mask = create_sensor_mask(arena, agent.settings.disabled_sensors)
        policy = NetworkPolicy(arena, [agent.genome], mask)
        while not simulation.is_done:
            moves, xy = policy(simulation), complex(simulation.position[0, 0])
            state = int(moves[0, 0]), xy.real, xy.imag, int(simulation.collected[0, 0])
            rows.append([simulation.tick, *read_sensors(simulation, mask)[0, 0].tolist(), *state])
            simulation.step(moves)
        columns = "tick", *get_sensor_names(arena), "output", "x", "y", "collected"
        count = f"{simulation.collected[0, 0]} of {arena.checkpoints}"
        outcome = f"{count} checkpoints in the first trial"
        return Trace(columns, rows, outcome, "px", simulation.checkpoints[0].tolist())


def _measure_policy(settings: Settings, seeds: Sequence[int], policy: Policy) -> float:
    """Return the mean number of checkpoints that `policy` collects per trial."""
    total = 0
    for batch in batched(seeds, _LAYOUT_BATCH_SIZE, strict=False):
        raise_if_stopped()
        total += int(ArenaSimulation(settings.arena, batch, 1).run(policy).collected.sum())
    return total / (len(seeds) * settings.arena.trials)
