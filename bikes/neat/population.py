"""The NEAT optimizer, with an ask-and-tell interface."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from bikes.files.errors import InputError
from bikes.neat.arguments import to_floats, to_integer
from bikes.neat.breeding import breed_batch, create_minimal_genome
from bikes.neat.evolution import apply_selection
from bikes.neat.founding import extend_initial_genomes, sample_first_batch, validate_initial_genome
from bikes.neat.genome import MAX_LINKS, Genome
from bikes.neat.restart import restart_if_stagnant
from bikes.neat.runner import FitnessFunction, GenerationStatistics, open_evaluator
from bikes.neat.settings import NeatSettings, validate_settings
from bikes.neat.species import (
    Member,
    compute_quotas,
    compute_shares,
    get_species_limit,
    select_species,
    sort_members,
)
from bikes.neat.state import PendingBatch, PopulationState
from bikes.neat.storage import PopulationFile, read_population, write_population
from bikes.neat.whitening import update_sample

_MIN_STEADY_BATCH = 12  # children whose scores are compared in one update of the gene pool


class Population:
    """Call `run`, or `ask`, score each genome, `tell` the scores, and repeat. Higher is better.

    `size` genomes have `inputs` inputs and `outputs` outputs. They descend from `initial_genomes`,
    if any. `traits` are the initial values, in [0, 1], of additional real-valued genes. `seed`
    determines all randomness. Raises `ValueError` for an argument that is out of range.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        seed: int = 0,
        settings: NeatSettings | None = None,
        *,
        size: int = 32,
        initial_genomes: Sequence[Genome] = (),
        traits: Sequence[float] = (),
    ) -> None:
        inputs, outputs = to_integer("inputs", inputs, 1), to_integer("outputs", outputs, 1)
        if (link_count := (inputs + 1) * outputs) > MAX_LINKS:
            actual = f"{link_count} from inputs={inputs}, outputs={outputs}"
            raise ValueError(f"(inputs + 1) × outputs must be <= {MAX_LINKS} links, got {actual}")
        traits, initial_genomes = to_floats("traits", traits), list(initial_genomes)
        if not all(0 <= trait <= 1 for trait in traits):
            raise ValueError(f"traits must be in [0, 1], got {traits}")
        self.settings = validate_settings(settings or NeatSettings())
        self._minimal_genome = create_minimal_genome(inputs, outputs, traits, self.settings)
        for genome in initial_genomes:
            validate_initial_genome(genome, self._minimal_genome)
        self.size = to_integer("size", size, max(2, len(initial_genomes)))
        self.state, self._batch = PopulationState(), PendingBatch()
        self.history: list[GenerationStatistics] = []  # of the generations of `run`
        self._seed, self._initial_genomes = to_integer("seed", seed, 0), initial_genomes

    @property
    def species_ids(self) -> list[int]:
        """The species of each genome from the last `ask`."""
        return self._batch.species_ids

    @property
    def generation(self) -> int:
        """The number of completed generations. In steady breeding, `size` births make one."""
        return self.state.generation

    @property
    def best(self) -> Genome:
        """The genome with the highest score so far. Raises `RuntimeError` before any `tell`."""
        if self.state.best is None:
            raise RuntimeError("no genome has been scored yet")
        return self.state.best.genome

    @property
    def favourite(self) -> Genome:
        """The blend of all parents, as the leading species wires it: better if scores are noisy.

        After a restart, it remains the earlier blend until the mean score exceeds the earlier one.
        """
        incumbent, trend = self.state.incumbent, self.state.trend
        if incumbent and (trend is None or trend.score <= incumbent.fitness):
            return incumbent.genome
        if not self.state.generation:
            return self.best
        pool = self.state.get_pool(self.settings)
        return pool.create_average_genome(self.state.species[0].links)

    def ask(self, litter: int = 1) -> list[Genome]:
        """Return a whole generation or, after the first in steady breeding, <= `litter` children.

        Raises `RuntimeError` if the previous genomes still await `tell`, and `ValueError` if
        `litter` < 1.
        """
        if self._batch.genomes:
            raise RuntimeError("ask() was called twice; tell() the last genomes' scores first")
        state, litter = self.state, to_integer("litter", litter, 1)
        arguments = self.size, self.settings, self._create_generator()
        if not state.species and self._initial_genomes:
            self._batch = extend_initial_genomes(state, self._initial_genomes, *arguments)
        elif not state.species:
            self._batch = sample_first_batch(state, self._minimal_genome, *arguments)
        elif self._batch.is_rescoring:
            species_ids = [species.id for species in state.species for _ in species.members]
            self._batch = PendingBatch(state.genomes, state.genomes, species_ids, is_rescoring=True)
        else:
            self._batch = self._breed_children(litter, arguments[-1])
        return list(self._batch.genomes)

    def tell(self, scores: Iterable[float]) -> None:
        """Record `scores`, one for each genome of the last `ask`, in order.

        Raises `RuntimeError` if none is pending, and `ValueError` for invalid `scores`.
        """
        if not (batch := self._batch).genomes:
            raise RuntimeError("tell() was called with no genomes pending; call ask() first")
        # A generator is consumed first, so that its own exceptions propagate unchanged.
        values = to_floats("scores", list(scores) if isinstance(scores, Iterator) else scores)
        if len(values) != len(batch.genomes):
            raise ValueError(f"expected {len(batch.genomes)} scores, got {len(values)}")
        state = self.state
        best = Member(max(values), batch.genomes[values.index(max(values))])
        state.best = sort_members([state.best or best, best])[0]
        members = map(Member, values, batch.heritable, strict=True)
        scored = list(zip(self.species_ids, members, strict=True))
        if batch.is_rescoring or not self._is_steady:
            for species in state.species:
                species.members = sort_members(one for key, one in scored if key == species.id)
            are_offspring = bool(state.generation) and not batch.is_rescoring
            apply_selection(
                state, scored, self.size, self.settings, are_offspring, self._create_generator(1)
            )
            if not batch.is_rescoring:
                self._end_generation()
        else:
            self._replace_members(scored)
        self._batch = PendingBatch(species_ids=batch.species_ids)

    def observe_inputs(self, rows: ArrayLike) -> None:
        """Record typical inputs, a row per step, by which `settings.whitening` shapes mutations.

        Later rows replace earlier ones. Raises `RuntimeError` unless it follows a `tell`, and
        `ValueError` for invalid `rows`.
        """
        if self._batch.genomes or not self.state.generation:
            raise RuntimeError("observe_inputs() must be called after tell() and before ask()")
        pool = self.state.get_pool(self.settings)
        rng = self._create_generator(2)
        pool.input_sample = update_sample(pool.input_sample, rows, pool.inputs, rng)

    def expire_scores(self) -> None:
        """Invalidate all scores, so that steady breeding's next `ask` returns every member."""
        if not self._batch.genomes:
            self._batch.is_rescoring = self._is_steady

    def run(
        self,
        fitness_function: FitnessFunction,
        generations: int,
        *,
        target: float | None = None,
        workers: int | Executor = 1,
        progress: Callable[[GenerationStatistics], object] | None = None,
    ) -> Genome:
        """Evolve for `generations` more, or until a score reaches `target`. Return `best`.

        `fitness_function` maps a new `Network` to its score. `workers` is a process count or an
        executor, and does not affect the result. Each generation's statistics are appended to
        `history` and passed to `progress`, such as `print`. After an exception, the next call
        repeats the interrupted batch. Raises `ValueError` for an invalid argument or score.
        """
        end = self.generation + to_integer("generations", generations, 1)
        threshold = np.inf if target is None else to_floats("target", [target])[0]
        if not isinstance(workers, Executor):
            workers = to_integer("workers", workers, 1)
        if not (progress is None or callable(progress)):
            raise ValueError(f"progress must be a function such as print, got {progress!r}")
        with open_evaluator(fitness_function, workers) as evaluate:
            for generation in range(self.generation, end):
                scores: list[float] = []
                while self.generation == generation:
                    values = evaluate(self._batch.genomes or self.ask(1 + self.size // 4))
                    self.tell(values)
                    scores += values
                self.history.append(GenerationStatistics.from_scores(scores, self.state))
                if progress:
                    progress(self.history[-1])
                if max(scores) >= threshold:
                    break
        return self.best

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything as JSON, at any time. Raises `ValueError` if `path` is not writable."""
        minimal = self._minimal_genome
        arguments = minimal.inputs, minimal.outputs, self._seed, self.settings, self.size
        changes = self.state, self._batch, self.history
        contents = PopulationFile(*arguments, self._initial_genomes, minimal.traits, *changes)
        write_population(Path(path), contents)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Population:
        """Return the population that `save` wrote. Raises `ValueError` for an invalid file."""
        stored = read_population(Path(path))
        try:
            population = cls(
                stored.inputs,
                stored.outputs,
                stored.seed,
                stored.settings,
                size=stored.size,
                initial_genomes=stored.initial_genomes,
                traits=stored.traits,
            )
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        population.state, population._batch = stored.state, stored.batch
        population.history = stored.history
        return population

    @property
    def _is_steady(self) -> bool:
        return self.settings.breeding == "steady" and bool(self.state.generation)

    def _create_generator(self, *stream: int) -> Generator:
        """Return a generator of this step's own, so that no generator state needs saving."""
        return np.random.default_rng([self._seed, self.generation, self.state.births, *stream])

    def _breed_children(self, litter: int, rng: Generator) -> PendingBatch:
        state, limit = self.state, get_species_limit(self.size, self.settings)
        state.get_pool(self.settings)  # a rebuild removes the species that have no members
        if len(state.species) > limit and not state.pending_offspring:
            state.keep_species(state.species[:limit], self.settings)
        if self._is_steady:
            count, shares = (
                min(litter, self.size - state.births),
                compute_shares(len(state.species)),
            )
            pairs, singles = rng.multinomial(count // 2, shares), rng.multinomial(count % 2, shares)
            counts = (2 * pairs + singles).tolist()
        else:
            counts = compute_quotas(len(state.species), self.size)
        return breed_batch(state, counts, self.settings, rng)

    def _replace_members(self, children: list[tuple[int, Member]]) -> None:
        """Let each child replace a poor member of the species that most exceeds its quota."""
        state, by_id = self.state, {species.id: species for species in self.state.species}
        quotas = dict(zip(by_id, compute_quotas(len(by_id), self.size), strict=True))
        for species_id, child in children:
            crowded = max(state.species, key=lambda one: len(one.members) / quotas[one.id])
            crowded.members.pop(-1 - state.births % max(1, len(crowded.members) // 2))
            by_id[species_id].members = sort_members([*by_id[species_id].members, child])
            state.births += 1
        state.pending_offspring += children
        is_complete = state.births == self.size
        if is_complete or len(state.pending_offspring) >= max(_MIN_STEADY_BATCH, self.size // 4):
            apply_selection(
                state,
                state.pending_offspring,
                self.size,
                self.settings,
                True,
                self._create_generator(1),
            )
            state.pending_offspring = []
        if is_complete:
            self._end_generation()

    def _end_generation(self) -> None:
        state = self.state
        if not state.generation:  # the best of the initial genomes' species leads
            state.species.sort(key=lambda species: -species.advantage)
        state.generation, state.births = state.generation + 1, 0
        for species in state.species:
            species.age += bool(species.members)
        state.keep_species(select_species(state.species, self.settings), self.settings)
        restart_if_stagnant(state, self.settings)
