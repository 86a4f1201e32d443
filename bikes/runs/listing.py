"""Finds the runs under the working directory."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

import msgspec

from bikes.files.errors import InputError
from bikes.files.writing import find_unused_path
from bikes.runs.directory import RunDirectory
from bikes.scenes.registry import SCENES

_PATTERNS = "*/", "runs/*/", "runs/*/*/"


class RunSummary(NamedTuple):
    """All but `path` and `modified` are None if the checkpoint is unreadable."""

    path: Path
    modified: float  # s since the epoch
    scene: str | None = None
    track: str | None = None  # also None in a scene without one
    generation: int | None = None


# The parts of a checkpoint that a summary needs. Decoding skips the rest, which is far larger.
class _Track(msgspec.Struct):
    name: str


class _Settings(msgspec.Struct):
    scene: str
    track: _Track


class _State(msgspec.Struct):
    generation: int = 0


class _Checkpoint(msgspec.Struct):
    settings: _Settings
    state: _State


def list_runs() -> list[RunSummary]:
    """Return the runs in the working directory and in runs/, the most recently saved first."""
    return list(iterate_runs())


def iterate_runs() -> Iterator[RunSummary]:
    """Like `list_runs`, but read each checkpoint only when its summary is requested."""
    runs = []
    for path in {path for pattern in _PATTERNS for path in Path().glob(pattern)}:
        with suppress(OSError):
            if S_ISREG((status := RunDirectory(path).checkpoint.stat()).st_mode):
                runs.append((status.st_mtime, path))
    return (_read_summary(path, modified) for modified, path in sorted(runs, reverse=True))


def find_latest_run() -> Path:
    """Return the most recently saved run. Raises `InputError` if there is none."""
    if (run := next(iterate_runs(), None)) is None:
        raise InputError("there is no run here or in runs/; give a RUN, or start one with `evolve`")
    return run.path


def create_run_path() -> Path:
    """Return an unused path in runs/, named after the time."""
    return find_unused_path(Path("runs", f"{datetime.now():%Y-%m-%d-%H%M%S}"))


def _read_summary(path: Path, modified: float) -> RunSummary:
    file = RunDirectory(path).checkpoint
    with suppress(OSError, ValueError, KeyError, RecursionError):
        stored = msgspec.json.decode(file.read_text("utf-8-sig"), type=_Checkpoint)
        scene = stored.settings.scene
        track = stored.settings.track.name if "track" in SCENES[scene].sections else None
        return RunSummary(path, modified, scene, track, stored.state.generation)
    return RunSummary(path, modified)
