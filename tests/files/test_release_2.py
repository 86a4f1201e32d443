"""Files that release 2.0.0 stored. They are never edited."""

import json
import shutil
from pathlib import Path

import pytest

from bikes.dunes import load_track
from bikes.neat import Network, Population
from bikes.runs.archive.reader import Archive
from bikes.runs.champion import load_champion
from tests.helpers import ROOT, read_history_rows

FIXTURES = ROOT / "tests" / "fixtures" / "2.0.0"


@pytest.mark.parametrize("scene", ["dunes", "arena"])
def test_a_run_resumes_and_keeps_its_history_and_archive(scene, cli):
    stored = FIXTURES / f"{scene}-run"
    shutil.copytree(stored, "run")
    assert cli("resume", "run", "--headless", "--generations", 3, "--workers", 1)[0] == 0
    *old_rows, _ = read_history_rows("run")
    assert old_rows == read_history_rows(stored)
    assert load_champion("run@2").agent == load_champion(stored / "champion.json").agent
    assert [len(Archive(Path("run")).read_pack(n).agents) for n in (1, 2, 3)] == [8] * 3


def test_a_genome_keeps_its_memory_body_rewards_and_disabled_sensors():
    path = FIXTURES / "dunes-run" / "champion.json"
    (genome, settings), table = load_champion(path).agent, json.loads(path.read_text())
    assert genome.recurrent_links
    assert (settings.disabled_sensors, settings.rewards.pace) == (("air",), 0.5)
    assert {key: getattr(settings.bike, key) for key in table["bike"]} == table["bike"]


def test_a_track_keeps_its_obstacles():
    track = load_track(FIXTURES / "track.toml")
    obstacles = [(each.kind, each.start, each.size) for each in track.get_obstacles(0, track.end)]
    assert obstacles == [("slick", 40, 2.81), ("arch", 98, 1.2)]


def test_a_population_continues():
    population = Population.load(FIXTURES / "population.json")
    assert Network(population.best)([1, 0]) == [pytest.approx(0.9999999999974011, abs=1e-14)]
    population.run(lambda network: network([1, 0])[0], 1)
    assert population.generation == len(population.history) == 4
