"""Chooses the part of a track with obstacles that the camera must show."""

import numpy as np

from bikes.dunes import Track
from bikes.viewer.renderers.dunes.camera import Shot

_MIN_LOOKAHEAD, _MAX_LOOKAHEAD = 11.0, 28.0  # m
_HEADROOM = 2.5  # m above the bike's centre, and above the ground


def compute_shot(track: Track, position: complex, velocity: complex) -> Shot:
    """Return the shot of a bike at `position` (m), its landing and its next obstacle.

    A pit counts as level with its rim, so the camera does not follow a bike into one.
    """
    x, lookahead = position.real, _MIN_LOOKAHEAD
    if obstacle := track.find_sensed_obstacle(x):
        far_side = obstacle.cliff[1] + 4 if obstacle.cliff else obstacle.start + 9
        lookahead = min(max(far_side - x, _MIN_LOOKAHEAD), _MAX_LOOKAHEAD)
    xs = np.linspace(x, x + lookahead, 16)
    heights = track.get_heights(xs)
    for each in track.get_obstacles(x, x + lookahead):
        if pit := each.pit:
            heights[(xs > pit.left) & (xs < pit.right)] = pit.rim
            if pit.left < x < pit.right and position.imag < pit.rim:
                position, velocity = complex(x, pit.rim), 0j
    top = max(position.imag, heights.max()) + _HEADROOM
    return Shot(position, velocity, lookahead, min(position.imag, heights.min()) - 1, top)
