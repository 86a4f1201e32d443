"""A worker pool on a Dask cluster."""

import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from bikes.files.errors import InputError, format_missing_extra
from bikes.parallel.pool import WorkerPool


@contextmanager
def connect_cluster(address: str) -> Iterator[WorkerPool]:
    """Yield a pool on the scheduler at `address`. Raises `InputError` if it is unreachable."""
    option = f"--cluster {address}"
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError:
        raise InputError(format_missing_extra("--cluster", "cluster")) from None
    except (OSError, ValueError) as error:
        raise InputError(f"{option}: no Dask scheduler answers there ({error})") from None
    with client:
        if not client.nthreads():
            print(f"The scheduler at {address} has no workers yet; waiting.", file=sys.stderr)
        try:
            yield WorkerPool(executor=client.get_executor(pure=False))
        except CancelledError:
            raise InputError(f"{option}: the scheduler is gone; the same command resumes") from None
