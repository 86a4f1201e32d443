"""The champion library."""

from collections.abc import Callable, Mapping
from functools import partial

from bikes.runs.champion import Champion
from bikes.settings.seeds import draw_course_seed
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.base import Response, Screen
from bikes.viewer.screens.race import RaceScreen
from bikes.viewer.screens.replay import ReplayScreen
from bikes.viewer.screens.simulation import SimulationScreen
from bikes.viewer.screens.workshop.entries import ChampionEntry, load_champions
from bikes.viewer.screens.workshop.garage import Garage
from bikes.viewer.screens.workshop.pickers import ListDialog, draw_champion_details
from bikes.viewer.screens.workshop.saving import SaveDialog, create_champion_target
from bikes.viewer.widgets.form import Action, Column


class Library(ListDialog[ChampionEntry]):
    def __init__(self) -> None:
        super().__init__("Champions", load_champions(), "champions")

    def draw_details(self, canvas: Canvas, column: Column, entry: ChampionEntry) -> None:
        draw_champion_details(canvas, column, entry)

    def get_actions(self, entry: ChampionEntry) -> Mapping[str, Action | None]:
        def bind_action(
            action: Callable[[Champion], Response], is_enabled: object
        ) -> Action | None:
            return (lambda: action(entry.get_champion())) if is_enabled else None

        screen, champion = self.window.screen, entry.champion
        join = None
        is_same_scene = (
            isinstance(screen, SimulationScreen) and champion and champion.scene is screen.scene
        )
        if is_same_scene and screen.has_binding("L"):
            join = partial(self._join_screen, screen, entry)
        return {
            "Watch": bind_action(self._watch, True),
            "Race it": bind_action(self._race, entry.track),
            "Ride along": join,
            "Evolve from it": bind_action(self._evolve, champion),
            "To the garage": bind_action(self._open_garage, entry.track),
            "Save as…": bind_action(self._save, champion),
        }

    def _watch(self, champion: Champion) -> None:
        config = ReplayConfig([champion], champion.settings, draw_course_seed())
        self.window.show_screen(ReplayScreen(config))

    def _race(self, champion: Champion) -> None:
        self.window.show_screen(RaceScreen(ReplayConfig([champion], champion.settings, 0)))

    def _join_screen(self, screen: Screen, entry: ChampionEntry) -> Response:
        response = screen.on_drop(entry.path)
        self.window.show_screen(screen)
        return response

    def _evolve(self, champion: Champion) -> str:
        return self.window.launcher.start_run(champion.layer[1], [champion])

    def _open_garage(self, champion: Champion) -> Response:
        return Garage.show_in(self.window).open_champion(champion)

    def _save(self, champion: Champion) -> None:
        def reload_list() -> None:
            self.dismiss()
            self.window.push_screen(Library())

        target = create_champion_target(champion, f"gen{champion.origin.generation}")
        self.window.push_screen(SaveDialog(f"Save {champion.name} as", {"": target}, reload_list))
