import json

import pytest
from msgspec.structs import replace

from bikes.dunes import drive
from bikes.files.errors import InputError
from bikes.genetics.crossover import cross_agents
from bikes.genetics.genes import GeneNames
from bikes.genetics.knockout import knock_out_gene
from bikes.lab.figures.champion import plot_champion
from bikes.neat import BIAS, Genome, Network
from bikes.neat.genome import FIRST_HIDDEN, to_delayed
from bikes.runs.champion import Champion, load_champion, save_genome
from bikes.scenes.base import Agent, EpisodeConfig
from bikes.scenes.diagram import build_diagram
from bikes.scenes.registry import SCENES
from bikes.settings.layers import resolve_settings
from bikes.viewer.playback.arena import ArenaPlayback
from bikes.viewer.playback.dunes import DunesPlayback
from bikes.viewer.snapshots import DisplayedAgent

LOOP, FEEDBACK = (to_delayed(FIRST_HIDDEN), FIRST_HIDDEN), (to_delayed(FIRST_HIDDEN), -1)
GENES = {(BIAS, -1): -0.3, (BIAS, FIRST_HIDDEN): -0.4, (2, FIRST_HIDDEN): 0.5, LOOP: 0.5}
GENES[FEEDBACK] = 0.7
TABLES = {
    "dunes": {"track": {"length": 40}},
    "arena": {"scene": "arena", "arena": {"brain": "neat", "ticks": 30}},
}


def create_agent(scene_name, activation="steep softsign"):
    neat = {"recurrent": True, "activation": activation}
    settings = resolve_settings(("test", TABLES[scene_name] | {"neat": neat}))
    scene = SCENES[scene_name]
    shape = len(scene.get_sensor_names(settings)), len(scene.output_names)
    genes = GENES | {(BIAS, -index): 0.0 for index in range(2, shape[1] + 1)}
    return Agent(Genome(*shape, tuple(genes), tuple(genes.values()), (), activation), settings)


@pytest.mark.parametrize("scene_name", TABLES)
def test_an_episode_does_not_depend_on_the_previous_one(scene_name):
    (genome, settings), courses = create_agent(scene_name), [EpisodeConfig(1), EpisodeConfig(2)]
    (both,) = SCENES[scene_name].run_episodes(settings, [genome], courses)
    assert SCENES[scene_name].run_episodes(settings, [genome], courses[1:]) == [both[1:]]


def test_drive_resets_a_network():
    genome, settings = create_agent("dunes")
    network, track = Network(genome), settings.track.build(1)
    assert drive(network, track) == drive(network, track) != drive(network.function, track)


@pytest.mark.parametrize(
    ("scene_name", "playback_type"), [("dunes", DunesPlayback), ("arena", ArenaPlayback)]
)
def test_a_snapshot_has_the_state_that_goes_with_its_readings(scene_name, playback_type):
    agent = create_agent(scene_name)
    playback = playback_type(agent.settings, EpisodeConfig(1))
    playback.add_agents([DisplayedAgent(agent, "recurrent", (1, 1, 1, 1), True)])
    snapshots = []
    for _ in range(2):
        playback.advance(playback.clock.step_seconds)
        snapshots.append(playback.take_snapshot())
    first, second = snapshots
    values = Network(agent.genome).compute_activations(first.readings, first.network_state)
    assert list(second.network_state) == pytest.approx([values[FIRST_HIDDEN]])
    assert second.network_state != first.network_state


@pytest.mark.parametrize(("scene_name", "activation"), [("dunes", "sigmoid"), ("arena", "relu")])
def test_a_genome_file_keeps_recurrent_links_and_the_activation(scene_name, activation, tmp_path):
    agent, path = create_agent(scene_name, activation), tmp_path / "genome.json"
    Champion("genome", *agent).save(path)
    assert load_champion(path).genome == agent.genome
    table = json.loads(path.read_text("utf-8"))
    assert [each.get("recurrent") for each in table["network"]["connections"]].count(True) == 2
    table["network"]["connections"][2]["recurrent"] = True  # from a sensor
    path.write_text(json.dumps(table))
    with pytest.raises(InputError, match=r"network.connections\[2\]"):
        load_champion(path)


def test_the_dunes_refuse_an_activation_outside_the_motors_range(tmp_path):
    genome, settings = create_agent("dunes")
    with pytest.raises(InputError, match=r"genome\.activation: .* got 'tanh'"):
        save_genome(replace(genome, activation="tanh"), tmp_path / "genome.json")
    with pytest.raises(InputError, match=r"neat\.activation: .* got 'tanh'"):
        SCENES["dunes"].validate_settings(create_agent("dunes", "tanh").settings)
    with pytest.raises(InputError, match=r"neat\.activation: the genome needs sigmoid"):
        SCENES["dunes"].encode_agents(settings, [create_agent("dunes", "sigmoid")])


def test_recurrent_genes_are_named_drawn_crossed_and_knocked_out():
    agent = create_agent("dunes")
    names = GeneNames(agent)
    assert names.format_gene(FEEDBACK) == f"previous {names.format_neuron(FIRST_HIDDEN)} → motor"
    assert build_diagram(agent).is_recurrent.tolist() == [False] * 3 + [True] * 2
    assert (
        "recurrent" in plot_champion(Champion("x", *agent)).axes[0].get_legend_handles_labels()[1]
    )
    assert FEEDBACK in cross_agents(agent, agent, agent.settings).agents[2].genome.links
    network = Network(knock_out_gene(agent, FIRST_HIDDEN))
    assert (
        network([1.0] * 10) == network([0.0] * 10) == pytest.approx(Network(agent.genome)([0] * 10))
    )
