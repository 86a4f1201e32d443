import errno
import json
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from bikes.files.errors import InputError
from bikes.parallel.pool import WorkerPool
from bikes.runs.archive.reader import Archive
from bikes.runs.champion import load_champion
from bikes.runs.run import Run
from bikes.training.stop_conditions import StopConditions
from tests.helpers import (
    BIKES,
    QUICK_OPTIONS,
    create_quick_settings,
    posix_only,
    read_history_rows,
    read_run_outputs,
    start_evolve_process,
    wait_for_champion,
    wait_until,
)

GENERATION_COUNT = 14
RESUME = "resume", "run", "--headless", "--workers", "1", "--generations", str(GENERATION_COUNT)


@pytest.fixture(scope="module")
def expected_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("whole")
    assert start_evolve_process(path, GENERATION_COUNT, *QUICK_OPTIONS, "--workers", 1).wait() == 0
    return path


@pytest.fixture(scope="module")
def expected_outputs(expected_path):
    return read_run_outputs(expected_path)


def read_archive(path):
    return [
        (load_champion(f"{path}@{generation}").encode_table(), Archive(path).read_pack(generation))
        for generation in range(1, GENERATION_COUNT + 1)
    ]


def list_workers(process):
    workers = []
    # On Windows, a virtual environment's python.exe is a launcher above the real process.
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error, OSError):  # its command line is unreadable while it starts
            if "spawn_main" in " ".join(child.cmdline()):
                workers.append(child)
    return workers


def create_exit_condition(processes):
    def has_exited(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda: all(map(has_exited, processes))


@pytest.mark.parametrize("row_count", [0, 4, 10])
def test_a_killed_run_resumes_to_the_same_result(row_count, expected_outputs, expected_path, cli):
    process = start_evolve_process("before-the-move", GENERATION_COUNT, *QUICK_OPTIONS)
    wait_until(Path("before-the-move/checkpoint.json").exists)
    if row_count:
        wait_for_champion("before-the-move")
        wait_until(lambda: len(read_history_rows("before-the-move")) >= row_count)
    process.kill()
    process.wait()
    Path("before-the-move").rename("run")
    assert cli(*RESUME)[0] == 0
    assert read_run_outputs("run") == expected_outputs
    assert not list(Path("run").glob("*draft*"))
    assert read_archive(Path("run")) == read_archive(expected_path)


def test_a_worker_that_dies_is_replaced(expected_outputs):
    process = start_evolve_process("run", GENERATION_COUNT, *QUICK_OPTIONS)
    wait_for_champion("run")
    list_workers(process)[0].kill()
    assert process.wait() == 0
    assert read_run_outputs("run") == expected_outputs


def test_workers_do_not_outlive_a_killed_parent_and_a_live_run_is_locked(cli):
    process = start_evolve_process("run", 10**6, *QUICK_OPTIONS)
    try:
        wait_until(lambda: len(list_workers(process)) == 2)
        workers = list_workers(process)
        status, _, message = cli("resume", "run", "--headless")
    finally:
        process.kill()
        process.wait()
    assert (status, len(workers)) == (2, 2)
    assert "another process" in message
    wait_until(create_exit_condition(workers), 10)


@posix_only
def test_a_full_disk_leaves_the_last_valid_state(expected_outputs, cli):
    import resource

    cli("evolve", "--headless", "--seed", 5, "--out", "run", "--generations", 3, *QUICK_OPTIONS)
    full = subprocess.run(
        [*BIKES, *RESUME],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert full.returncode == 2
    assert "cannot write" in full.stderr
    assert "Traceback" not in full.stderr
    assert cli(*RESUME)[0] == 0
    assert read_run_outputs("run") == expected_outputs


def test_a_read_only_directory_gives_an_error_message(cli, monkeypatch):
    def raise_os_error(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", raise_os_error)  # permissions would not stop root
    status, _, message = cli("--headless", "--out", "run")
    assert (status, message) == (2, "Error: run: cannot write it: Read-only file system\n")


def test_history_rows_past_the_checkpoint_are_removed():
    with Run.start(Path("run"), create_quick_settings(), WorkerPool(1)) as run:
        run.train(StopConditions(2))
    with run.directory.history.open("a") as file:
        file.write("3,0.1,12")
    with Run.resume(Path("run"), WorkerPool(1)) as run:
        run.train(StopConditions(4))
    assert [row["generation"] for row in read_history_rows("run")] == ["1", "2", "3", "4"]


def test_after_a_power_cut_the_backup_gives_the_same_run(monkeypatch):
    with WorkerPool(1) as pool:
        with Run.start(Path("whole"), create_quick_settings(), pool) as run:
            run.train(StopConditions(6))
        with Run.start(Path("cut"), create_quick_settings(), pool) as run:
            with monkeypatch.context() as patch:
                patch.setattr("bikes.runs.directory.BACKUP_SECONDS", 0)
                run.train(StopConditions(3))
            run.train(StopConditions(5))
        run.directory.checkpoint.write_bytes(b"")
        with pytest.raises(InputError, match=r"generation 3, copy checkpoint-backup\.json"):
            Run.resume(Path("cut"), pool).__enter__()

        run.directory.backup.replace(run.directory.checkpoint)
        with Run.resume(Path("cut"), pool) as run:
            assert run.generation == 3
            run.train(StopConditions(6))
    assert read_run_outputs("cut") == read_run_outputs("whole")


def test_the_backup_is_not_suggested_for_a_write_error(monkeypatch):
    def raise_os_error(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("bikes.runs.directory.BACKUP_SECONDS", 0)
    with Run.start(Path("run"), create_quick_settings(), WorkerPool(1)) as run:
        run.train(StopConditions(2))
    assert run.directory.backup.exists()
    monkeypatch.setattr(Path, "write_bytes", raise_os_error)
    with pytest.raises(
        InputError, match=r"history\.csv: cannot write it: No space left on device$"
    ):
        Run.resume(Path("run"), WorkerPool(1)).__enter__()


def test_a_damaged_backup_is_not_suggested(cli):
    Path("run").mkdir()
    for name in ("checkpoint.json", "checkpoint-backup.json"):
        Path("run", name).write_text("{")
    status, _, message = cli("resume", "run", "--headless")
    assert (status, "backup" in message) == (2, False)


def test_a_checkpoint_with_an_inconsistent_gene_pool_is_refused():
    with WorkerPool(1) as pool:
        with Run.start(Path("run"), create_quick_settings(), pool) as run:
            run.step()
        table = json.loads((path := Path("run/checkpoint.json")).read_text())
        table["state"]["breeder"]["pool"]["input_sample"][0].pop()
        path.write_text(json.dumps(table))
        with pytest.raises(InputError, match=r"checkpoint\.json: state\.breeder: pool\.input_"):
            Run.resume(Path("run"), pool).__enter__()
