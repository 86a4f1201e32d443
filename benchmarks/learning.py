"""The champion's quality against ticks simulated: ours, its ablations, and both peers'."""

import math
from statistics import median

from benchmarks import peers
from benchmarks.common import ROOT, format_table, run_jobs
from benchmarks.curves import compute_curve, count_ticks_to_target
from bikes.lab.figures.base import create_figure, save_figure, use_style

SEEDS, LONG_SEEDS = range(1, 7), range(1, 4)
SHORT_BUDGETS = (1, 2.5, 5, 10, 20)  # M ticks
PEER_BUDGETS = (*SHORT_BUDGETS, 40)
LONG_BUDGETS = (*PEER_BUDGETS, 80, 160)
FIVE_MINUTES = 80  # M ticks on two cores; see the table of speed.rides
TARGET_FINISHES, MAX_START_TICKS, START_SEEDS = 95, 2_000_000, range(1, 31)
NO_NEURONS, NO_WHITENING = "neat.add_neuron=0", "neat.whitening=0"
PEER_NAMES = {
    "dunes": [
        "CMA-ES: 48 × 6 courses, 1.15 as high",
        "CMA-ES: 48 × 4 courses, 1.25 as high, σ 0.35",
        "neat-python: tuned, 48 × 3 courses",
    ],
    "endless": [
        "CMA-ES: 48 × 2 courses",
        "CMA-ES: 24 × 4 courses, σ 0.35",
        "CMA-ES: 48 × 2 courses, 3 hidden neurons",
        "neat-python: tuned, 48 × 3 courses",
    ],
}
ABLATIONS = {
    "endless": {
        "as shipped": "",
        "steady breeding": "neat.breeding=steady",
        "no whitening": NO_WHITENING,
        "no averaging": "neat.averaging=0",
        "covariance at CMA-ES's rate": "neat.covariance_rate=0",
        "no crossover": "neat.crossover=0",
    },
    "dunes": {
        "as shipped": "",
        "no new neurons": NO_NEURONS,
        "no whitening": NO_WHITENING,
        "no averaging": "neat.averaging=0",
        "no higher dunes": "training.difficulty=1",
    },
}


def _get_points(optimizer, track, seeds, budgets, long_seeds=()):
    """Return the measures by budget and then seed. `long_seeds` run for all LONG_BUDGETS."""
    jobs = [
        (optimizer, track, seed, LONG_BUDGETS if seed in long_seeds else budgets) for seed in seeds
    ]
    points = {}
    for job, curve in zip(jobs, run_jobs(compute_curve, jobs), strict=True):
        for budget, point in zip(job[-1], curve, strict=True):
            points.setdefault(budget, []).append(point)
    return points


def _get_our_points(track):
    return _get_points("", track, SEEDS, SHORT_BUDGETS, LONG_SEEDS)


def _get_peer_points(track):
    """Every set-up runs LONG_SEEDS, and CMA-ES's best on `endless` runs all SEEDS."""
    points = {
        name: _get_points(name, track, LONG_SEEDS, PEER_BUDGETS) for name in PEER_NAMES[track]
    }
    if track == "endless":
        best = _find_best_peer(points, "CMA-ES")
        points[best] = _get_points(best, track, SEEDS, PEER_BUDGETS)
    return points


def _find_best_peer(points, prefix):
    names = [name for name in points if name.startswith(prefix)]
    return max(names, key=lambda name: _get_median(points[name][40], "distance"))


def _get_median(points, key):
    return median(point[key] for point in points)


def _format_result(points, track):
    if track == "endless":
        return f"{_get_median(points, 'distance'):,.0f}"
    return f"{_get_median(points, 'finished'):g} at {_get_median(points, 'pace'):.1f}"


def _format_seeds(points, track):
    return "; ".join(_format_result([point], track) for point in points)


def _format_curve(points, track):
    rows = [
        (
            f"{budget:g}",
            _format_result(row, track),
            _format_seeds(row, track),
            f"{_get_median(row, 'population'):,.0f}",
            f"{_get_median(row, 'hidden'):g}",
            f"{max(point['weight'] for point in row):.1f}",
            f"{_get_median(row, 'saturated'):.0f}",
        )
        for budget, row in points.items()
    ]
    result = "Mean distance, m" if track == "endless" else "Finishes at m/s"
    header = (
        "M ticks",
        result,
        "By seed",
        "Population, m",
        "Neurons",
        "Largest weight",
        "At ends, %",
    )
    return format_table(header, rows)


