"""`edit track` and `edit bike`."""

from bikes.dunes.terrain.config import load_track_config
from bikes.files.lookup import find_file
from bikes.runs.champion import load_champion
from bikes.viewer.display import open_window


def edit_track(name: str | None) -> None:
    """Run `edit track` on the track `name`, or on a new one."""
    from bikes.viewer.screens.workshop.tracks.editor import TrackEditor

    path = None if name is None else find_file("track", name)
    editor = TrackEditor(load_track_config(path), path) if path else TrackEditor.create_default()
    window = open_window("a text editor")
    window.push_screen(editor)
    window.run()


def edit_bike(genome: str | None) -> None:
    """Run `edit bike` on the bike of `genome`, or on the stock one."""
    from bikes.viewer.screens.workshop.garage import Garage

    garage = Garage.create_default()
    if genome is not None:
        (champion := load_champion(genome)).require_runnable()
        garage.open_champion(champion)
    window = open_window("--set bike.KEY=VALUE")
    window.push_screen(garage)
    window.run()
