"""Figures of a champion's network, body and ancestors."""

from itertools import batched

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import Circle, Polygon

from bikes.dunes import Bike
from bikes.dunes.bike import BODY_GENES
from bikes.files.text import replace_unprintable
from bikes.genetics.genes import GeneNames, list_hidden_neurons, list_links
from bikes.lab.figures.base import BLUE, INK, ORANGE, SAND, create_figure, use_style
from bikes.neat.genome import Floats
from bikes.neat.layout import compute_recurrent_segments
from bikes.runs.champion import Ancestor, Champion
from bikes.scenes.base import Agent
from bikes.scenes.diagram import Diagram, build_diagram

_DRAWN_ANCESTOR_COUNT = 4
_MAX_LABELLED_NEURONS = 16
_LOOP_RADIUS = 0.05
_DIAMETER_PER_CLEARANCE = 400  # pt; the diagram's unit square is about 250 pt wide


@use_style
def plot_champion(champion: Champion) -> Figure:
    """Plot the network of `champion`, and its body and ancestors if it has them."""
    ancestors, body = champion.origin.ancestors, champion.scene.get_body(champion.settings)
    figure = create_figure(10, 9 if ancestors else 4.2)
    top: FigureBase = figure
    if ancestors:
        top, bottom = figure.subfigures(2, 1, squeeze=False, height_ratios=(4.2, 4.8)).flat
        _draw_ancestors(bottom, ancestors)
    width_ratios = [3, 2] if body else [1]
    axes = top.subplots(1, len(width_ratios), squeeze=False, width_ratios=width_ratios)[0]
    _draw_network(axes[0], champion)
    if body:
        draw_body(axes[1], body, "Body (+ is its centre of mass)")
    return figure


def _draw_network(axes: Axes, champion: Champion) -> None:
    diagram = build_diagram(champion.agent)
    width_scale = 3.6 * min(1.0, (30 / len(diagram.weights)) ** 0.5)
    edges = LineCollection(
        compute_edge_paths(diagram),
        colors=[BLUE if weight > 0 else ORANGE for weight in diagram.weights],
        linewidths=0.4 + width_scale * diagram.strengths,
        alpha=0.7,
        clip_on=False,
    )
    axes.add_collection(edges)
    # In a dense network, neurons shrink so that they do not touch unrelated edges.
    diameters = np.clip(_DIAMETER_PER_CLEARANCE * diagram.clearances, 1, 10.5)
    axes.scatter(
        diagram.across, -diagram.down, diameters**2, color="white", edgecolors=INK, zorder=3
    )
    label_inputs_and_outputs(axes, diagram, gap=0.04)
    label_hidden_neurons(axes, champion.agent, diagram)
    axes.plot([], color=BLUE, label="positive")
    axes.plot([], color=ORANGE, label=f"negative (widest: {np.abs(diagram.weights).max():.2g})")
    if diagram.is_recurrent.any():
        axes.plot([], color=INK, linestyle="--", label="recurrent")
    axes.legend(loc="upper right", bbox_to_anchor=(1, 0.02), ncols=3)
    axes.set(
        xlim=(-0.27, 1.17), ylim=(-1, 0), title=f"Network of {replace_unprintable(champion.name)}"
    )
    axes.set_axis_off()


