import json
from pathlib import Path

import pytest

from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import Origin, load_champion
from bikes.runs.run import Run
from bikes.training.stop_conditions import StopConditions
from tests.helpers import create_quick_settings


@pytest.fixture
def genome_table():
    with Run.start(Path("run"), create_quick_settings(), WorkerPool(1)) as run:
        run.train(StopConditions(4))
    return json.loads(Path("run/champion.json").read_text())


def load_table(table):
    Path("g.json").write_text(json.dumps(table, indent=4, sort_keys=True))
    return load_champion("g.json")


@pytest.mark.parametrize(
    "edit",
    [
        lambda table: table["network"]["connections"][1].update(weight=9),
        lambda table: table["bike"].update(gearing=2),
        lambda table: table["track"].update(height=30),
    ],
)
def test_an_edit_removes_a_genomes_results_and_commands(genome_table, edit):
    assert load_table(genome_table).origin == load_champion("run").origin != Origin()
    edit(genome_table)
    assert load_table(genome_table).origin == Origin()


def test_a_genome_from_other_rules_opens_and_keeps_its_version(genome_table, cli):
    champion = load_table(genome_table | {"rules": 99})
    champion.save("copy.json")
    assert champion.agent == load_champion("run").agent
    assert load_champion("copy.json").old_rules == 99
    current, outdated = cli("inspect", "run")[1], cli("inspect", "copy.json")[1]
    for claim in ("% of tracks", "Made by"):
        assert (claim in current, claim in outdated) == (True, False)


def test_a_run_from_other_rules_measures_its_champion_again(genome_table):
    path = Path("run/checkpoint.json")
    checkpoint = json.loads(path.read_text()) | {"rules": 99}
    checkpoint["state"]["title"]["results"] = [[2.0, 1.0, 50.0, 40.0, 48, "finished"]] * 12
    path.write_text(json.dumps(checkpoint))
    with Run.resume(Path("run"), WorkerPool(1)) as run:
        assert load_champion("run").origin.pace < 20
        assert run.step().champion_pace < 20
    assert json.loads(path.read_text())["rules"] == genome_table["rules"]
    assert load_champion("run").origin.commands == ()


def test_edits_to_a_runs_files_are_kept_when_it_rewrites_them(genome_table, cli):
    genome_table["bike"]["gearing"] = 1.9
    Path("run/champion.json").write_text(json.dumps(genome_table))
    for step, name in ((0.3, "settings.toml"), (0.4, "changes.csv")):
        with Path("run", name).open("a") as file:
            file.write("# my note\n")
        cli("resume", "run", "--headless", "--generations", 4, "--set", f"neat.weight_step={step}")
    copies = sorted(path.name for path in Path("run").glob("*-edited*"))
    assert copies == ["champion-edited.json", "changes-edited.csv", "settings-edited.toml"]
    assert load_champion("run/champion-edited.json").settings.bike.gearing == 1.9
    assert load_champion("run").settings.bike.gearing == 1


def test_a_missing_checkpoint_is_answered_with_its_backup(genome_table, cli):
    Path("run/checkpoint.json").rename("run/checkpoint-backup.json")
    assert "generation 4, copy checkpoint-backup.json" in cli("resume", "run", "--headless")[2]
