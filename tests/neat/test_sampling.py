import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bikes.neat.sampling import sample_orthogonal_normal


@given(st.integers(0, 40), st.integers(1, 40), st.integers(0, 1000))
def test_neighbouring_steps_lie_at_right_angles(rows, columns, seed):
    steps = sample_orthogonal_normal(np.random.default_rng(seed), rows, columns)
    assert steps.shape == (rows, columns)
    block = steps[: min(columns, 16)]
    assert np.abs(np.triu(block @ block.T, 1)).sum() < 1e-9


def test_steps_have_no_bias_and_unit_spread():
    steps = sample_orthogonal_normal(np.random.default_rng(0), 30_000, 3).reshape(-1, 3, 3)
    assert np.abs(steps.mean(axis=0)).max() < 0.05
    assert np.abs(steps.std(axis=0) - 1).max() < 0.05
