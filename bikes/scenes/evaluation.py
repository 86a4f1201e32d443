"""Episodes distributed over a worker pool."""

from collections.abc import Callable, Iterator, Sequence

from bikes.parallel.pool import StopPredicate, WorkerPool
from bikes.scenes.base import Agent, AnyGenome, EpisodeConfig, ResultTable, Summary
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings

_MAX_JOB_SIZE = 12  # multiples of the scene's `min_job_size`; short jobs let a run stop promptly

type ProgressListener = Callable[[int], object]  # receives a count of newly completed episodes


def run_episodes(
    settings: Settings,
    genomes: Sequence[AnyGenome],
    courses: Sequence[EpisodeConfig],
    pool: WorkerPool,
    should_stop: StopPredicate = lambda: False,
    on_progress: ProgressListener = lambda _: None,
) -> ResultTable:
    """Run each of `genomes` on each of `courses`. The results do not depend on `pool`."""
    scene = SCENES[settings.scene]
    blocks = list(partition_table(len(genomes), len(courses), scene.min_job_size, pool.count))
    jobs = [(settings, genomes[rows], courses[columns]) for rows, columns in blocks]
    table: ResultTable = [[] for _ in genomes]
    parts = {}
    for index, part in pool.run(scene.run_episodes, jobs, short_jobs=True, should_stop=should_stop):
        parts[index] = part
        on_progress(sum(map(len, part)))
    for index, part in sorted(parts.items()):
        for row, results in zip(table[blocks[index][0]], part, strict=True):
            row += results
    return table


def evaluate_agent(
    agent: Agent,
    seeds: Sequence[int],
    pool: WorkerPool | None = None,
    on_progress: ProgressListener = lambda _: None,
) -> Summary:
    """Summarize `agent` on the courses `seeds`, on `pool` or else in this process."""
    genome, settings = agent
    courses = list(map(EpisodeConfig, seeds))
    (results,) = run_episodes(
        settings, [genome], courses, pool or WorkerPool(1), on_progress=on_progress
    )
    return SCENES[settings.scene].summarize(settings, seeds, results)


def partition_table(
    row_count: int, column_count: int, min_size: int, worker_count: int
) -> Iterator[tuple[slice, slice]]:
    """Yield blocks of rows and columns that shrink to `min_size`, so workers finish together."""
    row = column = 0
    while column < column_count and row_count:
        remaining = (column_count - column) * row_count - row
        size = max(min_size, min(_MAX_JOB_SIZE * min_size, remaining // (2 * worker_count - 1)))
        if row == 0 and size >= row_count:
            yield slice(0, row_count), slice(column, column + size // row_count)
            column += size // row_count
        else:
            yield slice(row, row + size), slice(column, column + 1)
            row += size
            if row >= row_count:
                row, column = 0, column + 1
