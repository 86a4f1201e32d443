"""`runs`."""

import json
from datetime import datetime

from rich.cells import cell_len, set_cell_size

from bikes.files.text import replace_unprintable
from bikes.runs.listing import list_runs


def print_runs(as_json: bool) -> None:
    """Run `runs`."""
    runs = list_runs()
    if as_json:
        keys = "scene", "track", "generation"
        print(json.dumps([{"path": str(r.path)} | {k: getattr(r, k) for k in keys} for r in runs]))
        return
    if not runs:
        print("There are no runs here or in runs/ yet.")
        return
    rows = [["Run", "Scene", "Track", "Generation", "Saved"]]
    for path, modified, scene, track, generation in runs:
        count = "-" if generation is None else str(generation)
        saved = f"{datetime.fromtimestamp(modified):%Y-%m-%d %H:%M}"
        rows.append(
            [*map(replace_unprintable, (str(path), scene or "damaged", track or "-")), count, saved]
        )
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(set_cell_size, row, widths, strict=True)).rstrip())
