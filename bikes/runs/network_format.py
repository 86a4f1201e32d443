"""Networks as genome files store them: by neuron name, with the effective weights."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from bikes.files.errors import InputError, format_suggestion
from bikes.files.validation import Record
from bikes.layered import LayeredGenome
from bikes.neat.activation import ActivationName
from bikes.neat.genome import (
    BIAS,
    FIRST_HIDDEN,
    MAX_LINKS,
    Genes,
    Genome,
    is_delayed,
    sort_topologically,
    to_delayed,
    to_undelayed,
)
from bikes.scenes.base import AnyGenome

Weight = Annotated[float, Meta(ge=-1e12, le=1e12)]
Row = Annotated[tuple[Weight, ...], Meta(min_length=1, max_length=64)]


class Connection(Record, frozen=True):
    source: str
    target: str
    weight: Weight
    recurrent: bool = False  # it carries the value that `source` had in the previous step


class Layer(Record, frozen=True):
    biases: Row
    weights: Annotated[tuple[Row, ...], Meta(min_length=1, max_length=64)]  # a row per source


class StoredNetwork(Record, frozen=True, omit_defaults=True):
    activation: ActivationName
    connections: Annotated[tuple[Connection, ...], Meta(max_length=MAX_LINKS)] = ()
    layers: Annotated[tuple[Layer, ...], Meta(max_length=3)] = ()


def get_neuron_name(neuron: int, sensors: Sequence[str], outputs: Sequence[str]) -> str:
    """Return the name of `neuron` in a genome file with `sensors` and `outputs`."""
    if neuron >= FIRST_HIDDEN:
        return f"h{neuron - FIRST_HIDDEN}"
    return outputs[-neuron - 1] if neuron < 0 else ("bias", *sensors)[neuron]


def encode_network(
    genome: AnyGenome, activation: str, sensors: Sequence[str], outputs: Sequence[str]
) -> dict[str, object]:
    """Return `genome` as a `StoredNetwork` table, named by `sensors` and `outputs`."""
    if isinstance(genome, Genome):
        connections = [
            {
                "source": get_neuron_name(to_undelayed(source), sensors, outputs),
                "target": get_neuron_name(target, sensors, outputs),
                "weight": weight,
            }
            | ({"recurrent": True} if is_delayed(source) else {})
            for (source, target), weight in zip(genome.links, genome.weights, strict=True)
        ]
        return {"activation": activation, "connections": connections}
    weights = iter(genome.weights)
    layers = []
    for sources, targets in pairwise(genome.sizes):
        biases, *rows = ([next(weights) for _ in range(targets)] for _ in range(sources + 1))
        layers.append({"biases": biases, "weights": rows})
    return {"activation": activation, "layers": layers}


def decode_network(
    stored: StoredNetwork, sensors: Sequence[str], outputs: Sequence[str], is_layered: bool
) -> AnyGenome:
    """Invert `encode_network`. Raises an `InputError` that begins with the invalid field."""
    expected, unexpected = "connections", "layers"
    if is_layered:
        expected, unexpected = unexpected, expected
    if not getattr(stored, expected) or getattr(stored, unexpected):
        kind = "layered" if is_layered else "NEAT"
        raise InputError(f"network: a {kind} network has {expected} and no {unexpected}")
    if stored.layers:
        return _decode_layers(stored.layers, len(sensors), len(outputs))
    genome = _decode_connections(stored.connections, sensors, outputs)
    return replace(genome, activation=stored.activation)


def _decode_connections(
    connections: Sequence[Connection], sensors: Sequence[str], outputs: Sequence[str]
) -> Genome:
    sources = {name: neuron for neuron, name in enumerate(("bias", *sensors))}
    targets = {name: -index for index, name in enumerate(outputs, start=1)}

    def parse_neuron(name: str, known: dict[str, int], kind: str) -> int:
        if hidden := re.fullmatch(r"h([0-9]{1,15})", name.lower()):
            return FIRST_HIDDEN + int(hidden[1])
        if name.lower() not in known:
            raise InputError(
                f"{location}: unknown {kind} '{name}'; {format_suggestion(name, known)}"
            )
        return known[name.lower()]

    genes: Genes = {}
    for index, connection in enumerate(connections):
        location = f"network.connections[{index}]"
        if connection.recurrent:
            source = to_delayed(parse_neuron(connection.source, targets, "output"))
        else:
            source = parse_neuron(connection.source, sources, "sensor")
        target = parse_neuron(connection.target, targets, "output")
        if (source, target) in genes:
            raise InputError(
                f"{location}: {connection.source} → {connection.target} is given twice"
            )
        genes[source, target] = connection.weight
    connected = {target for _, target in genes}
    for source in (to_undelayed(source) for source, _ in genes):
        if source >= FIRST_HIDDEN and source not in connected:
            name = get_neuron_name(source, sensors, outputs)
            raise InputError(f"network.connections: the neuron {name} has no input")
    for target in sorted(connected | set(targets.values())):
        genes.setdefault((BIAS, target), 0.0)
    if len(genes) > MAX_LINKS:
        raise InputError(f"network.connections: over the limit of {MAX_LINKS:,}, biases included")
    try:
        sort_topologically(tuple(genes))
    except ValueError as error:
        raise InputError(f"network.connections: {error}") from None
    return Genome(len(sensors), len(outputs), tuple(genes), tuple(genes.values()))


def _decode_layers(layers: Sequence[Layer], inputs: int, outputs: int) -> LayeredGenome:
    sizes = (inputs, *(len(layer.biases) for layer in layers))
    if len(sizes) != 4 or sizes[-1] != outputs:
        raise InputError(f"network.layers: expected 3 layers, the last with {outputs} biases")
    weights: list[float] = []
    for index, (layer, (sources, targets)) in enumerate(zip(layers, pairwise(sizes), strict=True)):
        if [len(row) for row in layer.weights] != [targets] * sources:
            raise InputError(
                f"network.layers[{index}].weights: expected {sources} rows of {targets}"
            )
        weights += [weight for row in (layer.biases, *layer.weights) for weight in row]
    return LayeredGenome(sizes, tuple(weights))
