from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bikes.dunes.terrain.config import TrackConfig, load_track_config
from bikes.files.errors import InputError
from bikes.files.validation import to_table
from bikes.runs.settings_file import read_settings_file, write_settings_file
from bikes.settings.diff import format_assignments
from bikes.settings.layers import apply_layers, parse_assignments, resolve_settings

POINTS = ((0.0, 0.0), (30.0, 1.0))
adjustments = st.fixed_dictionaries(
    {},
    optional={
        "length": st.sampled_from([50.0, 400.0]),
        "height": st.sampled_from([3.0, 13.2]),
        "roughness": st.sampled_from([0.1, 0.55]),
        "bottomless": st.booleans(),
    },
)
selections = st.sampled_from(
    [{}, {}, {"name": "dunes"}, {"name": "erg"}, {"name": "meadow"}, {"points": POINTS}]
)
layer_lists = st.lists(st.tuples(selections, adjustments), max_size=4)


@given(layer_lists)
def test_the_last_selection_wins_and_every_other_key_applies_or_is_refused(tables):
    tables = [(selection, {} if "points" in selection else keys) for selection, keys in tables]
    layers = [("layer", {"track": selection | keys}) for selection, keys in tables]
    selection = next((one for one, _ in reversed(tables) if one), {"name": "dunes"})
    keys = {key: value for _, table in tables for key, value in table.items()}
    if "points" in selection and set(keys) - {"bottomless"}:
        with pytest.raises(InputError, match=r"layer: track\.(length|height|roughness): no effect"):
            resolve_settings(*layers)
        return
    base = TrackConfig("custom", points=POINTS)
    base = base if "points" in selection else load_track_config(selection["name"])
    settings = resolve_settings(*layers)
    assert settings.track == replace(base, **keys)

    write_settings_file(Path("saved.toml"), settings)
    assert resolve_settings(read_settings_file(Path("saved.toml"))) == settings
    for old in (resolve_settings(), resolve_settings(("", {"track": {"points": POINTS}}))):
        assert apply_layers(old, parse_assignments(format_assignments(old, settings))) == settings


def test_a_recipe_replaces_an_inherited_track_of_points():
    inherited = "genome", {"track": to_table(TrackConfig("mine", points=POINTS))}
    recipe = {"name": "rolling", "length": 100, "height": 3, "wavelength": 40}
    assert resolve_settings(inherited, ("file", {"track": recipe})).track == TrackConfig(**recipe)


def test_an_inherited_track_is_replaced_whole():
    inherited = "genome", {"track": to_table(TrackConfig(length=50, height=1))}
    assert resolve_settings(inherited, ("file", {"track": "erg"})).track == load_track_config("erg")


def test_a_local_file_never_replaces_the_default_track_and_is_reported_when_named(caplog):
    Path("tracks").mkdir()
    Path("tracks/dunes.toml").write_text("length = -1")
    assert resolve_settings().track == TrackConfig()
    assert resolve_settings(("--track", {"track": "erg"})).track == load_track_config("erg")
    assert not caplog.text
    Path("tracks/dunes.toml").write_text("length = 50")
    assert resolve_settings(("--track", {"track": "dunes"})).track.length == 50
    assert "hides the shipped track 'dunes'" in caplog.text
