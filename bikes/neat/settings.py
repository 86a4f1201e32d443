"""The hyperparameters of NEAT."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct, ValidationError, convert, to_builtins
from msgspec.structs import force_setattr

from bikes.neat.activation import ACTIVATION, ActivationName


class NeatSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The `neat` section of the settings. `Population` checks the ranges.

    The defaults are the library's. Each scene overrides them in `SCENE_DEFAULTS`.
    """

    breeding: Annotated[
        Literal["generations", "steady"],
        Meta(description="replace everyone at once, or one poor member at a time"),
    ] = "generations"
    species: Annotated[int, Meta(ge=1, le=64, description="the most species at a time")] = 3
    patience: Annotated[
        int, Meta(ge=1, le=10**6, description="generations in which a new species must win")
    ] = 12
    parents: Annotated[
        float, Meta(gt=0, le=1, description="share of a generation, its best, that are parents")
    ] = 0.4
    crossover: Annotated[
        float, Meta(ge=0, le=1, description="chance that a child blends all the parents")
    ] = 1.0
    initial_weight: Annotated[
        float, Meta(gt=0, le=100, description="σ of the first generation's weights")
    ] = 4.0
    weight_step: Annotated[
        float, Meta(ge=0, le=100, description="the least σ of a mutation, per `initial_weight`")
    ] = 0.0
    bias_step: Annotated[
        float, Meta(ge=0, le=10, description="a bias's σ, at the start and after, per weight's σ")
    ] = 0.2
    trait_step: Annotated[
        float, Meta(ge=0, le=1, description="σ of a body gene's mutation, as a share of its range")
    ] = 0.06
    add_link: Annotated[float, Meta(ge=0, le=1, description="chance per child")] = 0.5
    remove_link: Annotated[float, Meta(ge=0, le=1, description="chance per child")] = 0.03
    add_neuron: Annotated[float, Meta(ge=0, le=1, description="chance per child")] = 0.1
    neutral_input: Annotated[
        float, Meta(ge=-1e6, le=1e6, description="the input reading that means 'nothing special'")
    ] = 0.0
    saturated_start: Annotated[
        float, Meta(ge=0, le=1, description="share of the first generation with a saturating bias")
    ] = 0.0
    selection: Annotated[
        Literal["rank", "score"], Meta(description="what sets a parent's share in the blend")
    ] = "rank"
    learning_rate: Annotated[
        float, Meta(gt=0, le=10, description="how far the blend moves towards the better genomes")
    ] = 1.2
    step_rate: Annotated[
        float, Meta(ge=0, le=10, description="the rate at which the steps' size adapts")
    ] = 0.3
    covariance_rate: Annotated[
        float, Meta(ge=0, le=1, description="the least rate at which the steps' shape adapts")
    ] = 0.0
    averaging: Annotated[
        float, Meta(ge=0, le=1, description="share of all generations that `favourite` averages")
    ] = 0.0
    neuron_cost: Annotated[
        float, Meta(ge=0, le=10, description="how much more each further neuron must gain to stay")
    ] = 0.01
    max_weight: Annotated[
        float, Meta(ge=1, le=1000, description="bound on the magnitude of every weight")
    ] = 300.0
    recurrent: Annotated[
        bool, Meta(description="let links carry a neuron's value from the previous step")
    ] = False
    activation: Annotated[
        ActivationName, Meta(description="the function of every hidden and output neuron")
    ] = ACTIVATION
    sparse_start: Annotated[
        bool, Meta(description="start from the bias alone, with no link from any input")
    ] = False
    max_stagnation: Annotated[
        int, Meta(ge=0, le=10**6, description="generations without gain before a restart; 0: never")
    ] = 60
    hidden_step: Annotated[
        float, Meta(gt=0, le=10, description="σ of a link into a hidden neuron, per other link's σ")
    ] = 0.7
    speciation_delay: Annotated[
        int, Meta(ge=0, le=10**6, description="first generations, in which no neuron is added")
    ] = 2
    whitening: Annotated[
        float, Meta(ge=0, le=1, description="how far steps are shaped to the inputs' covariance")
    ] = 0.0

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            if isinstance(value := getattr(self, name), np.generic | np.ndarray):
                force_setattr(self, name, value.tolist())


def validate_settings(settings: NeatSettings) -> NeatSettings:
    """Return `settings` in their declared types. Raises `ValueError` for an invalid field."""
    values = to_builtins(settings, enc_hook=float)
    try:
        return convert(values, NeatSettings, strict=False)
    except ValidationError as error:
        cause, _, name = str(error).removesuffix("`").partition(" - at `$.")
        location, value = (f"settings.{name}", values[name]) if name else ("settings", values)
        raise ValueError(f"{location}: {cause.split(', got')[0]}, got {value!r}") from None
