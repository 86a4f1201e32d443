"""history.csv: a row of `GenerationStats` per generation. Users may re-save it at any time."""

import csv
import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import astuple, fields

from bikes.files.errors import translate_os_errors
from bikes.files.locking import FileLockedError, WriteQueue, suspend_retries
from bikes.files.reading import read_bytes
from bikes.files.writing import encode_csv, open_for_append, preserve_edited_file, write_csv
from bikes.training.events import GenerationStats, parse_counts

_COLUMNS = GenerationStats.__struct_fields__
_MIN_WIDTH = len(_COLUMNS) - 2
_TEXT_COLUMNS = {field.name for field in fields(GenerationStats) if field.type is str}
_logger = logging.getLogger(__name__)


def read_history(path: Path, last_generation: int) -> list[GenerationStats]:
    """Return the readable rows up to `last_generation`, in order. Some may be missing."""
    rows = {
        stats.generation: stats
        for file in (path, get_pending_path(path))
        for stats in _parse_rows(_read_lines(file))
    }
    return [rows[number] for number in range(1, last_generation + 1) if number in rows]


def get_pending_path(path: Path) -> Path:
    """Return the file that holds the history while the history file `path` is locked."""
    return path.with_stem(f"{path.stem}-pending")


class HistoryWriter:
    """Holds the history up to `last_generation` in `rows`, and keeps `path` equal to it.

    Anything that a user added to the file is first copied to history-edited.csv. While the file
    is locked, its update waits in `queue`, and history-pending.csv has all rows.
    """

    def __init__(self, path: Path, last_generation: int, queue: WriteQueue) -> None:
        self.rows, self._queue = read_history(path, last_generation), queue
        self._file, self._pending_file = _HistoryFile(path), _HistoryFile(get_pending_path(path))
        self._save_rows()
        if missing_count := last_generation - len(self.rows):
            _logger.warning("%s lacks %d of %d rows.", path, missing_count, last_generation)

    def append(self, stats: GenerationStats) -> None:
        """Add a row, in constant time. A failed write leaves no partial row."""
        self.rows.append(stats)
        self._save_rows()

    def _save_rows(self) -> None:
        self._queue.submit(self._file.path, self._update_file)
        if self._file.path in self._queue:
            with suspend_retries(), suppress(FileLockedError):
                self._pending_file.update(self.rows)

    def _update_file(self) -> None:
        self._file.update(self.rows)
        with suppress(OSError):
            self._pending_file.path.unlink()


class _HistoryFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._signature: tuple[int, int] | None = None  # of the file as last written
        self._row_count = self._width = 0

    def update(self, rows: list[GenerationStats]) -> None:
        """Append those of `rows` that the file lacks, or rewrite it if it was changed."""
        new_rows = rows[self._row_count :]
        with translate_os_errors(self.path):
            is_unchanged = self._signature and self._signature == self._get_signature()
            if is_unchanged and all(_count_columns(stats) <= self._width for stats in new_rows):
                self._append_rows(new_rows)
            else:
                self._rewrite(rows)
            self._row_count, self._signature = len(rows), self._get_signature()

    def _get_signature(self) -> tuple[int, int] | None:
        with suppress(FileNotFoundError):
            status = self.path.stat()
            return status.st_size, status.st_mtime_ns
        return None

    def _append_rows(self, rows: list[GenerationStats]) -> None:
        size = self.path.stat().st_size
        try:
            with open_for_append(self.path) as file:
                file.write(encode_csv(astuple(stats)[: self._width] for stats in rows))
        except OSError:
            os.truncate(self.path, size)
            raise

    def _rewrite(self, rows: list[GenerationStats]) -> None:
        open_for_append(self.path).close()  # if it is locked, fail before the linear-time work
        if _has_user_edits(_read_lines(self.path)):
            preserve_edited_file(self.path)
        width = max(map(_count_columns, rows), default=_MIN_WIDTH)
        write_csv(self.path, _COLUMNS[:width], (astuple(stats)[:width] for stats in rows))
        self._width = width


def _count_columns(stats: GenerationStats) -> int:
    """The last two columns exist only once a run has needed them."""
    return _MIN_WIDTH + (2 if stats.champion_reward else bool(stats.champion_progress))


def _read_lines(path: Path) -> list[str]:
    text = read_bytes(path).decode("utf-8-sig", "replace")
    return re.sub("\r\n?", "\n", text).splitlines(keepends=True)


def _parse_rows(lines: list[str]) -> Iterator[GenerationStats]:
    """Accept any row order, delimiter and letter case, extra cells, and decimal commas."""
    start = next((i for i, line in enumerate(lines) if "champion_" in line.lower()), None)
    if start is None:
        return
    with suppress(csv.Error):
        header, *rows = csv.reader(lines[start:], delimiter=max(",;\t", key=lines[start].count))
        names = [name.strip().lower() for name in header]
        for row in rows:
            cells = {
                name: cell.strip() if name in _TEXT_COLUMNS else cell.strip().replace(",", ".")
                for name, cell in zip(names, row, strict=False)
            }
            with suppress(msgspec.ValidationError, ValueError):
                stats = msgspec.convert(cells, GenerationStats, strict=False)
                if all(map(int, parse_counts(stats.species))) and parse_counts(stats.endings):
                    yield stats


def _has_user_edits(lines: list[str]) -> bool:
    """Return whether a rewrite would lose any of `lines`, other than a row torn by a crash."""
    if lines and not lines[-1].endswith("\n") and re.fullmatch(r"\d[\w.,= -]*", lines[-1]):
        lines = lines[:-1] if lines[-1].count(",") < len(_COLUMNS) else lines
    width = min(len(_COLUMNS), lines[0].count(",") + 1) if lines else 0
    rows = [_COLUMNS, *map(astuple, _parse_rows(lines))]
    expected = encode_csv(row[:width] for row in rows).decode().splitlines()
    return not {line.strip() for line in lines} <= {"", *expected}
