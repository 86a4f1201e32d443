"""The figure of a champion's family tree, with each gene's origin and knockout."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bikes.genetics.genes import Gene
from bikes.genetics.knockout import compute_loss
from bikes.lab.figures.base import BLUE, GREEN, INK, ORANGE, create_figure, use_style
from bikes.runs.archive.ancestry import MAIN_PARENT_COUNT, FamilyTree

MAX_PLOTTED_GENES = 40
_MAX_COLUMNS = 20
_GREY = "#9a92a5"


@use_style
def plot_family_tree(tree: FamilyTree, knockouts: dict[Gene | None, float]) -> Figure:
    """Plot the main ancestors, and the genes whose `knockouts` lose the most, neurons first."""
    losses = {o.gene: compute_loss(knockouts[None], knockouts[o.gene]) for o in tree.origins}
    origins = sorted(tree.origins, key=lambda o: (not isinstance(o.gene, int), -losses[o.gene]))
    del origins[MAX_PLOTTED_GENES:]
    heights = 1.3, 0.4 + 0.2 * len(origins)
    figure = create_figure(10, sum(heights) + 1.2)
    grid = figure.add_gridspec(2, 2, width_ratios=(3, 1), height_ratios=heights)
    genes = figure.add_subplot(grid[1, 0])
    _draw_ancestors(figure.add_subplot(grid[0, 0], sharex=genes), tree)
    rows, last = range(len(origins)), tree.champion.origin.generation
    colours = [
        ORANGE if isinstance(o.gene, int) else _GREY if o.member_index is None else GREEN
        for o in origins
    ]
    starts = [origin.generation for origin in origins]
    genes.hlines(rows, starts, last, colours, linewidth=2, alpha=0.6)
    genes.scatter(starts, rows, 30, colours, zorder=3)
    genes.set_yticks(rows, [origin.name for origin in origins])
    genes.set(ylim=(len(origins) - 0.3, -0.7), xlabel="generation", title="Where each gene came in")
    genes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    bars = figure.add_subplot(grid[1, 1], sharey=genes)
    bars.barh(rows, [losses[origin.gene] for origin in origins], color=BLUE)
    bars.axvline(0, color=INK, linewidth=0.8)
    bars.tick_params(left=False, labelleft=False)
    bars.xaxis.set_major_formatter(PercentFormatter(1))
    intact = f"of {knockouts[None]:.4g} {tree.champion.scene.progress_unit}"
    bars.set(title="Loss if knocked out", xlabel=intact)
    return figure


def _draw_ancestors(axes: Axes, tree: FamilyTree) -> None:
    generations = tree.sample_generations(_MAX_COLUMNS)
    lanes = {(g, n.member_index): lane for g in generations for lane, n in enumerate(tree.nodes[g])}
    for start, end in tree.list_edges(generations):
        axes.plot([start[0], end[0]], [lanes[start], lanes[end]], color=_GREY, linewidth=0.8)
    for generation in generations:
        for lane, node in enumerate(tree.nodes[generation]):
            axes.scatter(generation, lane, min(340, 170 + 500 * node.share), BLUE, zorder=3)
            label = str(node.member_index + 1)
            axes.text(
                generation, lane, label, color="white", size=8, ha="center", va="center_baseline"
            )
    axes.set(ylim=(MAIN_PARENT_COUNT - 0.4, -0.6), title="Main ancestors, by their number")
    axes.set_axis_off()
