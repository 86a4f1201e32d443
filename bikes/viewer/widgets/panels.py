"""The panels that every scene has: their frame, the status and the leaderboard."""

from bikes.dunes.rules.endings import ENDINGS
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import Colour
from bikes.viewer.snapshots import DisplayedAgent, Fields, Snapshot

ROW_HEIGHT = 19.0


def draw_panel(canvas: Canvas, rect: Rect, title: str = "", note: str = "") -> Rect:
    """Draw a panel, and return its content area."""
    canvas.draw_box(rect, style.PANEL, 9)
    if not title:
        return rect.inset(12, 10, 10)
    inside = rect.inset(12, 30, 10)
    title = title.upper()
    canvas.draw_text(title, complex(inside.x, rect.y + 17), 10.5, style.DIM, bold=True)
    width = inside.width - canvas.measure_text(title, 10.5, bold=True) - 10
    position = complex(inside.right, rect.y + 17)
    canvas.draw_text(note, position, 11, style.TEXT, "right", max_width=width)
    return inside


def draw_field(canvas: Canvas, rect: Rect, y: float, name: str, value: str) -> None:
    """Draw `name` at the left of `rect` and `value` at its right, at height `y`."""
    canvas.draw_text(name, complex(rect.x, y), 12, style.DIM)
    width = rect.width - canvas.measure_text(name, 12) - 8
    canvas.draw_text(value, complex(rect.right, y), 12, style.TEXT, "right", True, width)


def draw_gauge(
    canvas: Canvas, rect: Rect, y: float, start: float, end: float, colour: Colour
) -> None:
    """Draw a bar across `rect`, filled between the fractions `start` and `end` of its width."""
    left, span = complex(rect.x + 3, y), rect.width - 6
    canvas.draw_lines(left, left + span, 6, style.FAINT)
    canvas.draw_lines(left + span * start, left + span * end, 6, colour)


def draw_status(canvas: Canvas, rect: Rect, title: str, fields: Fields) -> None:
    """Draw `title` and `fields` in a panel that grows down from `rect`."""
    inside = draw_panel(canvas, rect._replace(height=46 + ROW_HEIGHT * len(fields)))
    position = complex(inside.x, inside.y + 11)
    canvas.draw_text(title, position, 19, style.GOLD, bold=True, max_width=inside.width)
    for row, (name, value) in enumerate(fields):
        draw_field(canvas, inside, inside.y + 37 + ROW_HEIGHT * row, name, value)


def draw_leaderboard(canvas: Canvas, rect: Rect, snapshot: Snapshot) -> dict[Rect, DisplayedAgent]:
    """Draw the leaders, and the followed agent if it is not one. Return each row and its agent."""
    ranking, rows = list(enumerate(snapshot.standings, start=1)), {}
    listed = ranking[: int((rect.height - 38) / ROW_HEIGHT)]
    unlisted = [pair for pair in ranking[len(listed) :] if pair[1].agent is snapshot.followed]
    listed[-1:] = unlisted or listed[-1:]
    inside = draw_panel(canvas, rect._replace(height=38 + ROW_HEIGHT * len(listed)), "Leaders")
    for row, (rank, (agent, _, text, ending)) in enumerate(listed):
        line = Rect(inside.x - 6, inside.y + ROW_HEIGHT * row, inside.width + 12, ROW_HEIGHT)
        rows[line] = agent
        if agent is snapshot.followed:
            canvas.draw_box(line, style.FAINT, 5)
        y = line.centre.imag
        colour = style.TEXT if ending in (None, "finished") else style.DIM
        canvas.draw_text(str(rank), complex(inside.x + 16, y), 11, style.DIM, "right")
        canvas.draw_discs(complex(inside.x + 27, y), 4.5, agent.colour)
        text = f"{ENDINGS[ending].symbol} {text}" if ending else text
        width = inside.width - 44 - canvas.measure_text(text, 12)
        canvas.draw_text(agent.label, complex(inside.x + 38, y), 12, colour, max_width=width)
        canvas.draw_text(text, complex(inside.right, y), 12, colour, "right")
    return rows
