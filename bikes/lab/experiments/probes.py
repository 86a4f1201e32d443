"""Probes: measures that an experiment adds for every champion, whatever it was trained for."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bikes.dunes.rules.rewards import TERMS
from bikes.lab.abyss import summarize_falls, trace_falls
from bikes.scenes.base import Agent
from bikes.scenes.evaluation import evaluate_agent


def measure_free_fall(agent: Agent, seeds: Sequence[int]) -> dict[str, float]:
    """Return means over the bottomless courses `seeds` on which `agent` reaches the edge."""
    return summarize_falls(trace_falls(agent, seeds), len(seeds))


def measure_terms(agent: Agent, seeds: Sequence[int]) -> dict[str, float]:
    """Return the mean of every reward term on the courses `seeds`, whatever its weight."""
    settings = agent.settings
    plugins = replace(settings.plugins, rewards=dict.fromkeys(settings.plugins.rewards, 1.0))
    rewards = replace(settings.rewards, **dict.fromkeys(TERMS, 1.0))
    probed = Agent(agent.genome, replace(settings, rewards=rewards, plugins=plugins))
    measures = evaluate_agent(probed, seeds).get_measures()
    del measures["mean reward"]  # of these weights, not the variant's
    return measures


PROBES: dict[str, Callable[[Agent, Sequence[int]], dict[str, float]]] = {
    "none": lambda agent, seeds: {},
    "abyss": measure_free_fall,
    "rewards": measure_terms,
}
