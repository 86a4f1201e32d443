"""Keeps the window's last seconds, and saves them as an animated WebP in the background."""

import io
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from bikes.files.errors import InputError
from bikes.files.writing import write_atomically
from bikes.viewer.recording.pixels import encode_image, to_pixels
from bikes.viewer.recording.webp import write_webp

CLIP_SECONDS = 10.0
MAX_CLIP_BYTES = 8 * 10**6
MAX_CLIP_SIZE = 960, 600  # px
_FRAME_SECONDS = 1 / 20  # a whole number of frames at 60 Hz
_JPEG_QUALITY = 90
_QUALITIES = 75, 45, 15, 0  # the first whose file is small enough


class _Frame(NamedTuple):
    seconds: float  # for which it is shown
    jpeg: Future[bytes]


class ClipBuffer:
    def __init__(self) -> None:
        self._frames: deque[_Frame] = deque()
        self._pending_seconds = 0.0
        self._compressor, self._writer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._job: Future[Path] | None = None

    def advance(self, seconds: float, capture: Callable[[], Image.Image]) -> None:
        """Let `seconds` pass, and call `capture` for an upside-down frame if one is due."""
        self._pending_seconds += seconds
        is_busy = len(self._frames) > 3 and not self._frames[-3].jpeg.done()
        if self._pending_seconds < 0.9 * _FRAME_SECONDS or is_busy:
            return
        self._frames.append(
            _Frame(self._pending_seconds, self._compressor.submit(_compress_frame, capture()))
        )
        self._pending_seconds = 0.0
        while sum(frame.seconds for frame in self._frames) > CLIP_SECONDS + 1e-6 and self._frames:
            self._frames.popleft()

    def save_clip(self, path: Path) -> float:
        """Start writing `path`, and return the clip's seconds. Raises `InputError` if it cannot."""
        if self._job:
            raise InputError("The last clip is still being saved")
        if len(self._frames) < 2:
            raise InputError("There is nothing to save yet")
        self._job = self._writer.submit(_write_clip, path, list(self._frames))
        return sum(frame.seconds for frame in self._frames)

    def poll_result(self) -> str | None:
        """Return a confirmation once a clip is written. Raises `InputError` if that failed."""
        if not (self._job and self._job.done()):
            return None
        job, self._job = self._job, None
        return f"Saved {job.result()}"

    def close(self) -> None:
        """Wait for the clip that is being written."""
        self._writer.shutdown()
        self._compressor.shutdown()


def _compress_frame(image: Image.Image) -> bytes:
    """Return `image` as a JPEG. Raw frames would take 700 MB."""
    return encode_image(image, "JPEG", quality=_JPEG_QUALITY)


def _write_clip(path: Path, frames: Sequence[_Frame]) -> Path:
    def decode_frame(frame: _Frame) -> Image.Image:
        image = Image.open(io.BytesIO(frame.jpeg.result()))
        image.thumbnail(MAX_CLIP_SIZE, Image.Resampling.HAMMING, reducing_gap=1.0)
        return ImageOps.flip(image)

    size = decode_frame(frames[-1]).size  # the window may have been resized
    durations = [round(1000 * frame.seconds) for frame in frames]
    with write_atomically(path) as temporary_path:
        for quality in _QUALITIES:
            images = (ImageOps.pad(decode_frame(frame), size) for frame in frames)
            write_webp(temporary_path, map(to_pixels, images), durations, quality)
            if temporary_path.stat().st_size < MAX_CLIP_BYTES:
                break
    return path
