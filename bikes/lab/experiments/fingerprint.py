"""The file names under which jobs are stored, which are stable while the search is the same."""

import hashlib
from typing import Any

import msgspec
from msgspec.structs import replace

from bikes.lab.experiments.design import Job

# The keys of format 1, by section. They are always hashed, so a changed default changes the name.
# Any other key is hashed only where it differs from its field's default, which must therefore
# reproduce the behaviour from before that key existed.
_BASE_KEYS = {
    "settings": "scene seed population evolve_body training neat track bike arena layered",
    "training": "warm_up heats advance difficulty validation patience",
    "neat": "breeding species patience parents crossover initial_weight weight_step bias_step "
    "trait_step add_link remove_link add_neuron neutral_input",
    "track": "name length height wavelength octaves roughness points bottomless",
    "bike": "rear_radius front_radius wheelbase hull_length hull_height hump weight_forward "
    "weight_height stiffness travel gearing rear_drive",
    "arena": "preset bearing inputs activation approach brain size checkpoints reach trials ticks "
    "thrust glide approach_reward collect_reward move_cost still_cost",
    "layered": "hidden method parents crossover_share initial_weight weight_step",
    "limits": "generations ticks seconds courses probe",
}
# The values that reproduce that behaviour, where a field's default does not.
_EARLIER_NEAT_VALUES = {
    "learning_rate": 1.0,
    "step_rate": 1.0,
    "covariance_rate": 0.1,
    "neuron_cost": 0.05,
    "max_stagnation": 0,
    "speciation_delay": 6,
}


def get_file_name(job: Job) -> str:
    """Return the name of the files of `job`: a hash of its settings and limits, not its variant."""
    # A plug-in is identified by its digest, not its path.
    settings = replace(job.settings, plugins=replace(job.settings.plugins, files=()))
    tables = _select_values(settings, "settings"), _select_values(job.limits, "limits")
    digest = hashlib.sha256(msgspec.json.encode(tables)).hexdigest()
    return f"seed{job.settings.seed}-{digest[:12]}.json"


def _select_values(record: Any, section: str) -> Any:
    if section not in _BASE_KEYS:
        return record
    base_keys, defaults = _BASE_KEYS[section].split(), type(record)()
    earlier_values = _EARLIER_NEAT_VALUES if section == "neat" else {}
    table = dict.fromkeys(base_keys)  # fixes their order
    for name, key in zip(record.__struct_fields__, record.__struct_encode_fields__, strict=True):
        earlier_value = earlier_values.get(name, getattr(defaults, name))
        if key in base_keys or getattr(record, name) != earlier_value:
            table[key] = _select_values(getattr(record, name), key if section == "settings" else "")
    return table
