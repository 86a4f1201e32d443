import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bikes.arena.policies import select_greedy_moves, select_random_moves
from bikes.arena.sensors import get_sensor_names, read_sensors
from bikes.arena.settings import ArenaSettings
from bikes.arena.simulation import ArenaSimulation

presets = st.sampled_from([ArenaSettings(), ArenaSettings(preset="classic")])
seeds = st.integers(0, 2**32)


def compute_mean_score(settings, policy):
    return ArenaSimulation(settings, range(10), 1).run(policy).score.mean()


@pytest.mark.parametrize("preset", ["default", "classic"])
@pytest.mark.parametrize("period", [1, 5, 20])
def test_oscillating_and_standing_still_score_below_collecting(preset, period):
    settings = ArenaSettings(preset=preset)
    oscillating = compute_mean_score(
        settings, lambda t: np.full(t.position.shape, 2 + t.tick // period % 2)
    )
    still = compute_mean_score(settings, lambda t: np.full(t.position.shape, 4))
    assert still < 0
    assert max(oscillating, still) < compute_mean_score(settings, select_greedy_moves) / 3


@given(presets, seeds, st.sampled_from([select_greedy_moves, select_random_moves]))
def test_collecting_never_lowers_the_score_and_sensors_stay_in_range(settings, seed, policy):
    simulation = ArenaSimulation(settings, [seed], 2)
    while not simulation.is_done:
        score, collected = simulation.score.copy(), simulation.collected.copy()
        simulation.step(policy(simulation))
        has_collected = simulation.collected > collected
        assert (simulation.score[has_collected] > score[has_collected]).all()
    assert read_sensors(simulation).shape == (2, settings.trials, len(get_sensor_names(settings)))
    assert ((read_sensors(simulation) >= 0) & (read_sensors(simulation) <= 1)).all()
    assert (simulation.collected + simulation.remaining.sum(axis=-1) == settings.checkpoints).all()


@given(presets, seeds, st.floats(100, 10_000), st.floats(0.01, 50), st.floats(0, 0.99))
def test_sensors_stay_in_range_against_the_walls_and_with_nothing_left(
    settings, seed, size, thrust, glide
):
    settings = replace(
        settings, size=size, thrust=thrust, glide=glide, checkpoints=2, reach=200, ticks=60
    )
    simulation = ArenaSimulation(settings, [seed], 5)
    while not simulation.is_done:
        simulation.step(np.arange(5)[:, None].repeat(settings.trials, axis=1))
        readings = read_sensors(simulation)
        assert ((readings >= 0) & (readings <= 1)).all()


def test_sprites_share_spawns_but_each_has_its_own_food():
    simulation = ArenaSimulation(ArenaSettings(), [3], 3)
    assert (simulation.position == simulation.position[0]).all()
    assert len(set(simulation.position[0])) == 5
    simulation.run(lambda t: np.where([[True], [True], [False]], select_greedy_moves(t), 4))
    assert (simulation.collected[0] == simulation.collected[1]).all()
    assert simulation.collected[0].min() > 5 > simulation.collected[2].max()


def test_a_sprite_that_has_eaten_everything_pays_no_more():
    short, long = (
        ArenaSimulation(ArenaSettings(checkpoints=2, ticks=n), [1], 1).run(select_greedy_moves)
        for n in (500, 900)
    )
    assert (short.collected == 2).all()
    assert (short.score == long.score).all()
