import csv
import json
import re
import shlex
from pathlib import Path

import pytest
from msgspec.structs import replace
from PIL import Image

from bikes.dunes import SENSORS
from bikes.dunes.terrain.config import load_track_config
from bikes.runs.champion import load_champion
from tests.helpers import QUICK_OPTIONS, read_history_rows, read_run_outputs

EVOLVE = "evolve", "--headless", "--workers", 1, *QUICK_OPTIONS


@pytest.fixture
def run_evaluate(cli):
    return lambda *arguments: json.loads(cli("evaluate", *arguments, "--json", "--workers", 1)[1])


def test_with_no_command_and_no_display_it_says_so_and_evolves(cli, monkeypatch):
    monkeypatch.setattr("bikes.viewer.display.has_display", lambda: False)
    status, output, stderr = cli("--generations", 2, "--workers", 1, *QUICK_OPTIONS)
    (run,) = Path("runs").iterdir()
    assert status == 0
    assert "no display" in stderr.splitlines()[0]
    assert f"replay {run}" in output
    assert [row["generation"] for row in read_history_rows(run)] == ["1", "2"]


def test_a_runs_settings_file_repeats_it(cli):
    cli(*EVOLVE, "--out", "one", "--generations", 3, "--set", "track=erg", "--bottomless")
    assert load_champion("one").settings.track.bottomless
    cli(
        "--headless",
        "--workers",
        1,
        "--out",
        "two",
        "--generations",
        3,
        "--config",
        "one/settings.toml",
    )
    assert read_run_outputs("two") == read_run_outputs("one")


def test_a_champions_commands_reproduce_it_through_every_change(cli):
    cli(
        *EVOLVE,
        "--out",
        "run",
        "--generations",
        2,
        "--from",
        "meadow",
        "--set",
        "training.warm_up=0",
    )
    cli(
        "resume",
        "run",
        "--headless",
        "--workers",
        1,
        "--generations",
        4,
        "--set",
        "track.height=20",
    )
    champion = load_champion("run")
    assert len(champion.origin.commands) == 2
    for command in champion.origin.commands:
        assert cli(*shlex.split(command)[1:], "--workers", 1)[0] == 0
    assert load_champion("again").agent == champion.agent


def test_resume_records_an_edited_settings_file_and_refuses_what_cannot_change(cli):
    cli(*EVOLVE, "--out", "run", "--generations", 1)
    status, _, message = cli("resume", "run", "--headless", "--set", "seed=2")
    assert (status, message[:12]) == (2, "Error: seed:")
    path = Path("run/settings.toml")
    path.write_text(path.read_text().replace("population = 12", "population = 16"))
    cli("resume", "run", "--headless", "--workers", 1, "--generations", 2)
    assert "1,population=16" in Path("run/changes.csv").read_text()


def test_a_new_track_name_in_the_settings_file_changes_the_ground(cli):
    cli(*EVOLVE, "--out", "run", "--generations", 0, "--bottomless")
    path = Path("run/settings.toml")
    path.write_text(path.read_text().replace('name = "dunes"', 'name = "meadow"'))
    cli("resume", "run", "--headless", "--workers", 1, "--generations", 1)
    assert load_champion("run").settings.track == replace(
        load_track_config("meadow"), bottomless=True
    )


def test_a_warm_up_champion_reports_no_success_rate(cli):
    early = cli(*EVOLVE, "--out", "early", "--generations", 2)[1]
    later = cli(*EVOLVE, "--out", "later", "--generations", 3)[1]
    assert ("on trial" in early, "% of tracks" in early) == (True, False)
    assert "validation courses" in later


def test_a_track_of_fixed_points_counts_as_one_course(cli):
    Path("p.toml").write_text("points = [[0, 0], [30, 1]]")
    options = "--track", "p.toml", "--population", 4, "--set", "training.warm_up=2"
    cli("evolve", "--headless", "--out", "run", "--generations", 3, *options)
    assert load_champion("run").origin.validation_courses == 1
    assert "every course is the same" in cli("evaluate", "run", "--courses", 2)[2]


def test_a_tick_limit_is_the_runs_total(cli):
    cli(*EVOLVE, "--out", "run", "--seed", 1, "--ticks", 10_000)
    assert (
        "all ticks done" in cli("resume", "run", "--headless", "--workers", 1, "--ticks", 40_000)[1]
    )
    *_, before, last = (int(row["ticks"]) for row in read_history_rows("run"))
    assert before < 40_000 <= last


def test_a_time_limit_still_gives_a_champion(cli):
    assert "time is up" in cli(*EVOLVE, "--out", "run", "--seconds", 0)[1]
    assert len(read_history_rows("run")) == load_champion("run").origin.generation == 1


@pytest.mark.parametrize(
    ("name", "minimum"),
    [("meadow", 99), ("dunes", 98), ("erg", 92), ("erg-body", 97), ("rally", 88)],
)
def test_shipped_champions_ride_unseen_tracks(run_evaluate, name, minimum):
    """`minimum` is a percentage. A champion below it on 25 courses must reach it on 100."""
    finished_count = run_evaluate(name, "--courses", 25)["finished"]
    if 4 * finished_count < minimum:
        finished_count += run_evaluate(name, "--first-seed", 25, "--courses", 75)["finished"]
        assert finished_count >= minimum


