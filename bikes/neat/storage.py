"""Population files: versioned JSON from which evolution resumes exactly."""

from pathlib import Path

from bikes.files.errors import InputError
from bikes.files.reading import read_json
from bikes.files.validation import Record, to_table, validate
from bikes.files.writing import write_json
from bikes.neat.distribution import MAX_CORRELATED
from bikes.neat.genome import Genome, validate_links, validate_topology
from bikes.neat.runner import GenerationStatistics
from bikes.neat.settings import NeatSettings
from bikes.neat.state import PendingBatch, PopulationState

_KIND = "population"
_MAX_BYTES = 2**31


class PopulationFile(Record, frozen=True):
    """The arguments of `Population`, and everything that has changed since."""

    inputs: int
    outputs: int
    seed: int
    settings: NeatSettings
    size: int
    initial_genomes: list[Genome]
    traits: tuple[float, ...]
    state: PopulationState
    batch: PendingBatch
    history: list[GenerationStatistics]


def write_population(path: Path, contents: PopulationFile) -> None:
    """Replace `path` atomically. Raises `InputError` if the operating system refuses."""
    write_json(path, _KIND, to_table(contents))


def read_population(path: Path) -> PopulationFile:
    """Read `path`. Raises an `InputError` that names it and the invalid field."""
    contents = validate(read_json(path, _KIND, _MAX_BYTES), PopulationFile, path)
    try:
        _validate_state(contents)
    except ValueError as error:
        raise InputError(f"{path}: state: {error}") from None
    return contents


def _validate_state(contents: PopulationFile) -> None:
    """Raise `ValueError` if fields that are valid by themselves contradict each other."""
    state, batch = contents.state, contents.batch
    if batch.genomes and not len(batch.genomes) == len(batch.heritable) == len(batch.species_ids):
        raise ValueError("batch: genomes, heritable and species_ids must have equal lengths")
    shape, pool = (contents.inputs, contents.outputs), state.pool
    if pool and shape != (pool.inputs, pool.outputs):
        raise ValueError(
            f"pool must have (inputs, outputs) {shape}, got {pool.inputs, pool.outputs}"
        )
    validate_pool(state)


def validate_pool(state: PopulationState) -> None:
    """Raise `ValueError` if the gene pool of `state` contradicts itself or the species."""
    if (pool := state.pool) is None:
        if state.generation and not state.genomes:
            raise ValueError(f"pool is missing in generation {state.generation}")
        return
    validate_links(pool.inputs, pool.outputs, tuple(pool.links))
    for species in state.species:  # the links of different species may form a cycle together
        validate_topology(pool.inputs, pool.outputs, species.links)
    if not state.species or not all(set(one.links) <= set(pool.links) for one in state.species):
        raise ValueError("species must be present, and have only links that pool.links has")
    count, distribution = pool.trait_count + len(pool.links), pool.distribution
    if {len(distribution.mean), len(distribution.average), len(distribution.path)} != {count}:
        raise ValueError(f"pool.distribution: mean, average and path must have {count} values")
    size = min(count, MAX_CORRELATED)
    if list(map(len, distribution.covariance)) != [size] * size:
        raise ValueError(f"pool.distribution.covariance must have {size} rows of {size}")
    if any(len(row) != pool.inputs for row in pool.input_sample):
        raise ValueError(f"pool.input_sample must have rows of {pool.inputs} values")
