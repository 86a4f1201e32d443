"""The view between two generations: who was selected, who bred, and what is new."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bikes.genetics.genes import GeneNames
from bikes.genetics.mutations import Mutations
from bikes.runs.archive.records import GenerationSummary, format_member
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import Colour, scale_alpha
from bikes.viewer.widgets.birth import describe_mutations

SECONDS = 4.0
_WIDTH, _HEIGHT = 760.0, 404.0  # without the list of new genes
_LINE_HEIGHT = 20.0
_STAGE_SECONDS = 0.45  # between the appearance of the selection, the parents and the children
_MAX_DRAWN = 200  # members of each generation
_MAX_LISTED = 6


class Child(NamedTuple):
    species_id: int
    mutations: Mutations


class SelectionView:
    """From the generation `summary` to `children`. `unit` is that of their progress.

    Unless `is_blend`, each child has one parent, whose rank from 1 is its species id.
    """

    def __init__(
        self,
        summary: GenerationSummary,
        children: Sequence[Child],
        is_blend: bool,
        names: GeneNames,
        unit: str,
        get_colour: Callable[[int], Colour],
    ) -> None:
        self.age = 0.0  # s
        self._summary, self._is_blend, self._unit = summary, is_blend, unit
        self._get_colour, self._children = get_colour, children[:_MAX_DRAWN]
        members = summary.members[: summary.pack_size]
        first_index = summary.pack_size * (len(summary.members) > summary.pack_size)
        self._ranking = sorted(range(len(members)), key=lambda i: members[i].rank)[:_MAX_DRAWN]
        self.selected_count = sum(bool(member.share) for member in members)
        self.structural_mutations = [
            (f"{format_member(index)}:  {text}", colour)
            for index, (_, each) in enumerate(children, first_index)
            for text, colour in describe_mutations(Mutations(each.added, each.lost), names)
        ]
        self.structural_mutations.sort(
            key=lambda row: ("neuron" not in row[0], row[1] is style.LOST)
        )

    def draw(self, canvas: Canvas, footer: str) -> None:
        frame, generation = canvas.frame, self._summary.generation
        canvas.draw_polygons(frame.corners, scale_alpha(style.DARK, 0.35))
        height = _HEIGHT + _LINE_HEIGHT * min(len(self.structural_mutations), _MAX_LISTED // 2)
        rect = Rect((frame.width - _WIDTH) / 2, (frame.height - height) / 2 - 20, _WIDTH, height)
        canvas.draw_box(rect, scale_alpha(style.DARK, 0.96), 14)
        inside = rect.inset(26, 32, 22)
        title = f"From generation {generation} to {generation + 1}"
        canvas.draw_text(title, inside.get_point(0, 0), 20, style.GOLD, bold=True)
        canvas.draw_text(footer, inside.get_point(1, 0), 11, style.DIM, "right")
        breeding, offspring = (
            float(np.clip(self.age / _STAGE_SECONDS - stage, 0, 1)) for stage in (0.5, 1.5)
        )
        feet = self._draw_ranking(canvas, Rect(inside.x, inside.y + 56, inside.width, 92))
        row = Rect(inside.x, inside.y + 292, inside.width, 0)
        cells = row.get_point((np.arange(len(self._children)) + 0.5) / len(self._children), 0)
        self._draw_breeding(canvas, feet, cells, inside, (breeding, offspring))
        self._draw_children(canvas, cells, row, offspring)

    def _draw_ranking(self, canvas: Canvas, area: Rect) -> Any:
        """Draw a bar for each member, the fittest first. Return the foot of each bar."""
        members = [self._summary.members[index] for index in self._ranking]
        progress = np.array([max(member.progress, 0.0) for member in members])
        note = f"{self.selected_count} of {self._summary.pack_size}, ranked by fitness"
        _draw_heading(canvas, area.get_point(0, 0) - 20j, "Selected", note, 1)
        scale = f"tallest bar: {progress.max():.4g} {self._unit}"
        canvas.draw_text(scale, area.get_point(1, 0) - 20j, 11, style.DIM, "right")
        tops = 0.98 * (1 - progress / (progress.max() or 1))
        xs = (np.arange(len(members))[:, None] + [0.1, 0.9, 0.9, 0.1]) / len(members)
        ys = np.column_stack([tops, tops, np.ones((len(tops), 2))])
        colours = [self._get_colour(m.species_id) if m.share else style.FAINT for m in members]
        canvas.draw_polygons(area.get_point(xs, ys), np.array(colours)[:, None])
        return area.get_point(xs.mean(axis=1), 1)

    def _draw_breeding(
        self, canvas: Canvas, feet: Any, cells: Any, inside: Rect, alphas: tuple[float, float]
    ) -> None:
        members = [self._summary.members[index] for index in self._ranking]
        shares = np.array([member.share for member in members])
        rows = np.flatnonzero(shares)
        colours = np.array([self._get_colour(members[row].species_id) for row in rows])
        hubs = inside.get_point(0.32, 0) + 218j + np.zeros(len(rows))
        if not self._is_blend:
            hubs += inside.width * 0.4 * ((np.arange(len(rows)) + 0.5) / len(rows) - 0.5)
        widths = np.clip(30 * shares[rows], 1, 7)[:, None]
        _draw_curves(canvas, feet[rows] + 4j, hubs, widths, scale_alpha(colours, alphas[0]))
        families = [0 if self._is_blend else child.species_id - 1 for child in self._children]
        tints = np.array([self._get_colour(child.species_id) for child in self._children])
        starts = hubs.take(families, mode="clip")
        _draw_curves(canvas, starts, cells, 1, scale_alpha(tints, 0.45 * alphas[1]))
        canvas.draw_discs(np.unique(hubs), 9, scale_alpha(style.TEXT, alphas[0]))
        position = inside.get_point(0.62, 0) + 176j
        note = "every child blends them" if self._is_blend else "each child copies one"
        _draw_heading(canvas, position, "Parents", note, alphas[0])
        main = rows[np.argsort(-shares[rows], kind="stable")][:3]
        text = "   ".join(f"{format_member(self._ranking[r])}: {shares[r]:.0%}" for r in main)
        canvas.draw_text(text, position + 19j, 11, scale_alpha(style.TEXT, alphas[0]))

    def _draw_children(self, canvas: Canvas, cells: Any, row: Rect, alpha: float) -> None:
        radius = min(5.0, 0.34 * row.width / len(cells))
        tints = np.array([self._get_colour(child.species_id) for child in self._children])
        canvas.draw_discs(cells, radius, scale_alpha(tints, alpha))
        for cell, (_, mutations) in zip(cells.tolist(), self._children, strict=True):
            if mutations.added or mutations.lost:
                sign, colour = ("+", style.ADDED) if mutations.added else ("−", style.LOST)
                canvas.draw_text(sign, cell + 14j, 13, scale_alpha(colour, alpha), "centre", True)
        hidden_count = len(self.structural_mutations) - _MAX_LISTED
        note = "every child has mutated weights"
        note += ", and some have more" * bool(self.structural_mutations)
        _draw_heading(canvas, origin := row.get_point(0, 0) + 42j, "New", note, alpha)
        if hidden_count > 0:
            more = f"{hidden_count} more not listed"
            canvas.draw_text(more, origin + row.width, 11, scale_alpha(style.DIM, alpha), "right")
        for index, (text, colour) in enumerate(self.structural_mutations[:_MAX_LISTED]):
            column, line = divmod(index, _MAX_LISTED // 2)
            position = origin + column * row.width / 2 + 1j * (26 + _LINE_HEIGHT * line)
            canvas.draw_text(text, position, 12, scale_alpha(colour, alpha), max_width=340)


def _draw_heading(canvas: Canvas, position: complex, title: str, note: str, alpha: float) -> None:
    canvas.draw_text(title, position, 14, scale_alpha(style.GOLD, alpha), bold=True)
    position += canvas.measure_text(title, 14, bold=True) + 10
    canvas.draw_text(note, position, 12, scale_alpha(style.DIM, alpha))


def _draw_curves(canvas: Canvas, starts: Any, ends: Any, widths: Any, colours: Any) -> None:
    """Draw a curve that leaves each of `starts`, and meets each of `ends`, vertically."""
    steps, spans = np.linspace(0, 1, 17), (ends - starts)[:, None]
    offsets = spans.real * steps**2 * (3 - 2 * steps) + 1j * spans.imag * steps
    canvas.draw_path(starts[:, None] + offsets, widths, colours[:, None])
