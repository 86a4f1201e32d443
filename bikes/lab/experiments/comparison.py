"""Comparison of an experiment's variants: medians over seeds, with intervals."""

from itertools import cycle, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from bikes.files.writing import write_csv
from bikes.lab.experiments.design import Job
from bikes.lab.experiments.fingerprint import get_file_name
from bikes.lab.experiments.intervals import estimate_median
from bikes.lab.experiments.runner import JobResult
from bikes.lab.figures.base import INK, create_figure, save_figure, use_style
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings
from bikes.viewer.palette import PALETTE

_COLOURS = [PALETTE[index] for index in (4, 5, 2, 3, 7, 0)]  # those with contrast on white
_SUCCESS_LABEL = "success on validation courses, %"


class SummaryRow(NamedTuple):
    """One measure of one variant. The fields are the columns of summary.csv."""

    variant: str
    measure: str
    runs: int
    median: float
    low: float
    high: float
    bounds: str  # "95% interval" or, with too few runs, "range"

    def format_value(self, value: float) -> str:
        """Return `value` with one decimal place, or two if this row's values are small."""
        return f"{value:.{2 if 0 < abs(self.median) < 3 else 1}f}"


class Comparison:
    """The `results` of an experiment's jobs, grouped by variant."""

    def __init__(self, results: dict[Job, JobResult]) -> None:
        self.results = results
        self.measures = list(dict.fromkeys(m for each in results.values() for m in each.measures))
        self._variants: dict[str, list[JobResult]] = {job.variant: [] for job in results}
        for job, result in results.items():
            if not result.error:
                self._variants[job.variant].append(result)

    def summarize(self) -> list[SummaryRow]:
        """Return a row for each variant and measure that has a value."""
        rows = []
        for (variant, results), name in product(self._variants.items(), self.measures):
            if values := [each.measures[name] for each in results if name in each.measures]:
                estimate = estimate_median(values)
                median, low, high = np.round(estimate[:3], 4).tolist()
                rows.append(
                    SummaryRow(variant, name, len(values), median, low, high, estimate.label)
                )
        return rows

    def write_files(self, directory: Path) -> None:
        """Write summary.csv, results.csv and, unless every job failed, curves.png."""
        write_csv(directory / "summary.csv", SummaryRow._fields, self.summarize())
        rows = []
        for job, result in self.results.items():
            row = [job.variant, job.settings.seed, len(result.curve), result.seconds]
            row += [result.measures.get(name, "") for name in self.measures]
            champion = "" if result.error else f"champions/{get_file_name(job)}"
            rows.append([*row, champion, result.error])
        columns = ["variant", "seed", "generations", "seconds", *self.measures, "champion", "error"]
        write_csv(directory / "results.csv", columns, rows)
        if self.measures:
            save_figure(self.plot_curves(), directory / "curves.png")

    @use_style
    def plot_curves(self) -> Figure:
        """Plot each variant's validation success, distance or reward against ticks."""
        ylabels = {job.variant: _get_curve_label(job.settings) for job in self.results}
        kinds, lines = list(dict.fromkeys(ylabels.values())), {}
        figure = create_figure(9, 1 + 3.5 * len(kinds))
        plots = dict(zip(kinds, figure.subplots(len(kinds), squeeze=False).flat, strict=True))
        styles = cycle(product(("-", "--", ":"), _COLOURS))
        for (variant, results), (dashes, colour) in zip(
            self._variants.items(), styles, strict=False
        ):
            axes, scale = plots[ylabels[variant]], 100 if ylabels[variant] == _SUCCESS_LABEL else 1
            if curves := [np.array([(0, 0), *result.curve]).T for result in results]:
                grid = np.linspace(0, min(ticks[-1] for ticks, _ in curves), 80)
                samples = [np.interp(grid, ticks, scale * values) for ticks, values in curves]
                median, low, high, bounds = estimate_median(samples)
                label = f"{variant} ({bounds}, n = {len(results)})"
                (lines[label],) = axes.plot(grid / 1e6, median, dashes, color=colour)
                axes.fill_between(grid / 1e6, low, high, color=colour, alpha=0.13, linewidth=0)
        figure.legend(list(lines.values()), list(lines), loc="outside right upper")
        for ylabel, axes in plots.items():
            axes.set(
                xlabel="million ticks simulated",
                ylabel=ylabel,
                ylim=(0, 101) if ylabel == _SUCCESS_LABEL else (min(0, axes.dataLim.y0), None),
            )
            axes.set_title("The champion so far: median over n seeds")
        return figure

    @use_style
    def plot_measures(self) -> Figure:
        """Plot a chart per measure, with a dot per run and a bar at each variant's median."""
        row_count = (len(self.measures) + 1) // 2
        figure = create_figure(10, row_count * (0.8 + 0.3 * len(self._variants)))
        grid = list(figure.subplots(row_count, 2, squeeze=False, sharey=True).flat)
        for axes, name in zip(grid, self.measures, strict=False):
            variants = zip(self._variants.values(), cycle(_COLOURS), strict=False)
            for row, (results, colour) in enumerate(variants):
                if values := [each.measures[name] for each in results if name in each.measures]:
                    axes.scatter(values, [row] * len(values), 36, color=colour, alpha=0.55)
                    axes.plot(np.median(values), row, "|", color=INK, markersize=16)
            axes.set_yticks(range(len(self._variants)), list(self._variants))
            axes.set(title=name, ylim=(len(self._variants) - 0.5, -0.5))
        for axes in grid[len(self.measures) :]:
            axes.remove()
        return figure


def _get_curve_label(settings: Settings) -> str:
    scene = SCENES[settings.scene]
    if scene.has_custom_rewards(settings):
        return "mean reward on validation courses"
    return "mean distance, m" if scene.is_endless(settings) else _SUCCESS_LABEL
