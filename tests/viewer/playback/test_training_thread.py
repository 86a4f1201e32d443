import math
from pathlib import Path

import pytest
from msgspec.structs import replace

from bikes.files.errors import InputError
from bikes.parallel.pool import WorkerPool
from bikes.runs.run import Run
from bikes.training.stop_conditions import StopConditions
from bikes.viewer.playback.training_thread import GenerationCompleted, TrainingThread, TrainUntil
from tests.helpers import create_quick_settings, wait_until


@pytest.fixture
def run():
    with Run.start(Path("run"), create_quick_settings(), WorkerPool(1)) as run:
        yield run


def receive_until_generation(thread, generation):
    events = []

    def has_completed():
        events.extend(thread.receive_events())
        return any(
            isinstance(e, GenerationCompleted) and e.generation == generation for e in events
        )

    wait_until(has_completed)
    return events


def test_the_thread_trains_only_as_far_as_commanded(run):
    thread = TrainingThread(run, StopConditions())
    thread.send_command(TrainUntil(1))
    receive_until_generation(thread, 1)
    thread.send_command(settings := replace(run.settings, population=8))
    thread.send_command(TrainUntil(2))
    batch, completed = receive_until_generation(thread, 2)
    thread.stop()
    assert (len(batch.genomes), completed.settings) == (8, settings)
    assert completed.stats == (run.history[1],)
    assert thread.receive_events() == []


def test_the_thread_ends_at_its_stop_conditions(run):
    thread = TrainingThread(run, StopConditions(generations=3))
    thread.send_command(TrainUntil(math.inf))
    last_event = receive_until_generation(thread, 3)[-1]
    thread.stop()
    assert (last_event.stop_reason, run.generation) == ("all generations done", 3)


def test_a_training_error_reaches_the_receiver(run):
    thread = TrainingThread(run, StopConditions())
    thread.send_command(replace(run.settings, seed=2))
    thread.send_command(TrainUntil(2))
    with pytest.raises(InputError, match="seed"):
        receive_until_generation(thread, 2)


def test_the_thread_is_idle_until_its_first_command(run):
    thread = TrainingThread(run, StopConditions())
    thread.stop()
    assert (thread.receive_events(), run.generation) == ([], 0)
