"""Animated GIF, written frame by frame. Pillow's `save_all` holds every frame until the end."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bikes.viewer.recording.pixels import (
    Frames,
    Pixels,
    encode_image,
    find_unchanged_pixels,
    to_image,
)

_BYTES_PER_PIXEL = 0.055  # in each frame; ten seconds of 960×540 px then stay under 8 MB
_MIN_TOLERANCE, _MAX_TOLERANCE = 5, 64  # change of a channel that a frame may leave out
_TRANSPARENT = 255  # index in the palette
_PALETTE_SAMPLE_SIZE = 400, 225  # px
_MAX_PALETTE_AGE = 12  # frames
_MISMATCH_TOLERANCE = 12  # error of a channel above which a pixel's colour is visibly wrong
_MAX_MISMATCH_GROWTH = 0.0005  # fraction of the pixels, since the palette was chosen
_MISMATCH_SAMPLE = np.s_[::3, ::3]
_HEADER_BYTES = 13 + 3 * 256  # with the global palette
_FRAME_OPTIONS = {
    "transparency": _TRANSPARENT,
    "disposal": 1,  # the next frame is drawn over this one
    "include_color_table": True,
    "interlace": False,
    "optimize": False,
}

type Indices = NDArray[np.uint8]  # by row and column


class _Palette:
    """The colours that are chosen from a sample of `image`."""

    def __init__(self, image: Image.Image) -> None:
        sample = image.resize(_PALETTE_SAMPLE_SIZE, Image.Resampling.NEAREST)
        self._image = sample.quantize(_TRANSPARENT, Image.Quantize.FASTOCTREE)
        rgba = bytes(self._image.getpalette("RGBA") or ()).ljust(4 * 256, b"\0")
        self._colours = np.frombuffer(rgba, np.uint32)
        self.rgb = np.frombuffer(rgba, np.uint8).reshape(-1, 4)[:, :3].tobytes()

    def quantize_image(self, image: Image.Image) -> tuple[Indices, Pixels]:
        """Return the index and the value of the nearest colour to each pixel of `image`."""
        indices = np.asarray(image.quantize(palette=self._image, dither=Image.Dither.NONE))
        return indices, self._colours.take(indices, mode="wrap")


def write_gif(path: Path, frames: Frames, duration: int) -> None:
    """Write `frames`, of `duration` ms each.

    Only changed pixels are stored. Their tolerance grows while the file is over its budget.
    """
    tolerance = _MIN_TOLERANCE

    def mask_unchanged_pixels() -> Iterator[tuple[_Palette, Indices, bool]]:
        shown = None
        for palette, indices, colours in _quantize_frames(frames):
            if shown is None:
                shown = colours
                yield palette, indices, True
            else:
                is_kept = find_unchanged_pixels(shown, colours, tolerance)
                np.copyto(shown, colours, where=~is_kept)
                yield palette, indices | is_kept * np.uint8(_TRANSPARENT), False

    with path.open("wb") as file, ThreadPoolExecutor(1) as pool:
        stills = pool.map(
            lambda job: (job[1].size, _encode_frame(duration, *job)),
            mask_unchanged_pixels(),
            buffersize=1,
        )
        for count, (pixel_count, still) in enumerate(stills, start=1):
            file.write(still)
            budget = _BYTES_PER_PIXEL * max(pixel_count, 960 * 540)
            excess = max(0, round(file.tell() / budget - count))  # in frames
            tolerance = min(_MAX_TOLERANCE, _MIN_TOLERANCE + 2 * excess)
        file.write(b";")


def _encode_frame(duration: int, palette: _Palette, indices: Indices, is_first: bool) -> bytes:
    """Return a one-frame GIF without its trailer and, unless `is_first`, without its header."""
    image = Image.fromarray(indices)
    image.putpalette(palette.rgb)
    options = _FRAME_OPTIONS | {"duration": duration, "loop": 0 if is_first else None}
    return encode_image(image, "GIF", **options)[0 if is_first else _HEADER_BYTES : -1]


def _quantize_frames(frames: Frames) -> Iterator[tuple[_Palette, Indices, Pixels]]:
    """Keep a palette while it fits: Pillow's lookup table for it costs more than a frame."""
    palette, age, mismatch_limit = None, 0, 0.0
    for pixels in frames:
        image, age = to_image(pixels), age + 1
        if palette and age < _MAX_PALETTE_AGE:
            indices, colours = palette.quantize_image(image)
            if _compute_mismatch(pixels, colours) <= mismatch_limit:
                yield palette, indices, colours
                continue
        palette, age = _Palette(image), 0
        indices, colours = palette.quantize_image(image)
        mismatch_limit = _compute_mismatch(pixels, colours) + _MAX_MISMATCH_GROWTH
        yield palette, indices, colours


def _compute_mismatch(pixels: Pixels, colours: Pixels) -> float:
    """Return the fraction of `pixels` that visibly differ from `colours`."""
    samples = pixels[_MISMATCH_SAMPLE].copy(), colours[_MISMATCH_SAMPLE].copy()
    return 1 - float(find_unchanged_pixels(*samples, _MISMATCH_TOLERANCE).mean())
