import json
import math
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from bikes.dunes import Ride, drive, load_track
from bikes.dunes.terrain.config import load_track_config
from bikes.files.errors import InputError
from bikes.files.validation import to_table
from bikes.files.writing import write_csv
from bikes.neat.genome import MAX_LINKS
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.runs.run import Run
from bikes.runs.settings_file import read_settings_file
from bikes.scenes.dunes import DunesScene
from bikes.scenes.evaluation import evaluate_agent
from bikes.settings.diff import flatten_table
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.settings.schema import MAX_POPULATION
from bikes.training.stop_conditions import StopConditions
from tests.helpers import ROOT, create_quick_settings, read_history_rows

V1 = ROOT / "tests" / "fixtures" / "v1"
LOADERS = {
    "track.toml": load_track_config,
    "settings.toml": lambda path: resolve_settings(read_settings_file(Path(path))),
    "dunes.json": lambda path: load_champion(path).agent,
    "arena.json": lambda path: load_champion(path).agent,
}


def write_file(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def create_connection(source, target, weight=1.0):
    return {"source": source, "target": target, "weight": weight}


def format_genome(*connections, **fields):
    genome = json.loads((V1 / "dunes.json").read_text()) | fields
    genome["network"]["connections"] += connections
    return json.dumps(genome)


def test_version_1_files_open_whole():
    assert load_track(V1 / "track.toml").points.tolist() == [[0, 0], [10, 0], [20, 2.5], [40, -1]]
    assert load_track_config(V1 / "recipe.toml").wavelength == 30
    stored = tomllib.loads((V1 / "settings.toml").read_text())
    loaded = json.loads(json.dumps(to_table(LOADERS["settings.toml"](V1 / "settings.toml"))))
    expected = dict(flatten_table(stored))
    del expected["neat.drift"]  # retired
    assert (
        dict(flatten_table(loaded | {"format": "settings", "version": 1})).items()
        >= expected.items()
    )
    for name in ("dunes.json", "arena.json"):
        load_champion(V1 / name).save(Path(name))
        assert json.loads(Path(name).read_text()) == json.loads((V1 / name).read_text())


@pytest.mark.parametrize("name", ["dunes-run", "arena-run"])
def test_version_1_runs_resume(name):
    shutil.copytree(V1 / name, "run")
    with Run.resume(Path("run"), WorkerPool(1)) as run:
        assert run.champion.genome == load_champion(V1 / name).genome
        run.train(StopConditions(4))
    assert read_history_rows("run")[:3] == read_history_rows(V1 / name)
    assert len(read_history_rows("run")) == 4


def test_older_files_pass_the_header_check_of_a_later_format(monkeypatch):
    monkeypatch.setattr("bikes.files.reading.FORMAT_VERSION", 2)
    assert load_champion(V1 / "dunes-run").genome.inputs == 10


def test_a_run_with_other_sensors_is_refused_in_a_line(cli, monkeypatch):
    shutil.copytree(V1 / "dunes-run", "run")
    monkeypatch.setattr(DunesScene, "get_sensor_names", lambda *_: ("sensor",) * 11)
    status, _, message = cli("resume", "run", "--headless")
    assert (status, message.count("\n")) == (2, 1)
    assert "have 10 sensors, but the scene has 11" in message


@pytest.mark.parametrize("name", LOADERS)
def test_files_as_people_save_them_read_the_same(name):
    text = (V1 / name).read_text().replace("\n", " \r\n\r\n")
    path = Path("Mes fichiers à moi", name)
    path.parent.mkdir()
    path.write_bytes(b"\xef\xbb\xbf" + text.encode())
    assert LOADERS[name](path) == LOADERS[name](V1 / name)


def test_letter_case_and_the_spelling_of_numbers_do_not_matter():
    typed = 'Scene = "Dunes"\nPopulation = 20.0\ntrack = "Erg"\n'
    typed += '[NEAT]\nWeight-Step = 1\nbreeding = "Steady"'
    clean = parse_assignments(
        ["population=20", "track=erg", "neat.weight_step=1.0", "neat.breeding=steady"]
    )
    assert resolve_settings(
        read_settings_file(Path(write_file("s.toml", typed)))
    ) == resolve_settings(clean)
    assert resolve_settings(clean).track == load_track_config("erg")
    assert load_champion("DUNES").genome == load_champion("dunes.json").genome


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("track.toml", "lenght = 50", "lenght: unknown key; did you mean 'length'"),
        ("track.toml", "height = nan", "height: NaN"),
        ("track.toml", "height = -inf", "height: infinity"),
        ("track.toml", "length = -5", "length: expected a number >= 20.0, got -5"),
        ("track.toml", "points = [[0, 0], [30, 1]]\nheight = 3", "track.height: no effect"),
        ("track.toml", "length = 1e9", "length: expected a number <= 20000"),
        ("track.toml", "length = 50\nLength = 60", "given twice"),
        ("track.toml", "points = [[0, 0], [30, 1], [25, 0]]", r"points\[2\]: out of order"),
        ("track.toml", "points = [[0, 0], [0.001, 0], [30, 0]]", r"points\[1\]: too close"),
        ("track.toml", "points = [[0.0, 0.0], [30.0, nan]]", r"points\[1\]: NaN"),
        ("track.toml", "points = [[0.0, 0.0], [30.0, 1.0, 2.0]]", r"points\[1\]: .*length 2"),
        ("track.toml", "points = [[0.0, 0.0], [30.0, 1e9]]", r"points\[1\]\[1\]: .*<= 100000"),
        ("track.toml", "points = [[0, 0]]", "they span 0 m"),
        ("track.toml", "points = [[0, 0], [30,", "truncated"),
        ("track.toml", "", "empty"),
        ("track.toml", 'format = "settings"', "a settings file, not a track file"),
        ("track.toml", "version = 2", "newer release"),
        ("settings.toml", "[neat]\nspecis = 2", "neat.specis: unknown key; did you mean 'species'"),
        ("settings.toml", 'scene = "areena"', "did you mean 'arena'"),
        ("settings.toml", 'track = "dunez"', "did you mean 'dunes'"),
        ("settings.toml", "population = 10001", "population: expected a whole number <= 10000"),
        (
            "settings.toml",
            "[bike]\nwheelbase = 'long'",
            "bike.wheelbase: expected a number, got text",
        ),
        (
            "dunes.json",
            lambda: format_genome(create_connection("h1", "h2"), create_connection("h2", "h1")),
            "cycle",
        ),
        (
            "dunes.json",
            lambda: format_genome(create_connection("pich", "h1")),
            "unknown sensor 'pich'; did you mean 'pitch'",
        ),
        (
            "dunes.json",
            lambda: format_genome(create_connection("h1", "motor")),
            "the neuron h1 has no input",
        ),
        ("dunes.json", lambda: format_genome(create_connection("bias", "motor")), "given twice"),
        (
            "dunes.json",
            lambda: format_genome(create_connection("air", "h1", math.nan)),
            r"\].weight: NaN",
        ),
        (
            "dunes.json",
            lambda: format_genome(create_connection("air", "h1", "1; import os")),
            "expected a number",
        ),
        (
            "dunes.json",
            lambda: format_genome(*[create_connection("air", "h1")] * MAX_LINKS),
            "over the limit",
        ),
        ("dunes.json", lambda: format_genome()[:-40], "truncated"),
        ("dunes.json", "[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: str(value)[:25] if isinstance(value, str) else "",
)
def test_each_invalid_file_has_a_specific_message(name, text, expected):
    with pytest.raises(InputError, match=f"^{name}: .*{expected}"):
        LOADERS[name](write_file(name, text() if callable(text) else text))


arbitrary_values = st.recursive(
    st.booleans()
    | st.integers(-(2**70), 2**70)
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(
        [0, -1, 1, 0.5, 10**400, "", "dunes", "arena", "h1", "motor", "\0", "a" * 5000]
    ),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=5,
)


@pytest.mark.parametrize("name", LOADERS)
@settings(max_examples=200)
@given(st.data())
def test_a_damaged_file_gives_a_working_value_or_a_clear_error(name, data):
    parse, dump = (json.loads, json.dumps) if "json" in name else (tomllib.loads, tomli_w.dumps)
    table = node = parse((V1 / name).read_text())
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    if data.draw(st.integers(0, 5)):
        node[key] = data.draw(arbitrary_values)
    else:
        del node[key]
    try:
        value = LOADERS[name](write_file(name, dump(table)))
    except InputError as error:
        message = str(error)
    else:
        message = name
        if name == "dunes.json":
            assert evaluate_agent(value, [0]).courses == 1
        elif name == "track.toml":
            assert drive(lambda _: [0.6], value.build()).ticks
    assert message.startswith(name)


@pytest.mark.parametrize("name", LOADERS)
@given(st.binary(max_size=40), st.integers(0, 300))
def test_corrupt_bytes_raise_only_input_errors(name, garbage, offset):
    clean = (V1 / name).read_bytes()
    Path(name).write_bytes(clean[:offset] + garbage + clean[offset + len(garbage) :])
    with suppress(InputError):
        assert LOADERS[name](name)


def test_the_largest_genome_rides():
    champion = load_champion(V1 / "dunes.json")
    neuron_count = (MAX_LINKS - len(champion.genome.links)) // 2 - 1
    chain = [create_connection(f"h{i}" if i else "air", f"h{i + 1}") for i in range(neuron_count)]
    huge = load_champion(
        write_file(
            "huge.json", format_genome(*chain, create_connection(f"h{neuron_count}", "motor"))
        )
    )
    assert len(huge.genome.links) >= MAX_LINKS - 2
    assert evaluate_agent(huge.agent, [0]).rides[0].seconds > 0


def test_the_longest_track_can_be_finished():
    Path("long.toml").write_text("length = 20000\nheight = 2")
    ride = Ride(load_track("long.toml"))
    while not ride.outcome:
        ride.step(0.55 if ride.sensors[3] < 0.6 else 0.48)
    assert ride.outcome.distance == 20_000


def test_the_largest_population_trains_and_resumes(monkeypatch):
    monkeypatch.setattr("bikes.dunes.rules.standard.STALL_TICKS", 1)  # shortens 10,000 rides
    large_population = create_quick_settings(
        f"population={MAX_POPULATION}", "track.length=20", "training.heats=[1]"
    )
    with Run.start(Path("run"), large_population, WorkerPool(1)) as run:
        run.step()
    with Run.resume(Path("run"), WorkerPool(1)) as run:
        assert len(run.checkpoint.state.optimizer.genomes) == MAX_POPULATION


def test_users_text_cannot_become_a_spreadsheet_formula():
    write_csv(Path("t.csv"), ["name"], [["=1+1"], ["@x"], [-2.5]])
    assert Path("t.csv").read_text().split() == ["name", "'=1+1", "'@x", "-2.5"]
