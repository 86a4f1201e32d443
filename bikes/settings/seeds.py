"""Course seed ranges. Those of users, validation and training are disjoint."""

import secrets

USER_SEEDS = 2**32  # seeds below this are never used for training or validation
TRAINING_SEEDS = 2**40, 2**62  # half-open; validation seeds lie between USER_SEEDS and these


def draw_run_seed() -> int:
    """Return a random seed for a run, short enough to type."""
    return secrets.randbelow(10**6)


def draw_course_seed() -> int:
    """Return a random seed for a course, short enough to type."""
    return secrets.randbelow(10**5)
