"""Measures what an agent loses without one of its genes."""

from collections.abc import Iterator, Sequence
from itertools import batched
from statistics import fmean

from msgspec.structs import replace

from bikes.genetics.genes import Gene, get_genes, list_hidden_neurons, list_links
from bikes.layered import LayeredGenome
from bikes.neat.activation import ACTIVATIONS
from bikes.neat.genome import BIAS, FIRST_HIDDEN, to_undelayed
from bikes.parallel.pool import StopPredicate, WorkerPool
from bikes.scenes.base import Agent, AnyGenome, EpisodeConfig
from bikes.scenes.evaluation import run_episodes
from bikes.scenes.registry import SCENES

MIN_COURSE_COUNT, MAX_COURSE_COUNT = 3, 8
_TICK_BUDGET = 3_000_000  # for all the knockouts of a genome
_GENES_PER_WORKER = 4  # in a batch; they share each course's ground


def list_genes(genome: AnyGenome) -> list[Gene]:
    """Return the hidden neurons of `genome`, then its links other than biases."""
    links = list_links(genome)
    return [*list_hidden_neurons(links), *(link for link in links if link[0] != BIAS)]


def knock_out_gene(agent: Agent, gene: Gene) -> AnyGenome:
    """Return the genome of `agent`, with the link or the neuron `gene` held at its neutral value.

    That value moves into the bias. Plain removal would saturate the target, whatever `gene` does.
    """
    genes = get_genes(agent.genome)
    for source, target in list(genes):
        if gene in (to_undelayed(source), (source, target)):
            offset = _get_neutral_value(agent, source) * genes[source, target]
            genes[BIAS, target] = genes.get((BIAS, target), 0.0) + offset
            genes[source, target] = 0.0
    if isinstance(agent.genome, LayeredGenome):
        return replace(agent.genome, weights=tuple(genes.values()))
    return replace(agent.genome, links=tuple(genes), weights=tuple(genes.values()))


def select_courses(
    agent: Agent,
    gene_count: int,
    pool: WorkerPool,
    should_stop: StopPredicate = lambda: False,
) -> list[EpisodeConfig]:
    """Return the courses for `gene_count` knockouts of `agent`: fewer, if its episodes are long.

    Raises `StoppedError` once `should_stop()` is true.
    """
    if not SCENES[agent.settings.scene].has_varied_courses(agent.settings):
        return [EpisodeConfig(0)]
    courses = list(map(EpisodeConfig, range(MAX_COURSE_COUNT)))
    (results,) = run_episodes(agent.settings, [agent.genome], courses, pool, should_stop)
    ticks_per_course = gene_count * fmean(result.ticks for result in results)
    return courses[: max(MIN_COURSE_COUNT, int(_TICK_BUDGET / max(1, ticks_per_course)))]


def measure_knockouts(
    agent: Agent,
    genes: Sequence[Gene],
    courses: Sequence[EpisodeConfig],
    pool: WorkerPool,
    should_stop: StopPredicate = lambda: False,
) -> Iterator[tuple[Gene | None, float]]:
    """Yield None with the mean progress of `agent`, then each of `genes` with the mean without it.

    Raises `StoppedError` once `should_stop()` is true.
    """
    scene = SCENES[agent.settings.scene]
    batch_size = pool.count * max(_GENES_PER_WORKER, scene.min_job_size // len(courses))
    for batch in batched([None, *genes], batch_size, strict=False):
        genomes = [agent.genome if gene is None else knock_out_gene(agent, gene) for gene in batch]
        table = run_episodes(agent.settings, genomes, courses, pool, should_stop)
        for gene, results in zip(batch, table, strict=True):
            yield gene, fmean(result.progress for result in results)


def compute_loss(baseline: float, knocked_out: float) -> float:
    """Return the fraction of the `baseline` progress lost by a knockout; negative for a gain."""
    return (baseline - knocked_out) / abs(baseline) if baseline else 0.0


def _get_neutral_value(agent: Agent, neuron: int) -> float:
    if not isinstance(agent.genome, LayeredGenome):
        return 0.5 if BIAS < neuron < FIRST_HIDDEN else ACTIVATIONS[agent.genome.activation].neutral
    key = "activation" if neuron >= FIRST_HIDDEN else "inputs"
    return 0.0 if agent.settings.arena.resolve_key(key) in ("tanh", "centred") else 0.5
