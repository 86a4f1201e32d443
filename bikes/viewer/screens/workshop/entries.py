"""The champions, runs and tracks on disk, as entries of a list."""

import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path

from bikes.dunes import TrackConfig
from bikes.dunes.terrain.config import load_track_config
from bikes.dunes.terrain.world import describe_world
from bikes.files.errors import InputError
from bikes.files.lookup import Kind, list_named_files, list_shipped_files
from bikes.files.text import replace_surrogates
from bikes.runs.champion import Champion, load_champion
from bikes.runs.directory import RunDirectory
from bikes.runs.listing import RunSummary, iterate_runs
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.palette import PALETTE
from bikes.viewer.renderers import previews
from bikes.viewer.snapshots import Fields


def _draw_placeholder(canvas: Canvas, rect: Rect, symbol: str) -> None:
    canvas.draw_box(rect, style.FAINT)
    canvas.draw_text(symbol, rect.centre, 20, style.DIM, "centre")


class TrackEntry:
    """`source` is a track file, or a track that is already loaded."""

    def __init__(self, source: Path | TrackConfig) -> None:
        self.config: TrackConfig | None = None
        self.path = source if isinstance(source, Path) else None
        self.title = replace_surrogates(source.stem) if isinstance(source, Path) else source.name
        try:
            self.config = config = load_track_config(source) if isinstance(source, Path) else source
        except InputError as error:
            self.subtitle = str(error)
            return
        length = config.points[-1][0] - config.points[0][0] if config.points else config.length
        parts = ["no finish" if config.is_endless else f"{length:,.0f} m"]
        parts += ["one course" if config.points else "a new course for each seed"]
        self.subtitle = " · ".join(
            filter(None, [*parts, describe_world(config.gravity, config.friction)])
        )

    @cached_property
    def _preview(self) -> previews.TrackPreview | None:
        return previews.create_track_preview(self.config.build()) if self.config else None

    def get_config(self) -> TrackConfig:
        """Raises `InputError` if the file is invalid."""
        if self.config is None:
            raise InputError(self.subtitle)
        return self.config

    def draw_thumbnail(self, canvas: Canvas, rect: Rect) -> None:
        if self._preview:
            previews.draw_track_card(canvas, rect, self._preview)
        else:
            _draw_placeholder(canvas, rect, "⚠")


class ChampionEntry:
    """The genome file or run directory at `path`."""

    def __init__(self, path: Path, is_run: bool) -> None:
        self.path, self.title = path, replace_surrogates(path.name if is_run else path.stem)
        self.champion: Champion | None = None
        self.track: TrackEntry | None = None
        self.fields: Fields = []
        try:
            self.champion = champion = load_champion(path)
        except InputError as error:
            self.subtitle = str(error)
            return
        if track := champion.scene.get_track(champion.settings):
            self.track = TrackEntry(track)
        task, result = track.name if track else champion.scene.name, _describe_result(champion)
        world = describe_world(track.gravity, track.friction) if track else ""
        self.subtitle = " · ".join(filter(None, ["run" * is_run, task, world, result]))
        body, genome = champion.scene.get_body(champion.settings), champion.genome
        self.fields = [
            ("Track" if track else "Scene", ", ".join(filter(None, [task, world]))),
            ("Result", result),
            ("Network", f"{genome.hidden_count} hidden, {len(genome.weights)} weights"),
            *([("Bike", f"{body.mass:.0f} kg, {body.torque:,.0f} N·m")] if body else []),
        ]

    def get_champion(self) -> Champion:
        """Raises `InputError` if the file is invalid, or needs a plug-in that is not loaded."""
        if self.champion is None:
            raise InputError(self.subtitle)
        self.champion.require_runnable()
        return self.champion

    def draw_thumbnail(self, canvas: Canvas, rect: Rect) -> None:
        if self.champion is None:
            _draw_placeholder(canvas, rect, "⚠")
        elif body := self.champion.scene.get_body(self.champion.settings):
            code = PALETTE[zlib.crc32(self.title.encode()) % len(PALETTE)]
            previews.draw_bike_card(canvas, rect, (body, style.parse_colour(code)))
        else:
            previews.draw_arena_card(canvas, rect)


class RunEntry:
    def __init__(self, run: RunSummary, is_open: bool) -> None:
        self.run, self.title, self.is_open = run, replace_surrogates(run.path.as_posix()), is_open
        saved = "open now" if is_open else f"{datetime.fromtimestamp(run.modified):%d %b %Y, %H:%M}"
        task = f"{run.track or run.scene} · generation {run.generation}" if run.scene else "damaged"
        self.subtitle = f"{task} · {saved}"

    @cached_property
    def champion_entry(self) -> ChampionEntry | None:
        return _load_run_entry(self.run.path)

    def draw_thumbnail(self, canvas: Canvas, rect: Rect) -> None:
        if entry := self.champion_entry:
            (entry.track or entry).draw_thumbnail(canvas, rect)
        else:
            _draw_placeholder(canvas, rect, "…")


def load_tracks() -> Iterator[TrackEntry]:
    """Yield the user's tracks, the latest first, then the shipped ones."""
    return map(TrackEntry, _list_paths("track"))


def load_champions() -> Iterator[ChampionEntry]:
    """Yield the user's genomes, the latest first, the shipped ones, then the runs' champions."""
    yield from (_load_entry(path, False, _get_version(path)) for path in _list_paths("genome"))
    yield from filter(None, (_load_run_entry(run.path) for run in iterate_runs()))


def _list_paths(kind: Kind) -> list[Path]:
    shipped, paths = list_shipped_files(kind).values(), list_named_files(kind).values()
    directories = set(map(os.path.dirname, paths))  # faster than `Path.parent`
    shipped_directories = {path.parent.resolve() for path in shipped}
    own_directories = {
        each for each in directories if Path(each).resolve() not in shipped_directories
    }
    own = [path for path in paths if os.path.dirname(path) in own_directories]
    return [*sorted(own, key=lambda path: -_get_version(path)[0]), *shipped]


def _load_run_entry(path: Path) -> ChampionEntry | None:
    file = RunDirectory(path).champion
    return _load_entry(path, True, _get_version(file)) if os.path.isfile(file) else None


@lru_cache(maxsize=2048)
def _load_entry(path: Path, is_run: bool, version: object) -> ChampionEntry:
    return ChampionEntry(path, is_run)


def _get_version(path: Path) -> tuple[int, int, int]:
    """Return a value that changes when the file at `path` does."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return 0, 0, 0


def _describe_result(champion: Champion) -> str:
    origin, scene, settings = champion.origin, champion.scene, champion.settings
    if not origin.validation_courses:
        return "not measured"
    text = f"{origin.success:.0%} of {scene.success_label}"
    if scene.has_custom_rewards(settings):
        text = f"mean reward {origin.reward:.2f}"
    elif scene.is_endless(settings):
        text = f"{origin.progress:,.0f} {scene.progress_unit} on average"
    elif not scene.has_varied_courses(settings):
        text = (
            "finishes" if origin.success else f"reaches {origin.progress:.0f} {scene.progress_unit}"
        )
    text += f" at {origin.pace:.1f} m/s" * bool(origin.pace)
    return text if champion.is_origin_current else f"{text} (older rules)"
