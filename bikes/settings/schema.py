"""The settings that determine a run, and each scene's defaults."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from bikes.arena.settings import ArenaSettings
from bikes.dunes import Bike, TrackConfig
from bikes.dunes.rules.rewards import RewardSettings, Weight
from bikes.files.reading import Table
from bikes.files.validation import Record
from bikes.layered import LayeredSettings
from bikes.neat import NeatSettings
from bikes.plugins import NAME_PATTERN

type Layer = tuple[str | Path, Table]  # the source of some settings, and their values

MAX_POPULATION = 10_000
SceneName = Literal["dunes", "arena"]


class TrainingSettings(Record, frozen=True):
    warm_up: Annotated[
        int, Meta(ge=0, le=1000, description="first generations, on one short, steep course each")
    ] = 0
    heats: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=100)], ...],
        Meta(min_length=1, max_length=20, description="new courses in each heat of a generation"),
    ] = (1,)
    advance: Annotated[
        float, Meta(gt=0, le=1, description="share of a heat that goes on to the next")
    ] = 0.5
    difficulty: Annotated[
        float, Meta(ge=1, le=2, description="the dunes' height, once enough bikes finish")
    ] = 1.2
    validation: Annotated[
        int, Meta(ge=1, le=10_000, description="courses on which the champion is chosen")
    ] = 600
    patience: Annotated[
        int,
        Meta(ge=1, le=10**6, description="generations with no new champion that end an open run"),
    ] = 60
    validation_share: Annotated[
        float, Meta(gt=0, le=1, description="share of all ticks that validation may take")
    ] = 1.0


PluginName = Annotated[str, Meta(pattern=NAME_PATTERN)]
_PrintableText = Annotated[str, Meta(max_length=1000, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
SensorNames = Annotated[tuple[_PrintableText, ...], Meta(max_length=100)]


class PluginSettings(Record, frozen=True):
    """Names only. No code is loaded because of them."""

    sensors: Annotated[
        tuple[PluginName, ...],
        Meta(max_length=50, description="the plug-ins' sensors that networks read"),
    ] = ()
    rewards: Annotated[
        dict[PluginName, Weight],
        Meta(max_length=50, description="the weight of each plug-in's reward term, by name"),
    ] = {}
    files: Annotated[
        tuple[_PrintableText, ...],
        Meta(max_length=50, description="set by `--plugin`; quoted in messages, and never opened"),
    ] = ()
    digest: Annotated[
        _PrintableText, Meta(description="set by `--plugin`; a hash of the code, to detect edits")
    ] = ""

    def __post_init__(self) -> None:
        # Digests and the rounding of a sum must not depend on the order of keys in a file.
        force_setattr(self, "rewards", dict(sorted(self.rewards.items())))

    def __hash__(self) -> int:
        return hash((self.sensors, frozenset(self.rewards.items()), self.files, self.digest))


class Settings(Record, frozen=True):
    scene: Annotated[SceneName, Meta(description="what is played")] = "dunes"
    seed: Annotated[
        int, Meta(ge=0, le=2**63 - 1, description="`evolve` draws one if given none")
    ] = 0
    population: Annotated[int, Meta(ge=2, le=MAX_POPULATION, description="genomes")] = 48
    evolve_body: Annotated[bool, Meta(description="the bike evolves along with its driver")] = False
    training: TrainingSettings = TrainingSettings()
    neat: NeatSettings = NeatSettings()
    track: TrackConfig = TrackConfig()
    bike: Bike = Bike()
    arena: ArenaSettings = ArenaSettings()
    layered: LayeredSettings = LayeredSettings()
    disabled_sensors: Annotated[
        SensorNames, Meta(description="sensors that are held at 0.5, their neutral reading")
    ] = ()
    rewards: RewardSettings = RewardSettings()
    plugins: PluginSettings = PluginSettings()

    def __post_init__(self) -> None:
        if self.disabled_sensors:  # equal sets must give equal settings
            names = {name.strip().lower() for name in self.disabled_sensors}
            force_setattr(self, "disabled_sensors", tuple(sorted(names)))


OPTIONAL_KEYS = "disabled_sensors", "rewards", "plugins"  # files of release 1.0.0 lack them

# Where a scene's defaults differ from those of the records. The score of one ride is very noisy.
SCENE_DEFAULTS: dict[str, Table] = {
    "dunes": {
        "training": {"warm_up": 12, "patience": 200, "validation_share": 0.12},
        "neat": {
            "species": 2,
            "patience": 3,
            "initial_weight": 0.27,
            "weight_step": 1.0,
            "bias_step": 0.1,
            "trait_step": 0.08,
            "add_link": 0.1,
            "add_neuron": 0.06,
            "neutral_input": 0.5,
            "saturated_start": 0.5,
            "selection": "score",
            "learning_rate": 4.2,
            "step_rate": 0.0,
            "covariance_rate": 0.04,
            "averaging": 0.15,
            "neuron_cost": 0.4,
            "max_weight": 16.0,
            "parents": 0.5,
            "max_stagnation": 0,
            "hidden_step": 1.3,
            "speciation_delay": 0,
            "whitening": 0.7,
        },
    },
    "arena": {
        "population": 60,
        "training": {"validation": 40},
        "neat": {
            "patience": 5,
            "parents": 0.25,
            "initial_weight": 2.0,
            "bias_step": 0.7,
            "neutral_input": 0.5,
            "learning_rate": 1.0,
            "step_rate": 1.0,
            "covariance_rate": 0.1,
            "neuron_cost": 0.05,
            "max_stagnation": 0,
        },
    },
}
