"""The figure of one episode: path, outputs and sensor readings."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from bikes.lab.figures.base import INK, ORANGE, create_figure, use_style
from bikes.scenes.base import Trace


@use_style
def plot_trace(trace: Trace, sensors: Sequence[str], outputs: Sequence[str]) -> Figure:
    """Plot `trace`, whose network has the named `sensors` and `outputs`."""
    columns = dict(zip(trace.columns, np.array(trace.rows).T, strict=True))
    time_label = trace.columns[0]
    times, end = columns[time_label], columns[time_label][-1] + 1e-9
    extra_height = 0.17 * max(0, len(sensors) - 10)  # inches, a row for each further sensor
    if trace.landmarks:  # a map, which is drawn to scale
        figure = create_figure(10, 4.2)
        path_figure, time_figure = figure.subfigures(1, 2, squeeze=False).flat
        path_axes = path_figure.subplots(subplot_kw={"aspect": "equal"})
        points = np.array(trace.landmarks)
        path_axes.scatter(points.real, points.imag, s=90, facecolors="none", edgecolors=INK)
    else:
        figure = create_figure(10, 6.5 + extra_height)
        path_figure, time_figure = figure.subfigures(
            2, 1, False, height_ratios=(2.2, 3.4 + extra_height)
        ).flat
        path_axes = path_figure.subplots()
    markers = path_axes.scatter(columns["x"], columns["y"], c=times, s=5, cmap="viridis")
    path_figure.colorbar(markers, ax=path_axes, label=time_label)
    path_axes.set(title="Path", xlabel=f"x, {trace.unit}", ylabel=f"y, {trace.unit}")

    output_axes, sensor_axes = time_figure.subplots(
        2, 1, sharex=True, height_ratios=(1.2, 2.2 + extra_height)
    )
    if len(outputs) == 1:
        output_axes.plot(times, columns["output"], color=ORANGE, linewidth=0.8)
        output_axes.set(title=f"Output: {outputs[0]}")
    else:
        output_axes.plot(times, columns["output"], "|", color=ORANGE)
        output_axes.set_yticks(range(len(outputs)), outputs)
        output_axes.set(title="Output", ylim=(len(outputs) - 0.5, -0.5))
    extent = 0, end, len(sensors) - 0.5, -0.5
    readings = np.array([columns[name] for name in sensors])
    image = sensor_axes.imshow(
        readings, "RdBu", aspect="auto", vmin=0, vmax=1, extent=extent, interpolation="nearest"
    )
    time_figure.colorbar(image, ax=sensor_axes)
    sensor_axes.set_yticks(range(len(sensors)), sensors)
    sensor_axes.set(title="Sensors", xlabel=time_label)
    return figure
