"""Draws the arena's snapshots."""

from typing import Any

import numpy as np

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import MARGIN, scale_alpha
from bikes.viewer.renderers.arena.board import draw_board, draw_checkpoints, draw_sprites
from bikes.viewer.renderers.base import Layout, SceneRenderer
from bikes.viewer.snapshots import ArenaSnapshot, Snapshot

_MAX_DRAWN_SPRITES = 300
_LABEL_HEIGHT = 14
_BIRTH_HEIGHT = 144  # of the card with its parents and all of its rows


class ArenaRenderer(SceneRenderer[Snapshot]):
    def compute_layout(self, frame: Rect, snapshot: Snapshot) -> Layout:
        width = _compute_column_width(frame)
        right, bottom = (
            frame.right - MARGIN - width,
            frame.bottom - 2 * MARGIN - self.view.footer_height,
        )
        species = Rect(right, bottom - 130, width, 130)
        progress = Rect(right, species.y - MARGIN - 200, width, 200)
        birth = Rect(right, progress.y - MARGIN - _BIRTH_HEIGHT, width, _BIRTH_HEIGHT)
        limit = birth.y if self.view.footer_height else progress.y  # only a run has births
        leaderboard = Rect(right, MARGIN, width, min(240, limit - 2 * MARGIN))
        network = Rect(MARGIN, bottom - 342, width, 342)
        return Layout(
            Rect(MARGIN, MARGIN, width, 0), leaderboard, network, progress, species, birth
        )

    def draw_world(self, canvas: Canvas, snapshot: Snapshot) -> None:
        view = self.view
        frame = canvas.frame.inset(0, 0, view.footer_height)
        panel_width = (_compute_column_width(frame) + 2.5 * MARGIN) * view.shows_panels
        side = min(frame.width - 2 * panel_width, frame.height - 56) * view.zoom
        corner = frame.centre + view.pan - complex(side, side + 12) / 2
        draw_board(canvas, board := Rect(corner.real, corner.imag, side, side))
        if not (isinstance(snapshot, ArenaSnapshot) and (followed := snapshot.followed)):
            return
        size, reach = snapshot.settings.size, snapshot.settings.reach

        def project(points: Any) -> Any:
            return board.get_point(points.real / size, 1 - points.imag / size)

        checkpoints, trail = project(snapshot.checkpoints), project(snapshot.trail)
        draw_checkpoints(canvas, checkpoints, snapshot.remaining, reach * side / size)
        dashes = np.linspace(trail[-1], project(snapshot.target), 14)
        canvas.draw_lines(dashes[::2], dashes[1::2], 1.5, scale_alpha(style.WHITE, 0.7))
        labels = [trail[-1] + (-22j if trail[-1].imag > board.bottom - 24 else 22j)]
        for agents, world_trails in snapshot.batches:
            if view.is_visible(first := agents[0]):
                colours = np.array([agent.colour for agent in agents[:_MAX_DRAWN_SPRITES]])
                trails = project(world_trails[:_MAX_DRAWN_SPRITES])
                alpha, radius = (0.75, 6) if first.is_named else (0.5, 4.5)
                draw_sprites(canvas, trails, scale_alpha(colours, alpha), radius)
                if first.is_named and first is not followed:
                    labels.append(_find_free_position(labels, trails[0, -1] - 17j))
                    colour = scale_alpha(first.colour, 0.85)
                    canvas.draw_text(first.label, labels[-1], 11, colour, "centre", max_width=200)
        canvas.draw_discs(trail[-1], 14, scale_alpha(followed.colour, 0.4), blur=20)
        draw_sprites(canvas, trail[None], followed.colour[None], 8)
        canvas.draw_text(followed.label, labels[0], 11, style.TEXT, "centre", True, max_width=200)
        positions = project(np.concatenate([batch.trails[:, -1] for batch in snapshot.batches]))
        self._targets = [a for batch in snapshot.batches for a in batch.agents], positions, 30


def _find_free_position(labels: list[complex], position: complex) -> complex:
    """Move `position` up until it overlaps none of `labels`: sprites often share a path."""
    for other in sorted(labels, key=lambda label: -label.imag):
        offset = other - position
        if abs(offset.real) < 100 and abs(offset.imag) < _LABEL_HEIGHT:
            position = complex(position.real, other.imag - _LABEL_HEIGHT)
    return position


def _compute_column_width(frame: Rect) -> float:
    return min(290, max(236, (frame.width - frame.height) / 2 - MARGIN))
