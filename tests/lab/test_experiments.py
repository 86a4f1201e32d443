import csv
import os
import re
import sys
import threading
from pathlib import Path

import psutil
import pytest

from bikes.dunes import SENSORS
from bikes.lab.experiments import runner
from bikes.lab.experiments.design import load_jobs
from bikes.lab.experiments.probes import measure_free_fall
from bikes.neat import BIAS, Genome
from bikes.parallel.pool import WorkerPool
from bikes.parallel.stop import StoppedError
from bikes.runs.champion import load_champion
from bikes.scenes.base import Agent
from tests.helpers import ROOT, create_quick_settings, wait_until

DESIGN = """
seeds = 3
generations = 2
courses = 6
[settings]
population = 6
track.length = 25
training.validation = 2
training.warm_up = 1
[variants."=plain [b] $x_{"]
[variants.sprites]
scene = "arena"
arena.ticks = 40
"""


def read_results(directory):
    rows = csv.DictReader(Path(directory, "results.csv").read_text("utf-8").splitlines())
    return [row | {"seconds": ""} for row in rows]


@pytest.fixture
def design():
    Path("e.toml").write_text(DESIGN)
    return "e.toml"


def test_an_experiment_reports_failures_and_later_runs_only_what_is_missing(
    cli, design, monkeypatch, skip_rasterization
):
    train_and_measure, started_jobs = runner._train_and_measure, []

    def fail_second_job(job):
        started_jobs.append(job)
        if len(started_jobs) == 2:
            raise MemoryError("on purpose")
        return train_and_measure(job)

    monkeypatch.setattr(runner, "_train_and_measure", fail_second_job)
    status, table, stderr = cli("experiment", design, "--workers", 1)
    assert (status, len(started_jobs)) == (1, 6)
    assert "sprites, seed 1: FAILED: MemoryError" in stderr
    assert "[b]" in table
    assert cli("experiment", design, "--workers", 1)[0] == 0
    assert started_jobs[6:] == [started_jobs[1]]
    rows = read_results("results/e")
    assert [row["variant"] for row in rows] == ["'=plain [b] $x_{", "sprites"] * 3
    assert load_champion(Path("results/e", rows[1]["champion"])).scene.name == "arena"
    assert Path("results/e/curves.png").stat().st_size > 10_000
    skip_rasterization()
    Path(design).write_text(DESIGN.replace("ticks = 40", "ticks = 50"))
    cli("experiment", design, "--workers", 1)
    assert len(started_jobs) == 10


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cli, design, skip_rasterization):
    skip_rasterization()
    from distributed import LocalCluster

    cli("experiment", design, "--out", "local")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        nanny, counts_at_kill = cluster.workers[0], []
        worker = cluster.scheduler.workers[nanny.worker_address]

        def kill_worker():
            wait_until(lambda: worker.processing)
            psutil.Process(nanny.pid).kill()
            counts_at_kill.append(len(list(Path("remote/runs").glob("seed*"))))

        thread = threading.Thread(target=kill_worker)
        thread.start()
        status = cli(
            "experiment", design, "--out", "remote", "--cluster", cluster.scheduler_address
        )[0]
        thread.join()
    assert status == 0
    assert counts_at_kill[0] < 6
    assert read_results("remote") == read_results("local")


def test_a_cluster_with_no_workers_or_no_scheduler_is_reported(cli, design):
    import dask
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:

        def close_scheduler():
            wait_until(lambda: len(cluster.scheduler.tasks) == 6)
            cluster.sync(cluster.scheduler.close)

        thread = threading.Thread(target=close_scheduler)
        thread.start()
        status, _, stderr = cli("experiment", design, "--cluster", cluster.scheduler_address)
        thread.join()
        # By default, closing would try for 30 s to reach the closed scheduler.
        with dask.config.set({"distributed.comm.timeouts.connect": "0.1s"}):
            cluster.close()
    assert status == 2
    assert "has no workers yet" in stderr
    assert "the scheduler is gone" in stderr


