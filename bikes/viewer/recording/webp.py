"""Animated WebP, assembled from still images that are encoded in parallel.

Pillow's animation encoder is serial, encodes most frames twice, and holds the file in memory.
"""

import io
import struct
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from bikes.viewer.recording.pixels import (
    COLOUR_BITS,
    Frames,
    Pixels,
    find_unchanged_pixels,
)

DEFAULT_QUALITY = 73
_BLOCK_SIZE = 16  # px, as a macroblock; smaller blocks leave visible seams
_MIN_TOLERANCE = 5  # change of a channel that a frame may leave out
_ANIMATION_FLAG, _ALPHA_FLAG = 0x02, 0x10
_RIFF_HEADER_BYTES, _VP8X_CHUNK_BYTES = 12, 18


def write_webp(
    path: Path,
    frames: Frames,
    durations: Iterable[int],
    quality: int = DEFAULT_QUALITY,
    thread_count: int = 1,
) -> None:
    """Write `frames`, which last `durations` ms. `quality` is up to 100."""
    deltas = _mask_unchanged_blocks(frames, _MIN_TOLERANCE + max(0, DEFAULT_QUALITY - quality) // 5)
    with path.open("wb") as file, ThreadPoolExecutor(thread_count) as pool:
        stills = pool.map(partial(_encode_still, quality), deltas, buffersize=thread_count + 1)
        file.write(_pack_chunk(b"RIFF", b"WEBP"))
        for index, ((size, chunks), duration) in enumerate(zip(stills, durations, strict=True)):
            if index == 0:
                flags = struct.pack("<I", _ANIMATION_FLAG | _ALPHA_FLAG)
                file.write(_pack_chunk(b"VP8X", flags + size))
                file.write(_pack_chunk(b"ANIM", bytes(6)))  # no background, and an endless loop
            # The frame is at (0, 0), and is blended over the previous one.
            file.write(_pack_chunk(b"ANMF", bytes(6) + size + struct.pack("<I", duration) + chunks))
        riff_bytes = file.tell() - 8
        file.seek(4)
        file.write(struct.pack("<I", riff_bytes))


def _mask_unchanged_blocks(frames: Frames, tolerance: int) -> Iterator[Pixels]:
    """Yield `frames`, transparent in each block that is within `tolerance` of the one shown."""
    shown = None
    for pixels in frames:
        if shown is None:
            shown = pixels.copy()
            yield pixels
            continue
        height, width = pixels.shape
        padding = (0, -height % _BLOCK_SIZE), (0, -width % _BLOCK_SIZE)
        is_same = np.pad(find_unchanged_pixels(shown, pixels, tolerance), padding, "edge")
        for _ in range(2):  # rows, then columns; reductions along the last axis are slow
            is_same = is_same.reshape(-1, _BLOCK_SIZE, is_same.shape[1]).all(axis=1).T
        is_changed = (~is_same).repeat(_BLOCK_SIZE, axis=1)[:, :width]  # by block row and column
        np.copyto(shown, pixels, where=is_changed.repeat(_BLOCK_SIZE, axis=0)[:height])
        delta = (is_changed * ~np.uint32(0)).repeat(_BLOCK_SIZE, axis=0)[:height]
        delta |= COLOUR_BITS
        delta &= pixels
        yield delta


def _encode_still(quality: int, pixels: Pixels) -> tuple[bytes, bytes]:
    """Return the packed size of `pixels`, and their alpha and bitstream chunks."""
    size, file = pixels.shape[::-1], io.BytesIO()
    image = Image.fromarray(pixels[..., None].view(np.uint8))
    # Method 1 makes files a fifth smaller, but takes 1.4 times as long.
    image.save(file, "WEBP", quality=quality, method=0)
    chunks = file.getvalue()[_RIFF_HEADER_BYTES:]
    packed_size = b"".join((side - 1).to_bytes(3, "little") for side in size)
    return packed_size, chunks[_VP8X_CHUNK_BYTES * chunks.startswith(b"VP8X") :]


def _pack_chunk(name: bytes, payload: bytes) -> bytes:
    """`payload` must have an even length."""
    return name + struct.pack("<I", len(payload)) + payload
