import json
import re

import pytest
from msgspec import inspect

from bikes.dunes import SENSORS
from bikes.settings.layers import resolve_settings
from bikes.training.events import GenerationStats
from tests.helpers import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
EXAMPLES = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text("utf-8"), re.DOTALL)


def format_limits(kind):
    match kind:
        case inspect.LiteralType():
            return ", ".join(sorted(kind.values))
        case inspect.IntType() | inspect.FloatType():
            low = f"over {kind.gt:g}" if kind.ge is None else f"{kind.ge:,.12g}"
            return f"{low} to {kind.le:,.12g}" if kind.le < 1e15 else f"{low} or more"
    return ""


def format_setting_rows(record, prefix=""):
    for field in inspect.type_info(type(record)).fields:
        value = getattr(record, field.name)
        if isinstance(field.type, inspect.StructType):
            yield from format_setting_rows(value, f"{field.name}.")
        else:
            meaning, default = field.type.extra_json_schema["description"], json.dumps(value)
            limits = format_limits(field.type.type)
            yield f"| `{prefix}{field.name}` | `{default}` | {limits} | {meaning} |"


def test_the_settings_page_has_every_setting_with_its_default_range_and_unit():
    lines = (DOCS / "settings.md").read_text("utf-8").splitlines()
    assert sorted(line for line in lines if line.startswith("| `")) == sorted(
        format_setting_rows(resolve_settings())
    )


@pytest.mark.parametrize(
    ("page", "names"), [("formats.md", GenerationStats.__struct_fields__), ("dunes.md", SENSORS)]
)
def test_columns_and_sensors_are_explained(page, names):
    text = (DOCS / page).read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("index", range(5))
def test_the_python_examples_print_what_they_claim(index, capsys):
    exec(EXAMPLES[index], {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# prints: (.*)", EXAMPLES[index])
    assert len(EXAMPLES) == 5


def test_the_library_page_prints_what_it_claims(capsys):
    script = "".join(
        re.findall(r"```python\n(.*?)```", (DOCS / "neat.md").read_text("utf-8"), re.S)
    )
    exec(script, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# prints: (.*)", script)


def test_the_rewards_page_shows_the_example_plugin():
    code = (ROOT / "examples" / "wheelie.py").read_text("utf-8").partition("\n\n")[2]
    assert code in (DOCS / "rewards.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for target, _, anchor in (
        link.partition("#")
        for link in re.findall(r"\]\((?!https:)(.+?)\)", page.read_text("utf-8"))
    ):
        path = page.parent / (target or page.name)
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings
            ]
