import json
import os
from pathlib import Path

from tests.helpers import QUICK_OPTIONS

HEADLESS = "--headless", "--workers", 1


def test_runs_lists_the_latest_first_and_resume_takes_it(cli):
    assert cli("runs", "--json")[1] == "[]\n"
    assert "there is no run" in cli("resume", *HEADLESS)[2]
    cli("evolve", *HEADLESS, "--generations", 0, "--scene", "arena", "--out", "runs/b")
    cli("evolve", *HEADLESS, *QUICK_OPTIONS, "--generations", 1, "--out", "a")
    Path("runs/c").mkdir()
    Path("runs/c/checkpoint.json").write_text("{")
    os.utime("runs/c/checkpoint.json", (0, 0))
    assert cli("resume", *HEADLESS, "--generations", 2)[0] == 0
    assert json.loads(cli("runs", "--json")[1]) == [
        {"path": "a", "scene": "dunes", "track": "dunes", "generation": 2},
        {"path": str(Path("runs/b")), "scene": "arena", "track": None, "generation": 0},
        {"path": str(Path("runs/c")), "scene": None, "track": None, "generation": None},
    ]
    rows = [line.split()[1:4] for line in cli("runs")[1].splitlines()[1:]]
    assert rows == [["dunes", "dunes", "2"], ["arena", "-", "0"], ["damaged", "-", "-"]]
