"""Lookup of tracks and genomes by path or bare name."""

import logging
import os
import re
from functools import cache
from pathlib import Path
from typing import Literal

from bikes.files.errors import InputError, format_suggestion

Kind = Literal["track", "genome"]
_SUFFIXES = {"track": (".csv", ".toml"), "genome": (".json",)}  # a later one wins
_PACKAGE = Path(__file__).resolve().parents[1]


def list_shipped_files(kind: Kind) -> dict[str, Path]:
    """Return the installation's files of `kind`, by bare name."""
    installed = _PACKAGE / f"{kind}s"
    return _list_files(kind, installed if installed.is_dir() else _PACKAGE.parent / installed.name)


def list_named_files(kind: Kind) -> dict[str, Path]:
    """Like `list_shipped_files`, with the working directory's files shadowing shipped ones."""
    return list_shipped_files(kind) | _list_files(kind, Path(f"{kind}s"))


def _list_files(kind: Kind, directory: Path) -> dict[str, Path]:
    """A name is in lower case, unless two files differ only in case."""
    paths = {
        path.stem: path
        for suffix in _SUFFIXES[kind]
        for path in sorted(directory.glob(f"[!.]*{suffix}", case_sensitive=False), key=str)
    }
    files = {name.lower(): paths[name] for name in sorted(paths)}
    return files | {name: path for name, path in paths.items() if files[name.lower()] != path}


def report_shadowing(kind: Kind, name: str | Path, path: Path) -> None:
    """Log a warning if `name` resolved to `path` although a shipped file has that name."""
    shipped = list_shipped_files(kind).get(str(name).lower())
    if shipped and shipped.resolve() != path.resolve():
        _warn_once(f"Using {path}, which hides the shipped {kind} '{name}'.", Path.cwd())


@cache
def _warn_once(message: str, working_directory: Path) -> None:
    logging.getLogger(__name__).warning(message)


def find_file(kind: Kind, name: str | Path) -> Path:
    """Resolve `name`, a path or a bare name. Raises `InputError` if there is no such file."""
    if os.path.isfile(name):
        report_shadowing(kind, name, Path(name))
        return Path(name)
    paths = list_named_files(kind)
    bare_name = re.sub(f"(?i){re.escape(_SUFFIXES[kind][-1])}$", "", str(name))
    bare_name = bare_name if bare_name in paths else bare_name.lower()
    if bare_name not in paths:
        hint = format_suggestion(bare_name, paths)
        raise InputError(f"{name}: there is no such {kind} or file; {hint}")
    report_shadowing(kind, bare_name, paths[bare_name])
    return paths[bare_name]
