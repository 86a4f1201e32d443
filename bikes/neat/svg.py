"""A picture of a network, as SVG."""

from collections.abc import Sequence
from xml.etree import ElementTree

from bikes.neat.genome import Genome
from bikes.neat.layout import arrange_network, compute_recurrent_segments

_POSITIVE, _NEGATIVE, _INK = "#0072B2", "#D55E00", "#222222"
_WIDTH, _ROW_HEIGHT, _MARGIN, _CHARACTER_WIDTH = 420, 30, 24, 7.5  # px


def generate_svg(genome: Genome, input_names: Sequence[str], output_names: Sequence[str]) -> str:
    """Return the picture of `genome`. Raises `ValueError` for a wrong number of names."""
    inputs = [*_resolve_names("input", input_names, genome.inputs), "bias"]
    outputs = _resolve_names("output", output_names, genome.outputs)
    left, right = (_MARGIN + _CHARACTER_WIDTH * max(map(len, each)) for each in (inputs, outputs))
    height = _ROW_HEIGHT * max(8, len(inputs), len(outputs))
    layout = arrange_network(genome)
    points = left + _WIDTH * layout.points.real + 1j * (_MARGIN + height * layout.points.imag)
    size = {"width": f"{left + _WIDTH + right:g}", "height": f"{height + 3 * _MARGIN}"}
    root = ElementTree.Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    root.set("style", "font: 12px sans-serif")

    def add_element(tag: str, text: str | None = None, **attributes: object) -> None:
        values = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        ElementTree.SubElement(root, tag, values).text = text

    add_element("rect", width="100%", height="100%", fill="white")
    largest = max(map(abs, genome.weights), default=0.0) or 1.0
    edges = zip(points[layout.sources], points[layout.targets], layout.is_recurrent, strict=True)
    for (start, end, is_recurrent), weight in zip(edges, genome.weights, strict=True):
        segments = compute_recurrent_segments(start, end, 14) if is_recurrent else [(start, end)]
        path = " ".join(
            f"M{a.real:.1f} {a.imag:.1f}L{b.real:.1f} {b.imag:.1f}" for a, b in segments
        )
        colour, width = _POSITIVE if weight > 0 else _NEGATIVE, 0.8 + 3 * abs(weight) / largest
        add_element("path", d=path, stroke=colour, stroke_width=f"{width:.1f}", opacity=0.75)
    for point in points.round(1).tolist():
        add_element("circle", cx=point.real, cy=point.imag, r=6, fill="white", stroke=_INK)
    labels = [(name, points[i] - 12, "end") for i, name in enumerate(inputs)]
    labels += [(name, points[i] + 12, "start") for i, name in enumerate(outputs, -len(outputs))]
    legend = f"blue: positive; orange: negative; widest: {largest:.3g}"
    legend += "; dashed: recurrent" * bool(layout.is_recurrent.any())
    labels.append((legend, complex(left + _WIDTH / 2, height + 2.2 * _MARGIN), "middle"))
    for text, point, anchor in labels:
        x, y = f"{point.real:.1f}", f"{point.imag + 4:.1f}"
        add_element("text", text, x=x, y=y, text_anchor=anchor, fill=_INK)
    document: bytes = ElementTree.tostring(root)  # ASCII, so safe in any file encoding
    return document.decode()


def _resolve_names(kind: str, names: Sequence[str], count: int) -> list[str]:
    if len(names) not in (0, count):
        raise ValueError(f"{kind}_names must have {count} items, got {len(names)}")
    printable = ["".join(c if c.isprintable() else " " for c in str(name)) for name in names]
    return printable or [f"{kind} {index}" for index in range(count)]
