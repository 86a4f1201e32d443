from pathlib import Path

import pytest

from bikes.files.errors import InputError
from bikes.lab.experiments.design import load_jobs


def load_design(text):
    Path("e.toml").write_text(f"seeds = 1\ngenerations = 1\n{text}")
    return load_jobs(Path("e.toml"))


def test_a_shared_track_key_holds_for_variants_that_name_a_track():
    jobs = load_design('settings.track.length = 50\nvariants = {a = {}, b = {track = "erg"}}')
    tracks = [job.settings.track for job in jobs]
    assert [(track.length, track.height) for track in tracks] == [(50, 13.2), (50, 20.7)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("settings.arena.size = 900\nvariants = {a = {}, b = {}}", "settings: arena.size"),
        ("variants = {a = {}, b = {arena.size = 900}}", "variant 'b': arena.size"),
    ],
)
def test_a_key_that_affects_no_variant_is_refused(text, expected):
    with pytest.raises(InputError, match=f"{expected}: no effect"):
        load_design(text)
