"""Arguments, output and printed commands, as on Windows and under uv."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import bikes
from bikes.cli import main
from bikes.cli.console import get_arguments
from bikes.cli.formatting import format_command
from bikes.runs.shell import join_command
from bikes.settings.layers import parse_assignments

POWERSHELL = shutil.which("powershell") or shutil.which("pwsh")
NAMES = "my run", "it's", "a’b", "$HOME", "a`b", "“a”", "a;b", "(a)", "@a", "a,b", "-a.b", "é&", "#"
TEXTS = "a b", "it's", "C:\\my tracks\\", "$x"
ASSIGNMENTS = [f"key={json.dumps([text, text])}" for text in TEXTS]


@pytest.fixture
def windows_shell(monkeypatch):
    monkeypatch.setattr("bikes.runs.shell.sys", SimpleNamespace(platform="win32"))


def test_the_version_option_starts_no_run(cli):
    assert cli("--version") == (0, f"Neurotic Bikes {bikes.__version__}\n", "")


def test_windows_arguments_are_expanded_as_by_a_shell(monkeypatch, tmp_path):
    for name in "b[1].json", "a[1].json", "a1.json":
        Path(name).touch()
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    literals = ["a[1].json", "*.toml", "%HOME%", "$HOME", "~draft", "a~"]
    arguments = ["bikes", "?[1].*", "~/a1*", "~", *literals]
    monkeypatch.setattr("bikes.cli.console.sys", SimpleNamespace(platform="win32", argv=arguments))
    expected = ["a[1].json", "b[1].json", tmp_path / "a1.json", tmp_path, *literals]
    assert list(map(Path, get_arguments())) == list(map(Path, expected))


def test_redirected_output_is_utf_8(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    for name, arguments, text in ("stdout", ["dunes"], "█"), ("stderr", ["дюны"], "дюны"):
        monkeypatch.setattr(sys, name, stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
        monkeypatch.setattr(sys, "argv", ["bikes", "track", *arguments])
        with pytest.raises(SystemExit):
            main()
        stream.flush()
        assert text in stream.buffer.getvalue().decode()


@pytest.mark.usefixtures("windows_shell")
def test_windows_commands_use_the_call_operator_and_no_nested_double_quotes():
    words = r"C:\My Bikes\python.exe", r"runs\a", "$a's", "--set", 'disabled_sensors=["speed"]'
    assert join_command(words) == (
        r'''& "C:\My Bikes\python.exe" runs\a '$a''s' --set "disabled_sensors=['speed']"'''
    )


@pytest.mark.skipif(not POWERSHELL, reason="needs PowerShell")
@pytest.mark.usefixtures("windows_shell")
@pytest.mark.parametrize("mode", ["Legacy", "Standard"])  # of 5.1 and of 7.3
def test_powershell_passes_printed_arguments_unchanged(mode):
    Path("my echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    command = join_command([sys.executable, "my echo.py", *NAMES, *ASSIGNMENTS])
    script = f"$PSNativeCommandArgumentPassing = '{mode}'\n{command}\n"
    Path("script.ps1").write_text(script, "utf-8-sig")
    options = "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "script.ps1"
    received = json.loads(subprocess.check_output([POWERSHELL, *options]))
    assert tuple(received[: len(NAMES)]) == NAMES
    values = [parse_assignments([each])[1]["key"] for each in received[len(NAMES) :]]
    assert values == [[text, text] for text in TEXTS]


def test_printed_commands_work_after_uv_has_exited(monkeypatch, tmp_path):
    (script := tmp_path / ".venv" / "bin" / "bikes").parent.mkdir(parents=True)
    monkeypatch.setattr("bikes.cli.formatting.which", lambda _: str(script))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    monkeypatch.setattr(sys, "argv", [str(script)])
    for name in "UV", "UV_RUN_RECURSION_DEPTH":
        monkeypatch.delenv(name, raising=False)
    assert format_command("runs") == "bikes runs"
    monkeypatch.setenv("UV", "uv")
    assert format_command("runs") == os.path.join(".venv", "bin", "bikes runs")
    monkeypatch.setenv("UV_RUN_RECURSION_DEPTH", "1")
    assert format_command("runs") == "uv run bikes runs"
    monkeypatch.setattr(sys, "argv", ["run_bikes.py"])
    assert format_command("runs") == "uv run run_bikes.py runs"
