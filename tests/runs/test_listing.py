import os
from pathlib import Path

from bikes.runs.directory import RunDirectory
from bikes.runs.listing import iterate_runs

CHECKPOINT = '{"settings": {"scene": "dunes", "track": {"name": "erg"}}, "state": {}}'


def test_runs_come_latest_first_and_are_read_on_demand():
    files = [RunDirectory(Path(name)).checkpoint for name in ("b", "a", "c")]
    for modified, file in enumerate(files, start=10**9):
        file.parent.mkdir()
        file.write_text(CHECKPOINT)
        os.utime(file, (modified, modified))
    runs = iterate_runs()
    assert next(runs) == (Path("c"), 10**9 + 2, "dunes", "erg", 0)
    files[1].write_text("damaged")
    assert [(run.path.name, run.scene) for run in runs] == [("a", None), ("b", "dunes")]
