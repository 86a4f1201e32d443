"""Run benchmarks, and write their tables into docs/figures.md.

The page declares them: the marker `<!-- speed.rides -->` calls `speed.measure_rides`.
"""

import argparse
import os
import re
import shutil
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "figures.md"
MARKER = re.compile(r"<!-- (\w+\.\w+)( long)? -->\n")


def update_table(name, marker):
    module, function = name.split(".")
    table = getattr(import_module(f"benchmarks.{module}"), f"measure_{function}")()
    print(f"{name}\n{table}\n", flush=True)
    head, _, tail = PAGE.read_text("utf-8").partition(marker)
    PAGE.write_text(f"{head}{marker}{table}\n{tail[tail.index('<!-- end -->') :]}", "utf-8")


def main():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does
    markers = {match[1]: match for match in MARKER.finditer(PAGE.read_text("utf-8"))}
    parser = argparse.ArgumentParser(description=__doc__, epilog=" ".join(markers))
    parser.add_argument("names", nargs="*", help="tables or modules; a long study needs its name")
    parser.add_argument("--resume", action="store_true", help="reuse the last command's runs")
    arguments = parser.parse_args()
    selected = arguments.names
    modules = {name.partition(".")[0] for name in markers}
    if unknown := set(selected) - set(markers) - modules:
        parser.error(f"unknown names: {', '.join(sorted(unknown))}")
    if not arguments.resume:
        shutil.rmtree(import_module("benchmarks.common").RESULTS, ignore_errors=True)
    for name, match in markers.items():
        if name in selected or (not match[2] and name.partition(".")[0] in (selected or modules)):
            update_table(name, match[0])


if __name__ == "__main__":
    main()
