"""Runs as processes: recovery from SIGKILL, time to stop, memory and the cost of saving."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from msgspec.structs import replace

from benchmarks.common import BIKES, format_table, run_command, time_call
from bikes.parallel.pool import WorkerPool
from bikes.runs.directory import RunDirectory
from bikes.runs.run import Run
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.stop_conditions import StopConditions

KILL_COUNT = 5  # per configuration
MEMORY_GENERATIONS = 30, 110, 190
SAVING_GENERATIONS = {"dunes": 20, "arena": 100}
_KILL_GENERATIONS = 12


def _start_evolve(path, generations, options):
    """Start `evolve` with the space-separated `options`, and wait for its first checkpoint."""
    arguments = f"evolve --headless --seed 5 --workers 2 --generations {generations} {options}"
    command = [*BIKES, *arguments.split(), "--out", str(path)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while not Path(path, "checkpoint.json").exists():
        if process.poll():
            raise subprocess.CalledProcessError(process.returncode, command)
        time.sleep(0.005)
    return process


@contextmanager
def _start_run(*assignments):
    # In the working directory, as the temporary directory may be in memory.
    with tempfile.TemporaryDirectory(dir=os.curdir) as directory, WorkerPool() as pool:
        settings = resolve_settings(parse_assignments(assignments))
        with Run.start(Path(directory), settings, pool) as run:
            yield run


def _read_outputs(path):
    history = RunDirectory(path).read_history(_KILL_GENERATIONS)
    return [replace(stats, seconds=0) for stats in history], (path / "champion.json").read_bytes()


def measure_kills():
    dunes = "--set track.length=60 --set training.warm_up=4"
    arena = "--scene arena --population 20"
    configurations = dunes, f"{dunes} --set neat.breeding=steady", f"{dunes} --evolve-body"
    rng, matches = np.random.default_rng(0), []
    for options in (*configurations, arena, f"{arena} --set arena.brain=neat"):
        with tempfile.TemporaryDirectory() as directory:
            reference, path = Path(directory, "reference"), Path(directory, "killed")
            seconds = time_call(_start_evolve(reference, _KILL_GENERATIONS, options).wait)
            for index in range(KILL_COUNT):
                process = _start_evolve(path, _KILL_GENERATIONS, options)
                time.sleep(rng.uniform(0, seconds))
                process.kill()
                process.wait()
                moved = path.rename(Path(directory, str(index)))
                limit = "--generations", _KILL_GENERATIONS
                run_command("resume", moved, "--headless", "--workers", 1, *limit)
                matches.append(_read_outputs(moved) == _read_outputs(reference))
    return f"{sum(matches)} of {len(matches)} runs gave the uninterrupted history and champion."


def measure_stopping():
    rows = []
    for label, options in (
        ("defaults", ""),
        ("1,500 bikes on 3 km", "--population 1500 --set track.length=3000"),
        ("1,500 sprites", "--scene arena --population 1500"),
    ):
        latencies = []
        for delay in (0.1, 1.0, 2.5):
            with tempfile.TemporaryDirectory() as directory:
                process = _start_evolve(directory, 10**6, options)
                time.sleep(delay)
                process.terminate()  # handled like Ctrl-C
                latencies.append(time_call(process.wait))
        rows.append((label, f"{max(latencies):.2f}"))
    return format_table(("Run", "From SIGTERM to exit, worst of three, s"), rows)


def measure_memory():
    rows, parent = [], psutil.Process()
    with _start_run("track.length=20", "population=100", "evolve_body=true") as run:
        for generations in MEMORY_GENERATIONS:
            run.train(StopConditions(generations))
            size, *child_sizes = (p.memory_info().rss / 2**20 for p in (parent, *parent.children()))
            rows.append((generations, f"{size:.0f}", f"{max(child_sizes, default=0):.0f}"))
    return format_table(("Generation", "Main process, MB", "Largest worker, MB"), rows)


def measure_saving():
    rows = []
    for scene, generations in SAVING_GENERATIONS.items():
        with _start_run(f"scene={scene}") as run:
            seconds = sum(time_call(run.step) for _ in range(generations))
            rows.append((scene, generations, f"{seconds / run.trainer.state.seconds - 1:.1%}"))
    return format_table(("Scene", "Generations", "Time outside training"), rows)
