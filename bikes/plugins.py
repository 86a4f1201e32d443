"""Plug-ins: Python files that register sensors and reward terms.

Only `load_plugin` runs one. Data files hold the names that a plug-in defines, never its code.
"""

import math
import os
import re
import sys
import traceback
from collections.abc import Callable
from functools import partial
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from bikes.files.errors import InputError, translate_os_errors
from bikes.files.text import replace_surrogates
from bikes.files.validation import compute_digest

NAME_PATTERN = r"^[a-z][a-z0-9_ ]{0,28}[a-z0-9]$"
MAX_WEIGHT = 1000.0

type StateFunction = Callable[[Any], float]  # takes a `BikeState`


class Plugin(NamedTuple):
    """A loaded file, and the names that it registered."""

    path: str  # as the user gave it
    source: bytes
    sensors: tuple[str, ...]
    weights: dict[str, float]  # the default of each reward term


loaded_plugins: list[Plugin] = []
plugin_sensors: dict[str, StateFunction] = {}
plugin_rewards: dict[str, StateFunction] = {}
_default_weights: dict[str, float] = {}


def register_sensor[F: StateFunction](name: str) -> Callable[[F], F]:
    """Return a decorator that adds the sensor `name`. Raises `InputError` for an invalid name.

    The function maps a `BikeState` to a reading from 0 to 1, where 0.5 is neutral.
    """
    return _create_decorator(plugin_sensors, "sensor", name, 0.0, 1.0)


def register_reward[F: StateFunction](name: str, weight: float = 1.0) -> Callable[[F], F]:
    """Return a decorator that adds the reward term `name`, with the default `weight`.

    The function maps a `BikeState` to a rate per second, which is integrated over the ride.
    Raises `InputError` for an invalid argument.
    """
    decorator = _create_decorator(plugin_rewards, "reward", name, -1e9, 1e9)
    if not (isinstance(weight, Real) and math.fabs(weight) <= MAX_WEIGHT):
        raise InputError(f"weight must be a number within ±{MAX_WEIGHT:g}, got {weight!r}")
    _default_weights[name] = float(weight)
    return decorator


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run the Python file `path`, unless it is loaded already. Raises `InputError` if it fails."""
    if Path(path).suffix.lower() != ".py":
        raise InputError(f"{path}: a plug-in's name must end in .py")
    with translate_os_errors(Path(path), "read"):
        source = Path(path).read_bytes()
    source = source.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    _execute_source(replace_surrogates(os.fspath(path)), source)


def unload_plugins() -> None:
    """Forget every plug-in, so that an edited one can be loaded again."""
    for registry in (loaded_plugins, plugin_sensors, plugin_rewards, _default_weights):
        registry.clear()


def compute_plugin_digest() -> str:
    """Return a hash of the loaded plug-ins' code, independent of their paths and order."""
    return compute_digest(sorted(plugin.source for plugin in loaded_plugins))


def bind_plugins[T](function: Callable[..., T]) -> Callable[..., T]:
    """Return `function` for another process, which first loads the plug-ins of this one.

    The source is sent, so a worker needs no file, and a later edit cannot make it disagree.
    """
    sources = [(plugin.path, plugin.source) for plugin in loaded_plugins]
    return partial(_call_with_plugins, sources, function) if sources else function


def _call_with_plugins[T](
    sources: list[tuple[str, bytes]], function: Callable[..., T], *arguments: object
) -> T:
    if sources != [(plugin.path, plugin.source) for plugin in loaded_plugins]:
        unload_plugins()  # a cluster's worker outlives one command
        for path, source in sources:
            _execute_source(path, source)
    return function(*arguments)


def _execute_source(path: str, source: bytes) -> None:
    if any(plugin.source == source for plugin in loaded_plugins):
        return
    sensor_count, reward_count = len(plugin_sensors), len(plugin_rewards)
    module = ModuleType(f"bikes_plugin_{len(loaded_plugins)}")
    module.__file__, sys.modules[module.__name__] = path, module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        for registry, count in ((plugin_sensors, sensor_count), (plugin_rewards, reward_count)):
            for name in list(registry)[count:]:
                del registry[name]
        raise InputError(_describe_error(path, error)) from error
    sensors, rewards = tuple(plugin_sensors)[sensor_count:], tuple(plugin_rewards)[reward_count:]
    if not (sensors or rewards):
        raise InputError(f"{path}: it calls neither register_sensor nor register_reward")
    weights = {name: _default_weights[name] for name in rewards}
    loaded_plugins.append(Plugin(path, source, sensors, weights))


def _create_decorator[F: StateFunction](
    registry: dict[str, StateFunction], kind: str, name: str, low: float, high: float
) -> Callable[[F], F]:
    if not (isinstance(name, str) and re.fullmatch(NAME_PATTERN, name)):
        expected = "2 to 30 lower-case letters, digits, spaces or underscores"
        raise InputError(f"a {kind}'s name must be {expected}, got {name!r}")
    if name in registry:
        raise InputError(f"the {kind} '{name}' is already registered")

    def register(function: F) -> F:
        path = sys._getframe(1).f_code.co_filename

        def call_checked(state: Any) -> float:
            try:
                value = function(state)
                number = float(value) if hasattr(value, "__float__") else math.nan
            except Exception as error:
                raise InputError(
                    f"{_describe_error(path, error)} (in the {kind} '{name}')"
                ) from error
            if not low <= number <= high:
                expected = f"a number from {low:g} to {high:g}"
                raise InputError(
                    f"{path}: the {kind} '{name}' must return {expected}, got {value!r}"
                )
            return number

        registry[name] = call_checked
        return function

    return register


def _describe_error(path: str, error: BaseException) -> str:
    """Return `error`, after the last line of the file `path` that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {frame.lineno}" for frame in frames if frame.filename == path]
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{path}{''.join(lines[-1:])}: {kind}{error}"
