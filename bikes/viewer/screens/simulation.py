"""The base of the screens whose track, sensors and loaded genomes the user can change."""

from abc import abstractmethod
from pathlib import Path

from msgspec.structs import replace

from bikes.dunes.terrain.config import load_track_config
from bikes.dunes.terrain.world import describe_world, get_next_gravity
from bikes.files.lookup import list_named_files
from bikes.runs.champion import Champion, load_champion
from bikes.settings.schema import Settings
from bikes.viewer.graphics import style
from bikes.viewer.palette import PALETTE
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.screens.playback import PlaybackScreen, format_toggle
from bikes.viewer.screens.workshop.pickers import ChampionPicker
from bikes.viewer.screens.workshop.saving import SaveDialog, SaveTarget, create_champion_target
from bikes.viewer.snapshots import DisplayedAgent


class SimulationScreen(PlaybackScreen):
    """Restarts its playback when the rules or the loaded genomes change."""

    mouse_help = (
        "click to follow, click a sensor to disable it, "
        "drag to pan, scroll to zoom, drop a genome file to load it"
    )

    def __init__(self, settings: Settings, is_interactive: bool = True) -> None:
        super().__init__(settings, is_interactive)
        self.champions: list[Champion] = []  # loaded from files
        self._world: dict[str, float] = {}  # the gravity and friction that the user chose
        self._track_file = settings.track.name.lower()

    @abstractmethod
    def restart(self) -> str | None:
        """Start a new playback under the current `settings` and `champions`."""

    def create_champion_agents(self) -> list[DisplayedAgent]:
        colours = [style.parse_colour(code) for code in PALETTE]
        return [
            DisplayedAgent(champion.agent, champion.name, colours[i % len(colours)], is_named=True)
            for i, champion in enumerate(self.champions)
        ]

    def change_rules(self, settings: Settings) -> None:
        """Restart under `settings`, in which earlier results are not comparable."""
        self.settings, self.view.record = settings, 0.0
        self.restart()

    def change_world(self, **fields: float) -> str:
        """Restart with the track's `gravity` or `friction` as in `fields`. They outlast K."""
        self._world |= fields
        if (track := replace(self.settings.track, **fields)) != self.settings.track:
            self.change_rules(replace(self.settings, track=track))
        return f"World: {describe_world(track.gravity, track.friction) or 'Earth'}"

    def get_save_targets(self) -> dict[str, SaveTarget]:
        """Return the genomes that can be saved, by label."""
        if (agent := self._snapshot.followed) is None:
            return {}
        disabled = tuple(sorted(self.playback.get_disabled_sensors(agent)))
        settings = replace(
            agent.spec.settings, track=self.settings.track, disabled_sensors=disabled
        )
        champion, label = (
            Champion(agent.label, agent.spec.genome, settings),
            agent.label.replace(". ", ""),
        )
        return {f"The followed one: {agent.label}": create_champion_target(champion, label)}

    def on_click(self, point: complex) -> Response:
        for area, name in self.sensor_areas.items() if self.view.shows_panels else []:
            if area.contains(point) and self._snapshot.followed:
                return self._toggle_sensor(self._snapshot.followed, name)
        return super().on_click(point)

    def on_drop(self, path: Path) -> Response:
        champion = load_champion(path)
        champion.require_scene(self.scene.name)
        champion.require_runnable()
        present = [(agent.label, agent.spec) for agent, *_ in self.playback.standings]
        if (champion.name, champion.agent) in present:
            return f"{champion.name} is already here"
        self.champions.append(champion)
        self.restart()
        return f"{champion.name} joins in"

    def get_bindings(self) -> list[Binding]:
        bindings = super().get_bindings()
        if self.scene.get_track(self.settings):
            bindings.append(Binding("K", "K", "Another kind of track", self._load_next_track))
            bindings.append(Binding("B", "B", "Bottomless on or off", self._toggle_bottomless))
            bindings.append(Binding("W", "W", "Moon, Mars, Earth or Jupiter", self._cycle_gravity))
        bindings.append(Binding("S", "S", "Save a genome under a name", self._open_save_dialog))
        return [*bindings, Binding("L", "L", "Load a saved genome", self._open_picker)]

    def _toggle_sensor(self, agent: DisplayedAgent, name: str) -> str:
        self.playback.selected = agent  # or the camera leaves as soon as it falls behind
        self.playback.toggle_sensor(agent, name)
        disabled = self.playback.get_disabled_sensors(agent)
        for index, champion in enumerate(self.champions):  # a loaded genome keeps it on a restart
            if champion.name == agent.label and champion.genome is agent.spec.genome:
                settings = replace(champion.settings, disabled_sensors=tuple(sorted(disabled)))
                self.champions[index] = champion._replace(settings=settings)
        self.advance_playback(0)
        return f"{agent.label}: {name} {'held at neutral' if name in disabled else 'enabled'}"

    def _load_next_track(self) -> str:
        names = sorted(list_named_files("track"))
        # The cursor moves first, so that the next key press skips an invalid file.
        self._track_file = next((name for name in names if name > self._track_file), names[0])
        track = load_track_config(self._track_file, self.settings.track.bottomless)
        self.change_rules(replace(self.settings, track=replace(track, **self._world)))
        return f"Track: {track.name}"

    def _toggle_bottomless(self) -> str:
        track = replace(self.settings.track, bottomless=not self.settings.track.bottomless)
        self.change_rules(replace(self.settings, track=track))
        return format_toggle("Bottomless", track.bottomless)

    def _cycle_gravity(self) -> str:
        return self.change_world(gravity=get_next_gravity(self.settings.track.gravity))

    def _open_picker(self) -> None:
        picker = ChampionPicker(
            "Load a genome", "Ride along", lambda entry: self.on_drop(entry.path), self.scene.name
        )
        self.window.toggle_overlay(picker)

    def _open_save_dialog(self) -> str | None:
        if not (targets := self.get_save_targets()):
            return "There is nothing to save yet"
        self.window.toggle_overlay(SaveDialog("Save to genomes/", targets))
        return None
