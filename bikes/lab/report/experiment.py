"""The report of an experiment: one self-contained HTML page."""

from pathlib import Path

from msgspec.structs import replace

from bikes.files.text import replace_unprintable
from bikes.files.validation import to_table
from bikes.lab.experiments.comparison import Comparison
from bikes.lab.report.rendering import write_page
from bikes.scenes.registry import SCENES
from bikes.settings.diff import format_assignments
from bikes.settings.layers import resolve_settings
from bikes.settings.schema import Settings


def write_experiment_report(comparison: Comparison, name: str, directory: Path) -> None:
    """Write report.html in `directory`, for the experiment called `name`."""
    jobs, summary = list(comparison.results), comparison.summarize()
    variants = {job.variant: job.settings for job in jobs}
    limits = to_table(jobs[0].limits)
    budget = " or ".join(
        f"{limits[key]:,} {key}" for key in ("generations", "ticks", "seconds") if limits[key]
    )
    figures = {}
    if comparison.measures:
        figures = {"measures": comparison.plot_measures(), "curves": comparison.plot_curves()}
    write_page(
        directory / "report.html",
        "experiment.html",
        figures,
        name=replace_unprintable(name),
        subtitle=f"experiment · seeds {jobs[0].settings.seed} to {jobs[-1].settings.seed} · "
        f"{budget} per run",
        course_count=limits["courses"],
        rows={
            each: [row for row in summary if row.measure == each] for each in comparison.measures
        },
        has_different_rewards="mean reward" in comparison.measures
        and len({(each.rewards, each.plugins) for each in variants.values()}) > 1,
        single_course_variants=[
            variant
            for variant, settings in variants.items()
            if not SCENES[settings.scene].has_varied_courses(settings)
        ],
        variants={variant: _list_changes(settings) for variant, settings in variants.items()},
        failures=[(job, each.error) for job, each in comparison.results.items() if each.error],
    )


def _list_changes(settings: Settings) -> list[str]:
    """Return the assignments that lead from the defaults of its scene to `settings`."""
    defaults = resolve_settings(("defaults", {"scene": settings.scene}))
    changes = format_assignments(
        replace(defaults, scene=Settings().scene, seed=settings.seed), settings
    )
    return [text for text in changes if not text.startswith("plugins.digest=")]
