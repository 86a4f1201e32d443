from pathlib import Path

import matplotlib as mpl
import pytest

from bikes.dunes.rules.endings import ENDINGS
from bikes.lab.abyss import trace_falls
from bikes.lab.figures.base import save_figure
from bikes.lab.figures.champion import plot_champion
from bikes.lab.figures.fall import plot_falls
from bikes.lab.figures.history import plot_endings
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.scenes.base import EpisodeResult
from bikes.training.trainer import Trainer
from tests.helpers import ARENA, create_quick_settings, format_options


def test_commands_that_plot_leave_rcparams_unchanged(cli, skip_rasterization):
    skip_rasterization()
    variant = "variants.a = {scene = 'arena', arena.ticks = 40}"
    Path("e.toml").write_text(f"seeds = 1\ngenerations = 1\ncourses = 1\n{variant}")
    cli("evolve", "--headless", "--generations", 1, "--out", "run", *format_options(*ARENA))
    with mpl.rc_context():
        mpl.rcdefaults()  # or a change made by an earlier test would go unnoticed
        expected = mpl.rcParams.copy()
        assert cli("inspect", "erg-body", "--plot", "champion.png")[0] == 0
        assert cli("track", "erg", "--plot", "track.svg")[0] == 0
        assert cli("report", "run")[0] == 0
        assert cli("experiment", "e.toml")[0] == 0
        assert mpl.rcParams.copy() == expected


@pytest.mark.parametrize(("name", "has_body"), [("dunes", True), ("arena", False)])
def test_a_champion_is_drawn_with_its_literal_name_and_any_body(name, has_body):
    figure = plot_champion(load_champion(name)._replace(name="$x_{$"))
    save_figure(figure, Path("champion.png"))  # raises if the name is parsed as a formula
    titles = [axes.get_title("left") for axes in figure.axes]
    assert titles[0] == "Network of $x_{$"
    assert any(title.startswith("Body") for title in titles) == has_body


def test_falls_are_drawn():
    agent = load_champion("meadow").agent._replace(settings=create_quick_settings("track.height=0"))
    save_figure(plot_falls(trace_falls(agent, range(2))), Path("falls.png"))
    assert Path("falls.png").stat().st_size > 10_000


def test_endings_have_their_declared_labels_and_colours():
    trainer = Trainer(create_quick_settings(), WorkerPool(1))
    results = [EpisodeResult(0, 0, 0, 1, 1, ending) for ending in ENDINGS]
    legend = plot_endings([trainer.step()], [], trainer.scene, results).axes[-1].get_legend()
    actual = [(p.get_label(), mpl.colors.to_hex(p.get_facecolor())) for p in legend.get_patches()]
    assert actual == [(ending.label, ending.colour.lower()) for ending in ENDINGS.values()]
