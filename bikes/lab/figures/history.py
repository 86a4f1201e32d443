"""Figures of a run's history."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bikes.dunes.rules.endings import ENDINGS
from bikes.lab.figures.base import BLUE, GREEN, INK, ORANGE, create_figure, use_style
from bikes.runs.checkpoint import Change
from bikes.scenes.base import EpisodeResult, Scene
from bikes.training.events import GenerationStats, parse_counts
from bikes.viewer.palette import SpeciesColours

_MAX_BARS = 200

type History = Sequence[GenerationStats]


@use_style
def plot_progress(history: History, changes: Sequence[Change], scene: Scene, goal: float) -> Figure:
    """Plot the population's progress towards `goal`, and the champion's validation results."""
    figure, left, right = _create_axes(changes)
    validated = [stats for stats in history if stats.validation_courses]
    if warm_up := len(history) - len(validated):
        for axes in (left, right):
            axes.axvspan(0.5, warm_up + 0.5, color=INK, alpha=0.08, linewidth=0, label="warm-up")
    if goal < np.inf:
        left.axhline(goal, color=INK, linestyle="--", linewidth=0.8, label=scene.goal_label)
    _draw_series(left, history, "best", ORANGE, "best")
    _draw_series(left, history, "mean", BLUE, "mean")
    left.set(title="On the course that everyone tried", ylabel=scene.progress_unit, ylim=(0, None))
    _add_legend(left)
    if not validated:
        right.text((warm_up + 1) / 2, 50, "Validation follows the warm-up", ha="center")
    right.set_title("The champion, on validation courses")
    if any(stats.champion_reward for stats in validated):
        _draw_series(right, validated, "champion_reward", GREEN)
        right.set(ylabel="mean reward")
        return figure
    if goal == np.inf:
        _draw_series(right, validated, "champion_progress", GREEN)
        right.set(ylabel=f"mean distance, {scene.progress_unit}", ylim=(0, None))
        return figure
    _draw_series(right, validated, "champion_success", GREEN, scale=100)
    right.set_ylim(0, 103)
    right.set_ylabel(f"% of {scene.success_label}", color=GREEN)
    if max_pace := max(stats.champion_pace for stats in history):
        pace_axes = right.twinx()
        _draw_series(pace_axes, validated, "champion_pace", BLUE)
        pace_axes.set_ylim(0, 1.5 * max_pace)
        pace_axes.set_ylabel("pace, m/s", color=BLUE)
    return figure


@use_style
def plot_population(history: History, changes: Sequence[Change]) -> Figure:
    """Plot species sizes and, if it varies, the mean network size."""
    figure, left, right = _create_axes(changes)
    stride, palette, bars = 1 + len(history) // _MAX_BARS, SpeciesColours(), []
    for index, stats in enumerate(history):
        sizes = {int(key): size for key, size in parse_counts(stats.species).items()}
        colours, bottom = palette.assign(sizes), 0
        for species_id, size in sizes.items() if index % stride == 0 else ():
            bars.append((stats.generation - 0.5, size, bottom, colours[species_id]))
            bottom += size
    xs, heights, bottoms, bar_colours = zip(*bars, strict=True)
    left.bar(xs, heights, stride, bottoms, color=bar_colours, align="edge", linewidth=0)
    left.set(title="Species", ylabel="genomes", xlim=(0.5, history[-1].generation + 0.5))
    _draw_series(right, history, "mean_weights", BLUE, "weights")
    _draw_series(right, history, "mean_hidden", ORANGE, "hidden neurons")
    right.set(title="Mean network size", ylim=(0, None))
    _add_legend(right)
    if len({(stats.mean_weights, stats.mean_hidden) for stats in history}) == 1:
        _remove_axes(right, figure)
    return figure


@use_style
def plot_endings(
    history: History, changes: Sequence[Change], scene: Scene, results: Sequence[EpisodeResult]
) -> Figure:
    """Plot endings by generation, and a histogram of the progress in `results`."""
    figure, left, right = _create_axes(changes)
    counts = [parse_counts(stats.endings) for stats in history]
    endings, labels, colours = _get_ending_styles(ending for row in counts for ending in row)
    series = [[row.get(ending, 0) for row in (*counts, counts[-1])] for ending in endings]
    edges = np.array([*(stats.generation for stats in history), history[-1].generation + 1]) - 0.5
    left.stackplot(edges, series, labels=labels, colors=colours, step="post")
    left.set(title="How attempts ended", ylabel="genomes", xlim=(edges[0], edges[-1]))
    _add_legend(left)
    if len(endings) == 1:
        _remove_axes(left, figure)

    right.clear()
    endings, labels, colours = _get_ending_styles(result.ending for result in results)
    samples = [[each.progress for each in results if each.ending == ending] for ending in endings]
    span = 0, max(1.0, *(result.progress for result in results))
    right.hist(samples, bins=25, range=span, stacked=True, label=labels, color=colours)
    right.set_title("Where the latest genomes' attempts end")
    right.set(xlabel=scene.progress_unit, ylabel="attempts")
    _add_legend(right)
    return figure


def _create_axes(changes: Sequence[Change]) -> tuple[Figure, Axes, Axes]:
    """Return a figure with two axes over generations, on which `changes` are marked."""
    figure = create_figure(10, 3.2)
    left, right = figure.subplots(1, 2)
    for axes in (left, right):
        axes.set_xlabel("generation" + " (dotted: settings changed)" * bool(changes))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        for change in changes:
            axes.axvline(change.generation + 0.5, color=INK, linestyle=":", linewidth=0.8, zorder=5)
    return figure, left, right


def _add_legend(axes: Axes) -> None:
    anchor = 0.5, -0.2  # below the axes, where it hides no data
    axes.legend(loc="upper center", bbox_to_anchor=anchor, ncols=4, columnspacing=1, handlelength=1)


def _remove_axes(axes: Axes, figure: Figure) -> None:
    """Remove `axes`, and extend the other axes across `figure`."""
    axes.remove()
    figure.axes[0].set_subplotspec(figure.add_gridspec()[0])


def _get_ending_styles(endings: Iterable[str]) -> tuple[list[str], list[str], list[str]]:
    """Return the distinct `endings` in declaration order, their labels and their colours."""
    present = set(endings)
    names = [name for name in ENDINGS if name in present] + sorted(present - set(ENDINGS))
    labels = [ENDINGS[name].label if name in ENDINGS else name for name in names]
    return names, labels, [ENDINGS[name].colour if name in ENDINGS else INK for name in names]


def _draw_series(
    axes: Axes, history: History, field: str, colour: str, label: str = "", scale: float = 1
) -> None:
    values = [scale * getattr(stats, field) for stats in history]
    marker = "." if len(history) < 30 else ""
    generations = [stats.generation for stats in history]
    axes.plot(generations, values, color=colour, label=label, marker=marker, linewidth=1.3)
