"""Replays saved genomes together."""

from bikes.scenes.base import EpisodeConfig
from bikes.settings.seeds import USER_SEEDS
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.base import Binding
from bikes.viewer.screens.simulation import SimulationScreen
from bikes.viewer.snapshots import Fields


class ReplayScreen(SimulationScreen):
    """Plays `config`. Unless `is_interactive`, it plays once, drops no steps and shows no hints."""

    hint = "H  help      N  new course      R  again"

    def __init__(self, config: ReplayConfig, is_interactive: bool = True) -> None:
        super().__init__(config.settings, is_interactive)
        self.champions, self.seed = list(config.champions), config.seed
        self.restart()

    def restart(self) -> str:
        self.start_playback(EpisodeConfig(self.seed), self.create_champion_agents())
        return "From the start"

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self.playback.is_over and self.is_interactive:
            self.restart()

    def get_status(self) -> tuple[str, Fields]:
        fields = [*self.playback.get_status_fields(), ("Course seed", str(self.seed))]
        return "Replay", fields + [("Playback", self.format_speed())] * self.is_interactive

    def get_bindings(self) -> list[Binding]:
        return [
            Binding("R ENTER", "R", "Start again", self.restart),
            Binding("N", "N", "A new course", self._start_next_course),
            *super().get_bindings(),
        ]

    def _start_next_course(self) -> str:
        self.seed = (self.seed + 1) % USER_SEEDS
        self.change_rules(self.settings)
        return f"Course {self.seed}"
