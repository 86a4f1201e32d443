import csv
import json
import shlex
from pathlib import Path

import pytest

from bikes.dunes import SENSORS, Bike, TrackConfig, drive
from bikes.dunes.sensors import ALL_SENSORS
from bikes.files.errors import InputError
from bikes.neat import Genome, Network, Population
from bikes.plugins import load_plugin
from bikes.runs.champion import load_champion, save_genome
from bikes.scenes.base import EpisodeConfig
from bikes.scenes.registry import SCENES
from bikes.settings.layers import apply_layers, parse_assignments, resolve_settings
from bikes.settings.plugins import create_plugin_layer
from tests.helpers import ROOT, read_history_rows, read_run_outputs

EXAMPLE = (ROOT / "examples" / "wheelie.py").read_text("utf-8")
HEADER = "from bikes.plugins import register_reward, register_sensor\n"
PLUGIN = "--plugin", "wheelie.py"
EVOLVE = ["evolve", "--headless", "--seed", "1", "--population", "8", "--set", "track.length=30"]
EVOLVE += "--set", "training.validation=4", "--workers", "1"
RESUME = "resume", "run", "--headless", "--workers", 1


@pytest.fixture(autouse=True)
def _copy_example(_use_empty_working_directory):
    Path("wheelie.py").write_text(EXAMPLE)


def test_workers_resuming_and_the_stored_commands_give_the_same_run(cli):
    assert cli(*EVOLVE, *PLUGIN, "--out", "run", "--generations", 1)[0] == 0
    Path("wheelie.py").write_bytes(b"\xef\xbb\xbf" + EXAMPLE.replace("\n", "\r\n").encode())
    assert cli(*RESUME, *PLUGIN, "--generations", 2)[0] == 0
    assert cli(*EVOLVE, *PLUGIN, "--out", "whole", "--generations", 2, "--workers", 2)[0] == 0
    assert read_run_outputs("run") == read_run_outputs("whole")
    champion = load_champion("run")
    assert champion.scene.get_input_names(champion.agent) == (*SENSORS, "front contact")
    (command,) = champion.origin.commands
    assert cli(*shlex.split(command)[1:], "--workers", 1)[0] == 0
    assert load_champion("again").agent == champion.agent


def test_a_run_that_needs_a_plugin_names_the_option_and_never_runs_the_file(cli):
    cli(*EVOLVE, *PLUGIN, "--out", "run", "--generations", 1)
    Path("wheelie.py").write_text("open('executed', 'w').close()")
    commands = [RESUME, ("evaluate", "run"), ("replay", "run"), ("race", "run"), ("report", "run")]
    commands += [(*EVOLVE, "--from", "run"), (*EVOLVE, "--config", "run/settings.toml")]
    for command in commands:
        status, _, error = cli(*command)
        assert (status, error.endswith("give --plugin wheelie.py\n")) == (2, True), error
    assert "--plugin wheelie.py" in cli("inspect", "run")[1]
    assert not Path("executed").exists()


def test_a_plugin_can_join_a_run_and_an_edit_is_a_change_of_rules(cli):
    cli(*EVOLVE, "--out", "run", "--generations", 1)
    assert cli(*RESUME, *PLUGIN, "--generations", 2)[0] == 0
    for command in load_champion("run").origin.commands:
        assert cli(*shlex.split(command)[1:], "--workers", 1)[0] == 0
    assert read_history_rows("again") == read_history_rows("run")
    Path("wheelie.py").write_text(EXAMPLE.replace("state.speed", "-state.speed"))
    assert cli(*RESUME, *PLUGIN, "--generations", 3)[0] == 0
    assert Path("run/champion-2.json").exists()
    assert load_champion("run").origin.commands == ()
    assert (
        "the networks read 'front contact'"
        in cli(*RESUME, *PLUGIN, "--set", "plugins.sensors=[]")[2]
    )


def test_a_genome_keeps_its_behaviour_when_obstacle_sensors_precede_the_plugins():
    load_plugin("wheelie.py")
    scene = SCENES["dunes"]
    old = resolve_settings(create_plugin_layer, parse_assignments(["track.length=40"]))
    new = apply_layers(old, parse_assignments(["track=rally"]))
    genomes = Population(len(SENSORS) + 1, 1, seed=0, size=4).ask()
    adapted = [scene.adapt_genome(old, new, genome) for genome in genomes]
    assert {genome.inputs for genome in adapted} == {len(ALL_SENSORS) + 1}
    results = [scene.run_episodes(old, each, [EpisodeConfig(0)]) for each in (genomes, adapted)]
    assert results[0] == results[1]


