"""The courses on which reports and experiments test a genome."""

from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings


def select_test_seeds(settings: Settings, count: int) -> range:
    """Return `count` course seeds, or a single one if all courses are the same under `settings`."""
    return range(count if SCENES[settings.scene].has_varied_courses(settings) else 1)
