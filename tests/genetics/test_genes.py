import numpy as np
import pytest

from bikes.genetics.crossover import cross_agents
from bikes.genetics.genes import GeneNames, get_genes
from bikes.genetics.knockout import knock_out_gene, list_genes, measure_knockouts, select_courses
from bikes.genetics.mutations import blend_genomes, find_mutations
from bikes.neat import BIAS, Genome, Network
from bikes.neat.mutation import compute_neuron_id
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.scenes.base import Agent
from bikes.scenes.diagram import compute_activations
from tests.helpers import create_quick_settings

PITCH, TILT, SPIN, MOTOR = 1, 2, 3, -1
NEURON = compute_neuron_id((PITCH, MOTOR))
MINIMAL = {(BIAS, MOTOR): 0.1, (PITCH, MOTOR): 1.0, (TILT, MOTOR): -1.0}
SPLIT = {(BIAS, MOTOR): 0.1, (TILT, MOTOR): -1.0}
SPLIT |= {(BIAS, NEURON): -0.4, (PITCH, NEURON): 0.8, (NEURON, MOTOR): 1.0}


def create_genome(genes):
    return Genome(10, 1, tuple(genes), tuple(genes.values()))


def create_agent(genes):
    return Agent(create_genome(genes), create_quick_settings())


def test_a_label_names_the_split_link_even_if_one_end_was_pruned():
    code = GeneNames(create_agent(SPLIT)).format_neuron(NEURON)
    assert GeneNames(create_agent(SPLIT)).format_label(NEURON) == f"{code} (pitch→motor)"
    nested = compute_neuron_id((NEURON, MOTOR))
    names = GeneNames(create_agent({(BIAS, nested): 0, (TILT, nested): 1, (nested, MOTOR): 1}))
    assert names.format_label(nested).endswith(f" ({code}→motor)")
    assert names.format_neuron(nested) != code


def test_mutations_are_relative_to_the_blend_of_the_selected_parents():
    linked = MINIMAL | {(PITCH, MOTOR): 3.0, (SPIN, MOTOR): 0.5}
    parents = blend_genomes(list(map(create_genome, [MINIMAL, linked, SPLIT])), [0.75, 0.25, 0])
    blend = linked | {(PITCH, MOTOR): 1.5}
    children = blend, blend | {(TILT, MOTOR): 2.0, (BIAS, MOTOR): 9.0}, SPLIT
    clone, changed, split = find_mutations(parents, list(map(create_genome, children)))
    assert (clone.added, clone.lost, clone.changed) == ((), (), ())
    assert changed.changed == ((TILT, MOTOR),)
    assert (split.added_genes, split.lost_genes) == ([NEURON], [(PITCH, MOTOR)])


@pytest.mark.parametrize(("gene", "sensor"), [((TILT, MOTOR), TILT), (NEURON, PITCH)])
def test_a_knockout_equals_a_neutral_reading(gene, sensor):
    agent, readings = create_agent(SPLIT), [0.9] * 10
    neutral = [0.5 if index == sensor else 0.9 for index in range(1, 11)]
    expected = Network(agent.genome)(neutral)
    assert Network(knock_out_gene(agent, gene))(readings) == pytest.approx(expected)
    assert Network(agent.genome)(readings) != pytest.approx(expected)


def test_knocking_out_all_links_of_a_layered_sensor_equals_a_neutral_reading():
    agent = knocked = load_champion("arena").agent
    for gene in list_genes(agent.genome):
        if isinstance(gene, tuple) and gene[0] == 2:
            knocked = knocked._replace(genome=knock_out_gene(knocked, gene))
    expected = compute_activations(agent, [0.9, 0.5, 0.9, 0.9, 0.9, 0.9])[6:]
    assert np.allclose(compute_activations(knocked, [0.9] * 6)[6:], expected, atol=1e-5)


def test_only_a_gene_with_an_effect_changes_the_distance():
    agent = create_agent({(BIAS, MOTOR): 0.5, (4, MOTOR): -0.8, (TILT, MOTOR): 0.0})
    agent = agent._replace(settings=create_quick_settings("track.length=100"))
    genes, pool = list_genes(agent.genome), WorkerPool(1)
    results = dict(measure_knockouts(agent, genes, select_courses(agent, len(genes), pool), pool))
    assert results[TILT, MOTOR] == results[None] != results[4, MOTOR]


def test_a_crossover_aligns_genes_by_history():
    first, second = create_agent(MINIMAL), create_agent(SPLIT | {(TILT, MOTOR): -3.0})
    crossover = cross_agents(first, second, first.settings)
    genes = {gene.link: gene for gene in crossover.genes}
    assert genes.keys() == MINIMAL.keys() | SPLIT.keys()
    assert (genes[PITCH, MOTOR].second, genes[PITCH, NEURON].first) == (None, None)
    assert genes[TILT, MOTOR].source == "both"
    assert -3 < genes[TILT, MOTOR].child < -1
    inherited = {link for link, gene in genes.items() if gene.source != "neither"}
    assert inherited == get_genes(crossover.agents[2].genome).keys()
