"""Buttons, choices and sliders in immediate mode: drawing one registers it for input."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import Colour, mix_colours, scale_alpha
from bikes.viewer.widgets.panels import draw_field

type Action = Callable[[], str | None]  # returns a confirmation, if any

BUTTON_HEIGHT, SLIDER_HEIGHT, GAP = 30.0, 38.0, 6.0
_KNOB_RADIUS = 7.0


class Control(NamedTuple):
    rect: Rect
    activate: Action | None = None  # on a click, or Enter
    drag: Callable[[complex], str | None] | None = None  # given the pointer, from the press on
    adjust: Callable[[int], str | None] | None = None  # given -1 or 1, from the arrow keys


class Range(NamedTuple):
    """The values of a slider, and the format of their text."""

    low: float
    high: float
    step: float
    template: str = "{:g}"


def split_row(rect: Rect, count: int, gap: float = GAP) -> list[Rect]:
    """Return `count` equal columns of `rect`."""
    width = (rect.width - gap * (count - 1)) / count
    return [rect._replace(x=rect.x + index * (width + gap), width=width) for index in range(count)]


class Column:
    """Hands out rows of `rect` from its top."""

    def __init__(self, rect: Rect) -> None:
        self._rect, self.y = rect, rect.y

    def take_row(self, height: float = BUTTON_HEIGHT, gap: float = GAP) -> Rect:
        self.y += height + gap
        return self._rect._replace(y=self.y - height - gap, height=height)


class Form:
    """The controls of the last frame, by name, in the order of keyboard focus."""

    canvas: Canvas

    def __init__(self) -> None:
        self.controls: dict[str, Control] = {}
        self.focus: str | None = None
        self.pointer = -1 - 1j

    def begin_frame(self, canvas: Canvas, pointer: complex) -> None:
        self.canvas, self.pointer, self.controls = canvas, pointer, {}

    def find_control(self, point: complex) -> Control | None:
        """Return the topmost control at `point`."""
        return next((c for c in reversed(self.controls.values()) if c.rect.contains(point)), None)

    def move_focus(self, step: int) -> None:
        """Focus the control that is `step` after the focused one, cyclically."""
        if names := [name for name, each in self.controls.items() if each.activate or each.adjust]:
            index = names.index(self.focus) + step if self.focus in names else min(0, step)
            self.focus = names[index % len(names)]

    def add_surface(
        self, name: str, rect: Rect, action: Action, fill: Colour, radius: float = 7
    ) -> None:
        """Add a box that responds to the pointer and to the focus, for the caller to draw on."""
        self.controls[name] = Control(rect, action)
        self.draw_focus(name, rect, radius)
        self.canvas.draw_box(rect, fill, radius)
        if rect.contains(self.pointer):
            self.canvas.draw_box(rect, style.FAINT, radius)

    def add_button(
        self,
        rect: Rect,
        label: str,
        action: Action | None,
        is_primary: bool = False,
        name: str = "",
    ) -> None:
        """Add a button, which is disabled without an `action`. `name` defaults to `label`."""
        colour = style.DARK if is_primary else style.TEXT
        if action:
            self.add_surface(name or label, rect, action, style.GOLD if is_primary else style.FAINT)
        else:
            self.canvas.draw_box(rect, scale_alpha(style.FAINT, 0.4), 7)
            colour = scale_alpha(style.DIM, 0.45)
        self.canvas.draw_text(label, rect.centre, 12.5, colour, "centre", True, rect.width - 10)

    def add_heading(self, column: Column, text: str) -> None:
        position = column.take_row(20, 2).get_point(0, 0.6)
        self.canvas.draw_text(text.upper(), position, 10.5, style.DIM, bold=True)

    def add_choice[T](
        self, rect: Rect, options: Mapping[str, T], value: T, set_value: Callable[[T], str | None]
    ) -> None:
        """Add a segment for each of `options`, by label. The one that equals `value` is lit."""
        self.canvas.draw_box(rect, scale_alpha(style.FAINT, 0.6), 7)
        cells = split_row(rect, len(options), 0)
        for cell, (label, option) in zip(cells, options.items(), strict=True):
            is_selected = option == value
            fill = scale_alpha(style.GOLD, 0.24 * is_selected)
            self.add_surface(label, cell, partial(set_value, option), fill)
            colour = style.GOLD if is_selected else style.TEXT
            self.canvas.draw_text(label, cell.centre, 12, colour, "centre", is_selected, cell.width)

    def add_slider(
        self,
        column: Column,
        label: str,
        value: float,
        bounds: Range,
        set_value: Callable[[float], str | None],
    ) -> None:
        """Add a slider in the next row of `column`. `value` may lie outside `bounds`."""
        rect, (low, high, step, template) = column.take_row(SLIDER_HEIGHT, 0), bounds
        left, span = complex(rect.x + _KNOB_RADIUS, rect.y + 26), rect.width - 2 * _KNOB_RADIUS

        def select_value(target: float) -> str | None:
            return set_value(min(high, max(low, round(round(target / step) * step, 4))))

        self.controls[label] = Control(
            rect,
            drag=lambda point: select_value(low + (high - low) * (point - left).real / span),
            adjust=lambda direction: select_value(value + direction * step),
        )
        self.draw_focus(label, rect.inset(-3, 1, 3), 5)
        draw_field(self.canvas, rect, rect.y + 10, label, template.format(value))
        knob = left + span * min(1, max(0, (value - low) / (high - low)))
        self.canvas.draw_lines(left, left + span, 5, style.FAINT)
        self.canvas.draw_lines(left, knob, 5, style.GOLD)
        colour = mix_colours(style.TEXT, style.WHITE, rect.contains(self.pointer))
        self.canvas.draw_discs(knob, _KNOB_RADIUS - (not rect.contains(self.pointer)), colour)

    def draw_focus(self, name: str, rect: Rect, radius: float) -> None:
        if name == self.focus:
            self.canvas.draw_box(rect.inset(-3, -3, -3), style.POSITIVE, radius + 3, stroke=2)
