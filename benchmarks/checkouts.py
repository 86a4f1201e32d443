"""Earlier commits, for comparisons within one run. They need the repository's history."""

import subprocess
import tarfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import ROOT


@contextmanager
def extract_commit(commit):
    """Yield a temporary directory with the files of `commit`."""
    command = ["git", "archive", commit]
    data = subprocess.run(command, check=True, capture_output=True, cwd=ROOT).stdout
    with TemporaryDirectory() as directory, tarfile.open(fileobj=BytesIO(data)) as file:
        file.extractall(directory, filter="data")
        yield Path(directory)
