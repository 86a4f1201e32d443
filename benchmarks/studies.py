"""The experiments in experiments/, run by the `experiment` command."""

import csv
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.common import ROOT, format_table, run_command
from bikes.dunes.bike import BODY_GENES
from bikes.lab.figures.base import create_figure, save_figure, use_style
from bikes.lab.figures.champion import draw_body
from bikes.runs.champion import load_champion
from bikes.viewer.palette import PALETTE


def _read_rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def _run_study(name, describe_details=lambda directory: ""):
    with tempfile.TemporaryDirectory() as directory:
        run_command("experiment", ROOT / "experiments" / f"{name}.toml", "--out", directory)
        summary = _read_rows(Path(directory, "summary.csv"))
        details = describe_details(Path(directory))
    cells = {}
    for row in summary:
        values = (float(row[column]) for column in ("median", "low", "high"))
        template = "{:.1f} (" + "range " * (row["bounds"] == "range") + "{:.1f} to {:.1f})"
        cells[row["variant"], row["measure"]] = template.format(*values)
    variants, measures = (dict.fromkeys(keys) for keys in zip(*cells, strict=True))
    rows = [(variant, *(cells.get((variant, m), "") for m in measures)) for variant in variants]
    return format_table(("", *measures), rows) + details


@use_style
def _describe_bodies(directory):
    """Draw the first three evolved bodies to docs/bodies.png, and tabulate the genes of all."""
    results = _read_rows(directory / "results.csv")
    paths = [directory / row["champion"] for row in results if row["variant"] == "evolved body"]
    bikes = [load_champion(path).settings.bike for path in paths]
    figure, rows = create_figure(10, 3.1), []
    for seed, (axes, bike) in enumerate(zip(figure.subplots(1, 3), bikes, strict=False), 1):
        draw_body(axes, bike, f"Seed {seed}", PALETTE[seed - 1])
    save_figure(figure, ROOT / "docs" / "bodies.png")
    for name, (low, high) in BODY_GENES.items():
        values = [getattr(bike, name) for bike in bikes]
        span = f"{min(values):.2f} to {max(values):.2f}"
        rows.append((f"`{name}`", f"{low:g} to {high:g}", f"{median(values):.2f}", span))
    return "\n\n" + format_table(("Gene", "Bounds", "Median champion", "Range over seeds"), rows)


measure_abyss = partial(_run_study, "abyss")
measure_arena = partial(_run_study, "arena")
measure_bodies = partial(_run_study, "bodies", _describe_bodies)
measure_level_fall = partial(_run_study, "level-fall")
measure_memory = partial(_run_study, "memory")
