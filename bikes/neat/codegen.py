"""Python source code for a network. It contains only indices and numbers, never a user's text."""

import math
from collections.abc import Sequence

from bikes.neat.activation import ACTIVATIONS, MAX_STATE, ActivationName
from bikes.neat.genome import (
    BIAS,
    Genome,
    Topology,
    list_state_neurons,
    sort_topologically,
    to_delayed,
)

_TERMS_PER_LINE = 100  # Python's compiler recurses once per term


def generate_statements(
    inputs: int, outputs: int, links: Topology, activation: ActivationName, weights: Sequence[str]
) -> tuple[list[str], dict[int, str]]:
    """Return the statements of one step, and the name of each neuron's variable.

    `weights` has an expression per link. The statements read the inputs' variables, and read and
    update the list `state` if a link is recurrent.
    """
    order = tuple(dict.fromkeys([*sort_topologically(links), *range(-1, -outputs - 1, -1)]))
    names = {neuron: f"n{i}" for i, neuron in enumerate((*range(1, inputs + 1), *order))}
    state_neurons, function = list_state_neurons(links), ACTIVATIONS[activation]
    names |= {to_delayed(neuron): f"state[{i}]" for i, neuron in enumerate(state_neurons)}
    terms: dict[int, list[str]] = {neuron: [] for neuron in order}
    for (source, target), weight in sorted(zip(links, weights, strict=True)):
        terms[target].append(weight if source == BIAS else f"{weight} * {names[source]}")
    lines = []
    for neuron in order:
        summands = terms[neuron] or ["0.0"]
        for start in range(0, len(summands), _TERMS_PER_LINE):
            lines.append("x = " + " + ".join(["x"][:start] + summands[start:][:_TERMS_PER_LINE]))
        lines.append(f"{names[neuron]} = {function.source}")
    if state_neurons:
        template = (
            f"clip({{}}, {-MAX_STATE}, {MAX_STATE})" if function.maximum == math.inf else "{}"
        )
        lines.append(f"state[:] = [{', '.join(template.format(names[n]) for n in state_neurons)}]")
    return lines, names


def generate_module(genome: Genome) -> str:
    """Return a module that defines `network` for `genome`, and needs only the standard library."""
    weights = list(map(repr, genome.weights))
    lines, names = generate_statements(
        genome.inputs, genome.outputs, genome.links, genome.activation, weights
    )
    summary, parameters = f"Map {genome.inputs} inputs to {genome.outputs} outputs.", "inputs"
    if state_count := len(list_state_neurons(genome.links)):
        summary += " `state` is a list that is empty at the start of each episode."
        parameters += ", state"
        initial = [ACTIVATIONS[genome.activation].neutral] * state_count
        lines.insert(0, f"state[:] = state or {initial}")
    body = [
        f'"""{summary}"""',
        f"[{', '.join(names[neuron] for neuron in range(1, genome.inputs + 1))}] = inputs",
        *lines,
        f"return [{', '.join(names[neuron] for neuron in genome.output_neurons)}]",
    ]
    function = "\n    ".join([f"def network({parameters}):", *body]) + "\n"
    helpers = {
        "tanh(": "from math import tanh",
        "clip(": "def clip(x, low, high):\n    return min(max(x, low), high)",
    }
    return "\n\n\n".join([*(code for call, code in helpers.items() if call in function), function])
