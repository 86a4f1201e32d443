"""Charts of a run so far."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bikes.scenes.base import Scene
from bikes.training.events import GenerationStats, parse_counts
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import Colour, parse_colour, scale_alpha
from bikes.viewer.palette import PALETTE, SpeciesColours
from bikes.viewer.widgets.panels import draw_panel

_MAX_POINTS = 60


class Charts:
    """The progress and species charts, downsampled to at most `_MAX_POINTS` generations."""

    def __init__(self, scene: Scene, goal: float) -> None:
        self.goal = goal
        self._scene = scene
        self._colours = SpeciesColours()
        self._last_colours: dict[int, Colour] = {}
        self.generation_count = self._last_generation = 0
        self._stride = 1  # generations per point; it doubles as the run grows
        self._points: list[tuple[GenerationStats, list[tuple[int, Colour]]]] = []
        self._bars = np.zeros((0, 3)), np.zeros((0, 4))

    def assign_colours(self, species_ids: Sequence[int]) -> dict[int, Colour]:
        codes = self._colours.assign(set(species_ids))
        colours = {key: parse_colour(code) for key, code in codes.items()}
        self._last_colours |= colours
        return colours

    def get_colour(self, species_id: int) -> Colour:
        """Return the colour that `species_id` has, or last had."""
        return self._last_colours.get(species_id, parse_colour(PALETTE[species_id % len(PALETTE)]))

    def add_generations(self, history: Sequence[GenerationStats]) -> None:
        """Append `history`, the generations that have not been added yet."""
        for stats in history:
            sizes = {int(key): size for key, size in parse_counts(stats.species).items()}
            colours = self.assign_colours(list(sizes))
            if self.generation_count % self._stride == 0:
                self._points.append((stats, [(size, colours[key]) for key, size in sizes.items()]))
            self.generation_count += 1
            self._last_generation = stats.generation
            if len(self._points) > _MAX_POINTS:
                self._points, self._stride = self._points[::2], self._stride * 2
        if history:
            spans, tints = [], []
            for column, (_, species) in enumerate(self._points):
                edges = np.cumsum([0, *(size for size, _ in species)]) / sum(s for s, _ in species)
                spans += [(column, low, high) for low, high in pairwise(edges)]
                tints += [colour for _, colour in species]
            self._bars = np.array(spans), np.array(tints)

    def draw_progress(self, canvas: Canvas, rect: Rect) -> None:
        inside = draw_panel(canvas, rect, "Progress", self._scene.progress_unit)
        plot = self._draw_axes(canvas, inside.inset(0, 18, 0))
        history = [stats for stats, _ in self._points]
        legend = [("━ best", style.GOLD), ("━ mean", style.POSITIVE)]
        # Without a goal, the champion's mean is the figure to watch.
        has_goal = self.goal < np.inf
        champion = np.array([stats.champion_progress for stats in history if not has_goal])
        reference = self.goal if has_goal else max((stats.best for stats in history), default=0.0)
        top = 1.08 * max([reference, 1e-9, *champion, *(stats.best for stats in history)])
        dashes = plot.get_point(np.linspace(0, 1, 32), 1 - reference / top)
        canvas.draw_lines(dashes[::2], dashes[1::2], 1, style.DIM)
        if has_goal:
            legend.append((f"┄ {self._scene.goal_label} {self.goal:.3g}", style.DIM))
        else:
            legend += [
                ("━ champion", style.WHITE),
                (f"┄ {reference:.0f}" * bool(history), style.DIM),
            ]
        x = inside.x
        for name, colour in legend:
            canvas.draw_text(name, complex(x, inside.y + 6), 10, colour, max_width=inside.right - x)
            x += canvas.measure_text(name, 10) + 9
        if not history:
            canvas.draw_text("Appears when a ride is over", plot.centre, 11, style.DIM, "centre")
        else:
            xs = np.arange(len(history)) / max(len(history) - 1, 9)
            mean = plot.get_point(xs, 1 - np.array([stats.mean for stats in history]) / top)
            best = plot.get_point(xs, 1 - np.array([stats.best for stats in history]) / top)
            gradient = scale_alpha(style.POSITIVE, 0.3), scale_alpha(style.POSITIVE, 0.03)
            canvas.draw_band(mean, plot.get_point(xs, 1), *gradient)
            series = [(mean, style.POSITIVE), (best, style.GOLD)]
            if not has_goal:
                series.append((plot.get_point(xs, 1 - champion / top), style.WHITE))
            for points, colour in series:
                canvas.draw_path(points, 1.8, colour)
                canvas.draw_discs(points[-1], 3, colour)

    def draw_species(self, canvas: Canvas, rect: Rect, title: str) -> None:
        count = str(len(self._points[-1][1])) if self._points else ""
        plot = self._draw_axes(canvas, draw_panel(canvas, rect, title, count))
        (column, low, high), tints = self._bars[0].T, self._bars[1]
        xs = (column[:, None] + [0, 1, 1, 0]) / max(len(self._points), 10)
        corners = plot.get_point(xs, 1 - np.column_stack([low, low, high, high]))
        canvas.draw_polygons(corners, scale_alpha(tints, 0.9)[:, None])

    def _draw_axes(self, canvas: Canvas, inside: Rect) -> Rect:
        plot = inside.inset(0, 0, 16)
        canvas.draw_path(plot.corners[[3, 2]], 1, scale_alpha(style.DIM, 0.6))
        right, left = inside.corners[2:] - 4j
        canvas.draw_text("generation 1", left, 10, style.DIM)
        canvas.draw_text(str(max(self._last_generation, 10)), right, 10, style.DIM, "right")
        return plot
