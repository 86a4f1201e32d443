"""Builds tracks and snapshots that place a bike at any position."""

from dataclasses import replace

import numpy as np

from bikes.dunes import TrackConfig
from bikes.dunes.sensors import ALL_SENSORS
from bikes.dunes.terrain.config import load_track_config
from bikes.neat import Genome
from bikes.scenes.base import Agent, EpisodeConfig
from bikes.settings.schema import Settings
from bikes.viewer.graphics.style import GOLD
from bikes.viewer.playback.dunes import DunesPlayback
from bikes.viewer.snapshots import DisplayedAgent
from tests.viewer.driver import create_replay_config


def create_track_config(kind, size):
    """Return level ground with one obstacle at x = 60."""
    return TrackConfig(
        points=((0, 0), (250, 0)), obstacles=({"kind": kind, "x": 60, "size": size},)
    )


def create_sensing_agent():
    """Return an agent whose genome has the obstacle sensors."""
    genome = Genome(len(ALL_SENSORS), 1, ((0, -1),), (1.0,))
    return Agent(genome, Settings(track=load_track_config("rally")))


def create_playback(track, spec=None):
    """Return a playback of one bike on `track`, which is a name or a `TrackConfig`."""
    config = load_track_config(track) if isinstance(track, str) else track
    playback = DunesPlayback(Settings(track=config), EpisodeConfig(0))
    spec = spec or create_replay_config("erg").champions[0].agent
    playback.add_agents([DisplayedAgent(spec, "bike", GOLD, is_named=True)])
    return playback


def move_bike(snapshot, x, y=None, velocity=0j):
    """Return `snapshot` with its bike at `x`, `y` m; by default, on the ground."""
    poses, bike = snapshot.poses.copy(), snapshot.visible_bikes[0]
    clearance = poses[0, 1] - snapshot.track.get_height(poses[0, 0])
    y = snapshot.track.get_height(x) + clearance if y is None else y
    poses += np.tile([x - poses[0, 0], y - poses[0, 1], 0], 3)
    return replace(snapshot, poses=poses, visible_bikes=(bike._replace(velocity=velocity),))


def render_pixels(surface, draw):
    return np.asarray(surface.render_image(draw)).astype(int)


def sample_pixels(pixels, points):
    """Return the colours at the canvas `points`, in a frame of one pixel per unit."""
    return pixels[points.imag.astype(int), points.real.astype(int)]
