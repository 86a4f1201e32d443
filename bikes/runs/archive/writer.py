"""Appends each generation to a run's archive."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from bikes.files.errors import InputError
from bikes.files.locking import WriteQueue
from bikes.files.reading import Table
from bikes.layered import LayeredGenome, LayeredState
from bikes.runs.archive.births import summarize_generation
from bikes.runs.archive.packs import StoredPack, encode_pack
from bikes.runs.archive.reader import Archive
from bikes.runs.archive.records import GenerationSummary, Mark
from bikes.training.events import ScoredBatch
from bikes.training.state import TrainingState

DENSE_GENERATIONS = 128  # all of their packs are kept; the stride doubles with each later doubling
# No pack is added while the archive is larger than this per generation. Exact weights take 8 bytes
# each, so the limit only thins out the packs of networks with over 100 links.
MIN_BUDGET_BYTES, _BUDGET_BYTES_PER_GENOME = 48_000, 800


def is_pack_scheduled(generation: int) -> bool:
    """Return whether the pack of `generation` is kept even if it sets no record."""
    return generation % (1 << ((generation - 1) // DENSE_GENERATIONS).bit_length()) == 0


class ArchiveWriter:
    """Continues the archive in the run directory `path` after `generation`, through `queue`."""

    def __init__(self, path: Path, generation: int, queue: WriteQueue) -> None:
        self._queue = queue
        self._unwritten: deque[tuple[int, int, dict[str, bytes]]] = deque()
        archive = Archive(path)
        self._log = archive.log
        self._log.truncate(generation)
        self._recorded_count = len(archive.list_generations())
        self._previous: GenerationSummary | None = None
        with suppress(InputError):  # without it, the next generation's parents are unknown
            self._previous = archive.read_summary(generation)

    def append_generation(
        self,
        batches: Sequence[ScoredBatch],
        before: TrainingState,
        after: TrainingState,
        champion: Table,
    ) -> None:
        """Record `batches`, which led from `before` to `after`, and the genome file `champion`."""
        genomes = [genome for scored in batches for genome in scored.batch.genomes]
        layered_state = (
            _get_layered_state(before) if isinstance(genomes[0], LayeredGenome) else None
        )
        summary = summarize_generation(batches, self._previous, layered_state, before.record)
        blocks = {"settings": batches[0].batch.settings, "champion": champion, "summary": summary}
        marks = Mark.RECORDED
        if after.record > before.record:
            marks |= Mark.RECORD
        if after.incumbent and after.incumbent.generation == after.generation:
            marks |= Mark.CHAMPION
        if self._previous and not layered_state:
            known = {member.species_id for member in self._previous.members}
            if any(member.species_id not in known for member in summary.members):
                marks |= Mark.SPECIES
        is_pack_due = is_pack_scheduled(summary.generation) or Mark.RECORD in marks
        if is_pack_due and self._is_within_budget(summary.pack_size):
            marks |= Mark.PACK
            pack = genomes[: summary.pack_size]
            blocks["pack"] = (
                StoredPack(optimizer=layered_state) if layered_state else encode_pack(pack)
            )
        encoded = {name: msgspec.msgpack.encode(block) for name, block in blocks.items()}
        self._unwritten.append((summary.generation, marks, encoded))
        self._queue.submit(self._log.data_path, self._write_generations)
        self._previous = summary
        self._recorded_count += 1

    def _is_within_budget(self, pack_size: int) -> bool:
        budget = max(MIN_BUDGET_BYTES, _BUDGET_BYTES_PER_GENOME * pack_size)
        return not self._recorded_count or self._log.count_bytes() <= budget * self._recorded_count

    def _write_generations(self) -> None:
        while self._unwritten:
            self._log.append_generation(*self._unwritten[0])
            self._unwritten.popleft()


def _get_layered_state(state: TrainingState) -> LayeredState:
    if isinstance(state.optimizer, LayeredState):
        return state.optimizer
    return LayeredState(0, [g for g in state.initial_genomes if isinstance(g, LayeredGenome)])
