"""A generation's genomes in compact form. Every weight is kept exactly."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bikes.layered import LayeredState
from bikes.scenes.base import AnyGenome
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings

_WEIGHT_TYPE = np.dtype("<f8")


class StoredPack(Struct, frozen=True, omit_defaults=True):
    """The genomes or, if they are layered, the far smaller state from which they are sampled."""

    templates: tuple[AnyGenome, ...] = ()  # the distinct genomes, once their weights are 0
    template_indices: tuple[int, ...] = ()  # by genome
    weights: bytes = b""  # every weight's first byte, then every second one…, which compresses best
    optimizer: LayeredState | None = None


def encode_pack(genomes: Sequence[AnyGenome]) -> StoredPack:
    """Return `genomes` in stored form."""
    templates: dict[AnyGenome, int] = {}
    blanks = (replace(genome, weights=(0.0,) * len(genome.weights)) for genome in genomes)
    indices = tuple(templates.setdefault(blank, len(templates)) for blank in blanks)
    weights = np.concatenate([genome.weights for genome in genomes], dtype=_WEIGHT_TYPE)
    planes = weights.view(np.uint8).reshape(-1, _WEIGHT_TYPE.itemsize).T
    return StoredPack(tuple(templates), indices, planes.tobytes())


def decode_pack(stored: StoredPack, settings: Settings) -> list[AnyGenome]:
    """Return the genomes of `stored`, which was bred under `settings`.

    Raises `ValueError` or `IndexError` if its fields are inconsistent.
    """
    if stored.optimizer:
        optimizer = SCENES[settings.scene].create_optimizer(settings, [])
        optimizer.state = stored.optimizer
        return list(optimizer.ask())
    planes = np.frombuffer(stored.weights, np.uint8).reshape(_WEIGHT_TYPE.itemsize, -1)
    weights = iter(np.frombuffer(planes.T.tobytes(), _WEIGHT_TYPE).tolist())
    templates = [stored.templates[index] for index in stored.template_indices]
    return [replace(each, weights=tuple(islice(weights, len(each.weights)))) for each in templates]
