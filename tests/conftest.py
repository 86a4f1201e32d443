import compileall
import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from bikes.cli import main
from bikes.parallel.stop import stop_event
from bikes.plugins import unload_plugins

# As `main` does, but before any test module imports numpy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Under PYTHONDONTWRITEBYTECODE, every subprocess would compile the package again.
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(config.rootpath / "bikes", quiet=2)


@pytest.fixture(autouse=True)
def _use_empty_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _reset_stop_handling():
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    stop_event.clear()
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.fixture(autouse=True)
def _unload_plugins():
    yield
    unload_plugins()


@pytest.fixture(autouse=True)
def _unfreeze_objects():
    yield
    gc.unfreeze()  # a window freezes them, which hides them from Hypothesis' `gc.get_referrers`


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process. Return its exit status, stdout and stderr.

    The command sees one core, so it starts workers only for `--workers` or a window.
    """
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)

    def run_command(*arguments):
        unload_plugins()  # as in a new process
        monkeypatch.setattr("sys.argv", ["bikes", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_info:
            main()
        return exit_info.value.code, *capsys.readouterr()

    return run_command


@pytest.fixture
def skip_rasterization(monkeypatch):
    """Return a function after whose call figures are still built, but are saved as empty files.

    Rasterizing takes most of a report's time. Each kind of figure must have a test that does it.
    """

    def save_empty_file(_figure, target, **_options):
        if isinstance(target, os.PathLike):
            Path(target).touch()

    return lambda: monkeypatch.setattr("matplotlib.figure.Figure.savefig", save_empty_file)
