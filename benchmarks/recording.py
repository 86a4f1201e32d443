"""`replay --record` against that of release 1.0.0, on the same ride."""

import subprocess
import sys
from functools import partial

import numpy as np

from benchmarks.checkouts import extract_commit
from benchmarks.common import ROOT, format_table, time_call

_RELEASE_COMMIT = "5c0c982"
_SECONDS_BY_SUFFIX = {".webp": 20, ".gif": 10, ".mp4": 10}
_run_process = partial(subprocess.run, check=True, capture_output=True)


def _record_ride(checkout, genome, path, seconds):
    """Return the wall time of the command in s, and the size of `path` in MB."""
    options = "--track-seed", "0", "--seconds", str(seconds), "--force", "--record", path
    command = [sys.executable, checkout / "run_bikes.py", "replay", genome, *options]
    return time_call(_run_process, command), path.stat().st_size / 1e6


def measure_speed():
    """Each format runs as now, as released and as now again, so that a drift in speed cancels."""
    rows = []
    with extract_commit(_RELEASE_COMMIT) as release:
        genome = release / "genomes/erg.json"
        _record_ride(release, genome, release / "first.gif", 0.1)  # compiles its modules
        for suffix, seconds in _SECONDS_BY_SUFFIX.items():
            first, before, second = (
                _record_ride(checkout, genome, release / f"ride{suffix}", seconds)
                for checkout in (ROOT, release, ROOT)
            )
            after = np.mean([first, second], axis=0)
            times = f"{before[0]:.1f}", f"{after[0]:.1f}", f"{before[0] / after[0]:.2f}×"
            rows.append(
                (f"{seconds} s of `{suffix}`", *times, f"{before[1]:.2f}", f"{after[1]:.2f}")
            )
    return format_table(("", "Release, s", "Now, s", "Speed-up", "Release, MB", "Now, MB"), rows)
