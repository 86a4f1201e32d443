"""Records a replay offscreen, at a constant frame rate."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Literal

from bikes.files.errors import InputError
from bikes.files.writing import write_atomically
from bikes.parallel.stop import raise_if_stopped
from bikes.viewer.display import open_offscreen
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.recording.encoders import get_encoder
from bikes.viewer.recording.pixels import unpack_buffer
from bikes.viewer.screens.simulation import SimulationScreen

_FALL_LEAD_SECONDS = 1.5  # of the approach to a fall that an animation shows


def record_replay(
    create_screen: Callable[..., SimulationScreen],
    path: Path,
    size: tuple[int, int],
    start: float | Literal["fall"] | None,
    seconds: float | None,
    hides_panels: bool = False,
) -> None:
    """Write `seconds` of `create_screen(is_interactive=False)` from `start` s to `path`.

    Frames have `size` px. The default is the whole replay or, for a still, its middle. Raises
    `InputError` if `start` is past the end, and `StoppedError` if the stop event is set.
    """
    encoder = get_encoder(path)
    if seconds is not None and not encoder.rate:
        raise InputError(f"--seconds: {path} is a single frame; choose its time with --start")
    rate = encoder.rate or 25
    if start == "fall":
        total = create_screen(is_interactive=False).count_frames(rate)
        fall_seconds = _find_fall(create_screen(is_interactive=False), total, rate) / rate
        start = max(0.0, fall_seconds - _FALL_LEAD_SECONDS * bool(encoder.rate))
    max_count = 1 if not encoder.rate else math.inf
    max_count = max_count if seconds is None else max(1, round(seconds * rate))
    is_middle = start is None and not encoder.rate
    first = round((start or 0) * rate)
    # WebP needs the number of frames in advance.
    limit = math.inf if is_middle else first + max_count
    total = create_screen(is_interactive=False).count_frames(rate, limit)
    first = total // 2 if is_middle else first
    if first >= total:
        raise InputError(f"--start: the replay is over after {total / rate:.1f} s")
    count = int(min(total - first, max_count))

    def iterate_draws() -> Iterator[Callable[[Canvas], None]]:
        screen = create_screen(is_interactive=False)
        screen.view.shows_panels &= not hides_panels
        for index in range(first + count):
            raise_if_stopped()
            if index >= first:
                yield screen.draw
            screen.update(1 / rate)

    with (
        closing(open_offscreen(*size)) as surface,
        write_atomically(path) as temporary_path,
        closing(surface.stream_frames(iterate_draws(), partial(unpack_buffer, size))) as frames,
    ):
        encoder.write(temporary_path, frames, count)


def _find_fall(screen: SimulationScreen, frame_count: int, rate: int) -> int:
    """Return the index of the first frame of a fall. Raises `InputError` if there is none."""
    for index in range(frame_count):
        raise_if_stopped()
        if screen.playback.has_fall():
            return index
        screen.update(1 / rate)
    raise InputError("--start fall: nothing falls in this replay; try --bottomless or another seed")
