"""The style, creation and saving of matplotlib figures."""

from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure

from bikes.files.errors import InputError
from bikes.files.writing import write_atomically

BLUE, ORANGE, GREEN, SAND, INK = "#0072B2", "#D55E00", "#009E73", "#edc08a", "#2a2135"
_SUFFIXES = ".png", ".svg", ".pdf"
_STYLE = {
    "text.parse_math": False,  # or a name that contains dollar signs is parsed as a formula
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 11,
    "legend.frameon": False,
    "font.size": 9.5,
}
# Decorates each function that builds or renders a figure, and restores rcParams when it returns.
use_style = style.context(_STYLE)


def create_figure(width: float, height: float) -> Figure:
    """Return an empty figure of `width` × `height` inches."""
    return Figure((width, height), dpi=120, layout="constrained")


@use_style
def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` in the format that the suffix of `path` names, or raise `InputError`."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: the name must end in one of {', '.join(_SUFFIXES)}")
    with write_atomically(path) as temporary_path:
        figure.savefig(temporary_path)
