"""Timing, command execution, stored jobs and table formatting for the benchmarks."""

import json
import subprocess
import sys
import time
from pathlib import Path

from bikes.files.validation import compute_digest
from bikes.parallel.pool import WorkerPool

ROOT = Path(__file__).parents[1]
BIKES = [sys.executable, str(ROOT / "run_bikes.py")]
RESULTS = ROOT / "build" / "benchmarks"
TEST_SEEDS = range(100)  # the courses that `evaluate` uses


def run_jobs(function, jobs):
    """Return `function(*job)` for each of `jobs`. Results are kept in RESULTS, and reused."""
    paths = [RESULTS / f"{function.__name__}-{compute_digest(job)}.json" for job in jobs]
    missing = [index for index, path in enumerate(paths) if not path.exists()]
    RESULTS.mkdir(parents=True, exist_ok=True)
    with WorkerPool() as pool:
        for index, result in pool.run(function, [jobs[index] for index in missing]):
            paths[missing[index]].write_text(json.dumps(result))
    return [json.loads(path.read_text()) for path in paths]


def format_table(header, rows):
    """Return a Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def time_call(function, *arguments):
    """Return the wall time of `function(*arguments)`, in seconds."""
    start_time = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start_time


def run_command(*arguments, cwd=None):
    """Run `bikes` with `arguments` in a subprocess, and return its stdout."""
    command = [*BIKES, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=cwd).stdout
