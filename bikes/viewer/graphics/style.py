"""Colours, as arrays of red, green, blue and alpha."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Colour = NDArray[np.float64]


@cache
def parse_colour(code: str, alpha: float = 1.0) -> Colour:
    """Return the colour `code`, as in `#ffd166`."""
    return np.array([*(channel / 255 for channel in bytes.fromhex(code[1:])), alpha])


def parse_colours(codes: str) -> Colour:
    """Return a row for each of the space-separated `codes`."""
    return np.array([parse_colour(code) for code in codes.split()])


def scale_alpha(colour: Colour, alpha: Any) -> Colour:
    """Return `colour` with its alpha scaled. Either may be an array."""
    if isinstance(alpha, float):
        scale = np.array((1.0, 1.0, 1.0, alpha))
    else:
        scale = np.ones((*np.shape(alpha), 4))
        scale[..., 3] = alpha
    return np.asarray(colour * scale)


def mix_colours(start: Colour, end: Colour, fraction: Any) -> Colour:
    """Interpolate from `start` to `end`. Any argument may be an array."""
    return np.asarray(start + (end - start) * np.asarray(fraction)[..., None])


def vary_shade(colour: Colour, index: int) -> Colour:
    """Return a lighter or darker `colour` by `index`, to distinguish members of a species."""
    fraction = (0.0, 0.45, -0.35, 0.22, -0.18)[index % 5]
    return mix_colours(colour, WHITE if fraction > 0 else DARK, abs(fraction))


DARK = parse_colour("#1c1428")
PANEL = parse_colour("#1c1428", 0.8)
WHITE = parse_colour("#ffffff")
TEXT = parse_colour("#fff4e4")
DIM = parse_colour("#c5b3c4")
FAINT = parse_colour("#ffffff", 0.13)
GOLD = parse_colour("#ffd166")
POSITIVE = parse_colour("#6cc7ff")
NEGATIVE = parse_colour("#ff8a4c")
ADDED = parse_colour("#7dffb0")
LOST = parse_colour("#ff6b8b")
MARGIN = 12.0
