"""Still pictures of a bike, a track and the arena, for menus and editors."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bikes.dunes import Bike, Track
from bikes.dunes.physics import Pose
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.scenes.base import Agent
from bikes.scenes.dunes import create_constant_genome
from bikes.settings.schema import Settings
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import Colour, parse_colour, parse_colours, scale_alpha
from bikes.viewer.renderers.dunes.bikes import ProjectedBikes, draw_bike
from bikes.viewer.snapshots import BikeSnapshot, DisplayedAgent, Floats

BIKE_COLOUR = parse_colour("#56B4E9")
_SKY = parse_colours("#2f2058 #7c3f78 #d9707a")
_CREST, _SAND, _DEEP_SAND, _BOARD = parse_colours("#fff1c9 #fbc47e #c06e48 #2e2444")
_SAMPLE_COUNT = 120
_BIKE_EXTENT = 4.0, 2.75  # m that nearly every body fits
_PARKED_AGENT = DisplayedAgent(Agent(create_constant_genome(0.5), Settings()), "", BIKE_COLOUR)
_ARENA_ROUTE = np.array([0.16 + 0.74j, 0.3 + 0.3j, 0.52 + 0.62j, 0.7 + 0.26j, 0.87 + 0.6j])


class TrackPreview(NamedTuple):
    heights: Floats  # at even steps, from 0 for the lowest up to 1
    obstacles: list[tuple[float, str]]  # the fraction of the length, and the kind


@lru_cache(maxsize=4)
def create_track_preview(track: Track) -> TrackPreview:
    """Sample the first `length` of `track`."""
    heights = track.get_heights(np.linspace(0, track.length, _SAMPLE_COUNT))
    obstacles = [
        (o.start / track.length, o.kind) for o in track.get_cleared_obstacles(track.length)
    ]
    return TrackPreview((heights - heights.min()) / max(np.ptp(heights), 14.0), obstacles)


def draw_sky(canvas: Canvas, rect: Rect) -> None:
    stops = np.array([0, 0.55, 1])
    canvas.draw_band(rect.get_point(0, stops), rect.get_point(1, stops), _SKY, _SKY)


def draw_profile(canvas: Canvas, rect: Rect, preview: TrackPreview, has_symbols: bool) -> None:
    """Fill the lower part of `rect` with the ground of `preview`."""
    fractions = np.linspace(0, 1, _SAMPLE_COUNT)
    surface = rect.get_point(fractions, 0.82 - 0.45 * preview.heights)
    canvas.draw_band(surface, rect.get_point(fractions, 1), _SAND, _DEEP_SAND)
    canvas.draw_path(surface, 1.3, _CREST)
    previous = -1.0
    for fraction, name in preview.obstacles:
        if (fraction - previous) * rect.width >= (16 if has_symbols else 5):
            previous, kind = fraction, OBSTACLE_KINDS[name]
            point, colour = (
                surface[round(fraction * (_SAMPLE_COUNT - 1))],
                parse_colour(kind.colour),
            )
            canvas.draw_discs(
                point - (10j if has_symbols else 3j), 7.5 if has_symbols else 2, colour
            )
            if has_symbols:
                canvas.draw_text(kind.symbol, point - 10.5j, 10, style.DARK, "centre", True)


def draw_track_card(canvas: Canvas, rect: Rect, preview: TrackPreview) -> None:
    draw_sky(canvas, rect)
    is_large = rect.width > 150
    relief = min(
        1.0, (0.22 if is_large else 0.3) * rect.width / rect.height
    )  # or dunes look like spikes
    preview = preview._replace(heights=(1 - relief) / 2 + relief * preview.heights)
    draw_profile(canvas, rect, preview, has_symbols=is_large)


def draw_parked_bike(
    canvas: Canvas, bike: Bike, ground: complex, scale: float, colour: Colour = BIKE_COLOUR
) -> None:
    """Draw `bike` standing on the canvas point `ground`, at `scale` units per metre."""
    shape = np.array([complex(*xy) for xy in (*bike.outline, bike.centre, *bike.axles)])
    points = (ground + (shape + 1j * (bike.travel + max(bike.radii))).conjugate() * scale)[None]
    spokes = np.array([bike.radii]) * scale * np.exp([0.5j, 1.3j])
    parts = points[:, :-3], points[:, -3], np.ones(1, complex), points[:, -2:], spokes, colour[None]
    pose = Pose(*[0.0] * len(Pose._fields))
    state = BikeSnapshot(_PARKED_AGENT, bike, shape[:-2], pose, 6 + 0j, 0.8, None, False, 0.0)
    draw_bike(canvas, ProjectedBikes(*parts), state, 1.0, scale)


def draw_bike_card(
    canvas: Canvas, rect: Rect, *bikes: tuple[Bike, Colour]
) -> tuple[complex, float]:
    """Draw `bikes` in a row on level sand. Return the ground's middle, and the units per metre."""
    draw_sky(canvas, rect)
    ground = rect.inset(0, 0.87 * rect.height, 0)
    canvas.draw_polygons(ground.corners, np.array([_SAND, _SAND, _DEEP_SAND, _DEEP_SAND]))
    scale = min(rect.width / len(bikes) / _BIKE_EXTENT[0], 0.87 * rect.height / _BIKE_EXTENT[1])
    for index, (bike, colour) in enumerate(bikes):
        draw_parked_bike(
            canvas, bike, ground.get_point((index + 0.5) / len(bikes), 0), scale, colour
        )
    return ground.get_point(0.5, 0), scale


def draw_arena_card(canvas: Canvas, rect: Rect) -> None:
    canvas.draw_polygons(rect.corners, _BOARD)
    route, size = rect.get_point(_ARENA_ROUTE.real, _ARENA_ROUTE.imag), rect.height / 16
    canvas.draw_path(route[:4], size / 2.5, scale_alpha(BIKE_COLOUR, 0.5))
    canvas.draw_discs(np.delete(route, 3), size, style.GOLD, stroke=size / 2.5)
    canvas.draw_discs(route[3], 1.4 * size, BIKE_COLOUR)
    canvas.draw_discs(route[3] + 0.4 * size, 0.6 * size, style.WHITE)
