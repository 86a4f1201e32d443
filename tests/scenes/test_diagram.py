from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bikes.neat import Population, mutation
from bikes.runs.champion import load_champion
from bikes.scenes.base import Agent
from bikes.scenes.diagram import build_diagram
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings


def build_evolved_diagram(scene_name, sensor_count, hidden_count, seed):
    """Mutate a minimal genome until it has `hidden_count` hidden neurons."""
    scene, rng = SCENES[scene_name], np.random.default_rng(seed)
    genome = Population(sensor_count, len(scene.output_names), seed, size=2).ask()[0]
    genes = dict(zip(genome.links, genome.weights, strict=True))
    while genome.hidden_count < hidden_count:
        genes = mutation.add_neuron(genes, rng)
        if rng.random() < 0.5 and (
            link := mutation.choose_new_link(genes, sensor_count, False, rng)
        ):
            genes[link] = rng.normal()
        genome = replace(genome, links=tuple(genes), weights=tuple(genes.values()))
    names = tuple(f"sensor {index}" for index in range(sensor_count))
    with patch.object(scene, "get_input_names", return_value=names):
        return build_diagram(Agent(genome, Settings(scene_name)))


def measure_clearances(diagram):
    """Sample points along the edges, and return each neuron's distance from unrelated ones."""
    points = diagram.across + 1j * diagram.down
    samples = np.linspace(points[diagram.sources], points[diagram.targets], 1000)
    is_unrelated = [(diagram.sources != i) & (diagram.targets != i) for i in range(len(points))]
    pairs = zip(points, is_unrelated, strict=True)
    return np.array([np.abs(samples[:, mask] - point).min(initial=1) for point, mask in pairs])


@pytest.mark.parametrize(("scene", "sensor_count"), [("dunes", 10), ("dunes", 20), ("arena", 6)])
@given(hidden_count=st.integers(0, 8), seed=st.integers(0, 2**32))
def test_no_neuron_lies_on_an_unrelated_edge(scene, sensor_count, hidden_count, seed):
    diagram = build_evolved_diagram(scene, sensor_count, hidden_count, seed)
    points, clearances = diagram.across + 1j * diagram.down, measure_clearances(diagram)
    assert clearances.min() > 0.02  # 5 pt in a plot
    assert diagram.clearances == pytest.approx(clearances, abs=1e-3)
    assert min(abs(a - b) for a, b in combinations(points, 2)) > 0.04
    assert (diagram.across[diagram.sources] < diagram.across[diagram.targets]).all()
    assert ((points.view(float) >= 0) & (points.view(float) <= 1)).all()


def test_a_large_network_has_room_for_smaller_neurons():
    assert measure_clearances(build_evolved_diagram("dunes", 20, 40, 0)).min() > 0.004


def test_edges_point_to_the_right_in_a_network_that_gets_one_pass():
    diagram = build_evolved_diagram("dunes", 10, 60, 0)
    assert (diagram.across[diagram.sources] < diagram.across[diagram.targets]).all()
    assert diagram.clearances == pytest.approx(measure_clearances(diagram), abs=1e-3)


@pytest.mark.parametrize(
    "name", ["dunes", "erg", "erg-body", "meadow", "arena", "rally", "endless"]
)
def test_shipped_champions_are_drawn_without_overlap(name):
    assert measure_clearances(build_diagram(load_champion(name).agent)).min() > 0.03
