import pytest

from bikes.arena.policies import NetworkPolicy
from bikes.arena.settings import ArenaSettings
from bikes.arena.simulation import ArenaSimulation
from bikes.layered import LayeredPopulation, LayeredSettings
from bikes.parallel.pool import WorkerPool
from bikes.scenes.evaluation import evaluate_agent
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.trainer import Trainer


def test_a_sprite_moves_the_same_alone_as_in_a_batch():
    settings, genomes = ArenaSettings(), LayeredPopulation(6, 5, 0, LayeredSettings(), size=9).ask()
    batch = ArenaSimulation(settings, [1, 2], 9).run(NetworkPolicy(settings, genomes))
    alone = ArenaSimulation(settings, [2], 1).run(NetworkPolicy(settings, genomes[4:5]))
    assert (batch.position[4, 5:] == alone.position[0]).all()


@pytest.mark.parametrize(("brain", "generation_count"), [("layered", 35), ("neat", 12)])
def test_sprites_learn(brain, generation_count):
    assignments = "scene=arena", f"arena.brain={brain}", "training.validation=5"
    trainer = Trainer(resolve_settings(parse_assignments(assignments)), WorkerPool(1))
    for _ in range(generation_count):
        trainer.step()
    summary = evaluate_agent(trainer.champion, range(30))
    assert summary.collected > 0.85 * summary.greedy_collected > 10 * summary.random_collected
