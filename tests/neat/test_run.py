import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bikes.neat import BIAS, NeatSettings, Population


def score_network(network):
    return -((network([1.0, 0.0])[0] - 0.3) ** 2) - (network([0.0, 1.0])[0] - 0.8) ** 2


def create_population(**settings):
    return Population(2, 1, 3, NeatSettings(**settings), size=12)


@pytest.mark.parametrize("breeding", ["generations", "steady"])
def test_run_reports_each_generation_and_stops_at_the_target(breeding):
    population, reports = create_population(breeding=breeding), []
    best = population.run(score_network, 200, target=-1e-3, progress=reports.append)
    assert best == population.best
    assert reports == population.history
    assert [each.generation for each in reports] == list(range(1, population.generation + 1))
    assert [each.best_score >= -1e-3 for each in reports].index(True) == len(reports) - 1


def test_statistics_describe_the_scores():
    population, scores = create_population(), iter(range(12))
    population.run(lambda _: next(scores), 1)
    (statistics,) = population.history
    assert (statistics.best_score, statistics.mean_score) == pytest.approx((11, 5.5))
    assert statistics.standard_deviation == pytest.approx(np.std(range(12)))
    assert str(statistics).startswith("generation 1: best 11, mean 5.5,")


def test_workers_do_not_change_the_result():
    serial, threaded, parallel = (create_population(recurrent=True) for _ in range(3))
    with ThreadPoolExecutor(2) as executor:
        for population, workers in ((serial, 1), (threaded, executor), (parallel, 2)):
            population.run(score_network, 4, workers=workers)
    assert serial.state == threaded.state == parallel.state


def test_run_continues_after_an_exception():
    expected, actual = create_population(), create_population()
    with pytest.raises(ZeroDivisionError):
        actual.run(lambda _: 1 / 0, 3)
    assert actual.run(score_network, 3) == expected.run(score_network, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fitness_function": 3}, "fitness_function must be callable, got 3"),
        ({"fitness_function": lambda _: None}, "scores must be .* numbers"),
        ({"fitness_function": lambda _: 0, "workers": 2}, "workers=2.*top-level"),
        ({"generations": 0}, "generations .* got 0"),
        ({"workers": 0}, "workers .* got 0"),
        ({"progress": True}, "progress .* got True"),
    ],
)
def test_run_names_an_invalid_argument(arguments, message):
    with pytest.raises(ValueError, match=message):
        create_population().run(**{"fitness_function": score_network, "generations": 1} | arguments)


@pytest.mark.parametrize("breeding", ["generations", "steady"])
def test_a_saved_population_resumes_exactly_at_any_point(breeding, tmp_path):
    settings = {"recurrent": True, "activation": "tanh", "max_stagnation": 1, "patience": 1}
    whole, resumed = (create_population(breeding=breeding, **settings) for _ in range(2))

    def reload(population):
        population.save(tmp_path / "population.json")
        return Population.load(str(tmp_path / "population.json"))

    while whole.generation < 7:
        genomes, resumed = whole.ask(7), reload(resumed)
        assert resumed.ask(7) == genomes
        resumed = reload(resumed)
        scores = [np.sin(sum(each.weights)) - whole.generation for each in genomes]
        for population in (whole, resumed):
            population.tell(scores)
    assert whole.state.restart_count
    assert resumed.run(score_network, 1) == whole.run(score_network, 1)
    assert (reload(resumed).history, resumed.favourite) == (whole.history, whole.favourite)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda table: table.update(version=99), "version: .*newer release"),
        (lambda table: table.update(format="genome"), "not a population file"),
        (lambda table: table.update(size=1), "size .* got 1"),
        (lambda table: table.update(inputs=5), r"state: pool .*\(5, 1\)"),
        (lambda table: table["settings"].update(parents=2), "settings.parents"),
        (lambda table: table["state"]["pool"]["distribution"]["mean"].pop(), "state: .*mean"),
        (lambda table: table["state"]["pool"]["links"].append([0, -1]), "state: .*distinct"),
        (lambda table: table["state"]["pool"]["links"].append([9, -1]), "state: links: .*invalid"),
    ],
)
def test_load_names_the_file_and_the_invalid_field(edit, message, tmp_path):
    population, path = create_population(), tmp_path / "edited.json"
    population.run(score_network, 1)
    population.save(path)
    edit(table := json.loads(path.read_text()))
    path.write_text(json.dumps(table))
    with pytest.raises(ValueError, match=f"edited.json: .*{message}"):
        Population.load(path)


def test_a_sparse_start_has_only_biases_and_gains_the_links_that_it_needs():
    population = create_population(sparse_start=True, add_link=0)
    assert {genome.links for genome in population.ask()} == {((BIAS, -1),)}
    population = create_population(sparse_start=True)
    population.run(score_network, 100, target=-0.01)
    assert population.history[-1].best_score >= -0.01  # a constant reaches only -0.125


@pytest.mark.parametrize(("max_stagnation", "expected_count"), [(0, 0), (4, 1)])
def test_stagnation_restarts_with_more_neurons_and_keeps_the_favourite(
    max_stagnation, expected_count
):
    population = create_population(max_stagnation=max_stagnation, speciation_delay=100)
    population.run(lambda _: 1.0, 5)
    favourite = population.favourite
    assert population.state.restart_count == expected_count
    assert {genome.hidden_count for genome in population.ask()} == {2 * expected_count}
    population.tell([0.0] * 12)
    assert population.favourite.links == favourite.links
    population.run(lambda _: 5.0, 2)
    assert population.favourite.hidden_count == 2 * expected_count


def test_a_rising_score_causes_no_restart():
    population = create_population(max_stagnation=2)
    population.run(lambda _: population.generation, 12)
    assert population.state.restart_count == 0


def test_negligible_gains_cause_a_restart():
    population = create_population(max_stagnation=10, add_neuron=0, remove_link=0)
    population.run(lambda _: -(0.9**population.generation), 70)
    assert population.state.restart_count == 1
