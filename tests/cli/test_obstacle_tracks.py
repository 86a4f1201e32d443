import csv
import json
import re
from pathlib import Path
from statistics import fmean

import pytest

from bikes.dunes import SENSORS, drive, load_track
from bikes.dunes.terrain.config import load_track_config
from bikes.neat import Network
from bikes.runs.champion import load_champion
from bikes.runs.directory import RunDirectory
from tests.helpers import read_history_rows

SMALL = "--population", 6, "--set", "training.heats=[1]", "--set", "training.validation=3"
HEADLESS = "--headless", "--workers", 1


def read_checkpoint():
    return RunDirectory(Path("run")).read_checkpoint()


@pytest.mark.parametrize(
    ("arguments", "scene", "track"),
    [
        ("", "dunes", "endless"),
        ("--bottomless --set track.length=200", "dunes", "endless"),
        ("--set track.gap_rate=9", "dunes", "endless"),
        ("evolve", "dunes", "dunes"),
        ("--scene dunes", "dunes", "dunes"),
        ("--set track.length=50", "dunes", "dunes"),
        ("--track erg", "dunes", "erg"),
        ("--set Track=rally", "dunes", "rally"),
        ("--from meadow", "dunes", "meadow"),
        ("--scene arena", "arena", "dunes"),
    ],
)
def test_the_launch_evolves_on_endless_unless_its_options_select_a_task(
    cli, arguments, scene, track
):
    Path("tracks").mkdir()
    Path("tracks/endless.toml").write_text("not the shipped track")
    assert cli(*arguments.split(), *HEADLESS, "--out", "run", "--generations", 0)[0] == 0
    settings = read_checkpoint().settings
    assert (settings.scene, settings.track.name) == (scene, track)
    assert settings.population >= 48


@pytest.mark.parametrize("options", ["", "--evolve-body", "--set neat.breeding=steady"])
@pytest.mark.parametrize("track", ["endless", "rally"])
def test_a_run_on_an_obstacle_track_resumes_exactly(cli, track, options):
    evolve = "evolve", "--track", track, "--seed", 2, *options.split(), *HEADLESS, *SMALL
    cli(*evolve, "--out", "expected", "--generations", 2)
    cli(*evolve, "--out", "run", "--generations", 1)
    cli("resume", "run", *HEADLESS, "--generations", 2)
    rows, champion = read_history_rows("run"), load_champion("run")
    assert rows == read_history_rows("expected")
    assert champion.genome.inputs == len(load_track_config(track).sensor_names)
    expected = str(champion.origin.progress) if track == "endless" else None
    assert rows[-1].get("champion_progress") == expected
    assert read_checkpoint().state.record == pytest.approx(
        max(float(r["best"]) for r in rows), abs=1e-3
    )


def test_a_population_gains_obstacle_sensors_with_its_track_and_keeps_them(cli):
    cli("evolve", "--out", "run", "--generations", 1, "--track", "meadow", *HEADLESS, *SMALL)
    before = read_checkpoint().state
    cli("resume", "run", *HEADLESS, "--generations", 1, "--set", "track=rally")
    after = read_checkpoint().state
    assert (before.record > 0, after.record) == (True, 0)
    for old, new in zip(before.optimizer.genomes, after.optimizer.genomes, strict=True):
        assert (old.inputs, new.inputs) == (len(SENSORS), len(load_track("rally").sensor_names))
        assert drive(Network(old), "rally") == drive(Network(new), "rally")
    cli("resume", "run", *HEADLESS, "--generations", 2, "--set", "track=meadow")
    assert load_champion("run").genome.inputs == new.inputs


def test_parents_with_and_without_obstacle_sensors_cross(cli):
    parents = "--from", "meadow", "--from", "rally"
    assert cli("evolve", "--out", "run", "--generations", 1, *parents, *HEADLESS, *SMALL)[0] == 0
    inputs = {genome.inputs for genome in read_checkpoint().state.optimizer.genomes}
    assert inputs == {load_champion("rally").genome.inputs}


def test_a_released_champion_rides_endless_with_its_own_sensors(cli):
    options = "erg", "--track", "endless"
    summary = json.loads(cli("evaluate", *options, "--courses", 3, "--json")[1])
    network = Network(load_champion("erg").genome)
    distances = [drive(network, load_track("endless", seed)).distance for seed in range(3)]
    assert summary["mean_distance"] == pytest.approx(fmean(distances))
    assert f"Mean distance {fmean(distances):.0f} m" in cli("evaluate", *options, "--courses", 3)[1]
    cli("replay", *options, "--trace", "t.csv")
    columns = next(csv.reader(Path("t.csv").read_text().splitlines()))
    assert columns[1 : columns.index("output")] == list(SENSORS)


def test_the_track_command_lists_obstacles(cli):
    assert "low arch" in cli("track", "rally")[1]
    table = json.loads(cli("track", "endless", "--json")[1])
    assert table["endless"]
    assert "gap" in {obstacle["kind"] for obstacle in table["obstacles"]}


@pytest.mark.parametrize("assignment", ["track.gap_size=12", "track.obstacle_start=99"])
def test_an_obstacle_setting_without_a_rate_is_refused(cli, assignment):
    assert "no effect" in cli("evolve", *HEADLESS, "--set", assignment)[2]


def test_a_kind_of_obstacle_can_be_switched_off(cli):
    options = "--out", "run", "--generations", 0, "--track", "rally", "--set", "track.gap_rate=0"
    assert cli("evolve", *HEADLESS, *options)[0] == 0
    path = Path("run/settings.toml")
    path.write_text(re.sub("gap_size = .*", "gap_size = 3", path.read_text()))
    assert "track.gap_size: no effect" in cli("resume", "run", *HEADLESS)[2]


def test_the_history_gains_its_distance_column_with_an_endless_track(
    cli, monkeypatch, skip_rasterization
):
    skip_rasterization()
    monkeypatch.setattr("bikes.dunes.rules.standard.ENDLESS_TIMEOUT", 2.0)  # s; shortens the rides
    cli("evolve", "--out", "run", "--generations", 1, "--track", "meadow", *HEADLESS, *SMALL)
    cli("resume", "run", *HEADLESS, "--generations", 2, "--set", "track=endless")
    assert [float(row["champion_progress"]) > 0 for row in read_history_rows("run")] == [
        False,
        True,
    ]
    assert cli("report", "run")[0] == 0
    assert "Mean distance" in Path("run/report.html").read_text("utf-8")
    assert not Path("run/history-edited.csv").exists()


def test_an_experiment_compares_an_endless_track_with_a_finite_one(cli):
    variants = 'variants = {a = {track = "endless"}, b = {track = "rally"}}'
    shared = "settings = {population = 4, training = {heats = [1], validation = 2}}"
    Path("e.toml").write_text(f"seeds = 1\ngenerations = 1\ncourses = 2\n{shared}\n{variants}")
    assert cli("experiment", "e.toml", "--workers", 1)[0] == 0
    endless, rally = csv.DictReader(Path("results/e/results.csv").read_text().splitlines())
    assert float(endless["mean distance, m"]) > 0
    assert (endless["finished, %"], bool(rally["finished, %"])) == ("", True)
