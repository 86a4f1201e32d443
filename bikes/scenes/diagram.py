"""A network's neurons, edges and activations, in the form that drawings use."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bikes.arena.policies import create_layered_networks
from bikes.layered import LayeredGenome
from bikes.neat import Genome, Network
from bikes.neat.activation import ACTIVATIONS
from bikes.neat.genome import FIRST_HIDDEN, Floats
from bikes.neat.layout import Layout, arrange_network, compute_layout, list_neurons
from bikes.scenes.base import Agent
from bikes.scenes.registry import SCENES


class Diagram(NamedTuple):
    """Neurons are numbered with the inputs first and the outputs last."""

    across: Floats  # x by neuron, from 0 to 1
    down: Floats  # y, from 0 at the top to 1
    inputs: Sequence[str]
    outputs: Sequence[str]
    sources: NDArray[np.intp]  # by edge
    targets: NDArray[np.intp]
    weights: Floats
    is_recurrent: NDArray[np.bool_]
    clearances: Floats  # by neuron, the distance to the nearest edge of which it is not an end
    neurons: Sequence[int]  # their ids; layered hidden neurons count up from `FIRST_HIDDEN`

    @property
    def strengths(self) -> Floats:
        """Each weight's magnitude as a fraction of the largest."""
        return np.asarray(np.abs(self.weights) / (np.abs(self.weights).max() + 1e-12))


def build_diagram(agent: Agent) -> Diagram:
    """Lay out the network of `agent`, with every forward edge pointing to the right."""
    genome, settings = agent
    scene = SCENES[settings.scene]
    inputs = scene.get_input_names(agent)
    if isinstance(genome, Genome):
        inputs, layout, weights = (
            (*inputs, "bias"),
            arrange_network(genome),
            np.array(genome.weights),
        )
    else:
        layout, weights = _arrange_layers(genome)
    neurons, points, clearances, sources, targets, is_recurrent = layout
    edges = sources, targets, weights, is_recurrent
    return Diagram(
        points.real, points.imag, inputs, scene.output_names, *edges, clearances, neurons
    )


def _arrange_layers(genome: LayeredGenome) -> tuple[Layout, Floats]:
    """Return the layout of `genome` and the weights of its edges, without the biases."""
    columns = tuple(column for column, size in enumerate(genome.sizes) for _ in range(size))
    hidden = range(FIRST_HIDDEN, FIRST_HIDDEN + genome.hidden_count)
    neurons = [*range(1, genome.inputs + 1), *hidden, *range(-1, -genome.sizes[-1] - 1, -1)]
    starts = [0, *accumulate(genome.sizes)]
    layers = pairwise(range(start, end) for start, end in pairwise(starts))
    ends = [(s, t) for sources, targets in layers for s in (-1, *sources) for t in targets]
    edges = {end: weight for end, weight in zip(ends, genome.weights, strict=True) if end[0] >= 0}
    points, clearances = compute_layout(columns, tuple(edges), True)
    sources, targets = np.array(list(edges)).T
    layout = Layout(neurons, points, clearances, sources, targets, np.zeros(len(edges), bool))
    return layout, np.array(list(edges.values()))


def compute_activations(
    agent: Agent, readings: Sequence[float], state: Sequence[float] = ()
) -> Floats:
    """Return each neuron's value for `readings`, from 0 to 1, in the diagram's order.

    `state` is that of a recurrent network, and defaults to the initial one.
    """
    genome, settings = agent
    if isinstance(genome, Genome):
        values = Network(genome).compute_activations(readings, state)
        activations = np.array([values[neuron] for neuron in list_neurons(genome)])
        if ACTIVATIONS[genome.activation].minimum < 0:
            activations[genome.inputs + 1 :] = 0.5 + 0.5 * activations[genome.inputs + 1 :]
        return activations.clip(0, 1)
    inputs = np.array([[readings]])
    *hidden, outputs = create_layered_networks(settings.arena, [genome]).compute_activations(inputs)
    if settings.arena.resolve_key("activation") == "tanh":
        hidden = [0.5 + 0.5 * layer for layer in hidden]
    return np.concatenate([readings, *(layer[0, 0] for layer in (*hidden, outputs))])
