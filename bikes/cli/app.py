"""The commands. Each imports what it needs only when called, so that `--help` is instant."""

from pathlib import Path
from typing import Any

from click import Context, Group, argument, option, pass_obj, version_option

from bikes import __version__
from bikes.cli import options as o

_MIN_PARALLEL_COURSES = 40  # fewer finish before a worker could start


class _OrderedGroup(Group):
    def list_commands(self, ctx: Context) -> list[str]:
        return list(self.commands)  # in the order of definition


app = _OrderedGroup(
    help="Neurotic Bikes: watch neural networks evolve to ride dunes.\n\n"
    "With no command, it evolves on the endless track and takes the options of evolve.",
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "show_default": True,
    },
)
version_option(__version__, message="Neurotic Bikes %(version)s")(app)


@app.command()
@option("--scene", metavar="dunes|arena", help="Default: dunes.")
@o.track
@o.bottomless
@option("--seed", type=int, metavar="N", help="Repeats a run. Default: any.")
@option("--population", type=int, metavar="N", help="Genomes per generation.")
@o.generations
@o.ticks
@o.seconds
@o.workers
@o.headless
@option("--out", type=o.PATH, metavar="RUN", help="Default: runs/<date-time>.")
@o.add_setting_options
@option(
    "--from",
    "parents",
    multiple=True,
    metavar="GENOME",
    help="Start from a champion. Give two to cross them.",
)
@option("--evolve-body", is_flag=True, default=None, help="Evolve the bike too.")
@pass_obj
def evolve(is_launch: bool, /, **options: Any) -> None:
    """Start a new run."""
    from bikes.cli.commands.training import start_run

    start_run(is_launch, **options)


@app.command(epilog=f"{o.RUN_HELP} Default: the latest that `runs` lists.")
@argument("run", type=o.PATH, required=False)
@o.generations
@o.ticks
@o.seconds
@o.workers
@o.headless
@o.assignments
@o.disabled_sensors
@o.plugins
def resume(**options: Any) -> None:
    """Continue a run, exactly where it stopped."""
    from bikes.cli.commands.training import resume_run

    resume_run(**options)


@app.command()
@o.as_json
def runs(as_json: bool) -> None:
    """List the runs here and in runs/, the latest first."""
    from bikes.cli.commands.runs import print_runs

    print_runs(as_json)


@app.command(epilog=o.GENOME_HELP)
@argument("genome", nargs=-1, required=True)
@o.track
@o.track_seed
@o.bottomless
@o.add_setting_options
@option("--generation", type=o.IntegerRange(1), metavar="N", help="Of a run: that whole pack.")
@option("--march", is_flag=True, help="Of a run: the best of generations 1, 2, 4, 8 … together.")
@option("--timelapse", is_flag=True, help="Of a run: a half-minute animation, from first to last.")
@option("--record", type=o.PATH, metavar="FILE", help="Write a .gif, .webp, .mp4, or a .png still.")
@option("--trace", type=o.PATH, metavar="FILE.csv", help="Write each decision's sensors and pose.")
@option("--size", metavar="WxH", help="The recording's size in px.  [default: 960x540]")
@option(
    "--start", type=o.StartTime(0), metavar="S|fall", help="Record from this time, or the fall."
)
@option("--no-panels", is_flag=True, help="Record the scene alone.")
@option("--seconds", type=o.FiniteRange(0.04), metavar="S", help="Record this long.")
@o.force
def replay(genome: tuple[str, ...], track_seed: int | None, **options: Any) -> None:
    """Watch saved genomes or a run's past, or record them with no window."""
    from bikes.cli.commands.replay import run_replay
    from bikes.cli.overrides import pop_overrides

    overrides = pop_overrides(options)
    run_replay(genome, track_seed, overrides, **options)


