from pathlib import Path

import pytest

from bikes.dunes.terrain.config import load_track_config
from bikes.files.errors import InputError
from bikes.files.lookup import find_file


@pytest.mark.parametrize(
    "content",
    [
        b"x,y\n0,0\n20,2.5\n40,-1\n",
        b"\xef\xbb\xbf0,0\r\n20,2.5\r\n40,-1",
        b"2027 survey;\n\nWeg;H\xf6he\n0;0\n;\n20;2,5\n40;-1\n",
        b'"0","0",\n"20", "2,5",\n"4e1","-1",\n',
        b"Height (cm)\tDistance (km)\n0\t0\n250\t0.02\n-100\t0.04\n",
    ],
)
def test_spreadsheet_variants_give_the_same_points(content):
    Path("tracks").mkdir()
    Path("tracks/Hill.CSV").write_bytes(content)
    config = load_track_config("hill")
    assert (config.name, config.points) == ("Hill", ((0, 0), (20, 2.5), (40, -1)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\n0,0\n\n40,1\n30,2\n", "line 5: out of order"),
        ("x,y\n0,n/a\n20,1\n50,0\n", "line 2: expected a number"),
        ("0,0\n20,\n40,1\n", "line 2: expected a distance and a height"),
        ("0,0,0\n40,1,2\n", "line 1: expected a distance and a height"),
        ("0;0\n1.250;3\n", "line 2: '1.250' is ambiguous"),
        ("0;0,5\n1.250;3\n", "line 2: expected a number such as 2,5"),
        ("0,0\n1e999,1\n", "line 2: infinity"),
        ("x,y\n", "no row of two numbers"),
        ("0,0\n5,1\n", "span 5 m"),
    ],
)
def test_an_invalid_profile_is_refused_with_its_line(content, message):
    Path("hill.csv").write_text(content)
    with pytest.raises(InputError, match=rf"^hill\.csv: .*{message}"):
        load_track_config("hill.csv")


def test_names_that_differ_only_in_case_find_their_own_files():
    Path("genomes").mkdir()
    for name in ("Rex", "rex"):
        Path(f"genomes/{name}.json").touch()
    if len(list(Path("genomes").iterdir())) < 2:
        pytest.skip("the file system ignores case")
    assert [find_file("genome", name).stem for name in ("Rex", "rex")] == ["Rex", "rex"]
