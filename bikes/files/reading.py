"""Parsing of TOML and JSON files into tables, and their format headers."""

import json
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from bikes.files.errors import InputError, translate_os_errors
from bikes.files.locking import retry_while_locked

FORMAT_VERSION = 1
MAX_BYTES = 32 * 2**20

type Table = dict[str, Any]


def read_toml(path: Path, kind: str) -> Table:
    """Return the body of the `kind` file at `path`. Raises `InputError` if it is invalid."""
    return _strip_header(_parse_file(path, "TOML", tomllib.loads, MAX_BYTES), kind, path)


def read_json(path: Path, kind: str, max_bytes: int = MAX_BYTES) -> Table:
    """Like `read_toml`, for a JSON file of at most `max_bytes`."""
    return _strip_header(_parse_file(path, "JSON", json.loads, max_bytes), kind, path)


def read_text(path: Path, language: str, max_bytes: int = MAX_BYTES, errors: str = "strict") -> str:
    """Return the UTF-8 text of `path`. Raises `InputError` if it is unreadable, large or empty."""
    with translate_os_errors(path, "read"):
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path}: the file is over the limit of {max_bytes // 2**20} MB")
        try:
            text = retry_while_locked(path, lambda: path.read_text("utf-8-sig", errors), "read")
        except UnicodeDecodeError:
            raise InputError(f"{path}: expected {language} text, saved as UTF-8") from None
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    return text


def read_bytes(path: Path) -> bytes:
    """Return the contents of `path`, which are empty if it does not exist. Raises `InputError`."""
    with translate_os_errors(path, "read"), suppress(FileNotFoundError):
        return retry_while_locked(path, path.read_bytes, "read")
    return b""


def _parse_file(path: Path, language: str, parse: Callable[[str], Any], max_bytes: int) -> Table:
    text = read_text(path, language, max_bytes)
    try:
        table = parse(text)
    except (ValueError, RecursionError) as error:
        cause = f"it is truncated, malformed or another kind of file ({error})"
        raise InputError(f"{path}: not valid {language}; {cause}") from None
    if not isinstance(table, dict):
        raise InputError(f"{path}: expected named fields, found a bare {type(table).__name__}")
    return normalize_keys(table, path)


def normalize_keys(table: Table, source: object) -> Table:
    """Map keys such as `Weight-Step` to `weight_step`. Raises `InputError` if two collide."""
    normalized: Table = {}
    for key, value in table.items():
        if (name := key.lower().replace("-", "_")) in normalized:
            raise InputError(f"{source}: {key}: given twice")
        normalized[name] = value
    return normalized


def create_header(kind: str) -> Table:
    """Return the first fields of every written file of `kind`."""
    return {"format": kind, "version": FORMAT_VERSION}


def _strip_header(table: Table, kind: str, path: Path) -> Table:
    """Check and remove `format` and `version`, which are optional in hand-written files."""
    actual_kind = str(table.pop("format", kind)).lower()
    version = table.pop("version", FORMAT_VERSION)
    if actual_kind != kind:
        raise InputError(f"{path}: format: this is a {actual_kind} file, not a {kind} file")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path}: version: written in format {version} by a newer release; "
            f"this one reads format {FORMAT_VERSION}, so please upgrade"
        )
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(f"{path}: version: expected {FORMAT_VERSION}, got {version!r}")
    return table
