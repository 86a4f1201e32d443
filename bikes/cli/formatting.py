"""Console output that several commands share."""

import os
import sys
from pathlib import Path
from shutil import which

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bikes.runs.shell import join_command


def create_progress_bar() -> Progress:
    """Return a transient bar on stderr, which is drawn only on a terminal."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    return Progress(*columns, console=console, transient=True, disable=not sys.stderr.isatty())


def format_command(*arguments: object) -> str:
    """Return a command line with `arguments` that starts the program as the user did."""
    script = sys.argv[0]
    is_script = script.endswith(".py")
    # Plain `uv run` finds an environment only from inside its project.
    if "UV_RUN_RECURSION_DEPTH" in os.environ and Path.cwd().is_relative_to(
        Path(sys.prefix).parent
    ):
        program = ["uv", "run", script if is_script else "bikes"]
    elif is_script:
        program = [_shorten_path(Path(sys.executable), "python"), script]
    else:
        program = [_shorten_path(Path(script), "bikes")]
    return join_command([*program, *arguments])


def _shorten_path(program: Path, name: str) -> str:
    # uv extends PATH for this process alone. On Windows, only one of the paths may end in .exe.
    found = None if "UV" in os.environ else which(name)
    if found and Path(found) in (program, Path(f"{program}.exe")):
        return name
    if program.parent.is_relative_to(Path.cwd()):
        program = program.relative_to(Path.cwd())
    return str(program) if program.parent != Path() else os.path.join(os.curdir, program)
