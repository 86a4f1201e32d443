"""One generation of training: breed, evaluate, select the champion."""

import math
import time
from collections.abc import Callable, Sequence
from statistics import fmean

from bikes.neat import Population
from bikes.parallel.pool import StopPredicate, WorkerPool
from bikes.scenes.base import (
    Agent,
    AnyGenome,
    EpisodeConfig,
    EpisodeResult,
    Optimizer,
    ResultTable,
    compute_mean_score,
)
from bikes.scenes.evaluation import run_episodes
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings
from bikes.training.episodes import Stages, create_training_stages, create_warm_up_stages
from bikes.training.events import CandidateBatch, GenerationStats, ScoredBatch, format_counts
from bikes.training.objective import (
    PACE_RAMP,
    Objective,
    RankObjective,
    adapt_pace_factor,
    compute_warm_up_value,
    create_pace_objective,
)
from bikes.training.state import TrainingState
from bikes.training.successive_halving import Evaluator, SuccessiveHalving
from bikes.training.validation import Contest, Incumbent, select_incumbent

STEADY_BATCH_SIZE = 6  # children evaluated at once; independent of the worker count
_SAMPLING_PERIOD = 4  # generations between samples of the inputs, after as many that each take one
_SUCCESS_RATE = 0.15  # per generation, of the population's running success

type BatchListener = Callable[[CandidateBatch], object]


