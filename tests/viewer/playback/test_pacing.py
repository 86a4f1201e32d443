import pytest

from bikes.viewer.playback.pacing import CRASH_SPEED, MASTERED_SPEED, RECORD_SPEED, Pacer
from bikes.viewer.snapshots import Focus


def create_pacer():
    pacer = Pacer()
    for best in (500, 480, 600):
        pacer.add_generation(best)
    return pacer


def hold_focus(pacer, x, seconds=6, is_crashing=False, best=0):
    for _ in range(round(seconds * 20)):
        pacer.update(Focus(x, 30, False, is_crashing, best), 600, 0.05)
    return pytest.approx(pacer.speed, rel=0.02)


def test_the_speed_falls_from_mastered_ground_to_the_record():
    pacer = create_pacer()
    assert hold_focus(pacer, 100) == MASTERED_SPEED
    assert RECORD_SPEED < hold_focus(pacer, 450).expected < MASTERED_SPEED
    assert hold_focus(pacer, 450, best=550) == MASTERED_SPEED
    assert hold_focus(pacer, 590) == RECORD_SPEED


def test_a_crash_slows_playback_at_once_but_not_repeatedly_on_mastered_ground():
    pacer = create_pacer()
    hold_focus(pacer, 100)
    assert hold_focus(pacer, 100, 0.5, is_crashing=True) == CRASH_SPEED
    hold_focus(pacer, 100, 2)
    assert hold_focus(pacer, 100, 0.5, is_crashing=True).expected > 3
    assert hold_focus(pacer, 450, 0.5, is_crashing=True) == CRASH_SPEED
