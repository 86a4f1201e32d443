"""The figure of an agent's falls into the abyss."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bikes.lab.abyss import Fall
from bikes.lab.figures.base import BLUE, GREEN, ORANGE, create_figure, use_style


@use_style
def plot_falls(falls: Sequence[Fall]) -> Figure:
    """Plot the pitch and the motor against time, with a line for each of `falls`."""
    figure = create_figure(10, 3.6)
    pitch_axes, motor_axes = figure.subplots(1, 2, sharex=True)
    for fall in falls:
        landed_turns = round(fall.pitch[0] / math.tau)  # flips before the edge are not shown
        degrees = np.degrees(fall.pitch) - 360 * landed_turns
        pitch_axes.plot(fall.seconds, degrees, color=BLUE, alpha=0.4, linewidth=1)
        motor_axes.plot(fall.seconds, fall.motor, color=ORANGE, alpha=0.4, linewidth=1)
    pitch_axes.axhline(0, color=GREEN, linestyle="--", label="level")
    pitch_axes.legend()
    pitch_axes.yaxis.set_major_locator(MaxNLocator(steps=[1, 1.5, 3, 4.5, 9, 10]))
    pitch_axes.set(title="Pitch", xlabel="seconds past the edge", ylabel="°, nose-up")
    motor_axes.set(title="Motor", xlabel="seconds past the edge", ylabel="%", ylim=(-105, 105))
    return figure
