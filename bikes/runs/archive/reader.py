"""Reads a run's archive. It takes no lock, so the run may be in progress."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from bikes.files.errors import InputError
from bikes.files.reading import Table
from bikes.runs.archive.log import ArchiveLog
from bikes.runs.archive.packs import StoredPack, decode_pack
from bikes.runs.archive.records import GenerationSummary, Mark
from bikes.scenes.base import Agent, AnyGenome
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings


class Pack(NamedTuple):
    """A past generation, ready to replay."""

    summary: GenerationSummary
    settings: Settings
    agents: dict[int, Agent]  # by member index; only the best, if the pack was not kept

    @property
    def is_complete(self) -> bool:
        return len(self.agents) == self.summary.pack_size


class Archive:
    """The archive of the run at `path`. Any generation takes constant time to read.

    Methods raise `InputError` for a generation that is damaged or was not recorded.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.log = path, ArchiveLog(path)

    def list_generations(self, mark: Mark = Mark.RECORDED) -> list[int]:
        """Return the generations that have `mark`, in order."""
        flags, mask = self.log.read_flags(1, self.log.count_generations()), mark.value
        return [generation for generation, each in enumerate(flags, start=1) if each & mask]

    def has_generation(self, generation: int) -> bool:
        return generation >= 1 and any(self.log.read_flags(generation, generation))

    def find_nearest_pack(self, generation: int) -> int:
        """Return the generation nearest to `generation` whose whole pack is kept, or else it."""
        packs = self.list_generations(Mark.PACK)
        return min(packs, key=lambda each: abs(each - generation), default=generation)

    def require_generations(self) -> list[int]:
        """Return the recorded generations. Raises `InputError` if there are none."""
        if generations := self.list_generations():
            return generations
        raise InputError(f"{self.path}: no generation is recorded yet; resume it for a generation")

    def read_summary(self, generation: int) -> GenerationSummary:
        summary = self._decode_block(generation, "summary", GenerationSummary)
        if summary.generation != generation:
            raise InputError(f"{self.log.index_path}: generation {generation}: it is damaged")
        return summary

    def read_settings(self, generation: int) -> Settings:
        """Return the settings under which `generation` was trained."""
        return self._decode_block(generation, "settings", Settings)

    def read_champion_table(self, generation: int) -> Table:
        """Return the body of champion.json as it stood after `generation`."""
        return self._decode_block(generation, "champion", dict)

    def read_best_agent(self, generation: int) -> Agent:
        """Return the member of the pack of `generation` that made the most progress."""
        settings, genome = self.read_settings(generation), self.read_summary(generation).best_genome
        return SCENES[settings.scene].decode_genome(settings, genome)

    def read_pack(self, generation: int) -> Pack:
        """Also raises `InputError` if `generation` needs a plug-in that is not loaded."""
        summary, settings = self.read_summary(generation), self.read_settings(generation)
        scene, genomes = SCENES[settings.scene], {summary.best_index: summary.best_genome}
        scene.validate_settings(settings)
        if self.log.read_flags(generation, generation)[0] & Mark.PACK:
            stored = self._read_genomes(generation, settings)
            # Another release of numpy may sample other genomes from a stored state.
            if stored[summary.best_index :][:1] == [summary.best_genome]:
                genomes = dict(enumerate(stored))
        agents = {index: scene.decode_genome(settings, each) for index, each in genomes.items()}
        return Pack(summary, settings, agents)

    def _read_genomes(self, generation: int, settings: Settings) -> list[AnyGenome]:
        stored = self._decode_block(generation, "pack", StoredPack)
        try:
            return decode_pack(stored, settings)
        except ValueError, IndexError:
            raise InputError(
                f"{self.log.data_path}: generation {generation}: its pack is invalid"
            ) from None

    def _decode_block[T](self, generation: int, name: str, block_type: type[T]) -> T:
        if (block := self.log.read_block(generation, name)) is None:
            first, *_, last = self.require_generations() * 2
            raise InputError(
                f"{self.path}: generation {generation} is not recorded; "
                f"choose from {first} to {last}"
            )
        try:
            return msgspec.msgpack.decode(block, type=block_type)
        except msgspec.DecodeError as error:
            cause = f"its {name} is invalid ({error})"
            raise InputError(f"{self.log.data_path}: generation {generation}: {cause}") from None
