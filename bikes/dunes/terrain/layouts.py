"""The shape of each kind of obstacle. It starts at `x`, from level ground at y = 0."""

from bikes.dunes.hull import Point
from bikes.dunes.terrain.obstacle import Arch, Circle, Obstacle, Patch, Pit

RAMP_LENGTH, RAMP_HEIGHT = 6.0, 1.2  # m; the parabola between them ends at 22°
PIT_DEPTH = 9.0  # m
FACE_WIDTH = 0.25  # m of x that a cliff spans
BOULDER_COUNT = 7
BOULDER_SLOPE = 0.36  # −dy/dx, or 20°
ARCH_CLEARANCE = 2.4  # m; the stock bike stands 1.6 m high
ARCH_THICKNESS = 9.0  # m
_RAMP_EDGES = 10
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def lay_out_gap(x: float, size: float) -> Obstacle:
    """A ramp before a chasm that is `size` wide."""
    lip = x + RAMP_LENGTH
    edge = lip + size
    ramp = _lay_out_ramp(x, RAMP_LENGTH, RAMP_HEIGHT)
    chasm = (lip + FACE_WIDTH, -PIT_DEPTH), (edge - FACE_WIDTH, -PIT_DEPTH), (edge, 0.0)
    ground = (x - 4 - 0.6 * size, 0.0), *ramp, *chasm, (edge + 6 + 0.4 * size, 0.0)
    patch, pit = Patch("rock", x, edge + 4), Pit(lip, edge, 0.0)
    return Obstacle("gap", size, x, edge + 4, lip, ground, patch, pit=pit, cliff=(lip, edge))


def lay_out_drop(x: float, size: float) -> Obstacle:
    """A ledge that ends `size` above the ground."""
    lip = x + 4
    foot, end = lip + FACE_WIDTH, lip + 6 + size
    ground = (x, 0.0), (lip, 0.0), (foot, -size), (end, -size)
    return Obstacle("drop", size, x, end, lip, ground, Patch("rock", x, foot), cliff=(lip, foot))


def lay_out_step(x: float, size: float) -> Obstacle:
    """A ledge that is `size` high, with a face of 55°."""
    top = x + 0.7 * size
    ground = (x - 4, 0.0), (x, 0.0), (top, size), (top + 4, size)
    return Obstacle("step", size, x, top + 4, top + 1, ground, Patch("rock", x, top + 4))


def lay_out_boulders(x: float, size: float) -> Obstacle:
    """A descent over boulders that grow to `size` high. On level ground, speed would be safe."""
    circles, left = [], x + 0.5
    for index in range(BOULDER_COUNT):
        # A low-discrepancy sequence varies the field, with no seed to store in a track file.
        variation = (x + index) * _GOLDEN_RATIO % 1
        height = size * (1 - 0.2 * variation) * (0.5 + 0.5 * index / (BOULDER_COUNT - 1))
        radius = 1.1 * height
        centre = left + radius
        circles.append(Circle(centre, height - radius - BOULDER_SLOPE * (centre - x), radius))
        left += 2 * radius + 2.4 + 1.4 * (7 * variation % 1)
    bottom, end = -BOULDER_SLOPE * (left - x), left + 3
    ground = (x - 2, 0.0), (x, 0.0), (left, bottom), (end, bottom)
    patch = Patch("rock", x, left)
    return Obstacle("boulders", size, x, end, left, ground, patch, tuple(circles))


def lay_out_sand(x: float, size: float) -> Obstacle:
    """Soft sand on the next `size` of the dunes."""
    return Obstacle("sand", size, x, x + size, x + size, patch=Patch("sand", x, x + size))


def lay_out_slick(x: float, size: float) -> Obstacle:
    """A dome of slick rock that is `size` high."""
    width = 8 + 4 * size
    end, count = x + width, 2 * round(width)
    fractions = [index / count for index in range(count + 1)]
    # A quartic, as its arithmetic gives the same result on every platform.
    dome = [(x + width * t, 16 * size * (t * (1 - t)) * (t * (1 - t))) for t in fractions]
    ground = (x - 3, 0.0), *dome, (end + 2, 0.0)
    return Obstacle("slick", size, x, end + 2, x + width / 2, ground, Patch("slick", x, end))


def lay_out_arch(x: float, size: float) -> Obstacle:
    """A mound that is `size` high, which launches a fast bike into the low arch after it."""
    ramp = _lay_out_ramp(x, 2 + 2.5 * size, size)
    foot = ramp[-1][0] + 0.5 + 1.2 * size
    left, right = foot + 1, foot + 6
    low, high = ARCH_CLEARANCE, ARCH_CLEARANCE + ARCH_THICKNESS
    right_side = (right, low), (right + 1.2, low + 1), (right + 1.6, high - 3), (right - 0.4, high)
    left_side = (left + 0.8, high), (left - 1.1, high - 2.2), (left - 0.7, low + 1)
    # With a shorter run-up, a fast bike could jump the mound from the dune before it.
    ground = (x - 11, 0.0), *ramp, (foot, 0.0), (right + 2, 0.0)
    patch, arch = Patch("rock", x, right + 2), Arch(((left, low), *right_side, *left_side))
    return Obstacle("arch", size, x, right + 2, left, ground, patch, arch=arch)


def _lay_out_ramp(x: float, length: float, height: float) -> list[Point]:
    fractions = [index / _RAMP_EDGES for index in range(_RAMP_EDGES + 1)]
    return [(x + length * t, height * t * t) for t in fractions]
