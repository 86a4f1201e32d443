"""Streaming encoders: only a few frames are in memory at a time."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bikes.files.errors import InputError, format_missing_extra
from bikes.viewer.recording.gif import write_gif
from bikes.viewer.recording.pixels import Frames, to_image
from bikes.viewer.recording.webp import write_webp


class Encoder(NamedTuple):
    rate: int  # frames per second; 0 for a still
    write: Callable[[Path, Frames, int], None]  # given the number of frames


_RATE = 25  # GIF counts in hundredths of a second, so 30 or 60 would not be steady
_VIDEO_RATE = 30
# subme=1 saves 30% of the encoding time, for 5% more bytes and 0.06 dB less PSNR.
_H264_OPTIONS = {"crf": "20", "preset": "veryfast", "x264-params": "subme=1"}
_MAX_WEBP_THREADS = 4  # more would wait for the renderer


def _write_png(path: Path, frames: Frames, frame_count: int) -> None:
    to_image(next(frames)).save(path)


def _write_steady_gif(path: Path, frames: Frames, frame_count: int) -> None:
    write_gif(path, frames, 1000 // _RATE)


def _write_steady_webp(path: Path, frames: Frames, frame_count: int) -> None:
    thread_count = min(_MAX_WEBP_THREADS, os.process_cpu_count() or 1)
    write_webp(path, frames, [1000 // _RATE] * frame_count, thread_count=thread_count)


def _write_mp4(path: Path, frames: Frames, frame_count: int) -> None:
    import av

    # Given a name, PyAV reads a colon as a protocol's, and requires UTF-8.
    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("h264", _VIDEO_RATE, _H264_OPTIONS)
        stream.cctx.thread_type = "FRAME"
        for index, frame in enumerate(frames):
            if index == 0:
                # H.264 needs even sides.
                stream.cctx.height, stream.cctx.width = (side - side % 2 for side in frame.shape)
            channels = frame[..., None].view(np.uint8)
            even = channels[: stream.cctx.height, : stream.cctx.width]
            container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(even, "rgba")))
        container.mux(stream.encode())


_ENCODERS = {
    ".png": Encoder(0, _write_png),
    ".gif": Encoder(_RATE, _write_steady_gif),
    ".webp": Encoder(_RATE, _write_steady_webp),
    ".mp4": Encoder(_VIDEO_RATE, _write_mp4),
}


def get_encoder(path: Path) -> Encoder:
    """Return the encoder for the suffix of `path`. Raises `InputError` if there is none."""
    suffix = path.suffix.lower()
    if suffix not in _ENCODERS:
        raise InputError(f"{path}: the name must end in one of {', '.join(_ENCODERS)}")
    if suffix == ".mp4" and find_spec("av") is None:
        raise InputError(format_missing_extra(f"{path}: MP4", "video"))
    return _ENCODERS[suffix]
