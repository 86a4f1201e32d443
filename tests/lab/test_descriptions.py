import pytest

from bikes.lab.descriptions import describe_champion, describe_validation
from bikes.runs.champion import Origin, load_champion


@pytest.mark.parametrize(
    ("name", "pace", "expected"),
    [
        ("dunes", 5.9, "92.7% of tracks finished (278 of 300) at 5.9 m/s"),
        ("arena", 0.0, "92.7% of checkpoints collected"),
    ],
)
def test_a_percentage_comes_with_its_counts(name, pace, expected):
    origin = Origin(generation=12, validation_courses=300, success=0.9267, pace=pace)
    champion = load_champion(name).attach_origin(origin)
    assert describe_validation(champion) == f"{expected}, on 300 validation courses"


def test_a_genome_without_an_origin_has_no_validation_results():
    rows = dict(describe_champion(load_champion("dunes")._replace(origin=Origin())))
    assert rows["Validation"] == "no validation results"
    assert not {"Champion", "Made by"} & set(rows)
