"""How the loaded plug-ins enter the settings, and the check that settings have theirs."""

from pathlib import Path

from bikes.files.errors import InputError, format_suggestion
from bikes.plugins import compute_plugin_digest, loaded_plugins, plugin_rewards, plugin_sensors
from bikes.settings.schema import Layer, PluginSettings, Settings


def create_plugin_layer(settings: Settings, adds_sensors: bool = True) -> Layer:
    """Return a layer that adds the loaded plug-ins' sensors and terms to those of `settings`.

    It is empty if `settings` were made with the same code, or need a plug-in that is not loaded.
    """
    previous, digest = settings.plugins, compute_plugin_digest()
    if not loaded_plugins or digest == previous.digest or _find_missing(previous):
        return "--plugin", {}
    sensors, weights = list(previous.sensors), dict(previous.rewards)
    for plugin in loaded_plugins:
        sensors += [name for name in plugin.sensors if adds_sensors and name not in sensors]
        weights = plugin.weights | weights
    files = [plugin.path for plugin in loaded_plugins]
    table = {"sensors": sensors, "rewards": weights, "files": files, "digest": digest}
    return "--plugin", {"plugins": table}


def require_plugins(settings: PluginSettings) -> None:
    """Raise an `InputError` that names the option to give, unless all of `settings` is loaded."""
    for kind, name in _find_missing(settings):
        loaded_names = {Path(plugin.path).name for plugin in loaded_plugins}
        files = [file for file in settings.files if Path(file).name not in loaded_names]
        known = plugin_sensors if kind == "sensor" else plugin_rewards
        if known and not files:
            hint = format_suggestion(name, known)
            raise InputError(f"plugins.{kind}s: no --plugin defines the {kind} '{name}'; {hint}")
        options = " ".join(f"--plugin {file}" for file in files or ["FILE.py, which defines it"])
        raise InputError(f"the {kind} '{name}' comes from a plug-in; give {options}")


def _find_missing(settings: PluginSettings) -> list[tuple[str, str]]:
    missing = [("sensor", name) for name in settings.sensors if name not in plugin_sensors]
    terms = (name for name, weight in settings.rewards.items() if weight)
    return missing + [("reward", name) for name in terms if name not in plugin_rewards]