def compute_edge_paths(diagram: Diagram) -> list[Floats]:
    """Return the vertices of each edge, with y up. NaN separates the dashes of a recurrent one."""
    points, paths = diagram.across + 1j * diagram.down, []
    edges = points[diagram.sources], points[diagram.targets], diagram.is_recurrent
    for start, end, is_recurrent in zip(*edges, strict=True):
        path = np.array([start, end])
        if is_recurrent:
            segments = compute_recurrent_segments(start, end, _LOOP_RADIUS)
            path = np.pad(segments, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        paths.append(np.column_stack([path.real, -path.imag]))
    return paths


def label_inputs_and_outputs(
    axes: Axes, diagram: Diagram, gap: float, size: float | None = None
) -> None:
    """Write their names `gap` data units outside the neurons, at a font `size` in points."""
    positions = np.column_stack([diagram.across, -diagram.down])
    for name, (x, y) in zip(diagram.inputs, positions, strict=False):
        axes.text(x - gap, y, name, ha="right", va="center", size=size)
    for name, (x, y) in zip(diagram.outputs, positions[-len(diagram.outputs) :], strict=True):
        axes.text(x + gap, y, name, va="center", size=size)


def label_hidden_neurons(axes: Axes, agent: Agent, diagram: Diagram) -> None:
    """Write each hidden neuron's code above it, and a key to the links that they split."""
    names, hidden = GeneNames(agent), list_hidden_neurons(list_links(agent.genome))
    if len(hidden) > _MAX_LABELLED_NEURONS:
        return
    box = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5}
    for neuron, x, y in zip(diagram.neurons, diagram.across, diagram.down, strict=True):
        if neuron in hidden:
            axes.text(x, 0.03 - y, names.format_neuron(neuron), ha="center", size=7.5, bbox=box)
    key = [label for label in map(names.format_label, hidden) if "(" in label]
    lines = "\n".join("    ".join(row) for row in batched(key, 3, strict=False))
    axes.text(0.5, -0.07, lines, ha="center", va="top", size=7, transform=axes.transAxes)


def draw_body(axes: Axes, bike: Bike, title: str, colour: str = "#56B4E9") -> None:
    """Draw `bike` on `axes`, at a scale that is the same for all bodies."""
    origin = np.array([0.0, bike.travel + max(bike.radii)])
    axes.axhspan(-0.15, 0, color=SAND, linewidth=0)
    axes.add_patch(Polygon(bike.outline + origin, facecolor=colour, edgecolor=INK, linewidth=1.5))
    for axle, radius in zip(bike.axles + origin, bike.radii, strict=True):
        axes.add_patch(Circle(tuple(axle), radius, fill=False, edgecolor=INK, linewidth=2.5))
        axes.plot(*np.transpose([origin, axle]), color=INK, marker="o", markersize=3)
    eye = bike.hump * bike.hull_length * 0.7 + 0.1, origin[1] + 0.68 * bike.roof
    axes.add_patch(Circle(eye, 0.17 * bike.roof, facecolor="white", edgecolor=INK))
    axes.add_patch(Circle((eye[0] + 0.05, eye[1]), 0.07 * bike.roof, color=INK))
    axes.plot(
        *(bike.centre + origin), marker="P", color=ORANGE, markeredgecolor="white", markersize=8
    )
    caption = f"{bike.mass:.0f} kg, wheelbase {bike.wheelbase:.1f} m"
    caption += f"\ngearing {bike.gearing:.2f}, {bike.rear_drive:.0%} to the rear"
    axes.text(0, -0.3, caption, ha="center", va="top")
    axes.set(xlim=(-2.35, 2.35), ylim=(-1.0, 2.7), aspect="equal", title=title)
    axes.set_axis_off()


def _draw_ancestors(figure: FigureBase, ancestors: tuple[Ancestor, ...]) -> None:
    grid = figure.add_gridspec(2, _DRAWN_ANCESTOR_COUNT)
    indices = np.unique(np.linspace(0, len(ancestors) - 1, _DRAWN_ANCESTOR_COUNT).round())
    for column, ancestor in enumerate(ancestors[int(index)] for index in indices):
        title = f"Generation {ancestor.generation}"
        draw_body(figure.add_subplot(grid[0, column]), ancestor.bike, title)
    axes = figure.add_subplot(grid[1, :])
    genes = np.array([ancestor.bike.genes for ancestor in ancestors])
    xs = np.arange(len(BODY_GENES))
    axes.plot(xs + np.linspace(-0.38, 0.38, len(genes))[:, None], genes, color=BLUE, linewidth=1.2)
    axes.scatter(xs + 0.38, genes[-1], color=ORANGE, s=18, zorder=3, clip_on=False)
    axes.set_xticks(xs, [name.replace("_", " ") for name in BODY_GENES], rotation=40, ha="right")
    axes.set_yticks([0, 1], ["least", "most"])
    axes.set(ylim=(0, 1), title="Each body gene, from the first champion to the last (dot)")
