"""Atomic file writes. All of them raise `InputError` if the operating system refuses."""

import csv
import io
import itertools
import json
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
import tomli_w

from bikes.files.errors import InputError, translate_os_errors
from bikes.files.locking import retry_while_locked
from bikes.files.reading import Table, create_header, read_bytes


def open_for_append(path: Path) -> BinaryIO:
    """Open or create `path`. Raises `FileLockedError` if it is locked, and else `OSError`."""
    return retry_while_locked(path, lambda: path.open("ab"))


def flush_to_disk(path: Path) -> None:
    """Block until the contents of `path` are on the disk."""
    with open_for_append(path) as file:
        os.fsync(file.fileno())


@contextmanager
def write_atomically(path: Path, sync: bool = True) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` when the block completes.

    With `sync`, the file is flushed first, so that it also survives a power failure.
    Raises `FileLockedError` if another program keeps `path` open.
    """
    temporary_path = path.with_name(f".{path.stem}.draft{path.suffix}")
    with suppress(OSError):
        temporary_path.unlink()
    temporary_path = find_unused_path(temporary_path)  # a scanner may hold an earlier one open
    with translate_os_errors(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            yield temporary_path
            if sync:
                flush_to_disk(temporary_path)
            retry_while_locked(path, lambda: temporary_path.replace(path))
        except BaseException:
            with suppress(OSError):
                temporary_path.unlink()
            raise


def require_new_file(path: Path, force: bool = False) -> None:
    """Raise `InputError` if `path` is a directory or, without `force`, exists."""
    if os.path.isdir(path):
        raise InputError(f"{path}: this is a directory; give a file name")
    if os.path.exists(path) and not force:
        raise InputError(f"{path}: it already exists; choose another name, or add --force")


def find_unused_path(path: Path) -> Path:
    """Return `path`, or the first of `name-2`, `name-3`, … that does not exist."""
    numbered = (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.exists(each))


def preserve_edited_file(path: Path) -> None:
    """Copy `path`, which a user edited and which is about to be rewritten, and log where to."""
    content = read_bytes(path)
    copies = path.parent.glob(f"{path.stem}-edited*{path.suffix}")
    with suppress(InputError):  # while `path` is locked, its rewrite is attempted many times
        if any(read_bytes(copy) == content for copy in copies):
            return
    copy = find_unused_path(path.with_stem(f"{path.stem}-edited"))
    with write_atomically(copy) as temporary_path:
        temporary_path.write_bytes(content)
    logging.getLogger(__name__).warning(
        "%s was edited; that version is kept as %s.", path, copy.name
    )


def write_text(path: Path, text: str) -> None:
    """Write `text` as UTF-8."""
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8", errors="replace")


def write_toml(path: Path, kind: str, table: Table) -> None:
    """Write `table` as TOML, after the header of a `kind` file."""
    write_text(path, tomli_w.dumps(create_header(kind) | table))


def write_json(path: Path, kind: str, table: Table) -> None:
    """Write `table` as indented JSON, after the header of a `kind` file."""
    # With `indent`, json.dumps uses an encoder that is several times slower.
    write_text(path, msgspec.json.format(json.dumps(create_header(kind) | table), indent=1) + "\n")


def encode_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Return `rows` as UTF-8 CSV in which no text cell is a spreadsheet formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_escape_formula, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a header row of `columns`, then `rows`."""
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(encode_csv([columns, *rows]))


def _escape_formula(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
