"""The archive's two files: compressed blocks, and an index with a fixed-size entry per generation.

A block is written before the entry that refers to it, so readers need no lock, and a kill can only
leave bytes that nothing refers to. An entry of zeros is a generation that was not recorded.
"""

import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from bikes.files.errors import InputError, translate_os_errors
from bikes.files.locking import retry_while_locked
from bikes.files.writing import flush_to_disk, open_for_append

BLOCK_NAMES = "settings", "champion", "summary", "pack"
_ENTRY = struct.Struct("<B" + "QI" * len(BLOCK_NAMES))  # flags, then each block's offset and size
_HEADER = b"neurotic-bikes archive 1\n".ljust(_ENTRY.size, b"\0")  # in place of generation 0
_MAX_BLOCK_BYTES = 2**31

type Span = tuple[int, int]  # a block's offset and size; the size is 0 if there is no block


class ArchiveLog:
    """Blocks by generation and name, in the run directory `path`. Methods raise `InputError`."""

    def __init__(self, path: Path) -> None:
        self.data_path, self.index_path = path / "archive.bin", path / "archive.idx"
        self._last_blocks: dict[str, tuple[bytes, Span]] = {}

    def count_generations(self) -> int:
        """Return the last generation that has an entry."""
        with translate_os_errors(self.index_path, "read"), suppress(FileNotFoundError):
            return max(0, self.index_path.stat().st_size // _ENTRY.size - 1)
        return 0

    def count_bytes(self) -> int:
        """Return the size of the data file."""
        with translate_os_errors(self.data_path, "read"), suppress(FileNotFoundError):
            return self.data_path.stat().st_size
        return 0

    def read_flags(self, first: int, last: int) -> bytes:
        """Return the flags of the generations from `first` to `last`; 0 where there is no entry."""
        count = last - first + 1
        entries = _read_span(self.index_path, (first * _ENTRY.size, count * _ENTRY.size))
        return entries[:: _ENTRY.size].ljust(count, b"\0")

    def read_block(self, generation: int, name: str) -> bytes | None:
        """Return the block `name` of `generation`, or None if it was not recorded."""
        if not 1 <= generation <= self.count_generations():
            return None
        self._require_header()
        if not (span := self._read_entry(generation)[name])[1]:
            return None
        with suppress(zlib.error):
            decompressor = zlib.decompressobj()
            block = decompressor.decompress(_read_span(self.data_path, span), _MAX_BLOCK_BYTES)
            if decompressor.eof:
                return block
        raise InputError(f"{self.data_path}: generation {generation}: its {name} is damaged")

    def append_generation(self, generation: int, flags: int, blocks: dict[str, bytes]) -> None:
        """Record `generation`. A block that equals its predecessor is not written again."""
        spans = dict.fromkeys(BLOCK_NAMES, (0, 0))
        written = dict(self._last_blocks) if os.path.exists(self.data_path) else {}
        with translate_os_errors(self.data_path), open_for_append(self.data_path) as file:
            for name, block in blocks.items():
                if name not in written or written[name][0] != block:
                    written[name] = block, (file.tell(), file.write(zlib.compress(block, 1)))
                spans[name] = written[name][1]
        self._last_blocks = written
        entry = _ENTRY.pack(flags, *(value for span in spans.values() for value in span))
        with translate_os_errors(self.index_path), self._open_index() as file:
            file.write(_HEADER)
            file.seek(generation * _ENTRY.size)
            file.write(entry)

    def truncate(self, last_generation: int) -> None:
        """Drop the entries after `last_generation`, which the checkpoint does not include."""
        if count := self.count_generations():
            self._require_header()
        if count > last_generation:
            with translate_os_errors(self.index_path), self._open_index() as file:
                file.truncate((last_generation + 1) * _ENTRY.size)
        # After a power cut, entries may point past the data. New blocks must not land there.
        spans = self._read_entry(last_generation).values() if last_generation else ()
        if end := max(map(sum, spans), default=0):
            with translate_os_errors(self.data_path), open_for_append(self.data_path) as file:
                if file.tell() < end < file.tell() + _MAX_BLOCK_BYTES:
                    file.truncate(end)

    def flush(self) -> None:
        """Block until both files are on the disk."""
        for path in self.data_path, self.index_path:
            with translate_os_errors(path):
                flush_to_disk(path)

    def _open_index(self) -> BinaryIO:
        path = self.index_path
        return retry_while_locked(path, lambda: path.open("r+b" if path.exists() else "wb"))

    def _read_entry(self, generation: int) -> dict[str, Span]:
        data = _read_span(self.index_path, (generation * _ENTRY.size, _ENTRY.size))
        _, *values = _ENTRY.unpack(data.ljust(_ENTRY.size, b"\0"))
        spans = zip(values[::2], values[1::2], strict=True)
        return dict(zip(BLOCK_NAMES, spans, strict=True))

    def _require_header(self) -> None:
        header = _read_span(self.index_path, (0, _ENTRY.size))
        if header != _HEADER and any(header):  # a power cut may leave zeros
            raise InputError(
                f"{self.index_path}: it is damaged, or from a newer release; "
                f"upgrade, or delete it and {self.data_path.name} to record anew"
            )


def _read_span(path: Path, span: Span) -> bytes:
    """Return as much of `span` as `path` has."""
    offset, size = span
    with (
        translate_os_errors(path, "read"),
        suppress(FileNotFoundError),
        retry_while_locked(path, lambda: path.open("rb"), "read") as file,
    ):
        if (available := os.fstat(file.fileno()).st_size - offset) > 0:
            file.seek(offset)
            return file.read(min(size, available))
    return b""
