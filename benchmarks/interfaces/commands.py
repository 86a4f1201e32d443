"""Commands, from launch to exit."""

from benchmarks.common import run_command, time_call
from benchmarks.interfaces.inputs import EVOLVE, SCALES, SHORT_RIDES, copy_inputs, format_growth
from benchmarks.window import launch_window

_SHORT_RUN = f"{EVOLVE} {SHORT_RIDES} --generations 3"
_STILL = "--start 1 --size 480x270 --force --record still.png"
_RECORD = "replay dunes --track-seed 0 --size 480x270 --seconds {} --record film"
# A label, the small size and its unit, and a command in which {} is the size.
_COMMANDS = (
    ("`evolve`, 3 generations", 48, "genomes", _SHORT_RUN + " --population {} --out a"),
    ("… with `--plugin`", 2, "sensors and terms", _SHORT_RUN + " --plugin plugin.py --out b"),
    (
        "… `--ticks`, on `endless`",
        200_000,
        "ticks",
        EVOLVE + " --track endless --ticks {} --out c",
    ),
    ("… arena", 5, "generations", EVOLVE + " --scene arena --generations {} --out d"),
    ("`resume`, nothing left to do", 20, "generations", "resume long --headless --generations {}"),
    ("`runs`", 10, "runs", "runs"),
    ("`report`", 20, "generations", "report long"),
    ("… with knockouts", 1, "added neuron", "report wide"),
    ("`evaluate`", 30, "tracks", "evaluate dunes --courses {}"),
    ("… 30 tracks", 10, "neurons", "evaluate large.json --courses 30"),
    ("… with obstacles", 300, "m", "evaluate rally --track obstacles.toml --courses 30"),
    (
        "… with rewards and a disabled sensor",
        30,
        "tracks",
        "evaluate dunes --courses {} --set rewards.flips=1 --disable-sensor air",
    ),
    ("… `RUN@N`", 20, "generations", "evaluate long@{} --courses 30"),
    ("`replay --trace`", 300, "m", "replay dunes --track plain.toml --trace trace.csv"),
    *((f"`replay --record` {kind}", 1, "s", f"{_RECORD}.{kind}") for kind in ("gif", "webp")),
    ("`replay --generation`, a still", 20, "generations", "replay long --generation {} " + _STILL),
    ("… of a large pack", 48, "bikes", f"replay pack --generation 2 {_STILL}"),
    ("`replay --march`, a still", 20, "generations", f"replay long --march {_STILL}"),
    ("`replay --timelapse`, a still", 20, "generations", f"replay long --timelapse {_STILL}"),
    ("`inspect --plot`", 10, "neurons", "inspect large.json --plot network.png"),
    ("`inspect A B`", 10, "neurons", "inspect large.json dunes"),
    ("… `--plot`", 10, "neurons", "inspect large.json dunes --plot crossover.png"),
    ("`track --plot`, with obstacles", 300, "m", "track obstacles.toml --plot track.png"),
    ("`track --save`, from CSV", 500, "rows", "track profile.csv --save points.toml"),
    ("`experiment`", 2, "seeds", "experiment study.toml"),
)


def measure_commands():
    rows = [("Launch to the first frame", "48 bikes")]
    rows[0] += tuple(time_call(launch_window, 48 * scale) for scale in SCALES)
    with copy_inputs() as directories:
        for label, size, unit, template in _COMMANDS:
            times = [
                _time_command(template.format(size * scale), directory)
                for scale, directory in directories.items()
            ]
            rows.append((label, f"{size:,} {unit}", *times))
    return format_growth(rows, "s", 2)


def _time_command(command, directory):
    return time_call(lambda: run_command(*command.split(), cwd=directory))