class Trainer:
    """Trains under `settings` on `pool`, from `state` or else from the start."""

    def __init__(
        self, settings: Settings, pool: WorkerPool, state: TrainingState | None = None
    ) -> None:
        self.settings, self.scene = settings, SCENES[settings.scene]
        self.state = state or TrainingState()
        self.scored_batches: list[ScoredBatch] = []  # of the last `step`, in order
        self._pool = pool

    @property
    def champion(self) -> Agent:
        if self.state.incumbent is None:
            raise RuntimeError("there is no champion before the first generation")
        return self.scene.decode_genome(self.settings, self.state.incumbent.genome)

    def step(
        self, on_batch: BatchListener = lambda _: None, should_stop: StopPredicate = lambda: False
    ) -> GenerationStats:
        """Run one generation, and call `on_batch` before each batch is scored.

        Raises `StoppedError` once `should_stop()` is true; `state` must then be reloaded.
        """
        start_time, state, settings = time.perf_counter(), self.state, self.settings
        generation, ticks = state.generation + 1, state.ticks

        def evaluate(genomes: Sequence[AnyGenome], courses: Sequence[EpisodeConfig]) -> ResultTable:
            nonlocal ticks
            rows = run_episodes(settings, genomes, courses, self._pool, should_stop)
            ticks += sum(result.ticks for row in rows for result in row)
            return rows

        is_warm_up = generation <= settings.training.warm_up and self.scene.has_warm_up(settings)
        is_warm_up &= not (state.warmed_up or state.initial_genomes)
        stages, objective = self._plan_generation(generation, is_warm_up)
        halving = SuccessiveHalving(stages, settings.training.advance, evaluate, objective)
        optimizer = self.scene.create_optimizer(settings, state.initial_genomes, is_warm_up)
        optimizer.state = state.optimizer or optimizer.state
        scored_batches = self._score_generation(optimizer, halving, stages[0][0], on_batch)
        if isinstance(optimizer, Population):
            ticks += self._sample_inputs(optimizer, stages[0][0], should_stop)

        training_ticks, pace_factor = ticks, state.pace_factor
        if is_warm_up:  # the newest blend is more accurate than any affordable validation
            incumbent = Incumbent(optimizer.favourite, generation, [])
        else:
            incumbent, was_reliable = self._select_champion(optimizer.favourite, ticks, evaluate)
            pace_factor = adapt_pace_factor(pace_factor, objective, was_reliable)

        results = halving.first_results
        success = fmean(result.success for result in results) * (not is_warm_up)
        best = max(result.progress for result in results)
        reached = self.scene.list_milestones(settings, stages[0][0], best)
        self.scored_batches = scored_batches
        self.state = TrainingState(
            optimizer=optimizer.state,
            incumbent=incumbent,
            generation=generation,
            seconds=state.seconds + time.perf_counter() - start_time,
            ticks=ticks,
            warmed_up=not is_warm_up,
            record=max(state.record, best),
            milestones=tuple(dict.fromkeys([*state.milestones, *reached])),
            validation_ticks=state.validation_ticks + ticks - training_ticks,
            success=state.success + _SUCCESS_RATE * (success - state.success),
            pace_factor=pace_factor,
        )
        return self._summarize_generation(incumbent, results, stages[-1][0].difficulty)

    def _plan_generation(self, generation: int, is_warm_up: bool) -> tuple[Stages, Objective]:
        settings, state = self.settings, self.state
        if is_warm_up:
            return create_warm_up_stages(settings, generation), RankObjective(compute_warm_up_value)
        is_finishing = state.success > PACE_RAMP[0]
        difficulty = settings.training.difficulty if is_finishing else 1.0
        stages = create_training_stages(settings, generation, difficulty)
        is_scored = self.scene.is_endless(settings) or self.scene.has_custom_rewards(settings)
        # With no warm-up, outliers at full throttle would dominate the scores; ranks bound them.
        if is_scored or not (is_finishing or self.scene.has_warm_up(settings)):
            return stages, RankObjective()
        return stages, create_pace_objective(state.success, state.pace_factor)

    def _score_generation(
        self,
        optimizer: Optimizer,
        halving: SuccessiveHalving,
        course: EpisodeConfig,
        on_batch: BatchListener,
    ) -> list[ScoredBatch]:
        """Ask and tell until `optimizer` completes a generation that starts on `course`."""
        generation, scored_batches = self.state.generation + 1, []
        optimizer.expire_scores()
        while optimizer.generation < generation:
            genomes, ids = tuple(optimizer.ask(STEADY_BATCH_SIZE)), tuple(optimizer.species_ids)
            on_batch(batch := CandidateBatch(generation, self.settings, course, genomes, ids))
            optimizer.tell(fitness := tuple(halving.compute_fitness(genomes)))
            scored_batches.append(ScoredBatch(batch, tuple(halving.last_results), fitness))
        return scored_batches

    def _sample_inputs(
        self, population: Population, course: EpisodeConfig, should_stop: StopPredicate
    ) -> int:
        """Show `population` its favourite's inputs on `course`, if due. Return the ticks spent."""
        generation = population.generation
        is_due = generation < _SAMPLING_PERIOD or generation % _SAMPLING_PERIOD == 0
        if not (is_due and population.settings.whitening):
            return 0
        job = self.settings, population.favourite, course
        ((_, sample),) = self._pool.run(self.scene.sample_inputs, [job], should_stop=should_stop)
        if sample.rows:
            population.observe_inputs(sample.rows)
        return sample.ticks

    def _select_champion(self, favourite: AnyGenome, ticks: int, evaluate: Evaluator) -> Contest:
        """Let `favourite` challenge the incumbent, if validation is within its share of `ticks`."""
        state, max_ticks = self.state, self.settings.training.validation_share * ticks
        if state.incumbent and state.incumbent.results and state.validation_ticks > max_ticks:
            return Contest(state.incumbent, None)
        if state.initial_genomes:
            max_ticks = math.inf  # the best of the genomes that the user gave must not be lost
        challengers, generation = [*state.initial_genomes, favourite], state.generation + 1
        return select_incumbent(
            state.incumbent, challengers, generation, self.settings, evaluate, max_ticks
        )

    def _summarize_generation(
        self, incumbent: Incumbent, results: Sequence[EpisodeResult], difficulty: float
    ) -> GenerationStats:
        """Describe the generation that has just ended, whose first course gave `results`."""
        state, settings, batch = self.state, self.settings, self.scored_batches[0].batch
        progress = [result.progress for result in results]
        return GenerationStats(
            generation=state.generation,
            seconds=round(state.seconds, 3),
            ticks=state.ticks,
            best=round(max(progress), 3),
            mean=round(fmean(progress), 3),
            champion_generation=incumbent.generation,
            champion_success=round(incumbent.success, 4),
            champion_pace=round(incumbent.pace, 3),
            validation_courses=len(incumbent.results),
            difficulty=difficulty,
            mean_weights=round(fmean(len(genome.weights) for genome in batch.genomes), 2),
            mean_hidden=round(fmean(genome.hidden_count for genome in batch.genomes), 2),
            species=format_counts(sorted(batch.species_ids)),
            endings=format_counts(sorted(result.ending for result in results)),
            champion_progress=round(incumbent.progress, 3) * self.scene.is_endless(settings),
            champion_reward=round(compute_mean_score(incumbent.results), 4)
            * self.scene.has_custom_rewards(settings),
        )
