"""The presets of gravity and friction."""

GRAVITIES = {"Moon": 1.62, "Mars": 3.71, "Earth": 9.81, "Jupiter": 24.79}  # m/s²
EARTH_GRAVITY = GRAVITIES["Earth"]
FRICTIONS = {"Ice": 0.1, "Wet": 0.4, "Dry": 1.0, "Sticky": 2.0}


def describe_world(gravity: float, friction: float) -> str:
    """Return `gravity` (m/s²) and `friction` as text, as far as they are not the defaults."""
    name = next((key for key, value in GRAVITIES.items() if value == gravity), f"{gravity:g} m/s²")
    return ", ".join(
        [name] * (gravity != EARTH_GRAVITY) + [f"grip {friction:.0%}"] * (friction != 1)
    )


def get_next_gravity(gravity: float) -> float:
    """Return the weakest preset above `gravity`, or else the weakest of all."""
    return next((each for each in GRAVITIES.values() if each > gravity), GRAVITIES["Moon"])