@app.command(epilog=o.GENOME_HELP)
@argument("genome", nargs=-1)
@o.track
@o.track_seed
@o.bottomless
@o.add_setting_options
def race(genome: tuple[str, ...], track_seed: int | None, **options: Any) -> None:
    """Ride against champions with the arrow keys."""
    from bikes.cli.commands.replay import run_race
    from bikes.cli.overrides import pop_overrides

    run_race(genome, track_seed, pop_overrides(options))


@app.command(epilog=o.GENOME_HELP)
@argument("genome", required=False)
@option("--throttle", type=o.FiniteRange(0, 1), metavar="U", help="No genome: hold this output.")
@o.track
@option("--courses", type=o.IntegerRange(1, 100_000), default=100, metavar="N", help="How many.")
@option("--first-seed", type=o.SEED, default=0, metavar="N", help="The first course's seed.")
@o.bottomless
@o.add_setting_options
@o.workers
@o.as_json
def evaluate(workers: int | None, **options: Any) -> None:
    """Test a genome on courses that it has never seen."""
    from bikes.parallel.pool import WorkerPool

    default_count = 1 if options["courses"] < _MIN_PARALLEL_COURSES else None
    with WorkerPool(workers or default_count, includes_parent=True) as pool:
        pool.preload("bikes.scenes.evaluation")  # overlaps the workers' imports with the next one
        from bikes.cli.commands.evaluation import evaluate_genome
        from bikes.cli.overrides import pop_overrides

        overrides = pop_overrides(options)
        evaluate_genome(pool, overrides, **options)


@app.command(epilog=o.GENOME_HELP)
@argument("genome")
@argument("other", required=False, metavar="[GENOME]")
@o.plot
@o.force
def inspect(**options: Any) -> None:
    """Print a genome's properties and draw it, or line up two by gene history."""
    from bikes.cli.commands.evaluation import inspect_genome

    inspect_genome(**options)


@app.command(epilog=f"TRACK is a {o.TRACK_HELP}")
@argument("name", metavar="TRACK")
@option("--track-seed", type=o.SEED, default=0, metavar="N", help="Which one.")
@o.bottomless
@o.plot
@option("--save", type=o.PATH, metavar="FILE.toml", help="Save its exact points.")
@o.as_json
@o.force
def track(**options: Any) -> None:
    """Preview a track, or save it as points."""
    from bikes.cli.commands.track import preview_track

    preview_track(**options)


@app.group(cls=_OrderedGroup)
def edit() -> None:
    """Draw a track or build a bike, in the window."""


@edit.command("track", epilog=f"TRACK is a {o.TRACK_HELP} Default: a new one.")
@argument("name", metavar="[TRACK]", required=False)
@o.plugins
def open_track_editor(name: str | None) -> None:
    """Open the track editor."""
    from bikes.cli.commands.editing import edit_track

    edit_track(name)


@edit.command("bike", epilog=f"{o.GENOME_HELP} Default: the stock bike.")
@argument("genome", required=False)
@o.plugins
def open_garage(genome: str | None) -> None:
    """Open the garage."""
    from bikes.cli.commands.editing import edit_bike

    edit_bike(genome)


@app.command(epilog=o.RUN_HELP)
@o.run
@o.plugins
def report(run: Path) -> None:
    """Write RUN/report.html, one page on how a run went."""
    from bikes.lab.report.page import write_report

    print(f"Wrote {write_report(run)}")


@app.command(epilog="FILE.toml lists the variants.")
@argument("file", type=o.PATH, metavar="FILE.toml")
@option("--out", type=o.PATH, metavar="DIR", help="Default: results/<name>.")
@option("--cluster", metavar="ADDRESS", help="A Dask scheduler.")
@o.workers
@o.plugins
def experiment(file: Path, out: Path | None, cluster: str | None, workers: int | None) -> None:
    """Compare variants of the settings over many seeds."""
    from bikes.cli.commands.experiment import run_experiment

    run_experiment(file, out, cluster, workers)
