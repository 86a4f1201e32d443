import re
from pathlib import Path

import pytest

from bikes.parallel.pool import WorkerPool
from bikes.runs.run import Run
from bikes.training.stop_conditions import StopConditions
from tests.helpers import create_quick_settings, read_history_rows

HISTORY, COPY = Path("run/history.csv"), Path("run/history-edited.csv")


def train(generations):
    with Run.resume(Path("run"), WorkerPool(1)) as run:
        run.train(StopConditions(generations))
    return read_history_rows("run")


@pytest.fixture
def expected_rows():
    with Run.start(Path("run"), create_quick_settings(), WorkerPool(1)) as run:
        run.train(StopConditions(3))
    return read_history_rows("run")


EDITS = {  # the edit, and whether it adds anything
    "sorted": (lambda lines: [lines[0], *reversed(lines[1:])], False),
    "windows": (lambda lines: ["\ufeff" + lines[0], *(f"{x}\r\n" for x in lines[1:])], False),
    "column": (lambda lines: [f"{line},note" for line in lines], True),
    "title and total": (lambda lines: ["My run", *lines, "total,12"], True),
    "semicolons": (lambda lines: [re.sub(r"\.", ",", x.replace(",", ";")) for x in lines], True),
    "capitals": (lambda lines: [lines[0].upper(), *lines[1:]], True),
}


@pytest.mark.parametrize("name", EDITS)
def test_a_resaved_history_is_restored_and_additions_are_kept(name, expected_rows, caplog):
    edit, has_additions = EDITS[name]
    edited = "\n".join(edit(HISTORY.read_text().splitlines())).encode() + b"\n"
    HISTORY.write_bytes(edited)
    rows = train(4)
    assert (rows[:3], len(rows)) == (expected_rows, 4)
    assert COPY.exists() == (COPY.name in caplog.text) == has_additions
    assert not has_additions or COPY.read_bytes() == edited


@pytest.mark.parametrize("kept_line_count", [None, 0, 2])
def test_missing_rows_are_reported_and_do_not_block_a_run(kept_line_count, expected_rows, caplog):
    lines = HISTORY.read_text().splitlines(keepends=True)
    HISTORY.unlink()
    if kept_line_count is not None:
        HISTORY.write_text("".join(lines[:kept_line_count]))
    assert [row["generation"] for row in train(4)] == ["1", "4"][not kept_line_count :]
    assert "of 3 rows" in caplog.text


def test_a_history_that_is_resaved_during_training_is_kept(expected_rows):
    with Run.resume(Path("run"), WorkerPool(1)) as run:
        HISTORY.write_text("my notes")
        run.step()
    assert COPY.read_text() == "my notes"
    assert read_history_rows("run")[:3] == expected_rows
