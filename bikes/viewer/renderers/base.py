"""The abstract renderer, and the user's view options."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import MARGIN
from bikes.viewer.snapshots import DisplayedAgent, Points


@dataclass
class View:
    """The display state that outlasts a playback."""

    zoom: float = 1.0
    pan: complex = 0j  # canvas units
    shows_all: bool = True  # or else only the followed agent
    shows_ghosts: bool = True
    shows_panels: bool = True
    record: float = 0.0  # the best progress so far under the current rules
    footer_height: float = 0.0  # canvas units that the panels leave free for the timeline

    def is_visible(self, agent: DisplayedAgent) -> bool:
        """Return whether `agent` is drawn while it is not followed."""
        return self.shows_all and (self.shows_ghosts or not agent.is_ghost)


class Layout(NamedTuple):
    """The areas of the panels that all scenes share."""

    status: Rect
    leaderboard: Rect
    network: Rect
    progress: Rect
    species: Rect
    birth: Rect  # it grows downward
    timeline_x: float = MARGIN  # its left edge


class SceneRenderer[S = Any](ABC):
    """Draws snapshots of type `S` under `view`."""

    def __init__(self, view: View) -> None:
        self.view = view
        # From the last frame: agents, their canvas positions, and the radius that selects one.
        self._targets: tuple[list[DisplayedAgent], Points, float] = [], np.zeros(0, complex), 0.0

    def find_agent(self, point: complex) -> DisplayedAgent | None:
        """Return the agent that was drawn nearest to the canvas `point`, if one is near it."""
        agents, positions, radius = self._targets
        distances = np.abs(positions - point)
        return agents[distances.argmin()] if (distances < radius).any() else None

    def animate(self, snapshot: S, seconds: float) -> None:
        """Advance the camera and the visual effects by `seconds`."""

    def draw_instruments(self, canvas: Canvas, snapshot: S) -> None:
        """Draw the panels that only this scene has."""

    @abstractmethod
    def draw_world(self, canvas: Canvas, snapshot: S) -> None: ...

    @abstractmethod
    def compute_layout(self, frame: Rect, snapshot: S) -> Layout: ...
