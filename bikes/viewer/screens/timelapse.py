"""The timelapse of a run: a captioned clip of each of a few generations, from first to last."""

import math
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bikes.parallel.stop import raise_if_stopped
from bikes.runs.archive.reader import Archive
from bikes.runs.archive.records import Mark
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.overview import RunOverview
from bikes.viewer.registry import SCENE_VIEWERS
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.screens.history import HistoryScreen
from bikes.viewer.snapshots import FADE_SECONDS, DisplayedAgent

FILM_SECONDS = 30.0
_CLIP_COUNT = 6
_MAX_SPEED = 2.5
_OPENING_FRACTION = 0.5  # of a clip; it shows the pack's start, and the rest the best one's ending
_SEEK_SECONDS = 0.2  # simulated per step of a cut, so that the camera keeps up


class Shot(NamedTuple):
    generation: int
    start: float  # s of simulated time
    seconds: float  # of the timelapse
    speed: float


def select_generations(archive: Archive, last_generation: int) -> list[int]:
    """Return the first and last generations and, between them, records at growing intervals."""
    first = archive.require_generations()[0]
    packs, records = archive.list_generations(Mark.PACK), set(archive.list_generations(Mark.RECORD))
    selected = [first]
    for bound in (
        first - 1 + np.geomspace(1, max(1, last_generation - first + 1), _CLIP_COUNT)[1:-1]
    ):
        limit = min(max(round(bound), selected[-1] + 1), last_generation - 1)
        candidates = [each for each in packs if selected[-1] < each <= limit]
        selected += sorted(candidates, key=records.__contains__)[-1:]
    return list(dict.fromkeys([*selected, last_generation]))


class TimelapseScreen(HistoryScreen):
    """Raises `InputError` if the run of `overview` cannot be replayed."""

    mouse_help = "drag to pan, scroll to zoom"

    def __init__(self, overview: RunOverview, is_interactive: bool = True) -> None:
        generations = select_generations(overview.archive, overview.last_generation)
        super().__init__(overview, generations[0], is_interactive)
        self.view.shows_panels = self.view.shows_ghosts = False
        clip_seconds = FILM_SECONDS / len(generations)
        self.shots = [shot for each in generations for shot in self._plan_clip(each, clip_seconds)]
        self._shot_index, self._shot_age = 0, 0.0

    def count_frames(self, rate: int, limit: float = math.inf) -> int:
        return int(min(limit, round(rate * sum(shot.seconds for shot in self.shots))))

    def restart(self) -> str:
        response = super().restart()
        self.playback.selected = self.members[self.pack.summary.best_index]
        return response

    def update(self, seconds: float) -> None:
        if self.is_paused:
            return
        if self._shot_age >= self.shots[self._shot_index].seconds:
            self._shot_age -= self.shots[self._shot_index].seconds
            self._shot_index = (self._shot_index + 1) % len(self.shots)
            if not (shot := self.shots[self._shot_index]).start:
                self.show_generation(shot.generation)
        shot = self.shots[self._shot_index]
        while (remaining := shot.start - self.playback.clock.seconds) > _SEEK_SECONDS:
            raise_if_stopped()
            if self.is_interactive:  # a window cannot wait, so there the cut is a fast-forward
                self.advance_playback(min(remaining, 5 * _SEEK_SECONDS))
                return
            self.advance_playback(_SEEK_SECONDS)
        self._shot_age += seconds
        self.advance_playback(seconds * shot.speed)

    def get_caption(self) -> tuple[str, str]:
        summary, unit = self.pack.summary, self.scene.progress_unit
        progress, digits = summary.list_progress(), 0 if self.playback.has_records else 1
        detail = f"Best {max(progress):,.{digits}f} {unit}, mean {fmean(progress):,.{digits}f}"
        if self.generation > 1 and self.overview.timeline.flags[self.generation - 1] & Mark.RECORD:
            detail += "   ★ a new record"
        return f"Generation {self.generation}", detail

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        title, detail = self.get_caption()
        width = 56 + max(canvas.measure_text(title, 38, True), canvas.measure_text(detail, 18))
        rect = Rect(2 * style.MARGIN, 2 * style.MARGIN, width, 104)
        canvas.draw_box(rect, style.PANEL, 16)
        canvas.draw_text(title, rect.get_point(0, 0) + 28 + 38j, 38, style.GOLD, bold=True)
        canvas.draw_text(detail, rect.get_point(0, 0) + 28 + 78j, 18, style.TEXT)
        self.overview.timeline.draw(canvas, self.generation)

    def get_bindings(self) -> list[Binding]:
        return [each for each in super().get_bindings() if each.label in ("Space", "+", "−")]

    def on_click(self, point: complex) -> Response:
        """Ignore the click: the timelapse selects the followed agent."""

    def _plan_clip(self, generation: int, seconds: float) -> list[Shot]:
        """Return the whole ride of the best of `generation` or, if it is long, its two ends."""
        archive = self.overview.archive
        settings, course = (
            archive.read_settings(generation),
            archive.read_summary(generation).course,
        )
        playback = SCENE_VIEWERS[self.scene.name].create_playback(settings, course)
        playback.add_agents([DisplayedAgent(archive.read_best_agent(generation), "", style.WHITE)])
        while not playback.is_over:
            raise_if_stopped()
            playback.advance(_SEEK_SECONDS)
        duration = max(_SEEK_SECONDS, playback.clock.seconds - FADE_SECONDS / 3)
        if duration <= seconds * _MAX_SPEED:
            return [Shot(generation, 0.0, min(seconds, duration), max(1.0, duration / seconds))]
        opening, ending = seconds * _OPENING_FRACTION, seconds * (1 - _OPENING_FRACTION)
        return [
            Shot(generation, 0.0, opening, _MAX_SPEED),
            Shot(generation, duration - ending * _MAX_SPEED, ending, _MAX_SPEED),
        ]
