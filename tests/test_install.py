import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.helpers import ROOT


def test_the_wheel_works_outside_the_checkout():
    shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "./source"], check=True
    )
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        wheel.extractall("installed")
        packed = set(wheel.namelist())
    shutil.rmtree("source")
    expected = [path for path in (ROOT / "bikes").rglob("*") if path.suffix in (".py", ".html")]
    assert {path.relative_to(ROOT).as_posix() for path in expected} <= packed

    program = "import bikes.cli; assert 'installed' in bikes.cli.__file__; bikes.cli.main()"
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            program,
            "evaluate",
            "erg",
            "--track",
            "meadow",
            "--courses",
            "2",
            "--json",
        ],
        env=os.environ | {"PYTHONPATH": str(Path("installed").resolve())},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout)["finished"] == 2
