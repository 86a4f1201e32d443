"""A plug-in that teaches wheelies: `bikes evolve --plugin examples/wheelie.py`."""

from bikes.plugins import register_reward, register_sensor


@register_sensor("front contact")
def read_front_contact(state):
    _, front = state.wheel_contacts
    return 1.0 if front else 0.0


@register_reward("wheelie", weight=0.01)
def measure_wheelie(state):
    """The speed on the rear wheel alone, so that the term adds up to metres."""
    rear, front = state.wheel_contacts
    return state.speed if rear and not front else 0.0
