import copy
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from bikes.dunes import Ride, drive, load_track
from bikes.lab.gym import DunesEnv
from bikes.neat import Network
from bikes.runs.champion import load_champion
from tests.helpers import ROOT
from tests.viewer.driver import requires_display

ENV_ID = "bikes.lab.gym:Dunes-v0"


def test_the_environment_passes_gymnasiums_checks():
    check_env(gymnasium.make(ENV_ID).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("bottomless", [False, True])
def test_a_champion_scores_the_same_through_gymnasium(bottomless):
    network = Network(load_champion("dunes").genome)
    env = gymnasium.make(ENV_ID, track="erg", bottomless=bottomless)
    for seed in range(6):
        (observation, _), total, terminated = env.reset(seed=seed), 0.0, False
        while not terminated:
            observation, reward, terminated, _, info = env.step(np.array(network(observation)))
            total += reward
        outcome = drive(network, load_track("erg", seed, bottomless))
        assert (info["ending"], info["distance"], info["seconds"]) == outcome[:3]
        assert total == pytest.approx(outcome.score)


def test_running_out_of_time_truncates_and_does_not_terminate():
    Path("flat.toml").write_text("height = 0\nlength = 100")
    env = gymnasium.make(ENV_ID, track="flat.toml")
    (observation, _), ends = env.reset(), [False, False]
    while not any(ends):
        observation, _, *ends, _ = env.step(np.array([0.52 if observation[3] < 0.255 else 0.49]))
    assert ends == [False, True]


def test_importing_the_environment_imports_neither_the_arena_nor_the_viewer():
    code = "import sys, bikes.lab.gym; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "bikes.dunes" in modules
    assert [name for name in modules if name.startswith(("bikes.arena", "bikes.viewer"))] == []


@pytest.mark.parametrize("mode", ["rgb_array", pytest.param("human", marks=requires_display)])
def test_rendering_steps_no_second_ride(mode, monkeypatch):
    outputs, step = [], Ride.step
    monkeypatch.setattr(Ride, "step", lambda ride, u: (outputs.append(u), step(ride, u)))
    with gymnasium.make(ENV_ID, render_mode=mode) as env:
        env.reset(seed=0)
        first = env.render()
        for _ in range(12):
            info = env.step(np.array([0.7]))[-1]
        last, snapshot = env.render(), env.unwrapped._renderer._screen.playback.take_snapshot()
    assert outputs == [0.7] * 12
    assert snapshot.standings[0].value == info["distance"] > 0
    if mode == "rgb_array":
        assert last.shape == (540, 960, 3)
        assert not np.array_equal(first, last)


def test_a_second_thread_renders_the_same_writable_frame():
    with DunesEnv(render_mode="rgb_array") as env, ThreadPoolExecutor(1) as thread:
        env.reset(seed=0)
        expected, frame = env.render(), thread.submit(env.render).result()
        assert frame.std() > 15
        assert np.array_equal(frame, expected)
        frame[:] = 0
        assert np.array_equal(env.render(), expected)


def record_episode_end(env):
    steps = [env.step([0.7])]
    while not steps[-1][2]:
        steps.append(env.step([0.7]))
    return [(observation.tolist(), *rest) for observation, *rest in steps], env.reset()[1]


@pytest.mark.parametrize("step_count", [0, 15])
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_continues_identically(clone, step_count):
    Path("mine.toml").write_text("length = 60")
    with DunesEnv("mine.toml", render_mode="rgb_array") as env:
        env.reset(seed=3)
        for output in np.linspace(0.5, 0.7, step_count):
            env.step([output])
        env.render()
        Path("mine.toml").unlink()
        with clone(env) as duplicate:
            assert duplicate.render().std() > 15
            assert record_episode_end(duplicate) == record_episode_end(env)


def test_a_wrapped_environment_can_be_pickled_before_and_after_reset():
    env = pickle.loads(pickle.dumps(gymnasium.make(ENV_ID)))
    env.reset(seed=1)
    assert record_episode_end(pickle.loads(pickle.dumps(env))) == record_episode_end(env)


@pytest.mark.parametrize("action", [0.75, np.float32(0.75), [0.75], (0.75,), np.array([[0.75]])])
def test_numpy_values_lists_and_string_paths_are_accepted(action):
    env, reference = DunesEnv(str(ROOT / "tracks/erg.toml"), np.True_), DunesEnv("erg", True)
    assert env.reset(seed=np.int64(4))[1] == reference.reset(seed=4)[1]
    assert np.array_equal(env.step(action)[0], reference.step(np.array([0.75]))[0])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("track", 3), ("bottomless", "no"), ("bike", {}), ("render_mode", "ansi")],
        *[("seed", -1), ("seed", 1.5), ("options", {"track": "erg"})],
        *[("action", value) for value in ([], [0.5, 0.5], [np.nan], "0.5", None, [[1], 2])],
    ],
)
def test_an_invalid_argument_is_named_with_its_value(name, value):
    env = DunesEnv()
    env.reset()
    function = {"seed": env.reset, "options": env.reset, "action": env.step}.get(name, DunesEnv)
    with pytest.raises(ValueError, match=f"^{name}: .* got {re.escape(repr(value))}$"):
        function(**{name: value})


def test_a_step_before_reset_says_so():
    with pytest.raises(gymnasium.error.ResetNeeded):
        DunesEnv().step([0.5])


@pytest.mark.parametrize("track", ["rally", "endless"])
def test_an_obstacle_track_has_its_own_observation_and_the_same_rides(track):
    env = gymnasium.make("bikes.lab.gym:Dunes-v0", track=track)
    network, course = Network(load_champion(track).genome), load_track(track, 3)
    (observation, info), total = env.reset(seed=3), 0.0
    while "ending" not in info:
        assert observation in env.observation_space
        observation, reward, _, _, info = env.step(network(observation))
        total += reward
    outcome = drive(network, course)
    assert len(observation) == len(course.sensor_names)
    assert (info["ending"], info["distance"], total) == (*outcome[:2], pytest.approx(outcome.score))