def _format_comparison(points_by_name, track, budgets):
    rows = [
        (
            name,
            *(_format_result(points[budget], track) for budget in budgets),
            _format_seeds(points[budgets[-1]], track),
        )
        for name, points in points_by_name.items()
    ]
    return format_table(("", *(f"{budget:g} M" for budget in budgets), "The last by seed"), rows)


def measure_dunes():
    return _format_curve(_get_our_points("dunes"), "dunes")


def measure_endless():
    return _format_curve(_get_our_points("endless"), "endless")


def measure_rally():
    return _format_curve(_get_points("", "rally", LONG_SEEDS, (10, 40, 160)), "rally")


def measure_erg():
    return _format_curve(_get_points("", "erg", LONG_SEEDS, (5, 20, FIVE_MINUTES)), "erg")


def measure_dunes_peers():
    return _format_comparison(_get_peer_points("dunes"), "dunes", (10, 20, 40))


def measure_endless_peers():
    points = _get_peer_points("endless")
    _plot_curves(_get_our_points("endless"), points)
    return _format_comparison(points, "endless", (10, 20, 40))


def measure_neurons():
    variants = {"as shipped": "", "no new neurons": NO_NEURONS}
    points = {
        name: _get_points(optimizer, "endless", LONG_SEEDS, LONG_BUDGETS)
        for name, optimizer in variants.items()
    }
    return _format_comparison(points, "endless", (20, 40, 80, 160))


def _measure_ablation(track):
    points = {
        name: _get_points(optimizer, track, SEEDS, (5, 20)) if optimizer else _get_our_points(track)
        for name, optimizer in ABLATIONS[track].items()
    }
    return _format_comparison(points, track, (5, 20))


def measure_endless_ablation():
    return _measure_ablation("endless")


def measure_dunes_ablation():
    return _measure_ablation("dunes")


def measure_start():
    optimizers = {"Neurotic Bikes": "", "… with no warm-up": "training.warm_up=0"}
    optimizers["… with no whitening"] = NO_WHITENING
    optimizers |= {name: name for name in peers.neat_python.SETUPS}
    rows = []
    for name, optimizer in optimizers.items():
        jobs = [(optimizer, seed, TARGET_FINISHES, MAX_START_TICKS) for seed in START_SEEDS]
        counts = [ticks or math.inf for ticks in run_jobs(count_ticks_to_target, jobs)]
        rows.append((name, _format_ticks(median(counts)), "; ".join(map(_format_ticks, counts))))
    return format_table(("", "Median, k ticks", "By seed"), rows)


def _format_ticks(ticks):
    return f"{ticks / 1e3:,.0f}" if ticks < math.inf else "never"


@use_style
def _plot_curves(ours, peer_points):
    """Draw our curve on `endless` and each peer's best to docs/learning.png."""
    figure = create_figure(8, 4.2)
    axes = figure.subplots()
    series = [("Neurotic Bikes", ours, "#D55E00")]
    for name, colour in (("CMA-ES", "#0072B2"), ("neat-python", "#009E73")):
        series.append((name, peer_points[_find_best_peer(peer_points, name)], colour))
    for name, points, colour in series:
        rows = [[point["distance"] for point in row] for row in points.values()]
        budgets, medians = list(points), list(map(median, rows))
        axes.fill_between(budgets, [*map(min, rows)], [*map(max, rows)], fc=colour, alpha=0.13)
        axes.plot(budgets, medians, "o-", color=colour, linewidth=2.2, markersize=4)
        position = max(points), medians[-1]
        axes.annotate(name, position, (8, -6), textcoords="offset points", color=colour, weight=700)
    axes.set(xscale="log", xlim=(0.9, 420), ylim=(0, None), xlabel="Million physics ticks")
    axes.set_xticks(LONG_BUDGETS, [f"{budget:g}" for budget in LONG_BUDGETS])
    axes.minorticks_off()
    axes.set(ylabel="Champion's mean distance, m", title="On 100 unseen endless tracks")
    save_figure(figure, ROOT / "docs" / "learning.png")
