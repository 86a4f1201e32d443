"""Draws a family tree: main ancestors by generation, and below them a row for each gene."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from bikes.genetics.genes import Gene
from bikes.genetics.knockout import compute_loss
from bikes.runs.archive.ancestry import FamilyTree
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import Colour, scale_alpha

TREE_HEIGHT = 138.0
_NAME_WIDTH, _ORIGIN_WIDTH, _LOSS_WIDTH = 226.0, 132.0, 168.0
_COLUMN_WIDTH, _LANE_HEIGHT, _ROW_HEIGHT = 29.0, 31.0, 20.0


def draw_ancestors(
    canvas: Canvas, area: Rect, tree: FamilyTree, get_colour: Callable[[int], Colour]
) -> None:
    """Draw the main ancestors of as many generations as fit at the top of `area`."""
    origin = area.get_point(0, 0)
    canvas.draw_text("MAIN ANCESTORS", origin + 6j, 10.5, style.DIM, bold=True)
    for row, text in enumerate(["Those with the largest share", "in each generation, by number"]):
        canvas.draw_text(text, origin + 1j * (36 + 17 * row), 12, style.DIM)
    generations = tree.sample_generations(int(_get_axis(area).width / _COLUMN_WIDTH))
    points = {
        (generation, node.member_index): complex(
            _get_x(area, tree, generation), area.y + 36 + _LANE_HEIGHT * lane
        )
        for generation in generations
        for lane, node in enumerate(tree.nodes[generation])
    }
    lane_count = max((len(tree.nodes[each]) for each in generations[-1:]), default=1)
    champion_point = complex(
        _get_axis(area).right + 62, area.y + 36 + _LANE_HEIGHT * (lane_count - 1) / 2
    )
    edges = [(points[start], points[end]) for start, end in tree.list_edges(generations)]
    edges += [
        (point, champion_point) for (each, _), point in points.items() if each == generations[-1]
    ]
    if edges:
        canvas.draw_path(np.array(edges), 1.3, scale_alpha(style.DIM, 0.5))
    for generation in generations:
        position = complex(_get_x(area, tree, generation), area.y + 6)
        canvas.draw_text(str(generation), position, 10, style.DIM, "centre")
        for node in tree.nodes[generation]:
            point = points[generation, node.member_index]
            colour = style.mix_colours(get_colour(node.species_id), style.WHITE, 0.2)
            canvas.draw_discs(point, min(12.5, 8.5 + 14 * node.share), colour)
            canvas.draw_text(str(node.member_index + 1), point, 10, style.DARK, "centre", True)
    canvas.draw_discs(champion_point, 19, style.WHITE)
    canvas.draw_text("♛", champion_point, 22, style.DARK, "centre")
    canvas.draw_text("champion", champion_point + 28, 13, style.TEXT, bold=True)


def draw_genes(
    canvas: Canvas,
    area: Rect,
    tree: FamilyTree,
    knockouts: dict[Gene | None, float],
    first_row: int,
) -> int:
    """Draw the genes that fit into `area`, from `first_row`, and return their count."""
    axis, loss_x, unit = (
        _get_axis(area),
        area.right - _LOSS_WIDTH,
        tree.champion.scene.progress_unit,
    )
    headings = {area.x: "GENE", axis.x - 4: "CAME IN", loss_x: "LOSS IF KNOCKED OUT"}
    for x, text in headings.items():
        canvas.draw_text(text, complex(x, area.y + 6), 10.5, style.DIM, bold=True)
    if None in knockouts:
        text = f"intact: {knockouts[None]:.4g} {unit}"
        canvas.draw_text(text, complex(loss_x - 16, area.y + 6), 11, style.TEXT, "right")
    origins = tree.origins[first_row:][: int(area.height / _ROW_HEIGHT) - 1]
    edges = area.y + _ROW_HEIGHT * np.arange(1, len(origins) + 2)
    for row, (origin, (top, bottom)) in enumerate(zip(origins, pairwise(edges), strict=True)):
        y, is_neuron = (top + bottom) / 2, isinstance(origin.gene, int)
        if row % 2 == 0:
            stripe = Rect(area.x - 8, top, area.width + 16, _ROW_HEIGHT)
            canvas.draw_box(stripe, scale_alpha(style.FAINT, 0.4), 5)
        colour = style.GOLD if is_neuron else style.TEXT
        canvas.draw_text(origin.name, complex(area.x, y), 12, colour, max_width=_NAME_WIDTH - 12)
        start = complex(_get_x(area, tree, origin.generation), y)
        tint = style.DIM if origin.member_index is None else colour if is_neuron else style.ADDED
        canvas.draw_lines(start, complex(axis.right, y), 3, scale_alpha(tint, 0.55))
        canvas.draw_discs(start, 5 if is_neuron else 4, tint)
        canvas.draw_text(origin.describe(), complex(axis.right + 14, y), 11, style.DIM)
        _draw_loss(canvas, Rect(loss_x, y, _LOSS_WIDTH, 0), knockouts, origin.gene)
    return len(origins)


def _draw_loss(canvas: Canvas, line: Rect, knockouts: dict[Gene | None, float], gene: Gene) -> None:
    if gene not in knockouts:
        canvas.draw_text("measuring…", line.get_point(0, 0), 11, style.DIM)
        return
    loss = compute_loss(knockouts[None], knockouts[gene])
    start, span = line.get_point(0, 0) + 3, line.width - 58
    canvas.draw_lines(start, start + span, 6, style.FAINT)
    if loss >= 0.005:
        canvas.draw_lines(start, start + span * min(loss, 1), 6, style.LOST)
    text = f"{round(100 * loss)}%".replace("-", "−")
    colour = style.TEXT if loss >= 0.005 else style.DIM
    canvas.draw_text(text, line.get_point(1, 0), 12, colour, "right", bold=loss >= 0.1)


def _get_axis(area: Rect) -> Rect:
    width = area.width - _NAME_WIDTH - _ORIGIN_WIDTH - _LOSS_WIDTH
    return area._replace(x=area.x + _NAME_WIDTH, width=width)


def _get_x(area: Rect, tree: FamilyTree, generation: int) -> float:
    last = tree.champion.origin.generation
    first = next(iter(tree.nodes), last)
    fraction = (generation - first) / (last - first) if last > first else 1.0
    return float(_get_axis(area).get_point(fraction, 0).real)
