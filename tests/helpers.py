"""Shared test settings and process helpers."""

import csv
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bikes.settings.layers import parse_assignments, resolve_settings

ROOT = Path(__file__).parents[1]
BIKES = [sys.executable, str(ROOT / "run_bikes.py")]
QUICK = "track.length=40", "population=12", "training.validation=12", "training.warm_up=2"
TINY = "track.length=25", "population=8", "training.validation=2", "training.heats=[1]"
ARENA = "scene=arena", "arena.ticks=40", "arena.trials=2", "arena.reach=80"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or limits")


def format_options(*assignments):
    return [word for text in assignments for word in ("--set", text)]


QUICK_OPTIONS = format_options(*QUICK)
TINY_OPTIONS = format_options(*QUICK, *TINY)


def create_quick_settings(*assignments):
    return resolve_settings(parse_assignments([*QUICK, "seed=1", *assignments]))


def start_evolve_process(path, generations, *options):
    command = [*BIKES, "evolve", "--headless", "--seed", 5, "--workers", 2, "--out", path, *options]
    command += ["--generations", generations]
    return subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)


def wait_for_champion(path):
    wait_until(Path(path, "champion.json").exists)


def read_history_rows(path):
    rows = csv.DictReader(Path(path, "history.csv").read_text().splitlines())
    return [{key: value for key, value in row.items() if key != "seconds"} for row in rows]


def read_run_outputs(path):
    return read_history_rows(path), Path(path, "champion.json").read_text()
