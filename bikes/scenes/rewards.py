"""The rewards that the settings ask for on the dunes."""

from collections.abc import Mapping

from bikes.dunes.rules.rewards import BUILT_IN_TERMS, DEFAULT_WEIGHTS, RewardRules, get_term
from bikes.dunes.rules.standard import Rules
from bikes.dunes.terrain.track import Track
from bikes.settings.plugins import require_plugins
from bikes.settings.schema import Settings


def get_weights(settings: Settings) -> dict[str, float]:
    """Return the non-zero weight of each term that can be earned under `settings`."""
    weights = {name: getattr(settings.rewards, name) for name in BUILT_IN_TERMS}
    weights["level_fall"] *= settings.track.bottomless
    weights |= settings.plugins.rewards
    return {name: weight for name, weight in weights.items() if weight}


def create_scoring_rules(settings: Settings, track: Track) -> Rules:
    """Return the rules for one ride on `track`. The default rewards measure nothing extra."""
    if (weights := get_weights(settings)) == DEFAULT_WEIGHTS:
        return Rules(track, settings.rewards.fall_ticks)
    require_plugins(settings.plugins)
    return RewardRules(track, weights, settings.rewards.fall_ticks)


def label_terms(terms: Mapping[str, float]) -> dict[str, float]:
    """Return `terms` by label and unit, as experiments name their measures."""
    return {", ".join(filter(None, get_term(name)[:2])): value for name, value in terms.items()}


def format_terms(terms: Mapping[str, float]) -> list[tuple[str, str]]:
    """Return the label of each of `terms`, and its value with its unit."""
    return [
        (
            get_term(name).label,
            f"{round(value, 2 if abs(value) < 10 else 1):g} {get_term(name).unit}".strip(),
        )
        for name, value in terms.items()
    ]
