"""A run's directory: its paths, its lock, and the checkpoint with its backup."""

import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from bikes.files.errors import InputError, format_suggestion, translate_os_errors
from bikes.files.locking import FileLockedError, WriteQueue, suspend_retries
from bikes.files.reading import create_header, read_bytes, read_json
from bikes.files.validation import validate
from bikes.files.writing import (
    encode_csv,
    flush_to_disk,
    preserve_edited_file,
    write_atomically,
    write_csv,
)
from bikes.neat import PopulationState
from bikes.neat.storage import validate_pool
from bikes.runs.archive.reader import Archive
from bikes.runs.champion import CHAMPION_FILE, Champion, load_champion
from bikes.runs.checkpoint import Change, Checkpoint
from bikes.runs.history import get_pending_path, read_history
from bikes.runs.settings_file import write_settings_file
from bikes.scenes.registry import SCENES
from bikes.settings.migration import add_missing_defaults, remove_retired_keys
from bikes.settings.schema import Settings
from bikes.training.events import GenerationStats

_MAX_CHECKPOINT_BYTES = 4 * 2**30
BACKUP_SECONDS = 10.0  # between backups; a flush after every generation would slow quick runs


class RunDirectory:
    """The files of the run at `path`. Methods raise `InputError` if a file is unusable.

    The write of a file that another program holds open waits in `queue`. It is repeated with
    every checkpoint, and when the lock ends.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings = path / "settings.toml"
        self.history = path / "history.csv"
        self.changes = path / "changes.csv"
        self.champion = path / CHAMPION_FILE
        self.checkpoint = path / "checkpoint.json"
        self.backup = path / "checkpoint-backup.json"
        self.archive = Archive(path)
        self.queue = WriteQueue()
        self._encoded_checkpoint = b""  # the latest, which may not be on the disk yet
        self._backup_time = time.monotonic()

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Create the directory and exclude other processes. The lock ends with this process."""
        lock = FileLock(self.path / ".lock", blocking=False, thread_local=False)
        with translate_os_errors(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                acquired = lock.acquire()
            except Timeout:
                raise InputError(f"{self.path}: another process is working on this run") from None
            for temporary_path in self.path.glob(".*.draft*"):
                with suppress(PermissionError):
                    temporary_path.unlink()
        with acquired:
            try:
                yield
            finally:
                self._finish_writes()

    def require_run(self) -> None:
        """Raise `InputError` unless the directory holds a checkpoint."""
        if not os.path.exists(self.path):
            runs, name = sorted(map(str, Path("runs").glob("*/"))), Path("runs", self.path.name)
            hint = f"; {format_suggestion(str(name), runs)}" if runs else ""
            raise InputError(f"{self.path}: there is no such run directory{hint}")
        if not (os.path.isfile(self.checkpoint) or os.path.isfile(self.backup)):
            raise InputError(f"{self.path}: this is not a run directory; it has no checkpoint.json")

    def require_unused(self) -> None:
        """Raise `InputError` if a new run would overwrite a file."""
        paths = self.checkpoint, self.settings, self.history, self.changes, self.champion
        others = self.backup, self.archive.log.data_path, self.archive.log.index_path
        if existing := [path.name for path in (*paths, *others) if os.path.exists(path)]:
            advice = "choose another --out, or continue with `resume`"
            raise InputError(f"{self.path}: it already holds {existing[0]}; {advice}")

    def read_checkpoint(self) -> Checkpoint:
        """Read the checkpoint. If it is damaged, the error names the backup if that is intact."""
        if self.checkpoint in self.queue:
            return msgspec.json.decode(self._encoded_checkpoint, type=Checkpoint)
        self.require_run()
        try:
            return _load_checkpoint(self.checkpoint)
        except FileLockedError:
            raise
        except InputError as error:
            try:
                generation = _load_checkpoint(self.backup).state.generation
            except InputError:
                raise error from None
            advice = f"copy {self.backup.name} over {self.checkpoint.name}"
            raise InputError(f"{error}. To go back to generation {generation}, {advice}") from None

    def write_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Replace the checkpoint and, every `BACKUP_SECONDS`, its flushed backup."""
        # Joining two JSON objects is several times faster than merging them as tables.
        header = msgspec.json.encode(create_header("run"))
        encoded = header[:-1] + b"," + msgspec.json.encode(checkpoint)[1:]
        self._encoded_checkpoint = encoded
        with suspend_retries():
            self.queue.retry_pending()
        self.queue.submit(self.checkpoint, self._write_checkpoint)
        if checkpoint.state.generation and time.monotonic() >= self._backup_time + BACKUP_SECONDS:
            with suspend_retries(), suppress(FileLockedError):  # the next generation tries again
                self._write_backup()

    def write_settings(self, settings: Settings) -> None:
        """Replace settings.toml, after copying it if a user added comments."""
        self.queue.submit(self.settings, partial(self._write_settings, settings))

    def write_changes(self, changes: list[Change]) -> None:
        """Replace changes.csv, after copying it if it has lines that `changes` lack."""
        self.queue.submit(self.changes, partial(self._write_changes, changes))

    def write_champion(self, champion: Champion) -> None:
        """Replace champion.json, after copying it if it is not as a run saved it."""
        self.queue.submit(self.champion, partial(self._write_champion, champion))

    def read_history(self, last_generation: int) -> list[GenerationStats]:
        """Return the statistics up to `last_generation`, except rows that a user removed."""
        return read_history(self.history, last_generation)

    def _finish_writes(self) -> None:
        errors = self.queue.retry_pending()
        for path, error in errors.items():
            if path in (self.checkpoint, self.settings):  # `resume` would go back to their state
                raise error
            advice = "`resume` updates it" if path != self.archive.log.data_path else "it has a gap"
            logging.getLogger(__name__).warning("%s is still locked; %s.", path, advice)

    def _write_checkpoint(self) -> None:
        with write_atomically(self.checkpoint, sync=False) as temporary_path:
            temporary_path.write_bytes(self._encoded_checkpoint)

    def _write_backup(self) -> None:
        is_pending = self.history in self.queue
        with write_atomically(self.backup) as temporary_path:
            flush_to_disk(get_pending_path(self.history) if is_pending else self.history)
            self.archive.log.flush()
            temporary_path.write_bytes(self._encoded_checkpoint)
        self._backup_time = time.monotonic()

    def _write_settings(self, settings: Settings) -> None:
        if re.search(rb'(?m)^[^"\n]*("[^"\n]*"[^"\n]*)*#', read_bytes(self.settings)):
            preserve_edited_file(self.settings)
        write_settings_file(self.settings, settings)

    def _write_changes(self, changes: list[Change]) -> None:
        columns = "after_generation", "change"
        rows = [(change.generation, text) for change in changes for text in change.assignments]
        lines = set(read_bytes(self.changes).splitlines())
        if not lines <= {b"", *encode_csv([columns, *rows]).splitlines()}:
            preserve_edited_file(self.changes)
        write_csv(self.changes, columns, rows)

    def _write_champion(self, champion: Champion) -> None:
        if os.path.isfile(self.champion):
            try:
                is_edited = not load_champion(self.champion).origin.generation  # an edit clears it
            except FileLockedError:
                raise
            except InputError:
                is_edited = True
            if is_edited:
                preserve_edited_file(self.champion)
        champion.save(self.champion)


def _load_checkpoint(path: Path) -> Checkpoint:
    table = read_json(path, "run", _MAX_CHECKPOINT_BYTES)
    if remove_retired_keys(table.get("settings")):
        table["opening"] = []  # no command repeats the generations of another search
    if isinstance(table.get("settings"), dict):
        add_missing_defaults(table["settings"])
    checkpoint = validate(table, Checkpoint, path)
    settings, incumbent = checkpoint.settings, checkpoint.state.incumbent
    sensor_count = len(SCENES[settings.scene].get_sensor_names(settings))
    if incumbent and incumbent.genome.inputs < sensor_count:
        raise InputError(
            f"{path}: state: its networks have {incumbent.genome.inputs} sensors, "
            f"but the scene has {sensor_count}; give this run to `evolve --from`"
        )
    if isinstance(optimizer := checkpoint.state.optimizer, PopulationState):
        try:
            validate_pool(optimizer)
        except ValueError as error:
            raise InputError(f"{path}: state.breeder: {error}") from None
    return checkpoint
