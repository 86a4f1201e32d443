import pytest

from tests.viewer.driver import WindowDriver, get_shared_executor


@pytest.fixture(scope="package", autouse=True)
def _close_shared_executor():
    yield
    get_shared_executor().shutdown(cancel_futures=True)
    get_shared_executor.cache_clear()


@pytest.fixture
def ui():
    with WindowDriver() as driver:
        yield driver
