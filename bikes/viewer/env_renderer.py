"""Draws snapshots of a ride that a Gymnasium environment steps."""

import time

import numpy as np
from numpy.typing import NDArray

from bikes.dunes import Ride, TrackConfig
from bikes.dunes.ride import DECISION_SECONDS
from bikes.scenes.base import Agent
from bikes.scenes.dunes import create_constant_genome
from bikes.settings.schema import Settings
from bikes.viewer.display import open_offscreen, open_window
from bikes.viewer.graphics.offscreen import OffscreenSurface
from bikes.viewer.graphics.style import parse_colour
from bikes.viewer.palette import PALETTE
from bikes.viewer.playback.dunes import BikeSimulation, DunesPlayback
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.replay import ReplayScreen
from bikes.viewer.snapshots import DisplayedAgent

_FRAMES_PER_DECISION = 5


class _ObservedBike(BikeSimulation):
    """Takes snapshots of its ride, and never steps it."""

    def step(self) -> None:
        assert self.agent.controller
        self.previous_snapshot = self.snapshot
        self.snapshot = self.take_snapshot(self.agent.controller())


class EnvRenderer:
    """Draws rides on `track`, in a window if `is_human` and otherwise offscreen."""

    def __init__(self, track: TrackConfig, is_human: bool) -> None:
        self._track, self._output, self._decision_count = track, 0.5, 0
        self._ride: Ride | None = None
        alternative = 'render_mode="rgb_array"'
        self._surface = open_window(alternative) if is_human else open_offscreen(960, 540)
        if not isinstance(self._surface, OffscreenSurface):
            self._surface.native.pop_handlers()  # the program is in control, not the keyboard
            self._surface.native.push_handlers(on_close=lambda: True)
            self._surface.native.set_visible()

    def render(self, ride: Ride, seed: int, outputs: list[float]) -> NDArray[np.uint8] | None:
        """Draw `ride` on the course `seed`, after `outputs`. Return the RGB frame if offscreen."""
        if ride is not self._ride:
            self._ride, self._decision_count = ride, 0
            self._screen = self._create_screen(ride, seed)
        seconds = (len(outputs) - self._decision_count) * DECISION_SECONDS
        self._output, self._decision_count = outputs[-1] if outputs else 0.5, len(outputs)
        if isinstance(self._surface, OffscreenSurface):
            self._screen.update(seconds)
            return np.array(self._surface.render_image(self._screen.draw))
        self._surface.stack = [self._screen]
        for _ in range(_FRAMES_PER_DECISION if seconds else 1):
            deadline = time.monotonic() + seconds / _FRAMES_PER_DECISION
            self._surface.native.dispatch_events()
            self._surface.run_frame(seconds / _FRAMES_PER_DECISION)
            time.sleep(max(0.0, deadline - time.monotonic()))
        return None

    def close(self) -> None:
        self._surface.close()

    def _create_screen(self, ride: Ride, seed: int) -> ReplayScreen:
        settings = Settings(track=self._track, bike=ride.bike)
        screen = ReplayScreen(ReplayConfig([], settings, seed), is_interactive=False)
        spec, colour = Agent(create_constant_genome(0.5), settings), parse_colour(PALETTE[0])
        agent = DisplayedAgent(spec, "agent", colour, True, controller=lambda: self._output)
        assert isinstance(screen.playback, DunesPlayback)
        screen.playback.add_bikes([_ObservedBike(agent, ride)])
        return screen
