"""The activation functions, as source code that compiled and exported networks inline."""

import math
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

type ActivationName = Literal["steep softsign", "sigmoid", "tanh", "relu", "identity"]

ACTIVATION: ActivationName = "steep softsign"  # the default
MAX_STATE = 1e6  # bounds what a recurrent link carries, so that feedback cannot overflow
_WIDTH = 0.2  # the input at which the steep softsign is 0.75


class Activation(NamedTuple):
    source: str  # an expression in x
    neutral: float  # the value at x = 0
    identity_weight: float  # with this input weight, a neuron approximates the identity
    minimum: float
    maximum: float


ACTIVATIONS: dict[ActivationName, Activation] = {
    "steep softsign": Activation(f"0.5 + 0.5 * x / ({_WIDTH} + abs(x))", 0.5, 0.8, 0.0, 1.0),
    "sigmoid": Activation("0.5 + 0.5 * tanh(0.5 * x)", 0.5, 4.0, 0.0, 1.0),
    "tanh": Activation("tanh(x)", 0.0, 1.0, -1.0, 1.0),
    "relu": Activation("0.5 * (x + abs(x))", 0.0, 1.0, 0.0, math.inf),
    "identity": Activation("x", 0.0, 1.0, -math.inf, math.inf),
}


def _apply_tanh(x: Any) -> Any:
    return math.tanh(x) if isinstance(x, float) else np.tanh(x)


def _clip_value(x: Any, low: float, high: float) -> Any:
    return min(max(x, low), high) if isinstance(x, float) else np.clip(x, low, high)


SCOPE = {"tanh": _apply_tanh, "clip": _clip_value}  # what generated code calls; they take arrays


@cache
def compile_activation(name: ActivationName) -> Any:
    """Return the activation `name` as a function of a float or an array."""
    return eval(f"lambda x: {ACTIVATIONS[name].source}", dict(SCOPE))


def invert_softsign(output: float) -> float:
    """Return the input at which the steep softsign is `output`, from 0 to 1."""
    centred = 2 * output - 1
    return _WIDTH * centred / max(1 - abs(centred), 1e-300)
