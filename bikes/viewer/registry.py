"""Each scene's playback, renderer and legend, by the scene's name."""

from collections.abc import Callable
from typing import NamedTuple

from bikes.scenes.base import EpisodeConfig
from bikes.settings.schema import Settings
from bikes.viewer.legends import Legend, create_arena_legend, create_dunes_legend
from bikes.viewer.playback.arena import ArenaPlayback
from bikes.viewer.playback.base import Playback
from bikes.viewer.playback.dunes import DunesPlayback
from bikes.viewer.renderers.arena.renderer import ArenaRenderer
from bikes.viewer.renderers.base import SceneRenderer
from bikes.viewer.renderers.dunes.renderer import DunesRenderer


class SceneViewer(NamedTuple):
    create_playback: Callable[[Settings, EpisodeConfig], Playback]
    create_renderer: type[SceneRenderer]
    create_legend: Callable[[Settings], Legend]


SCENE_VIEWERS = {
    "dunes": SceneViewer(DunesPlayback, DunesRenderer, create_dunes_legend),
    "arena": SceneViewer(ArenaPlayback, ArenaRenderer, create_arena_legend),
}
