"""Conversion of arguments, which may be numpy values, with errors that name the parameter."""

import math
from collections.abc import Iterable
from contextlib import suppress
from reprlib import repr as format_value
from typing import Any


def to_integer(name: str, value: Any, minimum: int) -> int:
    """Return `value` as an `int`. Raises `ValueError` unless it is a whole number >= `minimum`."""
    with suppress(TypeError, ValueError, OverflowError):
        if (integer := int(value)) == value and integer >= minimum:
            return integer
    raise ValueError(f"{name} must be an integer >= {minimum}, got {format_value(value)}")


def to_floats(name: str, values: Iterable[Any]) -> tuple[float, ...]:
    """Return `values` as floats. Raises `ValueError` unless all are finite numbers."""
    try:
        floats = tuple(map(float, values))
    except TypeError, ValueError:
        message = f"{name} must be a flat sequence of numbers, got {format_value(values)}"
        raise ValueError(message) from None
    if not all(map(math.isfinite, floats)):
        index = [math.isfinite(value) for value in floats].index(False)
        raise ValueError(f"{name}[{index}] must be finite, got {floats[index]}")
    return floats
