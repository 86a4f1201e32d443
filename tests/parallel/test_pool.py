import multiprocessing
import os

import pytest

from bikes.files.errors import InputError
from bikes.parallel.pool import WorkerPool
from tests.helpers import wait_until


def test_short_jobs_run_in_the_parent_until_a_worker_is_ready():
    with WorkerPool(2) as pool:

        def get_worker_pids():
            return [pid for _, pid in pool.run(os.getpid, [(), ()], short_jobs=True)]

        assert get_worker_pids()[0] == os.getpid()
        wait_until(lambda: os.getpid() not in get_worker_pids())


def test_an_included_parent_replaces_one_worker():
    with WorkerPool(2, includes_parent=True) as pool:
        done = list(pool.run(os.getpid, [()] * 20, short_jobs=True))
        (worker,) = multiprocessing.active_children()
    assert sorted(index for index, _ in done) == list(range(20))
    assert {pid for _, pid in done} == {os.getpid(), worker.pid}


def test_no_job_is_lost_when_a_preloaded_worker_dies():
    with WorkerPool(2, includes_parent=True) as pool:
        pool.preload("math")
        (worker,) = multiprocessing.active_children()
        worker.kill()
        done = sorted(pool.run(abs, [(-n,) for n in range(20)], short_jobs=True))
    assert done == [(n, n) for n in range(20)]


def test_a_job_that_always_kills_its_worker_raises_an_input_error():
    with WorkerPool(1, background=True) as pool, pytest.raises(InputError, match="keep dying"):
        list(pool.run(os._exit, [(1,)]))
