"""Restarts: a search that has stagnated begins again from random weights, with more neurons."""

from itertools import islice, product

from bikes.neat.distribution import Distribution
from bikes.neat.gene_pool import GenePool
from bikes.neat.genome import BIAS, MAX_LINKS, Topology
from bikes.neat.mutation import compute_neuron_id
from bikes.neat.settings import NeatSettings
from bikes.neat.species import Member, sort_members
from bikes.neat.state import PopulationState, Trend

_ADDED_NEURONS = 2  # per restart
_MIN_GAIN = 0.003  # of the gain since the start; near a local optimum, ever smaller gains go on
_TIME_CONSTANT = 0.5  # of the smoothed score, per stagnation limit


def restart_if_stagnant(state: PopulationState, settings: NeatSettings) -> None:
    """Record the generation that has just ended, and restart if the mean score has stopped rising.

    The limit is `settings.max_stagnation` generations times the number of starts so far, as larger
    networks improve more slowly.
    """
    if not settings.max_stagnation:
        return
    limit = settings.max_stagnation * (1 + state.restart_count)
    scores = [member.fitness for species in state.species for member in species.members]
    score = sum(score / len(scores) for score in scores)  # dividing first avoids overflow
    if (trend := state.trend) is None:
        state.trend = Trend(score, score, score)
        return
    trend.length += 1
    rate = 1 / max(1.0, min(trend.length, _TIME_CONSTANT * limit))
    trend.score = (1 - rate) * trend.score + rate * score
    trend.stagnation_count += 1
    if trend.score - trend.peak > _MIN_GAIN * trend.peak - _MIN_GAIN * trend.initial:
        trend.peak, trend.stagnation_count = trend.score, 0
    if trend.stagnation_count >= limit:
        pool, leader = state.get_pool(settings), state.species[0]
        result = Member(trend.score, pool.create_average_genome(leader.links))
        state.incumbent = sort_members([state.incumbent or result, result])[0]
        state.restart_count, state.trend = state.restart_count + 1, None
        state.restart_generation = state.generation
        links = _add_neurons(pool, leader.links) if settings.add_neuron else leader.links
        state.keep_species([state.add_species(links)], settings)
        _reset_distribution(pool, settings)


def _add_neurons(pool: GenePool, links: Topology) -> Topology:
    """Return `links` with new hidden neurons, each of which joins every input to every output."""
    inputs, outputs = range(1, pool.inputs + 1), range(-1, -pool.outputs - 1, -1)
    hidden = [target for source, target in links if source == BIAS and target > 0]
    ids = map(compute_neuron_id, product([*inputs, *hidden], outputs))
    for neuron in islice((each for each in ids if each not in hidden), _ADDED_NEURONS):
        added = *product([BIAS, *inputs], [neuron]), *product([neuron], outputs)
        if len(links) + len(added) <= MAX_LINKS:
            links += added
    return links


def _reset_distribution(pool: GenePool, settings: NeatSettings) -> None:
    """Set every weight's mean to 0 and its σ to the initial one. Traits keep their means."""
    traits = pool.distribution.mean[: pool.trait_count]
    pool.distribution = distribution = Distribution(settings.initial_weight)
    distribution.select_genes([None] * (len(traits) + len(pool.links)))
    distribution.mean[: len(traits)] = distribution.average[: len(traits)] = traits
