"""A run: training that is saved after every generation, and whose settings can change."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from bikes.files.errors import InputError, prefix_errors
from bikes.files.text import replace_surrogates
from bikes.files.writing import find_unused_path
from bikes.parallel.pool import StopPredicate, WorkerPool
from bikes.parallel.stop import StoppedError, raise_if_stopped
from bikes.runs.archive.writer import ArchiveWriter
from bikes.runs.champion import Ancestor, Champion, Origin, load_champion
from bikes.runs.checkpoint import Change, Checkpoint
from bikes.runs.directory import RunDirectory
from bikes.runs.history import HistoryWriter
from bikes.runs.provenance import build_commands, build_initial_arguments
from bikes.runs.settings_file import read_settings_file
from bikes.scenes.base import compute_mean_score
from bikes.scenes.registry import SCENES
from bikes.settings.diff import diff_settings, format_assignments
from bikes.settings.layers import LayerFactory, apply_layers
from bikes.settings.schema import Layer, Settings
from bikes.training.events import GenerationStats
from bikes.training.state import TrainingState
from bikes.training.stop_conditions import StopConditions
from bikes.training.trainer import BatchListener, Trainer

_FIRST_GENERATION_KEYS = "neat.saturated_start", "neat.sparse_start", "layered.initial_weight"


class Run:
    """Created by the context managers `start` and `resume`, which hold the directory's lock."""

    def __init__(self, directory: RunDirectory, checkpoint: Checkpoint, pool: WorkerPool) -> None:
        self.directory, self.pool = directory, pool
        self.champion: Champion | None = None
        self.checkpoint: Checkpoint
        self.trainer: Trainer
        generation = checkpoint.state.generation
        self._history_writer = HistoryWriter(directory.history, generation, directory.queue)
        self.history = self._history_writer.rows
        self._archive_writer = ArchiveWriter(directory.path, generation, directory.queue)
        self._restore_checkpoint(checkpoint)

    @classmethod
    @contextmanager
    def start(
        cls, path: Path, settings: Settings, pool: WorkerPool, parents: Sequence[Champion] = ()
    ) -> Iterator[Self]:
        """Create a run at `path`, descended from `parents`. Raises `InputError` if it exists."""
        scene = SCENES[settings.scene]
        for parent in parents:
            parent.require_scene(scene.name)
        scene.validate_settings(settings)
        if len(parents) > settings.population:
            raise InputError(f"population: must be at least the {len(parents)} --from genomes")
        genomes = scene.encode_agents(settings, [parent.agent for parent in parents])
        scene.create_optimizer(settings, genomes)  # validates before the directory is created
        arguments, directory = build_initial_arguments(settings, parents), RunDirectory(path)
        checkpoint = Checkpoint(
            settings, arguments, TrainingState(genomes), rules=scene.rules_version
        )
        with directory.lock():
            directory.require_unused()
            directory.write_checkpoint(checkpoint)
            directory.write_settings(settings)
            yield cls(directory, checkpoint, pool)

    @classmethod
    @contextmanager
    def resume(cls, path: Path, pool: WorkerPool, *layers: Layer | LayerFactory) -> Iterator[Self]:
        """Open the run at `path`, and apply any edits to its settings.toml, then `layers`."""
        directory = RunDirectory(path)
        directory.require_run()
        with directory.lock():
            run = cls(directory, directory.read_checkpoint(), pool)
            if not os.path.exists(directory.settings):
                directory.write_settings(run.settings)
            edited = apply_layers(
                run.settings, read_settings_file(directory.settings, run.settings)
            )
            settings = apply_layers(edited, *layers)
            with prefix_errors(path):
                run.trainer.scene.validate_settings(settings)
            run.trainer.scene.require_effect(settings, diff_settings(run.settings, settings))
            run.apply_settings(settings)
            if changes := run.checkpoint.changes:  # the file may have been locked at the last stop
                directory.write_changes(changes)
            yield run

    @property
    def settings(self) -> Settings:
        return self.checkpoint.settings

    @property
    def generation(self) -> int:
        return self.checkpoint.state.generation

    def step(
        self, on_batch: BatchListener = lambda _: None, should_stop: StopPredicate = lambda: False
    ) -> GenerationStats:
        """Train and save one generation, as `Trainer.step`. A stopped one is discarded."""
        before = self.checkpoint.state
        try:
            stats = self.trainer.step(on_batch, should_stop)
        except StoppedError:
            self._restore_checkpoint(self.directory.read_checkpoint())
            raise
        ancestors, body = self.checkpoint.ancestors, None
        if self.settings.evolve_body:
            body = self.trainer.scene.get_body(self.trainer.champion.settings)
        if body and not (ancestors and ancestors[-1].bike == body):
            ancestors = [*ancestors, Ancestor(stats.generation, body)]
        state = self.trainer.state
        champion = self._build_champion(replace(self.checkpoint, state=state, ancestors=ancestors))
        # The checkpoint comes last of the three, so a kill cannot leave a gap in the others.
        batches = self.trainer.scored_batches
        self._archive_writer.append_generation(batches, before, state, champion.encode_table())
        self._history_writer.append(stats)
        self._update_checkpoint(state=state, ancestors=ancestors)
        self._write_champion(champion)
        return stats

    def train(
        self,
        conditions: StopConditions,
        on_generation: Callable[[GenerationStats], None] = lambda _: None,
    ) -> str:
        """Step until `conditions` are met or, if unlimited, progress ends. Return the reason.

        Raises `StoppedError` if the stop event is set.
        """
        if conditions.is_unlimited and (self.checkpoint.generations or 0) > self.generation:
            conditions = StopConditions(self.checkpoint.generations)
        self._update_checkpoint(generations=conditions.generations)
        start_time, max_stagnation = time.monotonic(), self.settings.training.patience
        baseline = self.generation if self._count_stagnant_generations(0) >= max_stagnation else 0

        def get_stop_reason() -> str | None:
            if (
                conditions.is_unlimited
                and self._count_stagnant_generations(baseline) >= max_stagnation
            ):
                return f"no new champion in {max_stagnation} generations"
            elapsed = time.monotonic() - start_time
            return conditions.get_reason(self.generation, self.checkpoint.state.ticks, elapsed)

        while not (reason := get_stop_reason()):
            try:
                on_generation(self.step(should_stop=lambda: bool(get_stop_reason())))
            except StoppedError:
                raise_if_stopped()
        return reason

    def apply_settings(self, settings: Settings) -> None:
        """Continue under `settings`, and record the change. Raises `InputError` for fixed keys."""
        old, state, scene = self.settings, self.checkpoint.state, self.trainer.scene
        if settings == old:
            return
        fixed_keys = (
            "scene",
            "seed",
            "evolve_body",
            "neat.activation",
            *scene.get_fixed_keys(settings),
        )
        fixed_keys += ("population",) * (settings.neat.breeding == "steady")
        for key in diff_settings(old, settings):
            if key.startswith(fixed_keys):
                advice = "start a new one with evolve --from"
                raise InputError(f"{key}: this cannot change during this run; {advice}")
            if key in _FIRST_GENERATION_KEYS and self.generation:
                raise InputError(f"{key}: no effect, as the first generation is over")
        if (
            settings.training.warm_up > max(old.training.warm_up, self.generation)
            and state.warmed_up
        ):
            raise InputError("training.warm_up: no effect, as the warm-up of this run is over")
        if not scene.has_same_rules(old, settings):
            state = state.invalidate_results(partial(scene.adapt_genome, old, settings))
            state = replace(state, warmed_up=state.generation > 0)
            if self.champion:
                path = self.directory.path / f"champion-{self.generation}.json"
                self.champion.save(find_unused_path(path))
        change = Change(self.generation, format_assignments(old, settings))
        changes = [*self.checkpoint.changes, change]
        # In this order, `resume` completes a change that a crash interrupted.
        self.directory.write_settings(settings)
        self.directory.write_changes(changes)
        # No command repeats generations that ran under a plug-in's earlier code.
        is_repeatable = old.plugins.digest in ("", settings.plugins.digest)
        arguments = self.checkpoint.initial_arguments if is_repeatable else []
        self._update_checkpoint(
            settings=settings, state=state, changes=changes, initial_arguments=arguments
        )
        self.trainer = Trainer(settings, self.pool, state)

    def raise_record(self, record: float) -> None:
        """Store `record` if it is higher. It comes from rides that only the window ran."""
        if record > self.checkpoint.state.record:
            self._update_checkpoint(state=replace(self.checkpoint.state, record=record))
            self.trainer = Trainer(self.settings, self.pool, self.checkpoint.state)

    def _update_checkpoint(self, **fields: object) -> None:
        checkpoint = replace(self.checkpoint, **fields)
        self.directory.write_checkpoint(checkpoint)
        self.checkpoint = checkpoint

    def _restore_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Make this object and the champion's file match `checkpoint`."""
        state, rules = checkpoint.state, SCENES[checkpoint.settings.scene].rules_version
        if checkpoint.rules != rules and state.incumbent:
            # The next generation measures the incumbent again. No command reproduces this run.
            state = state.invalidate_results(lambda genome: genome)
            checkpoint = replace(checkpoint, state=state, initial_arguments=[])
        self.checkpoint = replace(checkpoint, rules=rules)
        self.trainer = Trainer(checkpoint.settings, self.pool, state)
        self._save_champion()

    def _count_stagnant_generations(self, baseline: int) -> int:
        """Count generations since the last new champion or change, or since `baseline`."""
        events = *self.checkpoint.changes[-1:], self.checkpoint.state.incumbent
        return self.generation - max([baseline, *(event.generation for event in events if event)])

    def _save_champion(self) -> None:
        checkpoint, incumbent = self.checkpoint, self.checkpoint.state.incumbent
        if incumbent is None:
            return
        if checkpoint.state.warmed_up and not incumbent.results:
            with suppress(InputError):  # the file stays as it is, with the rules that it met
                self.champion = load_champion(self.directory.champion)
            return
        self._write_champion(self._build_champion(checkpoint))

    def _build_champion(self, checkpoint: Checkpoint) -> Champion:
        incumbent = checkpoint.state.incumbent
        assert incumbent
        last_change = max((change.generation for change in checkpoint.changes), default=-1)
        has_custom_rewards = self.trainer.scene.has_custom_rewards(self.settings)
        origin = Origin(
            tuple(build_commands(checkpoint, max(incumbent.generation, last_change + 1))),
            incumbent.generation,
            len(incumbent.results),
            round(incumbent.success, 4),
            round(incumbent.pace, 3),
            tuple(checkpoint.ancestors),
            round(incumbent.progress, 3),
            round(compute_mean_score(incumbent.results), 4) if has_custom_rewards else 0.0,
        )
        name = replace_surrogates(self.directory.path.resolve().name)
        return Champion(name, *self.trainer.champion).attach_origin(origin)

    def _write_champion(self, champion: Champion) -> None:
        if champion != self.champion:
            self.directory.write_champion(champion)
            self.champion = champion
