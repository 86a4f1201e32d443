"""`replay` and `race`."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from bikes.cli.overrides import Overrides, apply_overrides
from bikes.files.errors import InputError
from bikes.files.lookup import list_shipped_files
from bikes.files.writing import require_new_file, write_csv
from bikes.runs.champion import load_champion
from bikes.settings.seeds import draw_course_seed
from bikes.viewer.display import open_window
from bikes.viewer.replay_config import ReplayConfig

if TYPE_CHECKING:
    from bikes.cli.commands.history import ScreenFactory

_MIN_SIZE, _MAX_SIZE = 160, 4096  # px
_DEFAULT_SIZE = 960, 540


class Recording(NamedTuple):
    """The options of `replay` that concern its output."""

    record: Path | None
    size: str | None
    start: float | Literal["fall"] | None
    seconds: float | None
    no_panels: bool
    force: bool

    def validate(self, trace: Path | None) -> None:
        """Raise `InputError` for an option without effect, or a file that would be replaced."""
        for name in "size", "start", "seconds":
            if getattr(self, name) is not None and not self.record:
                raise InputError(f"--{name}: this option has no effect without --record")
        if self.no_panels and not self.record:
            raise InputError("--no-panels: this option has no effect without --record; press I")
        if self.force and not (self.record or trace):
            raise InputError("--force: this option has no effect without --record or --trace")
        for path in filter(None, (trace, self.record)):
            require_new_file(path, self.force)


def load_replay_config(
    genomes: Sequence[str], seed: int | None, overrides: Overrides
) -> ReplayConfig:
    """Load `genomes` onto one course, under `overrides`. `seed` defaults to a random one."""
    champions = apply_overrides(list(map(load_champion, genomes)), overrides)
    return ReplayConfig(champions, champions[0].settings, _choose_seed(seed))


def run_replay(
    genomes: Sequence[str],
    seed: int | None,
    overrides: Overrides,
    generation: int | None,
    march: bool,
    timelapse: bool,
    trace: Path | None,
    **options: Any,
) -> None:
    """Run `replay`. `options` holds the fields of `Recording`."""
    recording = Recording(**options)
    recording.validate(trace)
    modes = {"--generation": generation is not None, "--march": march, "--timelapse": timelapse}
    if not (given := [name for name, is_given in modes.items() if is_given]):
        _replay_genomes(load_replay_config(genomes, seed, overrides), recording, trace)
        return
    from bikes.cli.commands import history

    option, *others = given + ["--trace"] * bool(trace)
    if others:
        raise InputError(f"{others[0]}: it cannot be combined with {option}")
    directory = history.open_run(genomes, option)
    if march:
        seed = _choose_seed(seed)
        _play_screen(history.prepare_march(directory, seed, overrides), recording, seed)
        return
    history.refuse_overrides(overrides, seed, option)
    if generation is None:
        _play_screen(history.prepare_timelapse(directory), recording)
    else:
        _play_screen(history.prepare_generation(directory, generation), recording)


def _replay_genomes(config: ReplayConfig, recording: Recording, trace: Path | None) -> None:
    if trace and len(config.champions) > 1:
        raise InputError("--trace: a trace follows one genome; give only one")
    if recording.record or not trace:
        from bikes.viewer.screens.replay import ReplayScreen

        alternative = "--record FILE.gif or --trace FILE.csv"
        _play_screen(partial(ReplayScreen, config), recording, config.seed, alternative)
    if trace:
        (champion,) = config.champions
        episode = champion.scene.trace_episode(champion.agent, config.seed)
        write_csv(trace, episode.columns, episode.rows)
        print(f"Wrote {trace} (--track-seed {config.seed})")


def _play_screen(
    create_screen: ScreenFactory,
    recording: Recording,
    seed: int | None = None,
    alternative: str = "--record FILE.gif",
) -> None:
    """Record the screen or, with no `recording.record`, open it in a window."""
    if path := recording.record:
        from bikes.viewer.recording.recorder import record_replay

        pixels = _DEFAULT_SIZE if recording.size is None else _parse_size(recording.size)
        record_replay(
            create_screen, path, pixels, recording.start, recording.seconds, recording.no_panels
        )
        print(f"Wrote {path}" + f" (--track-seed {seed})" * (seed is not None))
    else:
        screen, window = create_screen(), open_window(alternative)
        window.push_screen(screen)
        window.run()


def run_race(genomes: Sequence[str], seed: int | None, overrides: Overrides) -> None:
    """Run `race` against `genomes`, by default the champion of the chosen track."""
    from bikes.viewer.screens.race import RaceScreen

    if not genomes:  # defaults come from the installation, whatever the working directory holds
        shipped = list_shipped_files("genome")
        genomes = [str(shipped.get((overrides.track or "meadow").lower(), shipped["dunes"]))]
    config = load_replay_config(genomes, seed, overrides)
    config.champions[0].require_scene("dunes")
    window = open_window("`replay --record`")
    window.push_screen(RaceScreen(config))
    window.run()


def _choose_seed(seed: int | None) -> int:
    return draw_course_seed() if seed is None else seed


def _parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", text.strip().lower())
    if not match or not all(_MIN_SIZE <= int(side) <= _MAX_SIZE for side in match.groups()):
        raise InputError(f"--size {text}: expected WxH, each from {_MIN_SIZE} to {_MAX_SIZE} px")
    return int(match[1]), int(match[2])
