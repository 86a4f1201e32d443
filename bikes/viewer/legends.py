"""What the colours, marks and gauges of each scene mean, for the help."""

from typing import NamedTuple

from bikes.dunes.rules.endings import ENDINGS
from bikes.dunes.rules.standard import STALL_DISTANCE, STALL_SECONDS
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.settings.schema import Settings
from bikes.viewer.graphics import style
from bikes.viewer.graphics.style import Colour, parse_colour
from bikes.viewer.palette import PALETTE


class LegendEntry(NamedTuple):
    symbol: str
    colour: Colour
    text: str


class Legend(NamedTuple):
    entries: list[LegendEntry]  # two to a row
    rows: dict[str, list[LegendEntry]]  # short entries, by the title of their row


_NETWORK = LegendEntry("━", style.NEGATIVE, "Network: wider is stronger; lit neurons are active")
_GENES = [
    LegendEntry("+", style.ADDED, "new"),
    LegendEntry("−", style.LOST, "lost"),
    LegendEntry("≈", style.WHITE, "among the three most changed weights"),
]


def create_dunes_legend(settings: Settings) -> Legend:
    """Return the legend for the track of `settings`."""
    stall = f"Stalls in: a bike must gain {STALL_DISTANCE:g} m every {STALL_SECONDS:g} s"
    entries = [
        LegendEntry(
            "●", parse_colour(PALETTE[2]), "A bike's colour is its species: similar networks"
        ),
        LegendEntry("●", style.WHITE, "The white ghost is the champion, the best so far"),
        LegendEntry("★", style.GOLD, "The record: the furthest ride of any generation"),
        LegendEntry("•", style.POSITIVE, "Dots and rays: the ground that the bike senses"),
        _NETWORK,
        LegendEntry("▬", style.POSITIVE, "Motor, and the aerial: blue drives, orange brakes"),
        LegendEntry("▬", parse_colour("#7fd6a8"), stall),
        LegendEntry("━", style.GOLD, "Progress: the best and mean ride, by generation"),
    ]
    endings = [LegendEntry(ending.symbol, style.TEXT, ending.label) for ending in ENDINGS.values()]
    kinds = [
        LegendEntry(k.symbol, parse_colour(k.colour), k.label) for k in OBSTACLE_KINDS.values()
    ]
    return Legend(entries, {"Obstacles": kinds, "Endings": endings, "Genes": _GENES})


def create_arena_legend(settings: Settings) -> Legend:
    """Return the legend for the brain of `settings`."""
    group = "species" if settings.arena.brain == "neat" else "parent"
    entries = [
        LegendEntry("●", parse_colour(PALETTE[0]), f"A sprite's colour shows its {group}"),
        LegendEntry("●", style.WHITE, "The white sprite is the champion, the best so far"),
        LegendEntry("●", parse_colour("#ff5d73"), "The greedy pilot is a script, for comparison"),
        LegendEntry("◉", parse_colour("#8dffcf"), "Checkpoints, and the ring that picks one up"),
        LegendEntry("┄", style.WHITE, "The followed sprite's target"),
        _NETWORK,
    ]
    return Legend(entries, {"Genes": _GENES})
