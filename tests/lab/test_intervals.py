import csv
from math import comb
from pathlib import Path

import numpy as np
import pytest

from bikes.cli.commands import experiment
from bikes.lab.experiments.comparison import Comparison
from bikes.lab.experiments.design import load_jobs
from bikes.lab.experiments.intervals import estimate_median
from bikes.lab.experiments.runner import JobResult


def compute_coverage(count, index):
    """The probability that the median lies between the samples `index` from either end."""
    return sum(comb(count, k) for k in range(index + 1, count - index)) / 2**count


@pytest.mark.parametrize("count", [*range(1, 30), 1000])
def test_the_interval_is_the_narrowest_with_95_percent_coverage(count):
    median, low, high, label = estimate_median(np.random.default_rng(0).permutation(count))
    assert median == (count - 1) / 2 == (low + high) / 2
    if count < 6:
        assert (label, low) == ("range", 0)
    else:
        assert label == "95% interval"
        assert compute_coverage(count, int(low)) >= 0.95 > compute_coverage(count, int(low) + 1)


@pytest.mark.parametrize("count", [6, 9, 20])
def test_the_interval_covers_the_median_of_a_skewed_distribution(count):
    _, low, high, _ = estimate_median(np.random.default_rng(0).lognormal(size=(count, 20_000)))
    assert np.mean((low <= 1) & (high >= 1)) >= 0.95


@pytest.mark.parametrize("counts", [(2, 5), (6, 5), (6, 6)])
def test_every_output_labels_the_bounds_by_the_number_of_completed_runs(
    cli, monkeypatch, counts, skip_rasterization
):
    skip_rasterization()
    Path("e.toml").write_text("seeds = 6\ngenerations = 1\n[variants.a]\n[variants.b]")
    results = {
        job: JobResult({"score": job.settings.seed}, [(10, 0.5)])
        if job.settings.seed <= counts[job.variant == "b"]
        else JobResult(error="failed")
        for job in load_jobs(Path("e.toml"))
    }
    monkeypatch.setattr(experiment, "run_jobs", lambda *_: results.items())
    table = cli("experiment", "e.toml")[1]
    expected = ["95% interval" if count >= 6 else "range" for count in counts]
    rows = csv.DictReader(Path("results/e/summary.csv").read_text().splitlines())
    assert [row["bounds"] for row in rows] == expected
    figure = Comparison(results).plot_curves()
    texts = [text.get_text() for text in figure.legends[0].get_texts()]
    assert all(label in text for label, text in zip(expected, texts, strict=True))
    assert "95%" not in figure.axes[0].get_title("left")
    assert {label for label in ("95% interval", "range") if label in table} == set(expected)
