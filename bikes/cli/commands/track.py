"""`track`."""

import json
from pathlib import Path

import numpy as np

from bikes.dunes import Track, load_track
from bikes.files.errors import InputError
from bikes.files.writing import require_new_file

_COLUMNS, _ROWS = 78, 6
_BLOCKS = " ▁▂▃▄▅▆▇█"


def preview_track(
    name: str,
    track_seed: int,
    bottomless: bool,
    plot: Path | None,
    save: Path | None,
    as_json: bool,
    force: bool,
) -> None:
    """Run `track`."""
    track = load_track(name, track_seed, bottomless)
    outputs = [path for path in (plot, save) if path]
    for path in outputs:
        require_new_file(path, force)
    if save and save.suffix.lower() != ".toml":
        raise InputError(f"{save}: a track is saved as TOML; end its name in .toml")
    if plot:
        from bikes.lab.figures.base import save_figure
        from bikes.lab.figures.track import plot_track

        save_figure(plot_track(track), plot)
    if save:
        track.save(save)
    climb = track.compute_steepest_climb()
    if as_json:
        identity = {"name": track.name, "seed": track_seed, "bottomless": track.bottomless}
        shape = {"length": track.length, "steepest_climb": climb, "points": track.points.tolist()}
        print(json.dumps(identity | shape))
        return
    end = "an abyss" if track.bottomless else "the finish"
    summary = f"{track.length:.0f} m to {end}, steepest climb {climb:.0f}°"
    print(f"{track.name}, seed {track_seed}: {summary}")
    print(*_format_profile(track), *(f"Wrote {path}" for path in outputs), sep="\n")


def _format_profile(track: Track) -> list[str]:
    heights = track.get_heights(np.linspace(0, track.length, _COLUMNS))
    eighths = 1 + (heights - heights.min()) / max(np.ptp(heights), 5.0) * (8 * _ROWS - 1)
    return [
        "".join(_BLOCKS[level] for level in np.clip(eighths - 8 * row, 0, 8).astype(int)).rstrip()
        for row in reversed(range(_ROWS))
    ]
