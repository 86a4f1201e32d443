"""An agent's motor output and rotation in free fall."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bikes.dunes.rules.terms import compute_levelness
from bikes.scenes.base import Agent
from bikes.scenes.registry import SCENES

_LABELS = (
    "edges reached, %",
    "motor on the ground, %",
    "motor in the fall, %",
    "nose-up turn in the fall, °",
    "turn either way, °",
    "angle from level in the fall, °",
)


class Fall(NamedTuple):
    """One fall, with a value per decision. The motor runs from −100% to 100%."""

    seconds: NDArray[np.float64]  # since the edge
    pitch: NDArray[np.float64]  # rad, nose-up
    motor: NDArray[np.float64]
    ground_motor: float  # the mean before the edge


def trace_falls(agent: Agent, seeds: Sequence[int]) -> list[Fall]:
    """Return a fall for each of the bottomless courses `seeds` on which `agent` ends as `fell`."""
    settings = replace(agent.settings, track=replace(agent.settings.track, bottomless=True))
    falls = []
    for seed in seeds:
        trace = SCENES[settings.scene].trace_episode(Agent(agent.genome, settings), seed)
        columns = dict(zip(trace.columns, np.array(trace.rows).T, strict=True))
        is_falling = columns["falling"] == 1
        # A bike that hangs on the edge also has `falling` set up to its last row, but stalls.
        if is_falling.any() and trace.ending == "fell":
            motor, seconds = 200 * columns["output"] - 100, columns["seconds"][is_falling]
            series = seconds - seconds[0], columns["angle"][is_falling], motor[is_falling]
            falls.append(Fall(*series, motor[~is_falling].mean()))
    return falls


def summarize_falls(falls: Sequence[Fall], course_count: int) -> dict[str, float]:
    """Return means over `falls`, from `course_count` courses, by label."""
    samples = []
    for fall in falls:
        turn = math.degrees(fall.pitch[-1] - fall.pitch[0])
        angle = 180 * (1 - np.mean([compute_levelness(pitch) for pitch in fall.pitch]))
        samples.append((fall.ground_motor, fall.motor.mean(), turn, abs(turn), angle))
    means = np.mean(samples, axis=0).tolist() if samples else []
    return dict(zip(_LABELS, [100 * len(falls) / course_count, *means], strict=False))
