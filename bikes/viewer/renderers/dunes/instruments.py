"""The followed bike's gauges and sensor rays."""

import numpy as np

from bikes.dunes import Track
from bikes.dunes.bike import STOCK_BIKE
from bikes.dunes.rules.standard import STALL_SECONDS
from bikes.dunes.sensors import OBSTACLE_SENSOR_RANGE, SLOPE_DISTANCES
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import NEGATIVE, POSITIVE, parse_colour, scale_alpha
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.snapshots import BikeSnapshot
from bikes.viewer.widgets.panels import draw_field, draw_gauge, draw_panel

_SAFE = parse_colour("#7fd6a8")


def draw_gauges(canvas: Canvas, rect: Rect, bike: BikeSnapshot, stall_fraction: float) -> None:
    """Draw a bike's motor, speed, stall timeout and body in a panel."""
    inside = draw_panel(canvas, rect, "Bike", bike.agent.label)
    body, throttle, speed = bike.body, 2 * bike.output - 1, abs(bike.velocity)
    margin = 1.0 if bike.outcome and bike.outcome.finished else 1 - stall_fraction
    stall_colour = NEGATIVE if margin < 0.5 else _SAFE
    gauges = (
        ("Motor", f"{throttle:+.0%}", 0.5, bike.output, POSITIVE if throttle > 0 else NEGATIVE),
        ("Speed", f"{speed:.1f} m/s", 0, min(1.0, speed / 20), style.GOLD),
        ("Stalls in", f"{margin * STALL_SECONDS:.1f} s", 0, margin, stall_colour),
    )
    for row, (name, value, start, end, colour) in enumerate(gauges):
        draw_field(canvas, inside, inside.y + 8 + 34 * row, name, value)
        draw_gauge(canvas, inside, inside.y + 22 + 34 * row, start, end, colour)
    fields = (
        ("Build", f"{'stock' if body == STOCK_BIKE else 'custom'}, {body.mass:.0f} kg"),
        ("Wheels", f"{body.rear_radius:.2f}, {body.front_radius:.2f} m"),
        ("Wheelbase", f"{body.wheelbase:.2f} m"),
        ("Gear, rear", f"{body.gearing:.2f}, {body.rear_drive:.0%}"),
    )
    for row, (name, value) in enumerate(fields):
        draw_field(canvas, inside, inside.y + 111 + 16 * row, name, value)


def draw_sensor_rays(canvas: Canvas, camera: Camera, track: Track, eye: complex, x: float) -> None:
    """Draw a ray from the canvas point `eye` to each slope sensor of a bike at `x` m."""
    xs = x + np.array(SLOPE_DISTANCES, float)
    xs = xs[xs < track.length] if track.bottomless else xs
    for obstacle in track.get_obstacles(x, x + SLOPE_DISTANCES[-1]):
        if cliff := obstacle.cliff:  # the sensors read it as level, not as its floor
            xs = xs[(xs <= cliff[0]) | (xs >= cliff[1])]
    points = camera.project_ground(track, xs)
    canvas.draw_lines(eye, points, 1, scale_alpha(style.WHITE, 0.22))
    canvas.draw_discs(points, 5, scale_alpha(style.DARK, 0.7))
    canvas.draw_discs(points, 3.2, POSITIVE)


def draw_obstacle_sensor(
    canvas: Canvas, camera: Camera, track: Track, eye: complex, x: float, gauges: Rect
) -> None:
    """Draw a ray from the canvas point `eye` to the obstacle that a bike at `x` m senses.

    A label gives its kind and distance, and a gauge gives the reading of `proximity`. The label
    avoids the panel `gauges`, and the lower panels to its right.
    """
    if not (obstacle := track.find_sensed_obstacle(x)):
        return
    kind, distance = OBSTACLE_KINDS[obstacle.kind], max(0.0, obstacle.start - x)
    colour, frame = parse_colour(kind.colour), canvas.frame
    target = complex(camera.project_ground(track, max(x, obstacle.start)))
    if distance > 1:
        dots = np.linspace(target, eye, 2 + int(2 * distance))[:-1]
        canvas.draw_discs(dots, 3.2, scale_alpha(style.DARK, 0.55))
        canvas.draw_discs(dots, 2.1, colour)
        canvas.draw_discs(target, 10, style.DARK, stroke=5)
        canvas.draw_discs(target, 9, colour, stroke=3)
    # The label stays under the ray's visible end, and above the bottom panels.
    label_x = min(target.real, frame.right - 86)
    end = eye + (target - eye) * min(
        1.0, (label_x - eye.real + 1e-9) / (target.real - eye.real + 1e-9)
    )
    top = min(max(end.imag + 38, 180), gauges.y + 14)
    left = max(label_x - 74, gauges.right + 8) if top + 38 > gauges.y else label_x - 74
    rect = Rect(left, top, 148, 38)
    canvas.draw_box(rect, style.PANEL, 8)
    inside = rect.inset(9, 0, 0)
    canvas.draw_text(
        f"{kind.symbol} {kind.label}", complex(inside.x, rect.y + 13), 12, colour, bold=True
    )
    text = f"{distance:.0f} m" if distance else "here"
    canvas.draw_text(text, complex(inside.right, rect.y + 13), 12, style.TEXT, "right")
    draw_gauge(canvas, inside, rect.y + 28, 0, 1 - distance / OBSTACLE_SENSOR_RANGE, colour)
