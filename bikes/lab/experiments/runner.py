"""Execution of an experiment's jobs. Each result is stored as soon as it is complete."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from bikes.files.errors import InputError
from bikes.files.reading import read_json
from bikes.files.validation import to_table, validate
from bikes.files.writing import write_json
from bikes.lab.evaluation import select_test_seeds
from bikes.lab.experiments.design import Job
from bikes.lab.experiments.fingerprint import get_file_name
from bikes.lab.experiments.probes import PROBES
from bikes.parallel.pool import WorkerPool
from bikes.parallel.stop import StoppedError
from bikes.runs.champion import Champion, load_champion
from bikes.scenes.base import Agent, compute_mean_score
from bikes.scenes.evaluation import evaluate_agent
from bikes.scenes.registry import SCENES
from bikes.training.trainer import Trainer

_FILE_KIND = "finding"


class JobResult(msgspec.Struct):
    """The measurements of one job, or its `error`."""

    measures: dict[str, float] = {}  # of the champion, on the test courses
    curve: list[
        tuple[int, float]
    ] = []  # total ticks, and the champion's success, distance or reward
    seconds: float = 0.0
    error: str = ""
    rules: int = 1  # the scene's rules version; release 1.0.0 did not store it


def run_jobs(
    jobs: Sequence[Job], directory: Path, pool: WorkerPool
) -> Iterator[tuple[Job, JobResult]]:
    """Yield each of `jobs` with its result, which is read from `directory` if it is valid there.

    Raises `StoppedError` if the stop event is set.
    """
    pending = []
    for job in jobs:
        if stored := _load_result(job, directory):
            yield job, stored
        else:
            pending.append(job)
    for index, (result, agent) in pool.run(_run_job, [(job,) for job in pending], _record_failure):
        if agent:  # a failure is not stored, so that the next invocation retries it
            name = get_file_name(pending[index])
            Champion("", *agent).save(directory / "champions" / name)
            write_json(directory / "runs" / name, _FILE_KIND, to_table(result))
        yield pending[index], result


def _load_result(job: Job, directory: Path) -> JobResult | None:
    """Return the stored result, unless it or its champion is missing, damaged or outdated."""
    path = directory / "runs" / get_file_name(job)
    with suppress(InputError):
        result = validate(read_json(path, _FILE_KIND), JobResult, path)
        load_champion(directory / "champions" / path.name)
        is_complete = result.measures and result.curve and not result.error
        if is_complete and result.rules == SCENES[job.settings.scene].rules_version:
            return result
    return None


def _run_job(job: Job) -> tuple[JobResult, Agent | None]:
    try:
        return _train_and_measure(job)
    except Exception as error:  # one failed job must not abort the others
        return _record_failure(error)


def _record_failure(error: BaseException) -> tuple[JobResult, Agent | None]:
    if isinstance(error, StoppedError):
        raise error
    return JobResult(error=f"{type(error).__name__}: {error}"), None


def _train_and_measure(job: Job) -> tuple[JobResult, Agent]:
    trainer, curve = Trainer(job.settings, WorkerPool(1)), []
    is_endless = trainer.scene.is_endless(job.settings)
    while not job.limits.get_reason(
        (state := trainer.state).generation, state.ticks, state.seconds
    ):
        stats = trainer.step()
        value = stats.champion_progress if is_endless else stats.champion_success
        if trainer.scene.has_custom_rewards(job.settings) and trainer.state.incumbent:
            value = round(compute_mean_score(trainer.state.incumbent.results), 4)
        curve.append((stats.ticks, value))
    seeds = select_test_seeds(job.settings, job.limits.courses)
    measures = evaluate_agent(trainer.champion, seeds).get_measures()
    measures |= PROBES[job.limits.probe](trainer.champion, seeds)
    result = JobResult(measures, curve, stats.seconds, rules=trainer.scene.rules_version)
    return result, trainer.champion
