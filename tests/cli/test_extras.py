import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("module", "extra", "command"),
    [
        ("av", "video", "replay dunes --record a.mp4"),
        ("distributed", "cluster", "experiment e.toml --cluster unused"),
    ],
)
def test_a_missing_extra_is_named_with_its_install_commands(
    cli, monkeypatch, module, extra, command
):
    Path("e.toml").write_text("generations = 1\nvariants.a = {}")
    monkeypatch.setitem(sys.modules, module, None)
    status, _, stderr = cli(*command.split())
    assert status == 2
    assert f"`uv run --extra {extra}`" in stderr
    assert f"`[{extra}]`" in stderr
