"""Learning curves: an optimizer's champion on unseen tracks, at several budgets of ticks."""

import itertools
from statistics import fmean

import numpy as np

from benchmarks import peers
from benchmarks.common import TEST_SEEDS
from bikes.neat.centring import centre_genes
from bikes.parallel.pool import WorkerPool
from bikes.scenes.evaluation import evaluate_agent
from bikes.scenes.registry import SCENES
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.trainer import Trainer

_RECENT_SHARE = 0.25  # of the generations, over which the population's mean is averaged
_SATURATED = 0.9  # a motor output above it, or below 1 minus it, is at an end of its range
_TRACE_SEEDS = range(5)


def train(track, seed, assignments):
    """Yield the total ticks, validation included, the champion, and each generation's mean."""
    settings = resolve_settings(parse_assignments([f"track={track}", f"seed={seed}", *assignments]))
    trainer = Trainer(settings, WorkerPool(1))
    while True:
        stats = trainer.step()
        yield stats.ticks, trainer.champion, stats.mean


def start_training(optimizer, track, seed):
    """`optimizer` is a key of `peers.SETUPS`, or our settings as assignments between spaces."""
    if optimizer in peers.SETUPS:
        return peers.SETUPS[optimizer].train(track, seed)
    return train(track, seed, optimizer.split())


def compute_curve(optimizer, track, seed, budgets):
    """Return the measures of the last champion known within each of `budgets`, in M ticks."""
    generations, points, means = start_training(optimizer, track, seed), [], []
    ticks, latest, mean = next(generations)
    champion = latest
    for budget in budgets:
        while ticks <= budget * 1e6:
            champion = latest
            means.append(mean)
            ticks, latest, mean = next(generations)
        recent = means[int(len(means) * (1 - _RECENT_SHARE)) :] or [mean]
        points.append(_measure_champion(champion) | {"population": fmean(recent)})
    return points


def _measure_champion(agent):
    summary = evaluate_agent(agent, TEST_SEEDS)
    traces = [SCENES["dunes"].trace_episode(agent, seed) for seed in _TRACE_SEEDS]
    column = traces[0].columns.index("output")
    outputs = np.array([row[column] for trace in traces for row in trace.rows])
    return {
        "finished": summary.finished,
        "pace": summary.pace or 0.0,
        "distance": summary.mean_distance,
        "hidden": agent.genome.hidden_count,
        "weight": max(map(abs, centre_genes(agent.genome, 0.5)[1])),
        "saturated": 100 * np.mean(np.abs(outputs - 0.5) > _SATURATED - 0.5).item(),
    }


def count_ticks_to_target(optimizer, seed, finish_count, max_ticks):
    """Return the ticks until a champion first finishes `finish_count` of `dunes`, or None."""
    tested = None
    for ticks, champion, _ in start_training(optimizer, "dunes", seed):
        if ticks > max_ticks:
            return None
        if champion != tested and _reaches_target(tested := champion, finish_count):
            return ticks
    return None


def _reaches_target(agent, finish_count):
    failure_count = 0
    for seeds in itertools.batched(TEST_SEEDS, 10, strict=False):
        failure_count += len(seeds) - evaluate_agent(agent, seeds).finished
        if failure_count > len(TEST_SEEDS) - finish_count:
            return False
    return True
