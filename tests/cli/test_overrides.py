import csv
import json
from pathlib import Path

import pytest

from bikes.runs.champion import load_champion
from bikes.runs.directory import RunDirectory

SMALL = "--set", "population=8", "--set", "training.validation=4", "--seed", 1
SHORT = "--set", "track.length=30"
HEADLESS = "--headless", "--workers", 1


def evaluate(cli, *arguments):
    status, output, error = cli("evaluate", *arguments, "--courses", 2, "--json")
    assert status == 0, error
    return json.loads(output)


def read_trace_column(cli, column, *arguments):
    assert cli("replay", *arguments, "--trace", "trace.csv", "--force", "--track-seed", 0)[0] == 0
    return {row[column] for row in csv.DictReader(Path("trace.csv").read_text().splitlines())}


@pytest.mark.parametrize("task", [SHORT, ("--scene", "arena", "--set", "arena.ticks=20")])
def test_a_genome_keeps_the_sensors_that_were_disabled_in_training(cli, task):
    options = *SMALL, *task, *HEADLESS, "--generations", 1
    assert cli("evolve", "--out", "run", *options, "--disable-sensor", "Speed")[0] == 0
    assert read_trace_column(cli, "speed", "run") == {"0.5"}
    assert len(read_trace_column(cli, "speed", "run", "--set", "disabled_sensors=[]")) > 1


@pytest.mark.parametrize(
    ("genome", "task", "name"), [("dunes", SHORT, "speed"), ("arena", (), "target east")]
)
def test_the_option_the_setting_and_a_config_file_disable_alike(cli, genome, task, name):
    Path("config.toml").write_text(f'disabled_sensors = ["{name}"]')
    expected = evaluate(cli, genome, *task, "--disable-sensor", name)
    assert expected != evaluate(cli, genome, *task)
    assert expected == evaluate(cli, genome, *task, "--set", f'disabled_sensors=["{name.upper()}"]')
    assert expected == evaluate(cli, genome, *task, "--config", "config.toml")


@pytest.mark.parametrize("change", [("--disable-sensor", "air"), ("--set", "rewards.flips=1")])
def test_a_change_of_sensors_or_rewards_discards_the_champions_results(cli, change):
    options = *SMALL, *SHORT, *HEADLESS, "--set", "training.warm_up=0"
    cli("evolve", "--out", "run", *options, "--generations", 1)
    assert RunDirectory(Path("run")).read_checkpoint().state.incumbent.results
    assert cli("resume", "run", *HEADLESS, "--generations", 1, *change)[0] == 0
    assert not RunDirectory(Path("run")).read_checkpoint().state.incumbent.results


def test_custom_rewards_are_stored_inherited_and_reported(cli):
    options = *SMALL, *HEADLESS, "--generations", 1
    _, output, _ = cli("evolve", "--out", "run", *options, *SHORT, "--set", "rewards.energy=-1")
    assert f"a mean reward of {load_champion('run').origin.reward:.2f}" in output
    cli("evolve", "--out", "child", *options, "--from", "run")
    ride = evaluate(cli, "child")["rides"][0]
    standard = ride["distance"] / 30 + (ride["ending"] == "finished")
    assert ride["reward"] == pytest.approx(standard - ride["terms"]["energy"] / 1000)
    assert "mean_reward" not in evaluate(cli, "child", "--set", "rewards.energy=0")
    assert evaluate(cli, "dunes", "--config", "run/settings.toml")["mean_terms"]["energy"] > 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evolve --headless --disable-sensor sped", "did you mean 'speed'"),
        ("evolve --headless --disable-sensor gap", "no obstacles"),
        ("evolve --headless --set rewards.level_fall=1", "not bottomless"),
        ("evolve --headless --track endless --set rewards.finish=2", "no finish line"),
        ("evolve --headless --scene arena --set rewards.flips=1", "for the dunes scene"),
        ("evolve --headless --set rewards.distance=0 --set rewards.finish=0", "every weight is 0"),
        ("evaluate dunes --disable-sensor gap", "no genome here has the sensor 'gap'"),
        ("evaluate dunes --set population=3", "population: no effect"),
        ("evaluate dunes --set rewards.flip=3", "did you mean 'flips'"),
        ("evaluate dunes --set scene=arena", "for the dunes scene"),
        ("evaluate arena --set arena.bearing=relative", "the genome needs absolute"),
        ("replay arena --set bike.gearing=2", "bike.gearing: no effect"),
        ("race --set neat.species=2", "neat.species: no effect"),
    ],
)
def test_a_value_without_effect_is_refused_by_name(cli, command, message):
    status, _, error = cli(*command.split())
    assert (status, message in error) == (2, True), error
    assert not Path("runs").exists()
