from msgspec.structs import replace

from bikes.genetics.knockout import select_courses
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion


def test_more_genes_get_fewer_courses_down_to_a_minimum():
    agent = load_champion("meadow").agent
    settings = agent.settings
    agent = agent._replace(settings=replace(settings, track=replace(settings.track, length=20)))
    counts = [len(select_courses(agent, count, WorkerPool(1))) for count in (10, 100_000)]
    assert counts == [8, 3]