def test_an_invalid_variant_is_named_before_anything_runs(cli, design):
    Path(design).write_text(DESIGN + "neat.specis = 2")
    assert "e.toml: variant 'sprites': neat.specis: unknown key" in cli("experiment", design)[2]
    assert not Path("results").exists()


@pytest.mark.parametrize(
    "path", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda p: p.stem
)
def test_shipped_experiments_compare_variants_that_differ(path):
    jobs = load_jobs(path)
    assert len({job.settings for job in jobs}) == len(jobs) >= 10


def test_the_abyss_probe_adds_its_measures_to_the_results(cli, skip_rasterization):
    skip_rasterization()
    design = DESIGN.replace('scene = "arena"\narena.ticks = 40', "").replace(
        "seeds = 3", 'seeds = 1\nprobe = "abyss"'
    )
    Path("e.toml").write_text(design)
    cli("experiment", "e.toml", "--workers", 1)
    row = read_results("results/e")[0]
    expected = measure_free_fall(load_champion(Path("results/e", row["champion"])).agent, range(6))
    assert len(expected) == 6
    assert {label: float(row[label]) for label in expected} == expected


def test_the_abyss_probe_separates_the_ground_from_the_fall():
    """The motor is at 50% on the ground, and tends to -50% far above it."""
    links = (BIAS, -1), (1 + SENSORS.index("air"), -1)
    genome = Genome(len(SENSORS), 1, links, (0.6, -0.8))
    measures = measure_free_fall(Agent(genome, create_quick_settings("track.height=0")), range(2))
    assert measures["edges reached, %"] == 100
    assert measures["motor on the ground, %"] > 30
    assert -50 < measures["motor in the fall, %"] < -20
    assert measures["nose-up turn in the fall, °"] == -measures["turn either way, °"] < -90


def test_a_stop_request_ends_the_experiment_and_is_not_a_failed_job(design, monkeypatch):
    def raise_stopped(job):
        raise StoppedError

    monkeypatch.setattr(runner, "_train_and_measure", raise_stopped)
    with pytest.raises(StoppedError):
        next(runner.run_jobs(load_jobs(Path(design)), Path("out"), WorkerPool(1)))


@pytest.mark.parametrize(
    ("table", "location"),
    [("[settings]", "settings.seed"), ("[variants.sprites]", "variant 'sprites': seed")],
)
def test_a_seed_among_the_settings_is_rejected(cli, table, location):
    Path("e.toml").write_text(DESIGN.replace(table, f"{table}\nSeed = 4"))
    status, _, stderr = cli("experiment", "e.toml")
    assert status == 2
    assert f"e.toml: {location}: " in stderr
    assert "first_seed" in stderr


def test_the_one_course_of_a_points_track_is_tested_once_and_disclosed(
    cli, monkeypatch, skip_rasterization
):
    skip_rasterization()
    Path("flat.toml").write_text("points = [[0, 0], [30, 0]]")
    variants = "variants.fixed.track = 'flat.toml'\nvariants.varied.track.length = 30"
    limits = "seeds = 1\ngenerations = 1\ncourses = 7\nsettings.population = 4"
    Path("e.toml").write_text(f"{limits}\n{variants}")
    evaluate_agent, course_counts = runner.evaluate_agent, []

    def count_courses(agent, seeds):
        course_counts.append(len(seeds))
        return evaluate_agent(agent, seeds)

    monkeypatch.setattr(runner, "evaluate_agent", count_courses)
    stdout = cli("experiment", "e.toml", "--workers", 1)[1]
    assert course_counts == [1, 7]
    assert re.findall(r"(\w+): its track has one course", stdout) == ["fixed"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs arbitrary bytes in file names")
def test_an_experiment_file_name_need_not_be_utf8(cli):
    name = os.fsdecode(b"caf\xe9")
    Path(f"{name}.toml").write_text(DESIGN.replace("seeds = 3", "seeds = 1"))
    assert cli("experiment", f"{name}.toml", "--workers", 1)[0] == 0
    assert len(read_results(Path("results", name))) == 2
