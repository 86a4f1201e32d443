"""The base of the track editor's tools: a tab of controls, and a meaning for a drag."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from bikes.dunes import Track
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.widgets.form import Column, Form

if TYPE_CHECKING:
    from bikes.viewer.screens.workshop.tracks.editor import TrackEditor

CONVERSION_NOTICE = "This course is now a list of points. Undo brings the recipe back"


class Tool(ABC):
    def __init__(self, editor: TrackEditor) -> None:
        self.editor = editor

    @abstractmethod
    def get_height(self) -> float:
        """Return the height of its controls, in canvas units."""

    @abstractmethod
    def get_hint(self) -> str: ...

    @abstractmethod
    def draw_controls(self, form: Form, column: Column) -> None: ...

    @abstractmethod
    def drag_to(self, point: complex) -> Response:
        """Start or continue a drag at the canvas `point`."""

    @abstractmethod
    def finish_drag(self) -> None: ...

    def draw_cursor(self, canvas: Canvas, pointer: complex | None) -> None:
        """Show on the ground what a drag would change."""

    def get_preview(self) -> Track | None:
        """Return the course during a drag whose result is not in the document yet."""
        return None

    def get_bindings(self) -> list[Binding]:
        return []
