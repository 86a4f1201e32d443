import pytest

from bikes.dunes.terrain.config import load_track_config
from bikes.settings.diff import format_assignments
from bikes.settings.layers import apply_layers, parse_assignments, resolve_settings


@pytest.mark.parametrize(
    "changes",
    [
        ["track=erg", "track.bottomless=true"],
        ["track=erg", "track.length=50"],
        ['track.name="nan"', "track.points=[[0,0],[30,1]]"],
        ["training.heats=[2,2]", "scene=arena"],
    ],
)
def test_a_settings_diff_round_trips_through_assignments(changes):
    old = resolve_settings()
    new = apply_layers(old, parse_assignments(changes))
    assert apply_layers(old, parse_assignments(format_assignments(old, new))) == new != old


def test_a_track_name_selects_its_file_and_sibling_keys_override_it():
    track = resolve_settings(("mine", {"track": {"name": "erg", "length": 600}})).track
    assert (track.length, track.height) == (600, load_track_config("erg").height)
