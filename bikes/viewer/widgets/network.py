"""The panel of the followed agent's network, with its mutations and its neurons' labels."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from bikes.genetics.mutations import Mutations
from bikes.neat.genome import FIRST_HIDDEN, is_delayed, to_undelayed
from bikes.neat.layout import compute_recurrent_segments
from bikes.scenes.diagram import compute_activations
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import mix_colours, scale_alpha
from bikes.viewer.snapshots import DisplayedAgent, Points
from bikes.viewer.widgets.panels import draw_panel

_MAX_DRAWN_LINKS = 300
_MAX_LABELS = 16  # of hidden neurons; with more, the labels would hide the network
_LABEL_SIZE, _LABEL_HEIGHT = 9.0, 12.0
_LOOP_RADIUS = 12.0
_LABEL_OVERHANG = 44.0  # units to the right of the output neurons


def draw_network(
    canvas: Canvas,
    rect: Rect,
    agent: DisplayedAgent,
    readings: Sequence[float],
    disabled_sensors: Collection[str],
    mutations: Mutations,
    state: Sequence[float] = (),
) -> dict[Rect, str]:
    """Draw the network of `agent` in `rect`, lit by its activations for `readings` and `state`.

    Return the area and the name of each sensor. Those in `disabled_sensors` are struck through.
    """
    inside = draw_panel(canvas, rect, "Network", agent.label)
    diagram = agent.diagram
    values = compute_activations(agent.spec, readings, state)
    left = max(canvas.measure_text(name, 11) for name in diagram.inputs) + 13
    right = max(canvas.measure_text(name, 11) for name in diagram.outputs) + 14
    area = Rect(inside.x + left, inside.y, inside.width - left - right, inside.height - 14)
    positions = area.get_point(diagram.across, diagram.down)
    _draw_mutations(canvas, agent, positions, mutations)

    strengths = diagram.strengths
    drawn = np.argsort(strengths)[-_MAX_DRAWN_LINKS:]
    sources, targets, strengths = diagram.sources[drawn], diagram.targets[drawn], strengths[drawn]
    colours = np.where(diagram.weights[drawn, None] > 0, style.POSITIVE, style.NEGATIVE)
    crowding = min(1.0, (30 / len(drawn)) ** 0.5)
    glow = (0.3 + 0.7 * values[sources]) * (0.4 + 0.6 * strengths) * crowding**0.5
    width = 0.7 + 3.3 * strengths * crowding
    edges = positions[sources], positions[targets], width, np.asarray(scale_alpha(colours, glow))
    is_recurrent = diagram.is_recurrent[drawn]
    canvas.draw_lines(*(column[~is_recurrent] for column in edges))
    for start, end, edge_width, colour in zip(*(each[is_recurrent] for each in edges), strict=True):
        _draw_recurrent_edge(
            canvas, start, end, min(2, edge_width), np.maximum(colour, (0, 0, 0, 0.6))
        )
    # A hidden neuron shrinks rather than cover an unrelated edge.
    radii = np.clip(diagram.clearances * min(area.width, area.height), 2.5, 6)
    radii[: len(diagram.inputs)] = min(6, 0.45 * area.height / len(diagram.inputs))
    radii[-len(diagram.outputs) :] = 6
    canvas.draw_discs(positions, radii, style.DIM)
    canvas.draw_discs(positions, radii - 1, mix_colours(style.DARK, style.GOLD, values))
    _draw_neuron_labels(canvas, area, agent)
    sensors, height = {}, area.height / len(diagram.inputs)
    for index, (name, position) in enumerate(zip(diagram.inputs, positions, strict=False)):
        is_disabled = name in disabled_sensors
        canvas.draw_text(name, position - 11, 11, style.DIM if is_disabled else style.TEXT, "right")
        if is_disabled:
            start = position - 13 - canvas.measure_text(name, 11)
            canvas.draw_lines(start, position + 7, 1.5, style.NEGATIVE)
        if index < len(readings):  # the bias is no sensor
            sensors[Rect(inside.x, position.imag - height / 2, left + 10, height)] = name
    outputs = values[-len(diagram.outputs) :]
    for index, name in enumerate(diagram.outputs, start=-len(outputs)):
        colour = style.GOLD if outputs[index] == outputs.max() else style.DIM
        canvas.draw_text(name, positions[index] + 11, 11, colour)
    corner = complex(inside.right, inside.bottom - 4)
    canvas.draw_text("━ negative", corner, 10, style.NEGATIVE, "right")
    canvas.draw_text("━ positive", corner - 70, 10, style.POSITIVE, "right")
    if is_recurrent.any():
        canvas.draw_text("- - recurrent", corner - 135, 10, style.DIM, "right")
    return sensors


def _draw_recurrent_edge(
    canvas: Canvas, start: complex, end: complex, width: float, colour: ArrayLike
) -> None:
    segments = compute_recurrent_segments(start, end, _LOOP_RADIUS)
    canvas.draw_lines(segments[:, 0], segments[:, 1], width, colour)


def _draw_mutations(
    canvas: Canvas, agent: DisplayedAgent, positions: Points, mutations: Mutations
) -> None:
    """Outline the new and most changed links, and dash the lost ones whose ends remain."""
    points = dict(zip(agent.diagram.neurons, positions.tolist(), strict=True))
    added, changed, lost = (
        np.array([(points[s], points[t]) for s, t in links if s in points and t in points])
        for links in (mutations.added, mutations.changed, mutations.lost)
    )
    for ends, colour in (
        (changed, scale_alpha(style.WHITE, 0.45)),
        (added, scale_alpha(style.ADDED, 0.7)),
    ):
        if ends.size:
            canvas.draw_lines(ends[:, 0], ends[:, 1], 6, colour)
    for source, target in mutations.added:
        if is_delayed(source) and {to_undelayed(source), target} <= points.keys():
            start, colour = points[to_undelayed(source)], scale_alpha(style.ADDED, 0.7)
            _draw_recurrent_edge(canvas, start, points[target], 6, colour)
    if lost.size:
        dashes = np.linspace(lost[:, 0], lost[:, 1], 20)
        canvas.draw_lines(dashes[::2], dashes[1::2], 2, style.LOST)
    for gene in mutations.added_genes:
        if isinstance(gene, int) and gene in points:
            canvas.draw_discs(points[gene], 10, style.ADDED, stroke=2)


def _draw_neuron_labels(canvas: Canvas, area: Rect, agent: DisplayedAgent) -> None:
    labels, ends = _place_neuron_labels(canvas, canvas.scale, area, agent)
    if labels:
        canvas.draw_path(ends, _LABEL_HEIGHT, scale_alpha(style.DARK, 0.75))
    for text, centre in labels:
        canvas.draw_text(text, centre, _LABEL_SIZE, style.TEXT, "centre")


@lru_cache(maxsize=1)
def _place_neuron_labels(
    canvas: Canvas, scale: float, area: Rect, agent: DisplayedAgent
) -> tuple[list[tuple[str, complex]], Points]:
    """Return each hidden neuron's label and its centre, and the ends of the labels' backgrounds.

    A label that would overlap shrinks to the neuron's code. Text widths depend on `scale`.
    """
    diagram, names = agent.diagram, agent.gene_names
    positions = area.get_point(diagram.across, diagram.down).tolist()
    points = {n: p for n, p in zip(diagram.neurons, positions, strict=True) if n >= FIRST_HIDDEN}
    occupied = [Rect(p.real - 5, p.imag - 5, 10, 10) for p in points.values()]
    occupied += [Rect(p.real - 6, p.imag - 6, 60, 12) for p in positions[-len(diagram.outputs) :]]
    labels, ends, left, right = [], [], area.x + 9, area.right + _LABEL_OVERHANG
    for neuron, point in points.items() if len(points) <= _MAX_LABELS else ():
        texts = names.format_label(neuron), names.format_neuron(neuron)
        for text, offset in product(texts, (-7 - _LABEL_HEIGHT, 7)):
            width = canvas.measure_text(text, _LABEL_SIZE) + 6
            x = max(left, min(point.real - width / 2, right - width))
            box = Rect(x, point.imag + offset, width, _LABEL_HEIGHT)
            is_inside = box.right <= right and box.bottom <= area.bottom + 4
            if is_inside and not any(map(box.overlaps, occupied)):
                occupied.append(box)
                labels.append((text, box.centre))
                ends.append(box.centre + np.array([-0.5, 0.5]) * (width - _LABEL_HEIGHT))
                break
    return labels, np.array(ends)
