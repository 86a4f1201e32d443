"""Frames as arrays: their conversion, comparison and encoding."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

type Pixels = NDArray[np.uint32]  # by row and column, four packed channels
type Frames = Iterator[Pixels]  # opaque, and of one size

COLOUR_BITS = np.frombuffer(b"\xff\xff\xff\0", np.uint32)  # of a pixel; the rest are alpha
_STRIP_PIXELS = 2**17  # larger temporary arrays cost cache misses and page faults


def to_pixels(image: Image.Image) -> Pixels:
    """Return the pixels of the RGB `image`. Their fourth channel is 255."""
    return unpack_buffer(image.size, image.tobytes("raw", "RGBX", 0, -1))


def to_image(pixels: Pixels) -> Image.Image:
    """Return `pixels` as an RGB image."""
    return Image.frombytes("RGB", pixels.shape[::-1], pixels, "raw", "RGBX")


def unpack_buffer(size: tuple[int, int], buffer: bytes | bytearray) -> Pixels:
    """Return an upright, opaque copy of the upside-down RGBX `buffer` of `size` px."""
    return np.frombuffer(buffer, np.uint32).reshape(size[::-1])[::-1] | ~COLOUR_BITS


def find_unchanged_pixels(first: Pixels, second: Pixels, tolerance: int) -> NDArray[np.bool_]:
    """Return where no channel of `first` and `second` differs by more than `tolerance`."""
    is_unchanged, row_count = np.empty(first.shape, bool), _STRIP_PIXELS // first.shape[1]
    for top in range(0, len(first), row_count):
        rows = slice(top, top + row_count)
        channels = first[rows].view(np.uint8), second[rows].view(np.uint8)
        difference = np.maximum(*channels)
        difference -= np.minimum(*channels)
        np.equal((difference > tolerance).view(np.uint32), 0, out=is_unchanged[rows])
    return is_unchanged


def encode_image(image: Image.Image, file_format: str, **options: Any) -> bytes:
    """Return `image` as a file in `file_format`. Other threads run meanwhile."""
    # Pillow releases the GIL only while it encodes to a file descriptor.
    with suppress(OSError), tempfile.TemporaryFile() as file:
        image.save(file, file_format, **options)
        file.seek(0)
        return file.read()
    image.save(buffer := io.BytesIO(), file_format, **options)  # the disk may be full
    return buffer.getvalue()
