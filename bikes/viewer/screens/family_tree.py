"""The champion's family tree. Its knockouts are measured in the background."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from bikes.files.errors import InputError
from bikes.genetics.genes import Gene
from bikes.genetics.knockout import measure_knockouts, select_courses
from bikes.parallel.pool import WorkerPool
from bikes.parallel.stop import StoppedError
from bikes.runs.archive.ancestry import FamilyTree, build_family_tree
from bikes.runs.champion import Champion
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.overview import RunOverview
from bikes.viewer.screens.base import ModalScreen, Response
from bikes.viewer.screens.overlays import draw_dialog
from bikes.viewer.widgets.family_tree import TREE_HEIGHT, draw_ancestors, draw_genes

_MAX_WIDTH, _ROW_COUNT = 1120, 21
_SCROLL_STEPS = {"UP": -1, "DOWN": 1, "PAGEUP": -10, "PAGEDOWN": 10}


class FamilyTreeScreen(ModalScreen):
    """The ancestry of `champion`, in the run of `overview`."""

    def __init__(self, overview: RunOverview, champion: Champion) -> None:
        self._overview, self._champion = overview, champion
        # The worker thread replaces these two, and never mutates them.
        self.tree: FamilyTree | None = None
        self.knockouts: dict[Gene | None, float] = {}
        self.first_row, self._visible_count = 0, 1
        self._message, self._is_closed = "Tracing its ancestors…", Event()
        self._future = ThreadPoolExecutor(1).submit(self._analyse_champion)

    def update(self, seconds: float) -> None:
        if self._future.done():
            self._future.result()  # raises any error of the worker thread

    def close(self) -> None:
        """Do not wait for the worker thread, which may take several frames to stop."""
        self._is_closed.set()

    def draw(self, canvas: Canvas) -> None:
        key = self, self.tree is None, len(self.knockouts), self.first_row, self._message
        canvas.draw_cached_layer(key, lambda: self._draw_dialog(canvas), "dialog")

    def on_key_press(self, key: str) -> Response:
        return self._scroll_rows(_SCROLL_STEPS[key]) if key in _SCROLL_STEPS else None

    def on_scroll(self, steps: float) -> Response:
        return self._scroll_rows(round(-3 * steps))

    def _draw_dialog(self, canvas: Canvas) -> None:
        title = f"Family tree of the champion from generation {self._champion.origin.generation}"
        inside = draw_dialog(canvas, min(_MAX_WIDTH, canvas.frame.width - 32), _ROW_COUNT, title)
        if (tree := self.tree) is None:
            canvas.draw_text(
                self._message, inside.centre, 14, style.DIM, "centre", False, inside.width
            )
            return
        draw_ancestors(canvas, inside, tree, self._overview.charts.get_colour)
        area = inside.inset(0, TREE_HEIGHT, 22)
        self._visible_count = draw_genes(canvas, area, tree, self.knockouts, self.first_row)
        last_row = self.first_row + self._visible_count
        footer = f"genes {self.first_row + 1}–{last_row} of {len(tree.origins)}"
        footer += "   ·   ↑ ↓ or the wheel scrolls   ·   Esc closes"
        canvas.draw_text(footer, inside.get_point(0.5, 1) - 2j, 12, style.DIM, "centre")

    def _scroll_rows(self, count: int) -> str:
        limit = len(self.tree.origins) - self._visible_count if self.tree else 0
        self.first_row = max(0, min(limit, self.first_row + count))
        return ""

    def _analyse_champion(self) -> None:
        should_stop = self._is_closed.is_set
        with suppress(StoppedError), WorkerPool(1, background=True) as pool:
            try:
                self.tree = build_family_tree(self._overview.archive, self._champion, should_stop)
            except InputError as error:
                self._message = str(error)
                return
            agent, genes = self._champion.agent, [origin.gene for origin in self.tree.origins]
            courses = select_courses(agent, len(genes), pool, should_stop)
            for gene, progress in measure_knockouts(agent, genes, courses, pool, should_stop):
                self.knockouts = self.knockouts | {gene: progress}
