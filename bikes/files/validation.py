"""Conversion between tables and validated records, with errors that name the field."""

import hashlib
import math
import re
import reprlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any

import msgspec
from msgspec import inspect

from bikes.files.errors import InputError, format_suggestion, prefix_errors
from bikes.files.reading import Table, normalize_keys
from bikes.files.text import replace_surrogates

_get_type_info: Callable[[type], inspect.Type] = cache(inspect.type_info)
_MESSAGE_REPLACEMENTS = {
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "Object missing required field": "missing field",
    "`": "",
}


class _UnknownKeyError(Exception):
    """Its arguments are the dotted key, and the valid keys of its table."""


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A frozen record whose fields declare their own constraints."""


def to_table(record: msgspec.Struct) -> Table:
    """Return `record` as nested built-in values, under its stored keys."""
    table: Table = msgspec.to_builtins(record)
    return table


def list_non_defaults(record: msgspec.Struct) -> Table:
    """Return the fields of `record` that differ from its type's defaults."""
    defaults = to_table(type(record)())
    return {key: value for key, value in to_table(record).items() if value != defaults[key]}


def compute_digest(value: object) -> str:
    """Return a short hash of `value`, which must be encodable as JSON."""
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:12]


def is_float_table(rows: list[Any] | tuple[Any, ...]) -> bool:
    """Return whether `rows` are lists or tuples of finite floats, at C speed.

    A track may have 100,000 points, and such rows need no conversion value by value.
    """
    return (
        set(map(type, rows)) <= {list, tuple}
        and set(map(type, chain.from_iterable(rows))) == {float}
        and all(map(math.isfinite, chain.from_iterable(rows)))
    )


def validate[T](value: object, record_type: type[T], source: object) -> T:
    """Convert `value` to `record_type`, or raise an `InputError` naming `source` and the field."""
    with prefix_errors(source):
        try:
            normalized = _normalize_value(value, _get_type_info(record_type), "")
            return msgspec.convert(normalized, record_type)
        except _UnknownKeyError as error:
            path, siblings = error.args
            hint = _suggest_key(path.rpartition(".")[2], siblings, _get_type_info(record_type))
            raise InputError(f"{path}: unknown key; {hint}") from None
        except msgspec.ValidationError as error:
            cause, _, location = str(error).partition(" - at `$")
            for original, replacement in _MESSAGE_REPLACEMENTS.items():
                cause = cause.replace(original, replacement)
            cause = re.sub("^Expected", "expected", cause)
            if re.search("[<>]=? ", cause):  # msgspec states a bound, but not the value
                cause += f", got {reprlib.repr(_look_up(normalized, location))}"
            raise InputError(": ".join(filter(None, [location.strip(".`"), cause]))) from None


def _look_up(value: Any, location: str) -> Any:
    """Return the part of `value` at `location`, such as `.points[3]`, as far as it leads."""
    with suppress(LookupError, TypeError):
        for key in re.findall(r"\w+", location):
            value = value[int(key) if key.isdigit() else key]
    return value


def _normalize_value(value: Any, kind: inspect.Type, location: str) -> Any:
    """Accept any letter case and 150.0 for 150; reject what msgspec allows or reports poorly."""
    if isinstance(value, float) and not math.isfinite(value):
        cause = "NaN is not a number" if math.isnan(value) else "infinity is out of range"
        raise InputError(f"{location}: {cause}; give a finite number")
    kind = _strip_metadata(kind)
    match kind, value:
        case inspect.FloatType(), _:
            return value
        case inspect.StrType(), str():
            return replace_surrogates(value)
        case inspect.UnionType(types=(optional, inspect.NoneType())), _:
            return _normalize_value(value, optional, location)
        case inspect.StructType(), dict():
            return _normalize_fields(value, kind, location)
        case inspect.LiteralType(), str():
            if value.lower() not in kind.values:
                hint = format_suggestion(value, map(str, kind.values))
                raise InputError(f"{location}: unknown value '{value}'; {hint}")
            return value.lower()
        case inspect.IntType(), float() if value.is_integer():
            return int(value)
        case inspect.VarTupleType(item_type=item_type, max_length=limit), list() | tuple():
            if limit is not None and len(value) > limit:
                raise InputError(f"{location}: {len(value):,} is over the limit of {limit:,}")
            if _is_float_tuple(item_type) and is_float_table(value):
                return value
            return [_normalize_value(v, item_type, f"{location}[{i}]") for i, v in enumerate(value)]
        case inspect.TupleType(item_types=types), list() | tuple() if len(value) == len(types):
            return [_normalize_value(*pair, location) for pair in zip(value, types, strict=True)]
    return value


def _strip_metadata(kind: inspect.Type) -> inspect.Type:
    return kind.type if isinstance(kind, inspect.Metadata) else kind


def _is_float_tuple(kind: inspect.Type) -> bool:
    return isinstance(kind, inspect.TupleType) and all(
        isinstance(_strip_metadata(each), inspect.FloatType) for each in kind.item_types
    )


def _normalize_fields(table: Table, kind: inspect.StructType, location: str) -> Table:
    fields = {field.encode_name: field.type for field in kind.fields}
    if kind.tag_field:
        fields[kind.tag_field] = inspect.AnyType()
    normalized: Table = {}
    for name, value in normalize_keys(table, location or "top level").items():
        path = f"{location}.{name}".lstrip(".")
        if name not in fields:
            raise _UnknownKeyError(path, list(fields))
        normalized[name] = _normalize_value(value, fields[name], path)
    return normalized


def _suggest_key(name: str, siblings: list[str], root: inspect.Type) -> str:
    """Prefer another section of `root` that has the key `name` to a similar key in `siblings`."""
    hints = []
    for field in getattr(root, "fields", ()):
        if field.encode_name == name:
            hints.append(f"'{name}' at the top level, above any [section]")
        if any(inner.encode_name == name for inner in getattr(field.type, "fields", ())):
            hints.append(f"'{field.encode_name}.{name}'")
    return f"did you mean {' or '.join(hints)}?" if hints else format_suggestion(name, siblings)
