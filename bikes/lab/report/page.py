"""The report: one self-contained HTML page. It takes no lock, so the run may be in progress."""

from pathlib import Path

import tomli_w

from bikes.files.errors import InputError, prefix_errors
from bikes.files.text import replace_unprintable
from bikes.files.validation import to_table
from bikes.genetics.knockout import compute_loss, measure_knockouts, select_courses
from bikes.lab.abyss import summarize_falls, trace_falls
from bikes.lab.descriptions import describe_champion
from bikes.lab.evaluation import select_test_seeds
from bikes.lab.figures.ancestry import plot_family_tree
from bikes.lab.figures.champion import plot_champion
from bikes.lab.figures.fall import plot_falls
from bikes.lab.figures.history import plot_endings, plot_population, plot_progress
from bikes.lab.figures.trace import plot_trace
from bikes.lab.report.rendering import write_page
from bikes.parallel.pool import WorkerPool
from bikes.runs.archive.ancestry import build_family_tree
from bikes.runs.champion import load_champion
from bikes.runs.directory import RunDirectory
from bikes.runs.provenance import build_commands
from bikes.scenes.base import EpisodeConfig
from bikes.scenes.evaluation import evaluate_agent, run_episodes

_TEST_COURSE_COUNT = 50  # for the champion
_SAMPLE_SIZE, _SAMPLE_COURSE_COUNT = 25, 8  # genomes of the last generation, and courses for each


def write_report(path: Path) -> Path:
    """Write report.html in the run directory `path`, and return the file's path.

    Raises `InputError` if the run is invalid or has no complete generation.
    """
    directory = RunDirectory(path)
    checkpoint = directory.read_checkpoint()
    settings, state, changes = checkpoint.settings, checkpoint.state, checkpoint.changes
    if state.optimizer is None:
        raise InputError(f"{path}: there is nothing to report until the first generation is done")
    history, champion = directory.read_history(state.generation), load_champion(path)
    if not history:
        raise InputError(f"{directory.history}: it has no rows; resume the run for a generation")
    scene, genomes = champion.scene, state.optimizer.genomes
    with prefix_errors(path):
        scene.validate_settings(settings)
        scene.validate_settings(champion.settings)
    sample = genomes[:: 1 + len(genomes) // _SAMPLE_SIZE]
    courses = list(map(EpisodeConfig, select_test_seeds(settings, _SAMPLE_COURSE_COUNT)))
    # After a change of track, the champion's file keeps the old one until the next generation.
    test_seeds = select_test_seeds(champion.settings, _TEST_COURSE_COUNT)
    with WorkerPool() as pool:
        results = [each for row in run_episodes(settings, sample, courses, pool) for each in row]
        summary = evaluate_agent(champion.agent, test_seeds, pool)
        tree = build_family_tree(directory.archive, champion)
        genes = [origin.gene for origin in tree.origins]
        knockouts, knockout_courses = {}, []
        if tree.nodes:
            knockout_courses = select_courses(champion.agent, len(genes), pool)
            knockouts = dict(measure_knockouts(champion.agent, genes, knockout_courses, pool))
    trace = scene.trace_episode(champion.agent, 0)
    figures = {
        "progress": plot_progress(history, changes, scene, scene.compute_goal(settings)),
        "population": plot_population(history, changes),
        "endings": plot_endings(history, changes, scene, results),
        "champion": plot_champion(champion),
        "trace": plot_trace(trace, scene.get_input_names(champion.agent), scene.output_names),
    }
    gene_rows = []
    if knockouts:
        figures["family"] = plot_family_tree(tree, knockouts)
        gene_rows = [
            (each.name, each.describe(), compute_loss(knockouts[None], knockouts[each.gene]))
            for each in tree.origins
        ]
    fall_measures = {}
    if (track := scene.get_track(champion.settings)) and track.bottomless:
        if falls := trace_falls(champion.agent, test_seeds):
            figures["fall"] = plot_falls(falls)
        fall_measures = summarize_falls(falls, len(test_seeds))
    write_page(
        path / "report.html",
        "page.html",
        figures,
        fall_measures=fall_measures,
        gene_rows=gene_rows,
        knockout_course_count=len(knockout_courses),
        name=replace_unprintable(champion.name),
        subtitle=f"{scene.name} · seed {settings.seed} · population {settings.population:,} · "
        f"generation {state.generation:,} · {state.seconds:,.1f} s · {state.ticks:,} ticks",
        properties=[row for row in describe_champion(champion) if row[0] != "Made by"],
        evaluation="\n".join(summary.describe()),
        has_varied_courses=scene.has_varied_courses(settings),
        is_test_unseen=scene.has_varied_courses(champion.settings),
        sample_size=len(sample),
        course_count=len(courses),
        outcome=trace.outcome,
        commands="\n".join(map(replace_unprintable, build_commands(checkpoint, state.generation))),
        settings=tomli_w.dumps(to_table(settings)),
    )
    return path / "report.html"
