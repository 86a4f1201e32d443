"""The scenes by name."""

from bikes.scenes.arena import ArenaScene
from bikes.scenes.base import Scene
from bikes.scenes.dunes import DunesScene

SCENES: dict[str, Scene] = {"dunes": DunesScene(), "arena": ArenaScene()}
