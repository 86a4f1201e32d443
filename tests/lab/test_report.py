import os
import re
import sys
from pathlib import Path

import pytest

from bikes.parallel.pool import WorkerPool
from bikes.runs.run import Run
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.stop_conditions import StopConditions
from tests.helpers import ARENA, TINY, create_quick_settings


@pytest.mark.parametrize("scene", [("evolve_body=true",), ARENA], ids=["dunes", "arena"])
def test_a_report_of_a_live_run_is_one_page_and_keeps_names_as_text(cli, scene):
    path = Path("a&b $x_{")
    with Run.start(
        path,
        create_quick_settings(
            *TINY, *scene, "track.name=<script>", "track.height=9", "track.wavelength=20"
        ),
        WorkerPool(1),
    ) as run:
        run.train(StopConditions(3))
        assert cli("report", path)[0] == 0
    page = (path / "report.html").read_text("utf-8")
    assert re.findall(r'(?:src|href)="(.{14})', page) == ["data:image/png"] * 6
    assert "from the start" in page
    assert "<h1>a&amp;b $x_{</h1>" in page
    assert "<script>" not in page
    assert "--generations 3" in page


@pytest.mark.parametrize(("track", "course_count"), [("flat.toml", 1), ("short.toml", 50)])
def test_only_varied_courses_are_called_unseen(cli, track, course_count, skip_rasterization):
    skip_rasterization()
    Path("flat.toml").write_text("points = [[0, 0], [30, 0]]")
    Path("short.toml").write_text("length = 30")
    options = "--track", track, "--generations", 1, "--set", "training.warm_up=0"
    options += "--population", 4, "--set", "training.validation=4"
    cli("evolve", "--headless", "--out", "run", "--workers", 1, *options)
    cli("report", "run")
    text = re.sub(r'src=".*?"', "", Path("run/report.html").read_text("utf-8"))
    assert re.search(rf"Finished \d+ of {course_count} ", text)
    for claim in ("unseen", "never seen", "played no part", "new courses", "validation course"):
        assert (claim in text) == (course_count > 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs arbitrary bytes in file names")
def test_a_run_directory_name_need_not_be_utf8(cli, skip_rasterization):
    path = Path(os.fsdecode(b"caf\xe9"))
    with Run.start(Path("run"), create_quick_settings(*TINY), WorkerPool(1)) as run:
        run.step()
    Path("run").rename(path)
    assert cli("inspect", path, "--plot", "champion.svg")[0] == 0
    skip_rasterization()  # only the champion's figure shows the name
    assert cli("report", path)[0] == 0
    assert "<h1>caf\ufffd</h1>" in (path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("height", "text"), [(0, "angle from level in the fall"), (60, "on none")])
def test_the_report_of_a_bottomless_run_describes_the_fall(cli, height, text, skip_rasterization):
    skip_rasterization()
    points = f"track.points=[[0,0],[10,0],[11,{height}],[25,{height}]]"
    settings = resolve_settings(
        parse_assignments(
            [points, "track.bottomless=true", "population=8", "training.validation=2"]
        )
    )
    with Run.start(Path("run"), settings, WorkerPool(1)) as run:
        run.train(StopConditions(2))
    assert cli("report", "run")[0] == 0
    assert text in Path("run/report.html").read_text("utf-8").partition("<h2>The fall</h2>")[2]