def test_evaluate_rides_the_first_hundred_courses_by_default(run_evaluate):
    summary = run_evaluate("--throttle", 1, "--set", "track.length=20")
    assert [ride["seed"] for ride in summary["rides"]] == list(range(100))


def test_the_endless_champion_goes_twice_as_far_as_the_erg_champion(run_evaluate):
    options = "--track", "endless", "--courses", 8
    erg, endless = (run_evaluate(name, *options)["mean_distance"] for name in ("erg", "endless"))
    assert endless > 2 * erg


def test_the_shipped_sprite_matches_the_greedy_policy(run_evaluate):
    summary = run_evaluate("arena")
    assert summary["collected"] > 0.97 * summary["greedy_collected"] > 10


@pytest.mark.parametrize(
    ("output", "ending"), [(0.3, "stalled"), (0.5, "stalled"), (1, "overturned")]
)
def test_a_constant_throttle_can_be_evaluated(run_evaluate, output, ending):
    (ride,) = run_evaluate("--throttle", output, "--courses", 1, "--first-seed", 7)["rides"]
    assert (ride["seed"], ride["ending"]) == (7, ending)


def test_a_trace_follows_the_ride_into_the_abyss(cli, run_evaluate):
    cli("replay", "meadow", "--track-seed", 0, "--bottomless", "--trace", "t.csv")
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    (ride,) = run_evaluate("meadow", "--courses", 1, "--bottomless")["rides"]
    assert ride["ending"] == "fell"
    assert float(rows[-1]["seconds"]) == pytest.approx(ride["seconds"], abs=0.1)
    assert float(rows[-1]["y"]) < -20
    assert all(0 <= float(row[name]) <= 1 for row in rows for name in (*SENSORS, "output"))


def test_a_track_is_previewed_plotted_and_saved(cli):
    shown = json.loads(
        cli("track", "Erg", "--track-seed", 4, "--json", "--save", "t.toml", "--plot", "t.png")[1]
    )
    assert json.loads(cli("track", "t.toml", "--json")[1])["points"] == shown["points"]
    assert shown["length"] == shown["points"][-1][0]
    assert Image.open("t.png").width > 1000
    assert "█" in cli("track", "dunes")[1]


@pytest.mark.parametrize(
    ("name", "expected_labels"),
    [
        ("dunes", {"pitch", "motor"}),
        ("erg-body", {"slope 7 m", "most"}),
        ("arena", {"wall", "stay"}),
    ],
)
def test_inspect_prints_facts_and_plots_the_network(cli, name, expected_labels):
    status, output, _ = cli("inspect", name, "--plot", "n.svg")
    labels = set(re.findall(r"<!-- (.*?) -->", Path("n.svg").read_text()))
    assert status == 0
    assert "bikes evolve" in output
    assert f"{len(load_champion(name).genome.weights)} weights" in output
    assert {f"Network of {name}", *expected_labels} <= labels
    assert any("kg" in label for label in labels) == (name != "arena")


@pytest.mark.parametrize(
    "arguments",
    [
        ("track", "dunes", "--save", "mine.toml"),
        ("replay", "dunes", "--trace", "mine.toml"),
        ("replay", "dunes", "--record", "mine.toml"),
        ("inspect", "dunes", "--plot", "mine.toml"),
        ("evolve", "--headless", "--out", "mine.toml"),
        ("evolve", "--headless", "--out", "run"),
    ],
)
def test_existing_files_are_never_overwritten(cli, arguments):
    Path("run").mkdir()
    files = [Path("mine.toml"), Path("run/champion.json")]
    for file in files:
        file.write_text("precious")
    assert cli(*arguments)[0] == 2
    assert [file.read_text() for file in files] == ["precious"] * 2


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("evaluate dunnes", "did you mean 'dunes'"),
        ("evaluate", "either a GENOME or --throttle"),
        ("evaluate --throttle nan", "--throttle"),
        ("evaluate dunes --first-seed 4294967295", "--first-seed"),
        ("evaluate arena --track erg", "for the arena scene"),
        ("race arena", "for the arena scene"),
        ("replay dunes arena", "for the arena scene"),
        ("replay dunes --record x.avi", "must end in"),
        ("--headless --from arena --scene dunes", "for the arena scene"),
        ("--headless --scene arena --from dunes", "for the dunes scene"),
        ("--headless --scene arena --evolve-body", "no body"),
        ("--headless --scene arena --from arena --set arena.preset=classic", "arena.bearing"),
        ("--headless --set track=egr --set track.length=50", "did you mean 'erg'"),
        ("--headless --scene arena --from arena --set layered.hidden=[4,4]", "must be [8, 8]"),
        ("track dunes --save . --force", "a directory"),
        ("--headless --population 1", "--population"),
        ("--headless --set species", "SECTION.KEY=VALUE"),
        ("--headless --config nowhere.toml", "nowhere.toml: cannot read"),
        ("--headles", "--headless"),
        ("resume nowhere --headless", "no such run directory"),
        ("report .", "not a run directory"),
        ("--headless --set weight_step=0.3", "'neat.weight_step'"),
        ("track erg --save erg.json", ".toml"),
    ],
)
def test_bad_input_gets_a_message_and_status_2_and_leaves_nothing(cli, arguments, expected):
    status, output, message = cli(*arguments.split())
    assert (status, output) == (2, "")
    assert expected in message
    assert not list(Path().iterdir())
