"""Placement of a network's neurons in the unit square, clear of unrelated straight edges.

Points are complex numbers, x + iy. Edges are an array with a row of sources and a row of targets.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bikes.neat.genome import BIAS, Floats, Genome, is_delayed, to_undelayed

TARGET_CLEARANCE = 0.07  # larger distances gain nothing
_X_LIMITS, _Y_LIMITS = (0.2, 0.92), (0.03, 0.97)  # of hidden neurons
_MAX_CANDIDATES = 192  # positions tried per neuron and pass
_WORK_LIMIT = 400_000  # candidates × neurons × edges per pass; bounds the time of large networks
_PASS_COUNT = 3
_MAX_REFINED_NEURONS = 50  # hidden; more get one pass, as further ones would stall the window
_DASH_COUNT = 9
_PLASTIC_RATIO = 1.324717957244746  # its inverse powers generate a low-discrepancy sequence

type Points = NDArray[np.complex128]
type Edges = NDArray[np.intp]


class Layout(NamedTuple):
    """Neurons are indexed in the order inputs, bias, hidden, outputs. Edges follow the links."""

    neurons: list[int]  # their ids
    points: Points
    clearances: Floats  # by neuron, the distance to the nearest unrelated forward edge
    sources: Edges
    targets: Edges
    is_recurrent: NDArray[np.bool_]


def list_neurons(genome: Genome) -> list[int]:
    """Return the neurons of `genome`, in the order of its layout."""
    return [*range(1, genome.inputs + 1), BIAS, *genome.hidden, *genome.output_neurons]


def arrange_network(genome: Genome) -> Layout:
    """Lay out `genome`, with every forward edge pointing to the right."""
    depths, neurons = genome.depths, list_neurons(genome)
    columns = [0] * (genome.inputs + 1) + [depths[neuron] for neuron in genome.hidden]
    columns += [1 + max(columns)] * genome.outputs
    indices = {neuron: index for index, neuron in enumerate(neurons)}
    pairs = [(indices[to_undelayed(source)], indices[target]) for source, target in genome.links]
    is_recurrent = np.array([is_delayed(source) for source, _ in genome.links], bool)
    forward = tuple(pair for pair, flag in zip(pairs, is_recurrent, strict=True) if not flag)
    sources, targets = np.array(pairs, np.intp).reshape(-1, 2).T
    points, clearances = compute_layout(tuple(columns), forward, False)
    return Layout(neurons, points, clearances, sources, targets, is_recurrent)


def compute_recurrent_segments(start: complex, end: complex, radius: float) -> Points:
    """Return a row of two ends per segment of a dashed arc, or of a loop with `radius`.

    The last two segments are an arrowhead. The axes must have about the same scale, with y down.
    """
    times = np.linspace(0, 1, 2 * _DASH_COUNT)
    if start == end:
        points = start + 1j * radius * (np.exp(2j * np.pi * times) - 1)
    else:
        points = start + (end - start) * (times + 0.8j * times * (1 - times))
    tip, direction = points[_DASH_COUNT], points[_DASH_COUNT - 1] - points[_DASH_COUNT]
    barbs = tip + 0.6 * radius * direction / abs(direction) * np.exp([0.5j, -0.5j])
    return np.vstack([points.reshape(-1, 2), np.column_stack([barbs, [tip, tip]])])


@lru_cache(maxsize=64)
def compute_layout(
    columns: tuple[int, ...], links: tuple[tuple[int, int], ...], is_layered: bool
) -> tuple[Points, Floats]:
    """Return each neuron's position, and its distance from the nearest unrelated edge.

    `columns` holds each neuron's depth, and `links` holds pairs of neuron indices. Hidden neurons
    stay in their columns only if `is_layered`, in which case no link skips a column.
    """
    depths, edges = np.array(columns), np.array(links, np.intp).reshape(-1, 2).T
    points = (depths / depths.max()).astype(complex)
    for depth in set(columns):
        count = columns.count(depth)
        points.imag[depths == depth] = (np.arange(count) + 0.5) / count
    hidden = np.flatnonzero((depths > 0) & (depths < depths.max()))
    if hidden.size and not is_layered:
        points.real[hidden] = np.interp(points.real[hidden], (0, 1), _X_LIMITS)
        # Outputs move towards the centre, which keeps their edges out of the right corners.
        is_output = depths == depths.max()
        points.imag[is_output] = 0.5 + 0.6 * (points.imag[is_output] - 0.5)
        _place_hidden_neurons(points, edges, hidden.tolist())
    starts, ends = points[edges]
    squares = [
        _compute_squared_distances(point, starts, ends).min(initial=1.0, where=(edges != i).all(0))
        for i, point in enumerate(points)
    ]
    return points, np.sqrt(squares)


def _place_hidden_neurons(points: Points, edges: Edges, hidden: list[int]) -> None:
    """Move each of `hidden` in turn to its best candidate, between its sources and its targets."""
    count = np.clip(_WORK_LIMIT // (len(points) * max(1, edges.shape[1])), 2, _MAX_CANDIDATES)
    pass_count = _PASS_COUNT
    if len(hidden) > _MAX_REFINED_NEURONS:
        count, pass_count = 2 * count, 1
    (sources, targets), initial_xs = edges, points.real.copy()
    for step, neuron in enumerate(hidden * pass_count):
        left = points.real[sources[targets == neuron]].max(initial=_X_LIMITS[0])
        right = points.real[targets[sources == neuron]].min(initial=_X_LIMITS[1])
        indices = 1 + step * count + np.arange(count)
        xs = left + (right - left) * (0.1 + 0.8 * (indices / _PLASTIC_RATIO % 1))
        ys = np.interp(indices / _PLASTIC_RATIO**2 % 1, (0, 1), _Y_LIMITS)
        candidates = np.append(xs + 1j * ys, points[neuron])
        costs = _compute_overlap(candidates, neuron, points, edges)
        costs += np.abs(candidates - (initial_xs[neuron] + 0.5j))
        points[neuron] = candidates[costs.argmin()]


def _compute_overlap(candidates: Points, neuron: int, points: Points, edges: Edges) -> Floats:
    """Return a penalty for the overlaps that `neuron` would have at each of `candidates`."""
    is_incident, column = (edges[0] == neuron) | (edges[1] == neuron), candidates[:, None]
    neighbours = edges.compress(is_incident, axis=1).sum(axis=0) - neuron
    to_edges = _compute_squared_distances(column, *points[edges.compress(~is_incident, axis=1)])
    to_neurons = np.square(np.abs(column - points) / 2)
    # By candidate, own edge and neuron. An edge's ends do not count.
    from_edges = _compute_squared_distances(points, points[neighbours, None], column[..., None])
    to_neurons[:, neuron] = from_edges[..., neuron] = 1
    from_edges[:, np.arange(len(neighbours)), neighbours] = 1
    squares = np.concatenate([to_edges, to_neurons, from_edges.reshape(len(column), -1)], axis=1)
    # The operations are in place, as new arrays of this size cost page faults.
    ratios = squares.clip(1e-24, TARGET_CLEARANCE**2, out=squares)
    np.divide(TARGET_CLEARANCE**2, ratios, out=ratios)
    return np.asarray(np.vecdot(ratios, ratios) - ratios.shape[1])


def _compute_squared_distances(points: Points, starts: Points, ends: Points) -> Floats:
    """Return the squared distances from `points` to the segments `starts` to `ends`, broadcast."""
    spans = ends - starts
    lengths = np.abs(spans)
    local = (points - starts) * (spans.conj() / lengths)  # with the segment along the real axis
    squares: Floats = np.minimum(local.real, np.maximum(local.real - lengths, 0))
    squares *= squares
    squares += np.square(local.imag)
    return squares
