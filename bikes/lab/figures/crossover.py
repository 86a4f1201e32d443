"""The figure of two genomes lined up by gene history, and of their child."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from bikes.files.text import replace_unprintable
from bikes.genetics.crossover import Crossover
from bikes.lab.figures.base import BLUE, INK, ORANGE, create_figure, use_style
from bikes.lab.figures.champion import (
    compute_edge_paths,
    label_hidden_neurons,
    label_inputs_and_outputs,
)
from bikes.neat.genome import Link, to_delayed
from bikes.scenes.base import Agent
from bikes.scenes.diagram import build_diagram

_COLOURS = {"both": "#9a92a5", "A": BLUE, "B": ORANGE, "neither": "none"}
_MAX_LABELLED_GENES = 170
_CELL_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.44, 0.4)


@use_style
def plot_crossover(crossover: Crossover, names: tuple[str, str]) -> Figure:
    """Plot the networks of the parents `names` and of their child, above their aligned genes."""
    genes, figure = crossover.genes, create_figure(13, 8)
    grid = figure.add_gridspec(2, 3, height_ratios=(3, 1.2))
    rows = [
        ["neither" if g.first is None else "A" if g.second is None else "both" for g in genes],
        ["neither" if g.second is None else "B" if g.first is None else "both" for g in genes],
        [gene.source for gene in genes],
    ]
    titles = f"A: {names[0]}", f"B: {names[1]}", "A child of theirs"
    strip = figure.add_subplot(grid[1, :])
    for index, (agent, row, title) in enumerate(zip(crossover.agents, rows, titles, strict=True)):
        colours = {gene.link: _COLOURS[key] for gene, key in zip(genes, row, strict=True)}
        axes = figure.add_subplot(grid[0, index], title=replace_unprintable(title))
        _draw_network(axes, agent, colours)
        cells = _CELL_CORNERS + [[(column, index)] for column in range(len(genes))]
        strip.add_collection(PolyCollection(list(cells), facecolors=list(colours.values()), lw=0))
    is_labelled = len(genes) <= _MAX_LABELLED_GENES
    labels = [gene.name for gene in genes if is_labelled]
    strip.set_xticks(range(len(labels)), labels, rotation=90, size=min(8, 820 / len(genes)))
    strip.set_yticks(range(3), ["A", "B", "child"], weight="bold")
    strip.set(xlim=(-0.7, len(genes) - 0.3), ylim=(2.5, -0.5), title="Genes, lined up by history")
    strip.spines[:].set_visible(False)
    strip.tick_params(length=0)
    legend = {"both": "in both; the child blends them", "A": "from A", "B": "from B"}
    handles = [Patch(color=_COLOURS[key], label=label) for key, label in legend.items()]
    strip.legend(handles=handles, loc="lower right", bbox_to_anchor=(1, 0.98), ncols=3)
    return figure


def _draw_network(axes: Axes, agent: Agent, colours: dict[Link, str]) -> None:
    diagram = build_diagram(agent)
    edge_table = zip(diagram.sources, diagram.targets, diagram.is_recurrent, strict=True)
    neurons = diagram.neurons
    ends = [
        (to_delayed(neurons[s]) if flag else neurons[s], neurons[t]) for s, t, flag in edge_table
    ]
    scale = 3 * min(1.0, (30 / len(ends)) ** 0.5)
    edges = LineCollection(
        compute_edge_paths(diagram),
        colors=[colours[link] for link in ends],
        linewidths=0.6 + scale * diagram.strengths,
        alpha=0.75,
    )
    axes.add_collection(edges)
    axes.scatter(diagram.across, -diagram.down, 50, "white", edgecolors=INK, zorder=3)
    label_inputs_and_outputs(axes, diagram, gap=0.05, size=8)
    label_hidden_neurons(axes, agent, diagram)
    axes.set(xlim=(-0.38, 1.25), ylim=(-1, 0.03))
    axes.set_axis_off()
