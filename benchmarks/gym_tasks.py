"""Four Gymnasium tasks, for `bikes.neat` and neat-python under one protocol.

Observations are raw. All genomes of a generation get the same fresh episodes. At intervals,
the search's answer is tested on at least 100 unseen episodes, whose steps are not counted.
"""

from itertools import count
from statistics import median
from typing import NamedTuple

import gymnasium
import neat
import numpy as np

from benchmarks.common import format_table
from benchmarks.peers import neat_python as peer
from bikes.neat import NeatSettings, Network, NetworkBatch, Population

SETTINGS = NeatSettings(activation="tanh")  # continuous actions can be negative
SEEDS = range(5)
_MIN_PEER_STEPS = 100_000  # neat-python's limit, if that exceeds twice our median
_SCREENING_COUNTS = 3, 10, 30  # a test ends early if its mean is far too low after these episodes


class Task(NamedTuple):
    name: str
    threshold: float
    episode_count: int  # per genome
    max_steps: int  # of a run
    test_interval: int = 0  # the least training steps between tests, which are slow
    episode_steps: int | None = None  # shortens the training episodes
    test_count: int = 100  # episodes, of a test and of the retest


TASKS = (
    Task("CartPole-v1", 475, 1, 300_000),
    Task("MountainCarContinuous-v0", 90, 1, 1_000_000),
    Task("LunarLander-v3", 200, 2, 2_000_000, 50_000, 300),
    Task("Pendulum-v1", -200, 2, 10_000_000, 100_000, test_count=1000),
)


class Environment:
    """The unwrapped environment of `task`, which is several times as fast. It counts its steps."""

    def __init__(self, task):
        wrapped = gymnasium.make(task.name)
        self.task, self.env, self.step_count = task, wrapped.unwrapped, 0
        self.step_limit, space = wrapped.spec.max_episode_steps, wrapped.action_space
        self.input_count = wrapped.observation_space.shape[0]
        self.is_discrete = isinstance(space, gymnasium.spaces.Discrete)
        self.output_count = int(space.n) if self.is_discrete else 1

    def compute_returns(self, genomes, seeds, step_limit=None):
        """Return the total reward by genome and episode."""
        if self.task.name == "Pendulum-v1":
            return self._run_pendulums(genomes, seeds)
        networks, limit = map(Network, genomes), step_limit or self.step_limit
        return np.array([[self._run_episode(n, seed, limit) for seed in seeds] for n in networks])

    def is_solved_by(self, genome):
        """Return whether the mean over the test episodes reaches the threshold."""
        step_count, threshold, returns = self.step_count, self.task.threshold, []
        is_batched = self.task.name == "Pendulum-v1"
        for end in (*_SCREENING_COUNTS * (not is_batched), self.task.test_count):
            returns += self.compute_returns([genome], range(len(returns), end))[0].tolist()
            if np.mean(returns) + np.std(returns) / end**0.5 < threshold:
                break
        self.step_count = step_count
        return np.mean(returns) >= threshold

    def _run_episode(self, network, seed, step_limit):
        observation, total = self.env.reset(seed=seed)[0], 0.0
        for _ in range(step_limit):
            outputs = network.function(observation.tolist())
            action = outputs.index(max(outputs)) if self.is_discrete else outputs
            observation, reward, is_terminal, _, _ = self.env.step(action)
            total, self.step_count = total + reward, self.step_count + 1
            if is_terminal:
                break
        return total

    def _run_pendulums(self, genomes, seeds):
        """Pendulum's `step` broadcasts, so one call steps every episode of every genome."""
        env, networks, totals = self.env, NetworkBatch(genomes), 0.0
        observations, states = zip(*((env.reset(seed=s)[0], env.state) for s in seeds), strict=True)
        env.state = np.tile(np.transpose(states)[:, None], (1, len(genomes), 1))
        inputs = np.tile(observations, (len(genomes), 1, 1))
        for _ in range(self.step_limit):
            observation, rewards, *_ = env.step(
                env.max_torque * networks(inputs).transpose(2, 0, 1)
            )
            inputs, totals = observation.transpose(1, 2, 0), totals + rewards
        self.step_count += self.step_limit * totals.size
        return totals


def _evolve_ours(shape, seed, evaluate):
    population = Population(*shape, seed, SETTINGS)
    while True:
        population.tell(evaluate(population.ask()))
        yield population.favourite


def _evolve_peer(shape, seed, evaluate):
    """Use the settings of neat-python's XOR example with tanh. Answer each generation's best."""
    config, best = peer.create_config(peer.Setup(), *shape, "tanh"), None
    population = neat.Population(config, seed=seed)

    def assign_fitness(members, _):
        nonlocal best
        genomes = [peer.convert_tanh_genome(genome, config) for _, genome in members]
        scores = evaluate(genomes)
        for (_, genome), score in zip(members, scores.tolist(), strict=True):
            genome.fitness = score
        best = genomes[scores.argmax()]

    while True:
        population.run(assign_fitness, 1)
        yield best


def train_policy(evolve, task, seed, max_steps):
    """Return the training steps and the genome that solves `task`; (inf, None) past `max_steps`."""
    environment, episodes = Environment(task), count(10**6 * (seed + 1))

    def evaluate(genomes):
        seeds = [next(episodes) for _ in range(task.episode_count)]
        return environment.compute_returns(genomes, seeds, task.episode_steps).mean(axis=1)

    next_test = 0
    for genome in evolve((environment.input_count, environment.output_count), seed, evaluate):
        if environment.step_count > max_steps:
            return np.inf, None
        if environment.step_count >= next_test:
            if environment.is_solved_by(genome):
                return environment.step_count, genome
            next_test = environment.step_count + task.test_interval


def _format_counts(counts, max_steps):
    def format_count(steps):
        return f"{steps / 1000:,.0f}" if steps <= max_steps else f"over {max_steps / 1000:,.0f}"

    solved = sum(steps <= max_steps for steps in counts)
    return f"{solved} of {len(counts)}", format_count(median(counts))


def compare_on_task(task):
    """Return a table row. neat-python stops at twice our median, which settles the comparison."""
    results = [train_policy(_evolve_ours, task, seed, task.max_steps) for seed in SEEDS]
    ours, genomes = zip(*results, strict=True)
    solutions = list(filter(None, genomes))
    # The test that ended a run overestimates its genome, so the retest has other episodes.
    episodes = range(task.test_count, 2 * task.test_count)
    retest = Environment(task).compute_returns(solutions, episodes) if solutions else np.nan
    max_steps = max(_MIN_PEER_STEPS, 2 * min(task.max_steps, median(ours)))
    theirs = []
    for seed in SEEDS:
        if theirs.count(np.inf) <= len(SEEDS) // 2:  # after that, the median is settled
            theirs.append(train_policy(_evolve_peer, task, seed, max_steps)[0])
    return (
        task.name,
        task.threshold,
        *_format_counts(ours, task.max_steps),
        f"{np.mean(retest):.0f}",
        *_format_counts(theirs, max_steps),
    )


def measure_steps():
    header = "Task", "Threshold", "Solved", "Median, k steps", "Retest"
    header += "neat-python: solved", "Its median, k steps"
    return format_table(header, map(compare_on_task, TASKS))
