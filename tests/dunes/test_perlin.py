import platform
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bikes.dunes import load_track
from bikes.dunes.terrain.perlin import PERIOD, compute_noise
from tests.helpers import ROOT

requires_noise = pytest.mark.skipif(sys.platform == "win32", reason="noise is not installed")
# On ARM, compilers fuse multiplications and additions by default, which rounds differently.
TOLERANCE = 0 if platform.machine() in ("x86_64", "AMD64") else 1e-5
COORDINATES = st.floats(0, PERIOD)


def assert_equal_to_package(xs, ys):
    from noise import pnoise2

    expected = list(map(pnoise2, xs, ys, strict=True))
    np.testing.assert_allclose(compute_noise(np.array(xs), np.array(ys)), expected, 0, TOLERANCE)


@requires_noise
@given(st.lists(st.tuples(COORDINATES, COORDINATES), min_size=1))
@example([(PERIOD - 1e-9, 0.5), (0.5, PERIOD - 1e-9)])  # rounds to the period in float32
def test_numpy_equals_the_package_at_any_points(points):
    assert_equal_to_package(*zip(*points, strict=True))


@requires_noise
def test_numpy_equals_the_package_in_every_cell():
    cells = np.indices((PERIOD, PERIOD)).reshape(2, -1)
    assert_equal_to_package(*(cells + np.random.default_rng(0).random(cells.shape)))


def test_tracks_are_the_same_if_the_package_cannot_be_imported():
    program = (
        "import sys; sys.modules['noise'] = None; from bikes.dunes import load_track;"
        "print(load_track('endless', 3).get_vertices(0, 300).tobytes().hex())"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    expected = load_track("endless", 3).get_vertices(0, 300).ravel()
    np.testing.assert_allclose(np.frombuffer(bytes.fromhex(output)), expected, 0, 100 * TOLERANCE)
