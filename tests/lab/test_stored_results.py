import json
import tomllib
from pathlib import Path

import pytest
from msgspec.structs import asdict, replace

from bikes.dunes import TrackConfig
from bikes.files.validation import validate
from bikes.lab.experiments import runner
from bikes.lab.experiments.design import Job, JobLimits
from bikes.lab.experiments.fingerprint import get_file_name
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.scenes.registry import SCENES
from bikes.settings.migration import remove_retired_keys
from bikes.settings.schema import Settings
from tests.helpers import ROOT

FILE_NAME = "seed1-626244243254.json"  # of the fixture's job; it may change only with the search
RELEASE_FILE_NAME = "seed1-2a7a9d90ae72.json"  # of the same job in release 1.0.0
RESULT, CHAMPION = (Path("out", name, FILE_NAME) for name in ("runs", "champions"))


@pytest.fixture
def job():
    table = tomllib.loads((ROOT / "tests/fixtures/v1/settings.toml").read_text())
    del table["format"], table["version"]
    remove_retired_keys(table)
    # The fixture lacks these keys, and FILE_NAME must not depend on the library's defaults.
    table["neat"] |= {"learning_rate": 1, "step_rate": 1, "covariance_rate": 0.1}
    table["neat"] |= {"neuron_cost": 0.05, "max_stagnation": 30}
    return Job("a", validate(table, Settings, "fixture"), JobLimits(generations=2, courses=4))


def run_job(job):
    ((_, result),) = runner.run_jobs([job], Path("out"), WorkerPool(1))
    return result


def store_result():
    stored = {"measures": {"stored": 1.0}, "curve": [[9, 0.5]], "seconds": 1.0, "error": ""}
    RESULT.parent.mkdir(parents=True)
    RESULT.write_text(json.dumps({"format": "finding", "version": 1} | stored))
    load_champion("dunes").save(CHAMPION)


def test_a_stored_result_is_reused_under_its_rules(job, monkeypatch):
    monkeypatch.setattr(SCENES["dunes"], "rules_version", 1)
    store_result()
    assert run_job(job).measures == {"stored": 1.0}


def test_a_result_of_the_releases_search_is_kept_but_not_reused(job, monkeypatch):
    monkeypatch.setattr(SCENES["dunes"], "rules_version", 1)  # so that only the search differs
    store_result()
    paths = [path.rename(path.with_name(RELEASE_FILE_NAME)) for path in (RESULT, CHAMPION)]
    expected = [path.read_bytes() for path in paths]
    assert "finished, %" in run_job(job).measures
    assert [path.read_bytes() for path in paths] == expected


def test_a_result_from_other_rules_is_measured_again_once(job, monkeypatch):
    champion = load_champion("dunes")
    store_result()
    monkeypatch.setattr(SCENES["dunes"], "rules_version", 99)
    champion.save(CHAMPION)  # so that only the result is outdated
    result = run_job(job)
    assert "finished, %" in result.measures
    assert json.loads(RESULT.read_text())["rules"] == 99
    monkeypatch.delattr(runner, "_train_and_measure")
    assert run_job(job) == result


@pytest.mark.parametrize("path", [RESULT, CHAMPION], ids=["result", "champion"])
@pytest.mark.parametrize("content", [None, b"", b"{}", b'{"curve": [[1', b'{"curve": 3}', b"\xff"])
def test_a_missing_or_damaged_file_is_produced_again(job, path, content):
    store_result()
    path.unlink()
    if content is not None:
        path.write_bytes(content)
    measures = run_job(job).measures
    assert "finished, %" in measures
    assert json.loads(RESULT.read_text())["measures"] == measures
    assert load_champion(CHAMPION).settings.track == job.settings.track


def test_the_file_name_ignores_new_fields_at_their_defaults_and_changed_defaults(job):
    class FutureTrackConfig(TrackConfig, frozen=True):
        length: float = job.settings.track.length
        wind: float = 0.0

    def get_name(**values):
        track = FutureTrackConfig(**asdict(job.settings.track) | values)
        return get_file_name(job._replace(settings=replace(job.settings, track=track)))

    assert get_name() == FILE_NAME
    assert len({get_name(), get_name(wind=1.0), get_name(length=400.0)}) == 3
