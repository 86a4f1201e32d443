"""Text descriptions of a champion, and of a crossover."""

from collections import Counter

from bikes.files.text import replace_unprintable
from bikes.files.validation import Record, list_non_defaults
from bikes.genetics.crossover import Crossover
from bikes.runs.champion import Champion
from bikes.runs.provenance import list_plugin_options
from bikes.runs.shell import join_command


def describe_validation(champion: Champion) -> str:
    """Return the validation results of `champion` as a phrase."""
    origin, scene, count = champion.origin, champion.scene, champion.origin.validation_courses
    if count and not champion.is_origin_current:
        return "its results predate this release's rules; `evaluate` measures it again"
    if not count:
        reason = ": on trial, as validation starts after the warm-up" if origin.generation else ""
        return f"no validation results{reason}"
    text = f"{100 * origin.success:.3g}% of {scene.success_label}"
    if scene.is_endless(champion.settings):
        text = f"a mean distance of {origin.progress:.0f} {scene.progress_unit}"
    elif scene.get_track(champion.settings) is not None:  # a track is either finished or not
        text += f" ({round(origin.success * count)} of {count})"
    if origin.pace:
        text += f" at {origin.pace:.1f} m/s"
    if scene.has_custom_rewards(champion.settings):
        text = f"a mean reward of {origin.reward:.2f}; {text}"
    if not scene.has_varied_courses(champion.settings):
        return f"{text}, on the one course that it trained on"
    return f"{text}, on {_format_count(count, 'validation course')}"


def describe_champion(champion: Champion) -> list[tuple[str, str]]:
    """Return the properties of `champion` as labels and printable text."""
    genome, settings, scene = champion.genome, champion.settings, champion.scene
    size = f"{_format_count(genome.hidden_count, 'hidden neuron')}, {len(genome.weights)} weights"
    rows = [
        ("Genome", champion.name),
        ("Scene", f"{scene.name}, rules version {scene.rules_version}"),
        ("Network", f"{size}, {scene.get_activation(champion.agent)}"),
        ("Sensors", ", ".join(scene.get_input_names(champion.agent))),
        ("Outputs", ", ".join(scene.output_names)),
        *((name.title(), _describe_section(getattr(settings, name))) for name in scene.sections),
    ]
    rows += _describe_optional_settings(champion)
    if generation := champion.origin.generation:
        rows.append(("Champion", f"from generation {generation}: {describe_validation(champion)}"))
    else:
        rows.append(("Validation", describe_validation(champion)))
    if champion.is_origin_current:
        rows += [("Made by", command) for command in champion.origin.commands]
    return [(label, replace_unprintable(text)) for label, text in rows]


def describe_crossover(crossover: Crossover, names: tuple[str, str]) -> list[str]:
    """Return the aligned genes of the parents `names` and of their child, as printable lines."""
    genes = crossover.genes
    width = max(len(gene.name) for gene in genes)

    def format_weight(weight: float | None) -> str:
        return "·" if weight is None else f"{weight:+.3g}"

    lines = [f"A: {names[0]}", f"B: {names[1]}", ""]
    lines.append(f"{'Gene':<{width}}{'A':>10}{'B':>10}{'Child':>10}  From")
    for gene in genes:
        weights = "".join(f"{format_weight(w):>10}" for w in (gene.first, gene.second, gene.child))
        lines.append(f"{gene.name:<{width}}{weights}  {gene.source}")
    only_first = sum(gene.second is None for gene in genes)
    only_second = sum(gene.first is None for gene in genes)
    counts = Counter(gene.source for gene in genes)
    lines += [
        "",
        *(f"Hidden neuron {label}" for label in crossover.neurons.values() if "(" in label),
        f"{len(genes) - only_first - only_second} genes have the same history in both; "
        f"{only_first} are only in A, and {only_second} only in B.",
        f"Before mutation, this child blends {counts['both']}, takes {counts['A']} from A and "
        f"{counts['B']} from B, and leaves out {counts['neither']}.",
    ]
    return list(map(replace_unprintable, lines))


def _describe_optional_settings(champion: Champion) -> list[tuple[str, str]]:
    settings, plugins = champion.settings, champion.settings.plugins
    rewards = list_non_defaults(settings.rewards) | plugins.rewards
    rows = [
        ("Disabled", ", ".join(settings.disabled_sensors)),
        ("Rewards", ", ".join(f"{name} = {value:g}" for name, value in rewards.items())),
        ("Needs", join_command(list_plugin_options(plugins.files))),
    ]
    return [(label, text) for label, text in rows if text]


def _describe_section(section: Record) -> str:
    """Return the `name` of a settings section, if it has one, and its non-default values."""
    values = list_non_defaults(section)
    parts = [section.name] if hasattr(section, "name") else []
    parts += [f"{len(values.pop(key)):,} {key}" for key in ("points", "obstacles") if key in values]
    parts += [f"{key} = {value}" for key, value in values.items() if key != "name"]
    return ", ".join(parts) or "default settings"


def _format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
