"""2D Perlin noise: from the `noise` package, or the same values from numpy where it is missing."""

import numpy as np
from numpy.typing import NDArray

try:
    from noise import pnoise2
except ImportError:  # not installed on Windows; built by pip under CFLAGS with no -O, it fails too
    pnoise2 = None

PERIOD = 256  # along both axes

# Ken Perlin's permutation, and the gradients in the order of `noise` (Casey Duncan, MIT licence).
_PERMUTATION_BYTES = bytes.fromhex(
    "97a0895b5a0f830dc95f6035c2e907e18c24671e458e086325f0150a17be0694"
    "f778ea4b001ac53e5efcdbcb75230b2039b12158ed953857ae147d88aba844af"
    "4aa547868b301ba64d929ee7536fe57a3cd385e6dc695c29372ef528f4668f36"
    "41193fa101d85049d14c84bbd05912a9c8c4878274bc9f56a4646dc6adba0340"
    "34d9e2fa7c7b05ca2693767eff5255d4cfce3be32f103a11b6bd1c2adfb7aad5"
    "77f898022c9aa346dd99659ba72bac09811627fd13626c6e4f71e0e8b2b97068"
    "daf661e4fb22f2c1eed2900cbfb3a2f1513391ebf90eef6b31c0d61fb5c76a9d"
    "b854ccb07379322d7f0496fe8aeccd5dde72431d1848f38d80c34e42d73d9cb4"
)
_PERMUTATION = np.frombuffer(_PERMUTATION_BYTES, np.uint8).astype(int)
_GRADIENT_X = np.array([1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0, 1, -1, 0, 0], np.float32)
_GRADIENT_Y = np.array([1, 1, -1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 0, 0, -1, 1], np.float32)


def sample_noise(xs: NDArray[np.float64], ys: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the noise, from -1 to 1, at each point. Coordinates are taken modulo `PERIOD`."""
    xs, ys = xs % PERIOD, ys % PERIOD
    if pnoise2 is None:
        return compute_noise(xs, ys)
    return np.fromiter(map(pnoise2, xs.tolist(), ys.tolist(), strict=True), float)


def compute_noise(xs: NDArray[np.float64], ys: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return `noise.pnoise2` at each point. Float32 and the order of operations make it exact."""
    points = np.array([xs, ys], np.float32)
    cells = np.floor(points)
    offsets = points - cells
    weight_x, weight_y = offsets * offsets * offsets * (offsets * (offsets * 6 - 15) + 10)
    corners = np.arange(2).reshape(2, 1, 1)
    columns, rows = (cells.astype(int) + corners).swapaxes(0, 1)
    dx, dy = (offsets - corners.astype(np.float32)).swapaxes(0, 1)
    # From here, the axes are the corner's column, the corner's row and the point.
    hashes = _PERMUTATION[(_PERMUTATION[columns % PERIOD][:, None] + rows) % PERIOD]
    gradients = _PERMUTATION[hashes] % len(_GRADIENT_X)
    left, right = _GRADIENT_X[gradients] * dx[:, None] + _GRADIENT_Y[gradients] * dy
    bottom, top = left + weight_x * (right - left)
    return np.asarray(bottom + weight_y * (top - bottom), float)
