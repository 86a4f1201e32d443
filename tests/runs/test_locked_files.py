"""Another program holds a run's file open. Off Windows, its refusals are injected."""

import errno
import sys
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from msgspec.structs import replace

from bikes.files.locking import FileLockedError
from bikes.files.writing import write_text
from bikes.parallel.pool import WorkerPool
from bikes.parallel.stop import StoppedError
from bikes.runs.archive.reader import Archive
from bikes.runs.directory import RunDirectory
from bikes.runs.run import Run
from bikes.training.stop_conditions import StopConditions
from tests.helpers import create_quick_settings, read_history_rows, read_run_outputs

RUN = Path("run")
HISTORY = RUN / "history.csv"
SETTINGS = create_quick_settings("track.length=20", "population=4", "training.validation=2")


@contextmanager
def hold_open(path):
    """Open `path` as Excel does: others may read it, but not write, replace or delete it."""
    if sys.platform == "win32":
        import _winapi as api

        share_read = 1
        handle = api.CreateFile(str(path), api.GENERIC_READ, share_read, 0, api.OPEN_EXISTING, 0, 0)
        try:
            yield
        finally:
            api.CloseHandle(handle)
        return

    def deny_calls(name, is_denied):
        original = getattr(Path, name)

        def call(*arguments, **options):
            if is_denied(*arguments, **options):
                raise PermissionError(errno.EACCES, "Permission denied")
            return original(*arguments, **options)

        patch.setattr(Path, name, call)

    with pytest.MonkeyPatch.context() as patch:
        deny_calls("open", lambda self, mode="r", *_, **__: self == path and mode.strip("rb"))
        deny_calls("replace", lambda self, target: path in (self, target))
        deny_calls("unlink", lambda self, **_: self == path)
        yield


@pytest.fixture
def no_retries(monkeypatch):
    monkeypatch.setattr("bikes.files.locking.RETRY_SECONDS", 0)
    monkeypatch.setattr("bikes.runs.directory.BACKUP_SECONDS", 0)


def train_and_change(run, generations):
    run.apply_settings(
        replace(run.settings, neat=replace(SETTINGS.neat, weight_step=generations / 9))
    )
    run.train(StopConditions(generations))


def read_files(path):
    packs = [Archive(path).read_pack(generation) for generation in range(1, 6)]
    texts = [(path / name).read_text() for name in ("changes.csv", "settings.toml")]
    generation = RunDirectory(path).read_checkpoint().state.generation
    names = sorted(each.name for each in path.iterdir())
    return read_run_outputs(path), packs, texts, generation, names


def create_run(path, context):
    with Run.start(path, SETTINGS, WorkerPool(1)) as run:
        train_and_change(run, 1)
        with context:
            train_and_change(run, 3)
            with pytest.raises(StoppedError):
                run.step(should_stop=lambda: True)
            train_and_change(run, 5)


@pytest.fixture(scope="module")
def expected_files(tmp_path_factory):
    path = tmp_path_factory.mktemp("unlocked") / RUN
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bikes.runs.directory.BACKUP_SECONDS", 0)
        create_run(path, ExitStack())
    return read_files(path)


@pytest.mark.usefixtures("no_retries")
@pytest.mark.parametrize(
    "name",
    [
        *("history.csv", "changes.csv", "settings.toml", "champion.json"),
        *("checkpoint.json", "checkpoint-backup.json", "archive.bin", "archive.idx"),
    ],
)
def test_a_run_continues_and_updates_the_file_once_it_is_released(name, expected_files, caplog):
    create_run(RUN, hold_open(RUN / name))
    assert read_files(RUN) == expected_files
    assert len(caplog.records) <= 1


@pytest.mark.usefixtures("no_retries")
def test_history_rows_survive_stops_while_the_file_is_locked(caplog):
    with Run.start(RUN, SETTINGS, WorkerPool(1)) as run:
        run.train(StopConditions(1))
    HISTORY.write_text(HISTORY.read_text() + "my note\n")
    with hold_open(HISTORY):
        for generations in 2, 4:
            with Run.resume(RUN, WorkerPool(1)) as run:
                run.train(StopConditions(generations))
    assert "history.csv is still locked; `resume` updates it" in caplog.text
    assert len(read_history_rows(RUN)) == 2  # with the note
    assert len(RunDirectory(RUN).read_history(4)) == 4

    with Run.resume(RUN, WorkerPool(1)):
        assert [row["generation"] for row in read_history_rows(RUN)] == ["1", "2", "3", "4"]
    assert [path.name for path in RUN.glob("history-*")] == ["history-edited.csv"]


@pytest.mark.usefixtures("no_retries")
def test_a_checkpoint_that_is_locked_at_the_end_is_an_error():
    with ExitStack() as locks:
        resources = ExitStack()
        run = resources.enter_context(Run.start(RUN, SETTINGS, WorkerPool(1)))
        locks.enter_context(hold_open(RUN / "checkpoint.json"))
        run.train(StopConditions(1))
        with pytest.raises(FileLockedError, match=r"checkpoint\.json: cannot write it: .*close it"):
            resources.close()


def test_a_write_waits_for_a_brief_lock(monkeypatch):
    monkeypatch.setattr("bikes.files.locking.RETRY_SECONDS", 60)
    write_text(path := Path("file.txt"), "old")
    with ExitStack() as locks:
        locks.enter_context(hold_open(path))
        threading.Timer(0.05, locks.close).start()
        write_text(path, "new")
    assert path.read_text() == "new"


def test_a_locked_temporary_file_is_bypassed():
    (temporary_path := Path(".file.draft.txt")).touch()
    with hold_open(temporary_path):
        write_text(Path("file.txt"), "new")
    assert Path("file.txt").read_text() == "new"
