import shutil
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

from bikes.files.errors import InputError
from bikes.genetics.genes import get_genes
from bikes.genetics.knockout import list_genes
from bikes.parallel.pool import WorkerPool
from bikes.runs.archive.ancestry import build_family_tree
from bikes.runs.archive.reader import Archive
from bikes.runs.archive.records import Mark
from bikes.runs.archive.writer import is_pack_scheduled
from bikes.runs.champion import Origin, load_champion
from bikes.runs.directory import RunDirectory
from bikes.runs.run import Run
from bikes.settings.layers import parse_assignments
from bikes.viewer.overview import load_overview
from bikes.viewer.screens.history import HistoryScreen
from tests.helpers import ARENA, ROOT, TINY, create_quick_settings

VARIANTS = {
    "dunes": ("evolve_body=true",),
    "steady": ("neat.breeding=steady",),
    "layered": ARENA,
    "crossed": (*ARENA, "layered.method=crossover"),
    "neat-arena": (*ARENA, "arena.brain=neat", "neat.breeding=steady"),
}


def train_run(path, count, *assignments):
    """Return the genomes of each generation, in order of scoring."""
    with Run.start(Path(path), create_quick_settings(*TINY, *assignments), WorkerPool(1)) as run:
        return [step_run(run) for _ in range(count)]


def step_run(run):
    genomes = []
    run.step(lambda batch: genomes.extend(batch.genomes))
    return genomes


def resume_run(path, count, *assignments):
    with Run.resume(Path(path), WorkerPool(1), parse_assignments(assignments)) as run:
        for _ in range(count):
            run.step()


def read_champion(name):
    return load_champion(name).encode_table()


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_replayed_pack_has_the_scored_genomes_and_the_distances_of_the_history(variant):
    generations = train_run("run", 3, *VARIANTS[variant])
    directory = RunDirectory(Path("run"))
    for stats, genomes in zip(directory.read_history(3), generations, strict=True):
        screen = HistoryScreen(load_overview(directory), stats.generation)
        expected = [screen.scene.decode_genome(screen.settings, each) for each in genomes[:8]]
        assert list(screen.pack.agents.values()) == expected
        screen.playback.advance(1000)
        values = np.array([standing.value for standing in screen.playback.standings])
        values = values.clip(max=25) if screen.playback.has_records else values / 2
        assert (max(values), fmean(values)) == pytest.approx((stats.best, stats.mean), abs=1e-3)


@pytest.mark.parametrize("variant", ["dunes", "layered"])
def test_past_champions_equal_those_of_stopped_runs_across_changes_of_settings(variant, cli):
    change = "track=rally" if variant == "dunes" else "arena.size=300"
    shorten = ["track.length=25"] * (variant == "dunes")
    train_run("run", 1, *VARIANTS[variant])
    for generation, assignments in enumerate([[], [], [change, *shorten], ["population=6"]], 1):
        shutil.copytree("run", f"stopped-{generation}")
        resume_run("run", 1, *assignments)
    for generation in range(1, 5):
        names = f"run@{generation}", f"stopped-{generation}"
        assert read_champion(names[0]) == read_champion(names[1])
        past, stopped = (cli("evaluate", name, "--courses", 2, "--json") for name in names)
        assert past == stopped == (0, stopped[1], "")
    assert read_champion("run@5") == read_champion("run") != read_champion("run@1")


def test_a_generation_that_was_killed_before_its_checkpoint_is_replaced():
    for name in "whole", "killed":
        train_run(name, 2)
    checkpoint = Path("killed/checkpoint.json").read_bytes()
    resume_run("killed", 1)
    Path("killed/checkpoint.json").write_bytes(checkpoint)
    for name in "archive.bin", "archive.idx":
        with Path("killed", name).open("ab") as file:
            file.write(b"torn")
    resume_run("killed", 0)
    assert Archive(Path("killed")).list_generations() == [1, 2]
    for name in "whole", "killed":
        resume_run(name, 2, "population=6")
    for generation in range(1, 5):
        whole, killed = (Archive(Path(name)).read_pack(generation) for name in ("whole", "killed"))
        assert killed == whole
        assert read_champion(f"killed@{generation}") == read_champion(f"whole@{generation}")


