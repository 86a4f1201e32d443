import csv
import os
import shutil
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from bikes.parallel.stop import StoppedError, stop_event
from bikes.viewer.display import open_offscreen
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.recording.encoders import get_encoder
from bikes.viewer.recording.pixels import to_pixels, unpack_buffer
from bikes.viewer.recording.recorder import record_replay
from bikes.viewer.screens.replay import ReplayScreen
from tests.helpers import BIKES, ROOT
from tests.viewer.driver import create_replay_config


def read_frames(path):
    if path.suffix == ".mp4":
        with path.open("rb") as file, av.open(file) as video:
            return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    frames = []
    for image in ImageSequence.Iterator(Image.open(path)):
        frames.append(np.asarray(image.convert("RGB")))
        assert path.suffix == ".png" or image.info["duration"] == 40
    return frames


@pytest.mark.parametrize(
    ("genome", "name", "frame_count"),
    [
        ("dunes", "r.gif", 10),
        ("arena", "r.webp", 10),
        ("dunes", "r.png", 1),
        ("dunes", "r.mp4", 12),
    ],
)
def test_recording_needs_no_display(genome, name, frame_count):
    options = ["--size", "321x181", "--start", "2", *["--seconds", "0.4"] * (frame_count > 1)]
    command = [*BIKES, "replay", genome, "--record", name, *options]
    subprocess.run(command, check=True, env=os.environ | {"DISPLAY": ""})
    frames = read_frames(Path(name))
    assert len(frames) == frame_count
    assert frames[-1].std() > 15
    assert frame_count == 1 or not np.array_equal(frames[0], frames[-1])


def write_frames(path, frames):
    get_encoder(path).write(path, map(to_pixels, map(Image.fromarray, frames)), len(frames))


def test_a_recording_can_start_at_the_fall_without_panels(cli):
    common = "replay", "meadow", "--track-seed", 0, "--set", "track.length=40"
    assert "nothing falls" in cli(*common, "--record", "r.png", "--start", "fall")[2]
    cli(*common, "--bottomless", "--trace", "t.csv")
    rows = csv.DictReader(Path("t.csv").read_text().splitlines())
    seconds = next(float(row["seconds"]) for row in rows if row["falling"] == "1")
    common = *common, "--size", "320x180"
    cli(*common, "--bottomless", "--record", "fall.png", "--start", "fall", "--no-panels")
    cli(*common, "--bottomless", "--record", "timed.png", "--start", seconds + 0.02, "--no-panels")
    cli(*common, "--bottomless", "--record", "panels.png", "--start", "fall")
    fall, timed, panels = (read_frames(Path(f"{n}.png"))[0] for n in ("fall", "timed", "panels"))
    assert np.abs(fall.astype(int) - timed).mean() < 2 < np.abs(fall.astype(int) - panels).mean()


def test_a_gif_stores_only_changes_and_decodes_to_its_frames():
    frames = np.random.default_rng(0).integers(0, 2, (1, 90, 160, 3), np.uint8).repeat(10, 0) * 255
    for index, frame in enumerate(frames):
        frame[:, 10 * index : 10 * index + 10] = 255, 0, 0
    for name, count in ("first.gif", 1), ("all.gif", 10):
        write_frames(Path(name), frames[:count])
    assert np.array_equal(read_frames(Path("all.gif")), frames)
    assert Path("all.gif").stat().st_size < 5 * Path("first.gif").stat().st_size


def test_a_gif_gets_a_new_palette_as_soon_as_a_new_colour_appears():
    frames = np.zeros((4, 90, 160, 3), np.uint8)
    frames[2:, 40:46, 40:46] = 0, 255, 0
    write_frames(Path("a.gif"), frames)
    assert np.array_equal(read_frames(Path("a.gif")), frames)


def test_streamed_frames_equal_those_that_are_rendered_one_at_a_time():
    draws = [
        partial(Canvas.draw_text, text=text, position=9 + 50j, size=80, colour=style.GOLD)
        for text in "abcdefg"
    ]
    with closing(open_offscreen(160, 120)) as surface:
        expected = [to_pixels(surface.render_image(draw)) for draw in draws]
        frames = list(surface.stream_frames(draws, partial(unpack_buffer, (160, 120))))
    assert np.array_equal(frames, expected)
    assert not np.array_equal(frames[0], frames[1])


def test_the_stop_event_ends_a_recording_and_leaves_no_file():
    stop_event.set()
    with pytest.raises(StoppedError):
        record_replay(
            partial(ReplayScreen, create_replay_config("dunes")),
            Path("r.gif"),
            (160, 160),
            None,
            None,
        )
    assert list(Path().iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("Xvfb"), reason="needs Xvfb")
def test_recording_works_after_the_display_has_exited():
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        display = f":{server.stdout.readline().strip()}"
        server.terminate()
    command = [*BIKES, "replay", "dunes", "--record", "r.png", "--start", "0"]
    subprocess.run(command, check=True, env=os.environ | {"DISPLAY": display})
    (frame,) = read_frames(Path("r.png"))
    assert frame.shape == (540, 960, 3)
    assert frame.std() > 15


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
@pytest.mark.parametrize("name", [b"12:30.mp4", b"caf\xe9.mp4", b"caf\xe9.gif", b"caf\xe9.webp"])
def test_names_may_have_colons_or_invalid_utf8(cli, name):
    genome = shutil.copy(ROOT / "genomes/dunes.json", os.fsdecode(b"caf\xe9.json"))
    options = "--record", os.fsdecode(name), "--seconds", "0.2", "--size", "320x180"
    assert cli("replay", genome, *options)[0] == 0
    assert len(read_frames(Path(os.fsdecode(name)))) == (6 if name.endswith(b"mp4") else 5)


@pytest.mark.parametrize(
    "options",
    [
        "--size 960x540",
        "--start 0",
        "--seconds 1",
        "--force",
        "--no-panels",
        "--start 1 --trace t.csv",
        "--seconds 1 --record r.png",
    ],
)
def test_an_option_without_effect_is_refused_by_name(cli, options):
    status, _, error = cli("replay", "dunes", *options.split())
    assert status == 2
    assert error.startswith(f"Error: {options.split()[0]}: ")
    assert list(Path().iterdir()) == []
