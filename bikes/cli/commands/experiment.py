"""The `experiment` command."""

import sys
from pathlib import Path

from rich.console import Console
from rich.table import Column, Table

from bikes.cli.formatting import create_progress_bar
from bikes.lab.experiments.cluster import connect_cluster
from bikes.lab.experiments.comparison import Comparison
from bikes.lab.experiments.design import load_jobs
from bikes.lab.experiments.runner import run_jobs
from bikes.lab.report.experiment import write_experiment_report
from bikes.parallel.pool import WorkerPool
from bikes.scenes.registry import SCENES


def run_experiment(
    file: Path, out: Path | None, cluster: str | None, worker_count: int | None
) -> None:
    """Run the experiment `file` into the directory `out`. Exits with status 1 if a job fails."""
    jobs, results = load_jobs(file), {}
    output_directory = out or Path("results", file.stem)
    pool_context = connect_cluster(cluster) if cluster else WorkerPool(worker_count)
    with pool_context as pool, create_progress_bar() as bar:
        task = bar.add_task("Running (Ctrl-C keeps what is done)", total=len(jobs))
        for job, result in run_jobs(jobs, output_directory, pool):
            results[job] = result
            measures = (f"{name} {value:.4g}" for name, value in result.measures.items())
            status = f"FAILED: {result.error}" if result.error else next(measures)
            label = f"{job.variant}, seed {job.settings.seed}"
            bar.console.print(f"{len(results)}/{len(jobs)}  {label}: {status}")
            bar.advance(task)
    comparison = Comparison({job: results[job] for job in jobs})
    comparison.write_files(output_directory)
    write_experiment_report(comparison, file.stem, output_directory)
    Console(markup=False, emoji=False, highlight=False).print(_build_table(comparison))
    for variant, settings in {job.variant: job.settings for job in jobs}.items():
        if not SCENES[settings.scene].has_varied_courses(settings):
            print(f"{variant}: its track has one course, used for both training and the test.")
    print(f"Wrote report.html, results.csv, summary.csv and curves.png in {output_directory}")
    if failure_count := sum(bool(result.error) for result in results.values()):
        advice = "the same command tries them again"
        print(f"{failure_count} of {len(jobs)} runs failed; {advice}.", file=sys.stderr)
        sys.exit(1)


def _build_table(comparison: Comparison) -> Table:
    """Use a section per measure, as a column per measure would not fit a terminal."""
    summary = comparison.summarize()
    labels = sorted({row.bounds for row in summary})
    table = Table(Column("measure", overflow="fold"), Column("variant", overflow="fold"))
    for header in ("runs", "median", *labels[:1]):
        table.add_column(header, justify="right", no_wrap=True)
    for measure in comparison.measures:
        for index, row in enumerate(row for row in summary if row.measure == measure):
            prefix = "" if row.bounds == labels[0] else f"{row.bounds} "
            median, low, high = map(row.format_value, (row.median, row.low, row.high))
            bounds = f"{prefix}{low} to {high}" if row.runs > 1 else ""
            cells = row.variant, str(row.runs), median, bounds
            table.add_row("" if index else measure, *cells)
        table.add_section()
    return table
