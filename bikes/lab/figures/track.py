"""The height profile of a track."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon

from bikes.dunes import Track
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.files.text import replace_unprintable
from bikes.lab.figures.base import INK, ORANGE, SAND, create_figure, use_style


@use_style
def plot_track(track: Track) -> Figure:
    """Plot the first `track.length` of the ground, with its obstacles."""
    obstacles = [each for each in track.get_obstacles(0, track.length) if each.start < track.length]
    figure, (xs, heights) = create_figure(12, 3.6 if obstacles else 2.8), track.points.T
    axes, y_min, climb = figure.subplots(), heights.min() - 4, track.compute_steepest_climb()
    axes.fill_between(xs, heights, y_min, color=SAND, linewidth=0)
    axes.plot(xs, heights, color=ORANGE, linewidth=1)
    label = "→ endless" if track.is_endless else "abyss" if track.bottomless else "⚑ finish"
    axes.annotate(label, (xs[-1], heights[-1]), (2, 2), textcoords="offset points")
    tops = [_plot_obstacle(axes, track, obstacle, y_min) for obstacle in obstacles]
    y_max = max([heights.max() + 4, *(top + 0.2 * (top - y_min) for top in tops)])
    axes.set(xlim=(0, track.length * 1.06), ylim=(y_min, y_max), xlabel="m", ylabel="m")
    axes.set_title(
        f"{replace_unprintable(track.name)}: steepest climb {climb:.0f}° (heights not to scale)"
    )
    if obstacles:
        handles = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
        labels = sorted(handles, key=lambda label: label.split(maxsplit=1)[1])
        figure.legend(
            [handles[label] for label in labels],
            labels,
            loc="outside lower center",
            ncols=len(labels),
        )
    return figure


def _plot_obstacle(axes: Axes, track: Track, obstacle: Obstacle, y_min: float) -> float:
    """Colour the ground under `obstacle`, draw its shapes and symbol, and return its top in m."""
    kind, (start, end) = OBSTACLE_KINDS[obstacle.kind], (obstacle.start, obstacle.end)
    xs = track.get_vertices(start, end)[:, 0].clip(start, end)
    heights, label = track.get_heights(xs), f"{kind.symbol} {kind.label}"
    axes.fill_between(xs, heights, y_min, color=kind.colour, linewidth=0, label=label)
    for x, y, radius in obstacle.circles:
        axes.add_patch(Circle((x, y), radius, color=INK, zorder=3))
    x, top = (start + end) / 2, float(heights.max())
    if arch := obstacle.arch:
        axes.add_patch(Polygon(arch.vertices, color=kind.colour))
        x, top = np.mean(arch.vertices, axis=0)[0], max(y for _, y in arch.vertices)
    axes.annotate(kind.symbol, (x, top), (0, 4), textcoords="offset points", ha="center", color=INK)
    return top
