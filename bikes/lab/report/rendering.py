"""Renders the templates of this package as self-contained HTML."""

import base64
import io
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from bikes.files.writing import write_text
from bikes.lab.figures.base import use_style


def write_page(path: Path, template: str, figures: dict[str, Figure], **values: object) -> None:
    """Write `template` to `path`, with `values` escaped and `figures` embedded as `images`."""
    loader = PackageLoader("bikes.lab.report", ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    images = {name: _encode_png(figure) for name, figure in figures.items()}
    write_text(path, environment.get_template(template).render(images=images, **values))


@use_style
def _encode_png(figure: Figure) -> str:
    figure.savefig(buffer := io.BytesIO(), format="png")
    return base64.b64encode(buffer.getvalue()).decode()