def test_a_term_is_the_integral_of_its_rate(cli):
    Path("time.py").write_text(HEADER + "register_reward('time', -0.5)(lambda state: 1)")
    options = "--courses", 1, "--json", "--set", "track.length=30", "--plugin", "time.py"
    (ride,) = json.loads(cli("evaluate", "dunes", *options)[1])["rides"]
    assert ride["terms"] == {"time": pytest.approx(ride["seconds"])}
    assert ride["reward"] == pytest.approx(2 - 0.5 * ride["seconds"])


def test_an_experiment_compares_terms_and_repeats_runs_only_after_an_edit(cli, skip_rasterization):
    Path("e.toml").write_text(
        'seeds = 1\ngenerations = 1\ncourses = 2\nprobe = "rewards"\n'
        "[settings]\ntrack.length = 30\npopulation = 8\ntraining.validation = 2\n"
        '[variants]\nplain = { plugins.rewards.wheelie = 0 }\n"<b>rewarded" = {}'
    )
    assert cli("experiment", "e.toml", *PLUGIN, "--workers", 2)[0] == 0
    plain, rewarded = csv.DictReader(Path("results/e/results.csv").read_text().splitlines())
    assert (bool(plain["mean reward"]), bool(rewarded["mean reward"])) == (False, True)
    assert float(plain["wheelie"]) >= 0
    page = Path("results/e/report.html").read_text("utf-8")
    assert ("&lt;b&gt;rewarded" in page, "<b>" in page, page.count("data:image/png")) == (
        True,
        False,
        2,
    )
    skip_rasterization()
    for text, file_count in ((EXAMPLE, 2), (EXAMPLE.replace("1.0 if", "0.9 if"), 4)):
        Path("moved.py").write_text(text)
        assert cli("experiment", "e.toml", "--plugin", "moved.py", "--workers", 1)[0] == 0
        assert len(list(Path("results/e/runs").iterdir())) == file_count


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("1 / 0", "bad.py, line 2: ZeroDivisionError"),
        ("def", "bad.py: SyntaxError"),
        ("", "bad.py: it calls neither"),
        ("register_sensor(lambda state: 0.5)", "line 2: a sensor's name must be"),
        ("register_sensor('speed')(lambda state: 0.5)", "'speed' is reserved"),
        ("register_reward('flips')(lambda state: 0.5)", "'flips' is reserved"),
        ("register_reward('mine', 'high')", "weight must be a number"),
        ("[register_reward('mine')(abs) for _ in 'ab']", "already registered"),
        ("register_sensor('mine')(lambda state: 2)", "must return a number from 0 to 1, got 2"),
        ("register_reward('mine')(lambda state: None)", "'mine' must return a number"),
        ("register_reward('mine')(lambda state: float('nan'))", "got nan"),
        ("register_reward('mine')(lambda state: state.sped)", "line 2: AttributeError"),
    ],
)
def test_a_faulty_plugin_gives_one_message(cli, code, message):
    Path("bad.py").write_text(HEADER + code)
    status, _, error = cli(*EVOLVE, "--plugin", "bad.py", "--generations", 1)
    assert (status, message in error, error.count("\n")) == (2, True, 1), error


def test_a_saved_genome_rides_as_it_did_in_python(cli):
    load_plugin("wheelie.py")
    genome = Population(len(SENSORS) + 1, 1, seed=3, size=4).ask()[0]
    bike, names = Bike(gearing=1.2), [*SENSORS, "front contact"]
    track = TrackConfig().build(0)
    expected = drive(Network(genome), track, bike, sensor_names=names, disabled_sensors=["air"])
    save_genome(genome, "mine.json", bike=bike, plugin_sensors=names[-1:], disabled_sensors=["air"])
    (ride,) = json.loads(cli("evaluate", "mine.json", *PLUGIN, "--courses", 1, "--json")[1])[
        "rides"
    ]
    assert (ride["distance"], ride["seconds"]) == (expected.distance, expected.seconds)


@pytest.mark.parametrize(
    ("inputs", "outputs", "options", "message"),
    [
        (3, 1, {}, "10 or 18 inputs, got 3"),
        (10, 2, {}, "one output"),
        (10, 1, {"disabled_sensors": ["sped"]}, "did you mean 'speed'"),
        (11, 1, {"plugin_sensors": ["mine"]}, "comes from a plug-in"),
    ],
)
def test_a_genome_that_cannot_ride_is_not_saved(inputs, outputs, options, message):
    with pytest.raises(InputError, match=message):
        save_genome(Genome(inputs, outputs, ((0, -1),), (1.0,)), "mine.json", **options)
    assert not Path("mine.json").exists()
