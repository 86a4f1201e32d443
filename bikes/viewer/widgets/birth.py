"""The card of the followed agent's birth: its main parents and its mutations."""

from typing import NamedTuple

import numpy as np

from bikes.genetics.genes import GeneNames
from bikes.genetics.mutations import Mutations
from bikes.runs.archive.ancestry import MAIN_PARENT_COUNT
from bikes.runs.archive.records import Parent, format_member
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import Colour, scale_alpha
from bikes.viewer.snapshots import DisplayedAgent
from bikes.viewer.widgets.panels import draw_panel

_PARENTS_HEIGHT, _ROW_HEIGHT = 46.0, 15.0
_MAX_ROWS = 4


class Birth(NamedTuple):
    generation: int
    parents: tuple[Parent, ...]  # the largest share first
    mutations: Mutations
    survivor_label: str = ""  # says where a genome that outlived its own generation was born


def describe_mutations(mutations: Mutations, names: GeneNames) -> list[tuple[str, Colour]]:
    """Return a line and a colour for each new, lost and most changed gene, in that order."""
    kinds = (
        ("+", mutations.added_genes, style.ADDED),
        ("−", mutations.lost_genes, style.LOST),
        ("≈", mutations.changed, style.WHITE),
    )
    return [(f"{sign} {names.format_gene(g)}", tint) for sign, genes, tint in kinds for g in genes]


def draw_birth(canvas: Canvas, rect: Rect, agent: DisplayedAgent, birth: Birth) -> None:
    """Draw `birth` in a panel that grows down from `rect`."""
    rows = describe_mutations(birth.mutations, agent.gene_names)[:_MAX_ROWS]
    parents_height = _PARENTS_HEIGHT if birth.parents else _ROW_HEIGHT
    height = 38 + parents_height + _ROW_HEIGHT * len(rows)
    inside = draw_panel(
        canvas, rect._replace(height=height), "Birth", birth.survivor_label or agent.label
    )
    origin = complex(inside.x, inside.y + 6)
    if birth.parents:
        _draw_parents(canvas, inside, birth.parents)
    else:
        text = "A founder of this run" if birth.generation == 1 else "Parents not recorded"
        canvas.draw_text(text, origin, 11, style.TEXT)
    for row, (text, colour) in enumerate(rows):
        position = origin + 1j * (parents_height + _ROW_HEIGHT * row + 2)
        canvas.draw_text(text, position, 11, colour, max_width=inside.width)


def _draw_parents(canvas: Canvas, inside: Rect, parents: tuple[Parent, ...]) -> None:
    """Name the main parents, above a bar that is divided by every parent's share."""
    origin, main = complex(inside.x, inside.y + 6), parents[:MAIN_PARENT_COUNT]
    count = f"{len(parents)} parents" if len(parents) > 1 else "1 parent"
    canvas.draw_text(f"{count} in generation {parents[0].generation}", origin, 11, style.DIM)
    text = "  ".join(f"{parent.member_index + 1} ({parent.share:.0%})" for parent in main)
    text = format_member(main[0].member_index) + text[text.index(" ") :]
    size = 10.5 if canvas.measure_text(text, 10.5) <= inside.width else 9.5
    canvas.draw_text(text, origin + 16j, size, style.TEXT, max_width=inside.width + 10)
    edges = np.cumsum([0, *(parent.share for parent in parents)]) * inside.width
    xs = np.column_stack([edges[:-1], edges[1:] - 1])[:, [0, 1, 1, 0]]
    colours = scale_alpha(style.GOLD, np.where(np.arange(len(parents)) < len(main), 1, 0.35))
    canvas.draw_polygons(origin + xs + 1j * np.array([27, 27, 33, 33]), colours[:, None])
