"""Conversion of values from Python callers to the hashable built-in values that records hold."""

import os
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr

from bikes.files.validation import is_float_table


def convert_value(value: Any) -> Any:
    """Return `value` with numpy scalars as numbers, lists and arrays as tuples, paths as text."""
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return tuple(map(tuple if is_float_table(value) else convert_value, value))
    if isinstance(value, dict):
        return {key: convert_value(item) for key, item in value.items()}
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def convert_fields(record: Struct) -> None:
    """Apply `convert_value` to each field of `record`. Call it only from `__post_init__`."""
    for name in record.__struct_fields__:
        if type(value := getattr(record, name)) is not float:
            force_setattr(record, name, convert_value(value))
