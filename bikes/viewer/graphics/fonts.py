"""Finds a font for each piece of text. DejaVu comes first, as it is the same on every system."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import batched, groupby
from pathlib import Path

from PIL import ImageFont, features

from bikes.files.errors import InputError

_MAX_RUN_LENGTH = 24  # characters, so that a run fits a row of the atlas
_SHAPED_SCRIPTS = range(0x590, 0x1D00)  # Hebrew, Arabic, and those of South and South-East Asia
_PROBE_SIZE = 16
_UNASSIGNED = "\U0010fffd"  # every font draws it as its missing glyph


@cache
def find_main_font(bold: bool) -> Path:
    """Return the path of matplotlib's DejaVu. Raises `InputError` if it is missing."""
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    spec = find_spec("matplotlib")
    path = Path(spec.origin if spec and spec.origin else "").parent / "mpl-data/fonts/ttf" / name
    if not path.is_file():
        raise InputError(f"the font {name} is missing; reinstall matplotlib, or use --headless")
    return path


def split_runs(text: str) -> list[str]:
    """Split `text` into single characters, and runs of scripts whose letters join or reorder."""
    if text.isascii():
        return list(text)
    text, runs = unicodedata.normalize("NFC", text), list[str]()
    is_shaped = [ord(character) in _SHAPED_SCRIPTS for character in text]
    for index in range(1, len(text) - 1):  # the order of words depends on the script too
        is_shaped[index] |= text[index] == " " and is_shaped[index - 1] and is_shaped[index + 1]
    for is_run, group in groupby(zip(is_shaped, text, strict=True), key=lambda pair: pair[0]):
        characters = (character for _, character in group)
        runs += map("".join, batched(characters, _MAX_RUN_LENGTH if is_run else 1, strict=False))
    return runs


def select_font(run: str, size: int, bold: bool) -> tuple[ImageFont.FreeTypeFont, str]:
    """Return a font of `size` px for a result of `split_runs`, and the text to draw with it."""
    path = find_main_font(bold) if run.isascii() else _find_font_for(run[0], bold)
    is_shaped = len(run) > 1 and bool(features.check("raqm"))
    is_reversed = not is_shaped and unicodedata.bidirectional(run[0]) in ("R", "AL")
    return _load_font(path, size, is_shaped), run[::-1] if is_reversed else run


@lru_cache(maxsize=64)
def _load_font(path: Path, size: int, is_shaped: bool = False) -> ImageFont.FreeTypeFont:
    layout = ImageFont.Layout.RAQM if is_shaped else ImageFont.Layout.BASIC
    return ImageFont.truetype(path, size, layout_engine=layout)


@lru_cache(maxsize=4096)
def _find_font_for(character: str, bold: bool) -> Path:
    for path in _iterate_fonts(bold) if character.isprintable() else ():
        with suppress(OSError):  # a missing file, or a font of fixed sizes
            font = _load_font(path, _PROBE_SIZE)
            if bytes(font.getmask(character)) != bytes(font.getmask(_UNASSIGNED)):
                return path
    return find_main_font(bold)


def _iterate_fonts(bold: bool) -> Iterator[Path]:
    yield find_main_font(bold)
    yield find_main_font(bold=False)
    yield from _list_system_fonts()


@cache
def _list_system_fonts() -> list[Path]:
    from matplotlib.font_manager import findSystemFonts  # slow to import, and rarely needed

    paths = [path for path in map(Path, findSystemFonts()) if "lastresort" not in path.stem.lower()]
    return sorted(paths, key=lambda path: ("Regular" not in path.stem, len(path.stem), path))
