"""A genome as a function, compiled once per topology."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import length_hint
from reprlib import repr as format_value
from typing import Any

from bikes.neat.activation import ACTIVATIONS, SCOPE, ActivationName
from bikes.neat.codegen import generate_module, generate_statements
from bikes.neat.genome import (
    BIAS,
    Genome,
    Topology,
    list_state_neurons,
    sort_topologically,
    validate_topology,
)
from bikes.neat.svg import generate_svg

type Function = Callable[[Sequence[float]], Sequence[float]]


class Network:
    """The function that `genome` encodes.

    Each neuron outputs f(bias + Σ weight × source), where f is the activation. `function` is
    equivalent to calling the network, without the overhead of a method call. Both raise
    `ValueError` for a wrong number of inputs, as the constructor does for invalid links.

    `state` has the previous value of each neuron that a recurrent link reads. Calls update it.
    """

    def __init__(self, genome: Genome) -> None:
        if not isinstance(genome, Genome):
            raise TypeError(f"genome must be a NEAT Genome, got {type(genome).__name__}")
        validate_topology(genome.inputs, genome.outputs, genome.links)
        self.genome = genome
        self.state = [ACTIVATIONS[genome.activation].neutral] * len(
            list_state_neurons(genome.links)
        )
        self.function = self._bind(self.state, *genome.output_neurons)

    def __reduce__(self) -> tuple[type[Network], tuple[Genome], list[float]]:
        return type(self), (self.genome,), self.state  # `function`, a closure, cannot be pickled

    def __setstate__(self, state: list[float]) -> None:
        self.state[:] = state

    def __call__(self, inputs: Sequence[float]) -> Sequence[float]:
        """Return the outputs. Each of `inputs` may be a numpy array of cases."""
        return self.function(inputs)

    def reset(self) -> None:
        """Restore the initial `state`, as each episode of a recurrent network requires."""
        self.state[:] = [ACTIVATIONS[self.genome.activation].neutral] * len(self.state)

    def compute_activations(
        self, inputs: Sequence[float], state: Sequence[float] = ()
    ) -> dict[int, float]:
        """Return each neuron's value by id, for `inputs` and `state` (by default, the network's).

        The network's state does not change.
        """
        genome = self.genome
        neurons = *range(1, genome.inputs + 1), *sort_topologically(genome.links)
        neurons += tuple(genome.output_neurons)
        values = self._bind(list(state or self.state), *neurons)(inputs)
        return {BIAS: 1.0} | dict(zip(neurons, values, strict=True))

    def to_python(self) -> str:
        """Return the source of a module that needs only the standard library.

        It defines `network(inputs)` or, if a link is recurrent, `network(inputs, state)`, where
        `state` is a list that is empty at the start of each episode.
        """
        return generate_module(self.genome)

    def to_svg(self, input_names: Sequence[str] = (), output_names: Sequence[str] = ()) -> str:
        """Return a picture as SVG text. Raises `ValueError` for a wrong number of names."""
        return generate_svg(self.genome, input_names, output_names)

    def _repr_svg_(self) -> str:
        return self.to_svg()  # Jupyter calls this

    def _bind(self, state: list[float], *returned: int) -> Function:
        genome = self.genome
        bind = _compile(genome.inputs, genome.outputs, genome.links, genome.activation, returned)
        return bind(genome.weights, state)


@lru_cache(maxsize=128)
def _compile(
    inputs: int,
    outputs: int,
    links: Topology,
    activation: ActivationName,
    returned: tuple[int, ...],
) -> Callable[..., Function]:
    """Return a factory that binds weights and state to a function of the neurons `returned`.

    Straight-line code is several times as fast as a loop over genes. One compilation serves every
    genome with this topology.
    """
    weights = [f"w{i}" for i in range(len(links))]
    lines, names = generate_statements(inputs, outputs, links, activation, weights)
    source_code = f"""def bind(weights, state):
    [{", ".join(weights)}] = weights
    def network(inputs):
        try: [{", ".join(names[neuron] for neuron in range(1, inputs + 1))}] = inputs
        except (TypeError, ValueError): raise create_error(inputs, {inputs}) from None
        {"; ".join(lines)}
        return [{", ".join(names[neuron] for neuron in returned)}]
    return network"""
    scope: dict[str, Any] = {"create_error": _create_input_error, **SCOPE}
    exec(source_code, scope)
    # Left in its own globals, it would form a reference cycle and outlive its cache entry.
    bind: Callable[..., Function] = scope.pop("bind")
    return bind


def _create_input_error(inputs: Any, count: int) -> ValueError:
    length = f"{len(inputs)}: " if length_hint(inputs) else ""
    return ValueError(f"inputs must have {count} values, got {length}{format_value(inputs)}")