def test_data_lost_in_a_power_cut_is_reported_and_the_run_records_on():
    train_run("run", 1, *ARENA)
    intact = Path("run/archive.bin").read_bytes()
    resume_run("run", 1)
    Path("run/archive.bin").write_bytes(intact)
    resume_run("run", 1)
    with pytest.raises(InputError, match=r"archive\.bin: generation 2: its champion is damaged"):
        load_champion("run@2")
    assert read_champion("run@3") == read_champion("run")
    assert Archive(Path("run")).read_pack(1).is_complete


@pytest.mark.parametrize("scene", ["dunes", "arena"])
def test_a_run_of_the_release_records_from_its_next_generation(scene):
    shutil.copytree(ROOT / "tests" / "fixtures" / "v1" / f"{scene}-run", "run")
    with pytest.raises(InputError, match="no generation is recorded yet"):
        load_champion("run@1")
    resume_run("run", 1, "population=6", "training.validation=2")
    assert read_champion("run@4") == read_champion("run")
    assert Archive(Path("run")).read_pack(4).is_complete
    with pytest.raises(InputError, match="generation 3 is not recorded; choose from 4 to 4"):
        load_champion("run@3")


def test_later_generations_keep_their_best_but_only_some_packs(monkeypatch):
    assert all(map(is_pack_scheduled, range(1, 129)))
    assert sum(map(is_pack_scheduled, range(1, 2049))) == 128 + 4 * 64
    monkeypatch.setattr("bikes.runs.archive.writer.DENSE_GENERATIONS", 2)
    generations, archive = train_run("run", 16, *ARENA), Archive(Path("run"))
    bests = [stats.best for stats in RunDirectory(Path("run")).read_history(16)]
    records = [n for n, best in enumerate(bests, 1) if best > max(bests[: n - 1], default=0)]
    assert archive.list_generations(Mark.RECORD) == records
    kept = archive.list_generations(Mark.PACK)
    assert kept == sorted({1, 2, 4, 8, 16, *records})
    for generation in set(range(1, 17)) - set(kept):
        ((index, agent),) = archive.read_pack(generation).agents.items()
        assert agent.genome == generations[generation - 1][index]


@pytest.mark.parametrize("variant", ["layered", "crossed"])
def test_a_layered_child_has_the_weights_of_its_recorded_parents(variant):
    first, second = train_run("run", 2, *VARIANTS[variant], "layered.weight_step=0")
    summary = Archive(Path("run")).read_summary(2)
    for index, child in enumerate(second):
        parents = summary.get_parents(index)
        assert sum(parent.share for parent in parents) == 1
        weights = np.array([first[parent.member_index].weights for parent in parents])
        assert (weights == child.weights).any(axis=0).all()


def test_a_survivor_of_steady_breeding_leads_back_to_its_own_birth():
    generations = train_run("run", 3, *VARIANTS["neat-arena"])
    screen = HistoryScreen(load_overview(RunDirectory(Path("run"))), 3)
    survivors = [i for i, genome in enumerate(generations[2]) if genome in generations[1]]
    assert survivors
    assert survivors == [
        i for i, each in enumerate(screen.pack.summary.members) if each.is_survivor
    ]
    for index in survivors:
        expected = next(n for n, each in enumerate(generations, 1) if generations[2][index] in each)
        assert screen.overview.find_birth(screen.members[index]).generation == expected


def test_the_family_tree_names_a_mutant_that_has_each_new_gene():
    rates = "neat.add_neuron=0.6", "neat.add_link=0.6", "arena.brain=neat"
    generations, archive = train_run("run", 12, *ARENA, *rates), Archive(Path("run"))
    champion = load_champion("run")._replace(genome=generations[-1][-1])
    champion = champion.attach_origin(Origin(generation=12))
    tree = build_family_tree(archive, champion)
    assert list(tree.nodes) == list(range(1, 13))
    assert {origin.gene for origin in tree.origins} == set(list_genes(champion.genome))
    assert any(origin.member_index is not None for origin in tree.origins)
    for gene, _, generation, index in tree.origins:
        if index is None:
            assert any(gene in list_genes(genome) for genome in generations[0])
        else:
            assert gene in list_genes(generations[generation - 1][index])
    for generation, nodes in tree.nodes.items():
        members = archive.read_summary(generation).members
        assert all(members[node.member_index].share for node in nodes)
    for index, child in enumerate(generations[-1]):
        lost = archive.read_summary(12).members[index].mutations.lost
        assert get_genes(child).keys().isdisjoint(lost)
