"""Track points from a CSV file of distance and height, as spreadsheets save it."""

import csv
import re
from pathlib import Path

from bikes.dunes.hull import Point
from bikes.files.errors import InputError, prefix_errors
from bikes.files.reading import read_text

_DELIMITERS = "\t;,"  # a comma comes last, as it may be a decimal mark
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_METRES_PER_UNIT = {"km": 1000.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "feet": 0.3048}
_METRES_PER_UNIT |= {"mi": 1609.344, "miles": 1609.344}
_HEIGHT_WORDS = {"y", "z", "height", "elevation", "altitude"}

type _Row = tuple[int, list[str]]  # a line number, and its cells that are not empty


def read_profile_csv(path: Path) -> dict[int, Point]:
    """Return the points in `path` in m, by line number. Raises `InputError` if it is invalid.

    Rows before the first number are titles. The last of them may name the columns and units.
    """
    text = read_text(path, "CSV", errors="replace")  # only titles can be other than ASCII
    with prefix_errors(path):
        if "\0" in text:
            raise InputError("expected CSV text, saved as UTF-8")
        delimiter, rows = _split_rows(text)
        first = next((i for i, (_, cells) in enumerate(rows) if _starts_with_digit(cells)), None)
        if first is None:
            raise InputError("there is no row of two numbers, a distance and a height in m")
        titles = rows[first - 1][1][:2] if first and len(rows[first - 1][1]) > 1 else ["", ""]
        words = [set(re.findall(r"[a-z]+", title.lower())) for title in titles]
        x_column, y_column = (1, 0) if words[0] & _HEIGHT_WORDS else (0, 1)
        scales = [next((m for u, m in _METRES_PER_UNIT.items() if u in w), 1.0) for w in words]
        mark = _find_decimal_mark(rows[first:], delimiter)
        points = {}
        for line, cells in rows[first:]:
            if len(cells) < 2 or any(map(_NUMBER.fullmatch, cells[2:])):  # text is a note
                raise InputError(
                    f"line {line}: expected a distance and a height, got {cells!r:.80}"
                )
            values = [
                _parse_number(c, mark, line) * s for c, s in zip(cells[:2], scales, strict=True)
            ]
            points[line] = values[x_column], values[y_column]
        return points


def _split_rows(text: str) -> tuple[str, list[_Row]]:
    """Return the delimiter that gives the most pairs of numbers, and the rows that have cells."""
    tables = {}
    # An absent delimiter gives no pairs. The first stays, as it is the result if none gives any.
    for delimiter in (each for each in _DELIMITERS if each in text or each == _DELIMITERS[0]):
        reader = csv.reader(
            text.replace("−", "-").splitlines(), delimiter=delimiter, skipinitialspace=True
        )
        try:
            rows = [(reader.line_num, [c.strip() for c in row if c.strip()]) for row in reader]
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: not valid CSV ({error})") from None
        tables[delimiter] = [row for row in rows if row[1] and not row[1][0].startswith("#")]
    return max(
        tables.items(),
        key=lambda item: sum(len(cells) > 1 and _starts_with_digit(cells) for _, cells in item[1]),
    )


def _starts_with_digit(cells: list[str]) -> bool:
    """Return whether `cells` are data, valid or not, and not a title such as `2027 survey`."""
    return any(map(_NUMBER.fullmatch, cells)) or all(
        re.match(r"[+-]?\d", c) for c in cells[1:] or [""]
    )


def _find_decimal_mark(rows: list[_Row], delimiter: str) -> str:
    """Raises `InputError` if every mark could also separate thousands."""
    marked = [(line, c) for line, cells in rows for c in cells[:2] if "." in c or "," in c]
    for _, cell in marked:
        if not _GROUPED_NUMBER.fullmatch(cell):
            return "," if "," in cell else "."
    for line, cell in marked:
        if "," in cell or delimiter == ";":
            advice = "remove any thousands separator, or add a fourth decimal"
            raise InputError(f"line {line}: '{cell}' is ambiguous; {advice}")
    return "."


def _parse_number(cell: str, decimal_mark: str, line: int) -> float:
    if not _NUMBER.fullmatch(cell) or ".,".replace(decimal_mark, "") in cell:
        raise InputError(
            f"line {line}: expected a number such as 2{decimal_mark}5, got {cell!r:.40}"
        )
    return float(cell.replace(",", "."))
