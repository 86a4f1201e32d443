from contextlib import closing

import pytest

from bikes.viewer.display import open_offscreen


@pytest.fixture(scope="module")
def surface():
    with closing(open_offscreen(1280, 720)) as surface:
        yield surface
