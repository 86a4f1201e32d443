"""The march of generations: the best of generations 1, 2, 4, 8 … on one course."""

from bikes.runs.archive.reader import Archive
from bikes.runs.champion import Champion
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.renderers.base import Layout
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.replay import ReplayScreen
from bikes.viewer.snapshots import Fields, Snapshot


def create_march_config(archive: Archive, last_generation: int, seed: int) -> ReplayConfig:
    """Return the march up to `last_generation`, the latest first, on its course `seed`.

    Raises `InputError` if it is not recorded, or needs a plug-in that is not loaded.
    """
    first, *later = archive.require_generations()
    generations = {first, last_generation}
    generations |= {each for each in later if each.bit_count() == 1 and each < last_generation}
    champions = [
        Champion(f"gen. {generation}", *archive.read_best_agent(generation))
        for generation in sorted(generations, reverse=True)
    ]
    for champion in champions:
        champion.require_runnable()
    return ReplayConfig(champions, champions[0].settings, seed)


class MarchScreen(ReplayScreen):
    hint = "H  help      N  new course      R  again      Tab  follow the next      Esc  close"

    def get_status(self) -> tuple[str, Fields]:
        return "March of the best", super().get_status()[1]

    def draw_panels(self, canvas: Canvas, layout: Layout, snapshot: Snapshot) -> None:
        leaderboard = layout.leaderboard._replace(height=canvas.frame.height / 2)  # lists them all
        super().draw_panels(canvas, layout._replace(leaderboard=leaderboard), snapshot)
