"""Two working directories with the same file names, whose contents differ tenfold in size."""

import math
import shutil
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.common import RESULTS, ROOT, format_table, run_command
from bikes.neat.genome import FIRST_HIDDEN
from bikes.runs.champion import load_champion

SCALES = 1, 10
EVOLVE = "evolve --headless --seed 9"
SHORT_RIDES = "--set track.length=30 --set training.validation=4"
_PLUGIN = """
from bikes.plugins import register_reward, register_sensor

for index in range({}):
    register_sensor(f"sensor {{index}}")(lambda state: float(state.wheel_contacts[0]))
    register_reward(f"term_{{index}}", weight=0.001)(lambda state: state.speed)
"""


@contextmanager
def copy_inputs():
    """Yield a temporary copy of the directory of each scale, by scale."""
    source = RESULTS / "inputs"
    if not source.exists():
        shutil.rmtree(incomplete := RESULTS / "incomplete-inputs", ignore_errors=True)
        for scale in SCALES:
            (incomplete / str(scale)).mkdir(parents=True)
            with chdir(incomplete / str(scale)):
                _write_files(scale)
                _train_runs(scale)
        incomplete.rename(source)
    with TemporaryDirectory() as directory:
        yield {n: shutil.copytree(source / str(n), Path(directory, str(n))) for n in SCALES}


def format_growth(rows, unit, digits):
    """Return a table of `rows`: a label, the small input, and the times of both inputs."""
    cells = [
        (label, size, f"{small:.{digits}f}", f"{large:.{digits}f}", f"{large / small:.1f}×")
        for label, size, small, large in rows
    ]
    header = "", "Small input", f"Small, {unit}", f"Ten times that, {unit}", "Growth"
    return format_table(header, cells)


def _write_files(scale):
    rally = (ROOT / "tracks/rally.toml").read_text("utf-8")
    heights = (f"{x},{3 * math.sin(x / 17) + math.sin(x / 7):.3f}" for x in range(500 * scale))
    texts = {
        "plain.toml": f"length = {300 * scale}\nheight = 6",
        "obstacles.toml": rally.replace("length = 600", f"length = {300 * scale}"),
        "profile.csv": "\n".join(["distance,height", *heights]),
        "study.toml": f"seeds = {2 * scale}\ngenerations = 3\n[variants.a]\nscene = 'arena'",
        "plugin.py": _PLUGIN.format(2 * scale),
    }
    for name, text in texts.items():
        Path(name).write_text(text, "utf-8")
    _write_padded_champion("large.json", 10 * scale)
    _write_padded_champion("parent.json", scale)
    for directory, name, count in ("genomes", "erg.json", 100), ("tracks", "rally.toml", 20):
        Path(directory).mkdir()
        for index in range(count * scale):
            shutil.copy(ROOT / directory / name, Path(directory, f"{index}-{name}"))


def _write_padded_champion(name, neuron_count):
    """Write the `dunes` champion, with `neuron_count` more neurons whose weights are zero."""
    champion = load_champion("dunes")
    genome, hidden = champion.genome, range(FIRST_HIDDEN, FIRST_HIDDEN + neuron_count)
    links = [(source, neuron) for neuron in hidden for source in range(genome.inputs + 1)]
    links += [(neuron, -1) for neuron in hidden]
    weights = genome.weights + (0.0,) * len(links)
    padded = replace(genome, links=(*genome.links, *links), weights=weights)
    champion._replace(genome=padded).save(Path(name))


def _train_runs(scale):
    for options in (
        f"--out long --generations {20 * scale} --population 8",
        f"--out pack --generations 2 --population {48 * scale}",
        "--out wide --generations 1 --population 8 --from parent.json",
    ):
        run_command(*f"{EVOLVE} {SHORT_RIDES} {options}".split())
    for index in range(10 * scale):
        shutil.copytree("wide", f"runs/{index}")
