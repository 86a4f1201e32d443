import os
import re
import shutil
import sys
from pathlib import Path
from statistics import median

import pytest
from msgspec.structs import replace

from bikes.dunes import Bike
from bikes.dunes.terrain.config import load_track_config
from bikes.runs.champion import load_champion
from bikes.runs.directory import RunDirectory
from tests.helpers import QUICK_OPTIONS, ROOT, read_history_rows

EVOLVE = "evolve", "--headless", "--workers", 1, "--out", "run"


def read_settings(path):
    return RunDirectory(Path(path)).read_checkpoint().settings


def edit_settings_file(*replacements):
    path = Path("run/settings.toml")
    text = path.read_text()
    for pattern, replacement in replacements:
        text, count = re.subn(pattern, replacement, text)
        assert count == 1
    path.write_text(text)


@pytest.mark.parametrize("has_marker", [True, False])
def test_resume_and_config_read_a_renamed_track_alike(cli, has_marker):
    cli(*EVOLVE, "--generations", 0, "--set", "track.length=40")
    edit_settings_file(
        ('name = "dunes"', 'name = "erg"'), ("bottomless = false", "bottomless = true")
    )
    if not has_marker:
        edit_settings_file(("saved_track.*", ""))
    cli(*EVOLVE[:-1], "copy", "--generations", 0, "--config", "run/settings.toml")
    cli("resume", "run", "--headless", "--generations", 0)
    assert read_settings("run").track == load_track_config("erg", bottomless=True)
    assert read_settings("copy") == read_settings("run")


@pytest.mark.parametrize(
    ("replacements", "expected"),
    [
        (
            [('name = "dunes"', 'name = "erg"'), ("octaves = 2", "octaves = 3")],
            "track.name: changed",
        ),
        ([('name = "dunes"', 'name = "egr"')], "did you mean 'erg'"),
        ([("glide = 0.8", "glide = 0.5")], "arena.glide: no effect"),
    ],
)
def test_an_ambiguous_or_ineffective_edit_is_refused_by_name(cli, replacements, expected):
    cli(*EVOLVE, "--generations", 0)
    edit_settings_file(*replacements)
    for command in (("resume", "run"), ("evolve", "--config", "run/settings.toml")):
        status, _, message = cli(*command, "--headless", "--generations", 0)
        assert status == 2
        assert expected in message


def test_a_version_1_settings_file_with_unused_values_starts_a_run(cli):
    config = ROOT / "tests/fixtures/v1/dunes-run/settings.toml"
    assert cli(*EVOLVE, "--generations", 0, "--config", config)[0] == 0
    assert read_settings("run").track.height == 14
    assert cli(*EVOLVE[:-1], "copy", "--generations", 0, "--config", "run/settings.toml")[0] == 0


@pytest.mark.parametrize(
    ("options", "key"),
    [
        ("--set arena.size=900", "arena.size"),
        ("--set layered.parents=5", "layered.parents"),
        ("--set neat.trait_step=0.2", "neat.trait_step"),
        ("--set neat.species=20", "neat.species"),
        ("--set training.heats=[3] --set training.advance=0.2", "training.advance"),
        ("--set track.points=[[0,0],[30,1]] --set track.height=3", "track.height"),
        ("--set track.points=[[0,0],[30,1]] --set training.difficulty=2", "training.difficulty"),
        ("--from dunes --set training.warm_up=3", "training.warm_up"),
        ("--track rally --set track.obstacle_start=700", "track.obstacle_start"),
        ("--scene arena --set track.length=50", "track.length"),
        ("--scene arena --set bike.gearing=2", "bike.gearing"),
        ("--scene arena --set neat.add_link=0.9", "neat.add_link"),
        ("--scene arena --set arena.brain=neat --set layered.parents=2", "layered.parents"),
        ("--scene arena --set layered.crossover_share=0.9", "layered.crossover_share"),
    ],
)
def test_a_value_without_effect_is_refused_by_name(cli, options, key):
    status, _, message = cli(*EVOLVE, "--generations", 0, *options.split())
    assert status == 2
    assert f"{key}: no effect" in message
    assert not Path("run").exists()


def test_a_key_in_the_wrong_section_is_told_where_it_belongs(cli):
    Path("s.toml").write_text("[neat]\npopulation = 40")
    assert "'population' at the top level" in cli(*EVOLVE, "--config", "s.toml")[2]
    assert "'track.height'" in cli(*EVOLVE, "--set", "bike.height=3")[2]


def test_a_parent_genome_selects_its_scene(cli):
    assert cli(*EVOLVE, "--generations", 0, "--from", "arena")[0] == 0
    assert read_settings("run").scene == "arena"


def test_bike_settings_apply_to_the_bodies_inherited_from_a_parent(cli):
    options = "--evolve-body", "--set", "bike.rear_radius=0.75", "--set", "track.length=20"
    cli(*EVOLVE, "--generations", 1, "--from", "dunes", *options, "--set", "training.validation=4")
    genomes = RunDirectory(Path("run")).read_checkpoint().state.optimizer.genomes
    bikes = [Bike.from_genes(genome.traits) for genome in genomes]
    assert median(bike.rear_radius for bike in bikes) > 0.7
    assert median(bike.front_radius for bike in bikes) == pytest.approx(0.45, abs=0.03)


def test_a_track_of_points_records_no_difficulty(cli):
    Path("p.toml").write_text("points = [[0, 0], [30, 0]]")
    cli(*EVOLVE, "--generations", 5, "--track", "p.toml", "--set", "training.warm_up=2")
    rows = read_history_rows("run")
    assert rows[-2]["champion_success"] == "1.0"
    assert {row["difficulty"] for row in rows} == {"1.0"}


def test_a_bottomless_track_file_stays_bottomless_in_evaluate(cli):
    replace(load_track_config("meadow"), bottomless=True).build().save(Path("t.toml"))
    assert "fell" in cli("evaluate", "meadow", "--track", "t.toml", "--courses", 1)[1]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names of arbitrary bytes")
def test_file_names_that_are_not_utf_8_work_in_every_argument(cli):
    track, genome, run = (os.fsdecode(b"caf\xe9" + end) for end in (b".toml", b".json", b"-run"))
    Path(track).write_text("length = 40")
    shutil.copy(ROOT / "genomes/dunes.json", genome)
    options = "--track", track, "--from", genome, "--set", "training.validation=4"
    for command in (
        (*EVOLVE[:-1], run, "--generations", 1, *options),
        ("resume", run, "--headless", "--generations", 2, "--workers", 1),
        ("evaluate", run, "--courses", 1, "--json"),
        ("inspect", genome, "--plot", genome + ".png"),
        ("track", track, "--save", "copy-" + track, "--plot", track + ".svg"),
        ("replay", genome, "--trace", genome + ".csv"),
    ):
        assert cli(*command)[0] == 0
    assert load_champion(run).settings.track.length == 40


def test_evaluate_shows_progress_on_a_terminal(cli, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "Evaluating 3 courses" in cli("evaluate", "dunes", "--courses", 3)[2]


def test_resume_refuses_a_setting_of_the_first_generation(cli):
    cli(*EVOLVE, "--generations", 1, *QUICK_OPTIONS, "--set", "training.warm_up=0")
    message = cli("resume", "run", "--headless", "--set", "neat.saturated_start=0.9")[2]
    assert "neat.saturated_start: no effect" in message
