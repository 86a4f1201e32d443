import shutil
from pathlib import Path

import pytest
from PIL import Image

from bikes.runs.champion import load_champion
from tests.helpers import read_history_rows
from tests.runs.archive.test_archive import train_run


@pytest.fixture(scope="module")
def trained_path(tmp_path_factory):
    train_run(path := tmp_path_factory.mktemp("history") / "run", 5)
    return path


@pytest.fixture(autouse=True)
def _copy_run(_use_empty_working_directory, trained_path):
    shutil.copytree(trained_path, "run")


def test_a_generation_is_recorded_with_the_distances_of_the_history(cli, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    status, output, _ = cli("replay", "run", "--generation", 2, "--record", "a.png")
    row = read_history_rows("run")[1]
    assert (status, Image.open("a.png").size) == (0, (960, 540))
    assert f"best {float(row['best']):.1f}, mean {float(row['mean']):.1f} m" in output


@pytest.mark.parametrize("option", ["--timelapse", "--march"])
def test_marches_and_timelapses_are_recorded_with_no_display(cli, monkeypatch, option):
    monkeypatch.delenv("DISPLAY", raising=False)
    options = "--record", "a.gif", "--size", "160x160", "--start", 2, "--seconds", 0.2
    assert cli("replay", "run", option, *options)[0] == 0
    assert Image.open("a.gif").n_frames == 5


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("evaluate run@6", "generation 6 is not recorded; choose from 1 to 5"),
        ("evaluate run@0", "generation 0 is not recorded"),
        ("evaluate run@last", "expected a generation's number"),
        ("evaluate dunes@2", "'dunes' is not a run directory"),
        ("replay run --generation 99999999999999999999", "is not recorded"),
        ("replay dunes --timelapse", "--timelapse: dunes: there is no such run directory"),
        ("replay run run --march", "--march: give one run directory"),
        ("replay run --generation 1 --timelapse", "--timelapse: it cannot be combined"),
        ("replay run --generation 1 --trace a.csv", "--trace: it cannot be combined"),
        ("replay run --generation 1 --track erg", "--track: no effect with --generation"),
        ("replay run --timelapse --track-seed 0", "--track-seed: no effect with --timelapse"),
        ("inspect run arena", "this genome is for the arena scene"),
    ],
)
def test_invalid_requests_get_one_message(cli, arguments, expected):
    status, _, message = cli(*arguments.split())
    assert (status, message.count("\n")) == (2, 1)
    assert expected in message


def test_a_file_whose_name_has_an_at_sign_is_still_a_genome():
    load_champion("dunes").save("run@2")
    assert load_champion("run@2").genome == load_champion("dunes").genome


def test_a_run_can_start_from_a_past_champion(cli):
    options = "--headless", "--workers", 1, "--generations", 0, "--out", "next"
    assert cli("evolve", "--from", "run@2", *options)[0] == 0
    assert "run@2" in Path("next/checkpoint.json").read_text()


def test_inspect_aligns_genomes_with_different_sensors(cli):
    status, output, _ = cli("inspect", "run@1", "endless", "--plot", "a.svg")
    assert status == 0
    assert "A: run@1\nB: endless\n" in output
    assert "proximity → " in output
    assert Path("a.svg").exists()
