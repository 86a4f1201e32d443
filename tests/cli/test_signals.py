import itertools
import os
import signal
import subprocess
from pathlib import Path

import pytest

from bikes.parallel.pool import WorkerPool
from bikes.parallel.stop import stop_event
from bikes.runs.champion import Champion, load_champion
from bikes.runs.directory import RunDirectory
from bikes.training.successive_halving import SuccessiveHalving
from tests.helpers import (
    BIKES,
    QUICK_OPTIONS,
    TINY_OPTIONS,
    posix_only,
    read_history_rows,
    read_run_outputs,
    wait_for_champion,
    wait_until,
)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("during_start_up", [False, True])
def test_a_signal_to_the_process_group_stops_a_run_cleanly(name, during_start_up):
    process = subprocess.Popen(
        [*BIKES, "--headless", "--out", "run", "--generations", "9999", *QUICK_OPTIONS],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    wait_for_champion("run")
    if not during_start_up:  # of the workers
        wait_until(lambda: len(read_history_rows("run")) > 20)
    os.killpg(process.pid, getattr(signal, name))
    output, _ = process.communicate(timeout=30)
    assert process.returncode == 130
    assert "replay run" in output
    assert "Traceback" not in output
    assert "Warning" not in output


def send_signal_after(monkeypatch, owner, method, call_count):
    original, counter = getattr(owner, method), itertools.count(1)

    def call_and_signal(*arguments):
        result = original(*arguments)
        if next(counter) == call_count:
            signal.raise_signal(signal.SIGTERM)
        return result

    monkeypatch.setattr(owner, method, call_and_signal)


@pytest.mark.parametrize(
    "call",
    [
        (SuccessiveHalving, "compute_fitness", 4),
        (RunDirectory, "write_checkpoint", 4),  # two precede the first generation
        (Champion, "save", 1),
    ],
    ids=lambda call: call[1],
)
def test_a_stopped_run_reports_its_saved_state_and_resumes_exactly(call, cli, monkeypatch):
    options = "--headless", "--workers", 1, "--generations", 4
    settings = "--seed", 1, "--set", "neat.breeding=steady", *TINY_OPTIONS
    cli("evolve", "--out", "expected/run", *options, *settings)
    send_signal_after(monkeypatch, *call)
    status, output, _ = cli("evolve", "--out", "run", *options, *settings)
    state = RunDirectory(Path("run")).read_checkpoint().state
    assert status == 130
    assert f"Stopped after generation {state.generation}: interrupted" in output
    assert len(read_history_rows("run")) == state.generation < 4
    assert load_champion("run").origin.generation == state.incumbent.generation

    stop_event.clear()
    assert cli("resume", "run", *options)[0] == 0
    assert read_run_outputs("run") == read_run_outputs("expected/run")


def test_a_signal_during_the_imports_stops_a_command_quietly(cli, monkeypatch):
    send_signal_after(monkeypatch, WorkerPool, "preload", 1)
    assert cli("evaluate", "dunes", "--workers", 1) == (130, "", "")


def test_a_signal_inside_a_finalizer_stops_a_run(cli, monkeypatch):
    class Finalizer:
        def __del__(self):
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(RunDirectory, "require_unused", lambda _: Finalizer())
    status, output, message = cli("evolve", "--headless")
    assert (status, message) == (130, "")
    assert "interrupted" in output
