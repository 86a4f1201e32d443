from pathlib import Path

from bikes.parallel.pool import WorkerPool
from bikes.runs.archive.reader import Archive
from bikes.runs.archive.records import Mark
from bikes.runs.run import Run
from tests.helpers import create_quick_settings

ARENA = "scene=arena", "arena.ticks=5", "arena.trials=1", "arena.brain=neat", "population=30"
BUDGET_BYTES, GENERATION_COUNT = 7000, 12


def test_packs_thin_out_to_keep_the_archive_within_its_budget(monkeypatch):
    monkeypatch.setattr("bikes.runs.archive.writer.MIN_BUDGET_BYTES", BUDGET_BYTES)
    monkeypatch.setattr("bikes.runs.archive.writer._BUDGET_BYTES_PER_GENOME", 0)
    with Run.start(Path("run"), create_quick_settings(*ARENA), WorkerPool(1)) as run:
        for _ in range(GENERATION_COUNT):
            run.step()
    archive = Archive(Path("run"))
    packs = archive.list_generations(Mark.PACK)
    assert packs[0] == 1
    assert 1 < len(packs) < GENERATION_COUNT
    assert archive.log.count_bytes() < 1.15 * BUDGET_BYTES * GENERATION_COUNT
    for generation in range(1, GENERATION_COUNT + 1):
        assert archive.read_pack(generation).is_complete == (generation in packs)
