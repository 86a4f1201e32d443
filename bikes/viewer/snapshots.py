"""The immutable values that playbacks produce and renderers draw. Points are x + iy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bikes.arena.settings import ArenaSettings
from bikes.dunes import Bike, Outcome, Track
from bikes.dunes.physics import Pose
from bikes.genetics.genes import GeneNames
from bikes.scenes.base import Agent
from bikes.scenes.diagram import Diagram, build_diagram
from bikes.viewer.graphics.style import WHITE, Colour

FADE_SECONDS = 2.5  # for which a bike stays visible after its ride has ended

type Floats = NDArray[np.float64]
type Points = NDArray[np.complex128]
type Fields = Sequence[tuple[str, str]]  # names and values, for a panel


@dataclass(frozen=True, eq=False)
class DisplayedAgent:
    """An agent and its appearance. It is compared by identity."""

    spec: Agent
    label: str
    colour: Colour
    is_named: bool = False  # drawn in full detail, with its label
    is_ghost: bool = False  # simulated, but not ranked
    controller: Callable[[], float] | None = None  # supplies the output in place of the network
    member: tuple[int, int] | None = None  # its generation and index, if it was bred

    @cached_property
    def diagram(self) -> Diagram:
        return build_diagram(self.spec)

    @cached_property
    def gene_names(self) -> GeneNames:
        return GeneNames(self.spec)


def create_champion_ghost(spec: Agent) -> DisplayedAgent:
    return DisplayedAgent(spec, "champion", WHITE, is_named=True, is_ghost=True)


class Standing(NamedTuple):
    """A row of the leaderboard."""

    agent: DisplayedAgent
    value: float  # higher leads
    text: str
    ending: str | None = None


class Focus(NamedTuple):
    """The situation of the followed bike, which sets the automatic playback speed."""

    x: float  # m
    seconds: float  # since the playback began
    is_at_obstacle: bool
    is_crashing: bool
    best: float  # m, the furthest that any bike has come in this playback


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The part of a frame's state that all scenes share."""

    standings: tuple[Standing, ...]  # the leader first
    followed: DisplayedAgent | None
    readings: Sequence[float]  # of the followed agent's sensors
    network_state: Sequence[float] = field(default=(), kw_only=True)  # that goes with `readings`


class BikeSnapshot(NamedTuple):
    """One bike after a decision."""

    agent: DisplayedAgent
    body: Bike
    shape: Points  # in the chassis' frame: the hull's corners, then the centre of mass
    pose: Pose
    velocity: complex  # m/s
    output: float
    outcome: Outcome | None
    is_falling: bool
    seconds_since_end: float


@dataclass(frozen=True, eq=False)
class DunesSnapshot(Snapshot):
    track: Track
    bikes: tuple[BikeSnapshot, ...]  # including those that have faded out
    visible_bikes: tuple[BikeSnapshot, ...]
    poses: Floats  # by visible bike, interpolated between the last two decisions
    record: float  # m, the furthest ending of a bike that competes
    followed_bike: BikeSnapshot | None
    stall_fraction: float  # of the followed bike's stall timeout
    is_selected: bool  # whether the user chose the followed bike
    persistent_agent: DisplayedAgent | None  # never fades out


class SpriteSnapshot(NamedTuple):
    """Sprites that share a simulation."""

    agents: Sequence[DisplayedAgent]
    trails: Points  # a row per agent, with the current position last


@dataclass(frozen=True, eq=False)
class ArenaSnapshot(Snapshot):
    settings: ArenaSettings
    batches: tuple[SpriteSnapshot, ...]
    checkpoints: Points  # this field and the rest are those of the followed sprite
    remaining: NDArray[np.bool_]
    trail: Points
    target: complex
