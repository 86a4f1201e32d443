from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

from bikes.viewer.recording.pixels import to_pixels
from bikes.viewer.recording.webp import write_webp


def encode_and_decode(frames, durations, name="a.webp"):
    write_webp(Path(name), map(to_pixels, map(Image.fromarray, frames)), durations, thread_count=2)
    with Image.open(name) as animation:
        decoded = [
            (np.asarray(image.convert("RGBA")).astype(int), image.info["duration"])
            for image in ImageSequence.Iterator(animation)
        ]
    assert [duration for _, duration in decoded] == durations
    pixels = np.array([image for image, _ in decoded])
    assert (pixels[..., 3] == 255).all()
    return pixels[..., :3]


def test_only_changed_blocks_are_stored_up_to_an_odd_edge():
    frames = np.random.default_rng(0).integers(90, 130, (1, 195, 101, 1), np.uint8).repeat(3, 3)
    frames = frames.repeat(6, 0)
    for index, frame in enumerate(frames):
        frame[-9:, 20 * index :][:, :20] = 250
    decoded = encode_and_decode(frames, [40, 50, 60, 70, 80, 90])
    encode_and_decode(frames[:1], [40], "first.webp")
    assert np.abs(decoded - frames).max() < 40
    assert Path("a.webp").stat().st_size < 3.5 * Path("first.webp").stat().st_size


def test_changes_below_the_tolerance_do_not_accumulate():
    frames = np.arange(100, 140, dtype=np.uint8)[:, None, None, None] * np.ones((16, 16, 3), "u1")
    assert np.abs(encode_and_decode(frames, [40] * 40) - frames).max() <= 7
