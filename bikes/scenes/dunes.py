"""The dunes scene."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from bikes.dunes import SENSORS, Bike, Ride, TrackConfig
from bikes.dunes.physics import Pose, World
from bikes.dunes.rules.endings import ENDINGS
from bikes.dunes.rules.rewards import BUILT_IN_TERMS, DEFAULT_WEIGHTS
from bikes.dunes.rules.standard import RULES_VERSION
from bikes.dunes.sensors import ALL_SENSORS, get_input_names
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.dunes.terrain.track import Track
from bikes.files.errors import InputError
from bikes.files.validation import to_table
from bikes.neat import BIAS, Genome, Network, Population
from bikes.neat.activation import invert_softsign
from bikes.neat.genome import add_inputs
from bikes.scenes.base import (
    Agent,
    AnyGenome,
    DetailedResult,
    EpisodeConfig,
    EpisodeResult,
    InputSample,
    ResultTable,
    Scene,
    Trace,
)
from bikes.scenes.dunes_summary import DunesSummary, summarize_rides
from bikes.scenes.rewards import create_scoring_rules, get_weights
from bikes.settings.plugins import require_plugins
from bikes.settings.schema import OPTIONAL_KEYS, Settings

_WARM_UP_SCALES = {  # of the `neat` settings
    "bias_step": 0.35,  # balance is learned sooner at one cruising speed
    "saturated_start": 0.0,
    "learning_rate": 0.6,  # small weights are easily outweighed by noise
    "averaging": 2.5,
    "add_neuron": 0.0,
    "remove_link": 0.0,
}
# A sensor shares one namespace with the neurons of a genome file and the columns of a trace.
_RESERVED_NAMES = {*ALL_SENSORS, *Pose._fields, "bias", "motor", "seconds", "output", "falling"}


@lru_cache(maxsize=16)
def build_course(track: TrackConfig, course: EpisodeConfig) -> Track:
    """Return `course` of `track`."""
    if course.length and not track.points:
        track = replace(track, length=min(track.length, course.length))
    return track.build(course.seed, course.difficulty)


def create_constant_genome(output: float) -> Genome:
    """Return a genome that ignores its sensors and holds the motor at `output`, from 0 to 1."""
    return Genome(len(SENSORS), 1, ((BIAS, -1),), (invert_softsign(output),))


def create_ride(agent: Agent, world: World, scoring: Settings | None = None) -> Ride:
    """Start a ride in `world` with the bike and sensors of `agent`.

    The rewards are those of `scoring`, by default the agent's own settings.
    """
    genome, settings = agent
    require_plugins(settings.plugins)
    rules = create_scoring_rules(scoring or settings, world.track)
    names = get_input_names(genome.inputs, settings.plugins.sensors)
    return Ride(world, settings.bike, rules, names, settings.disabled_sensors)


def _remap_inputs(genome: Genome, old: Sequence[str], new: Sequence[str]) -> Genome:
    """Return `genome`, whose sensors are `old`, with the sensors `new`. Added ones get weight 0."""
    if old == new:
        return genome
    for name in old:
        if name not in new:
            advice = "to hold it at neutral, give --disable-sensor"
            raise InputError(f"plugins.sensors: the networks read '{name}'; {advice}")
    genome, order = add_inputs(genome, len(new)), dict.fromkeys([*old, *new])
    neurons = {neuron: new.index(name) + 1 for neuron, name in enumerate(order, start=1)}
    links = tuple((neurons.get(source, source), target) for source, target in genome.links)
    return replace(genome, links=links)


class DunesScene(Scene[Genome]):
    name = "dunes"
    rules_version = RULES_VERSION
    sections = "track", "bike"
    optional_keys = OPTIONAL_KEYS
    output_names = ("motor",)
    progress_unit, success_label, goal_label = "m", "tracks finished", "finish"

    def get_sensor_names(self, settings: Settings) -> tuple[str, ...]:
        return settings.track.sensor_names + settings.plugins.sensors

    def get_input_names(self, agent: Agent) -> tuple[str, ...]:
        return get_input_names(agent.genome.inputs, agent.settings.plugins.sensors)

    def select_sensor_names(self, settings: Settings, names: Iterable[str]) -> tuple[str, ...]:
        has_obstacle_sensors = set(names) - {*SENSORS, *settings.plugins.sensors}
        return (ALL_SENSORS if has_obstacle_sensors else SENSORS) + settings.plugins.sensors

    def list_known_sensors(self, settings: Settings) -> tuple[str, ...]:
        return ALL_SENSORS + settings.plugins.sensors

    def adapt_genome(self, old: Settings, new: Settings, genome: Genome) -> Genome:
        names = self.get_input_names(Agent(genome, old))
        kept = [name for name in names if name in ALL_SENSORS]
        selected = self.select_sensor_names(new, [*kept, *new.track.sensor_names])
        return _remap_inputs(genome, names, selected)

    def has_custom_rewards(self, settings: Settings) -> bool:
        return get_weights(settings) != DEFAULT_WEIGHTS

    def validate_settings(self, settings: Settings) -> None:
        plugins = settings.plugins
        for name in plugins.sensors:
            if name in _RESERVED_NAMES or re.fullmatch(r"h\d+", name):
                raise InputError(f"plugins.sensors: the name '{name}' is reserved; choose another")
            if plugins.sensors.count(name) > 1:
                raise InputError(f"plugins.sensors: '{name}' is given twice")
        for name in plugins.rewards.keys() & BUILT_IN_TERMS:
            raise InputError(f"plugins.rewards: the name '{name}' is reserved; choose another")
        require_plugins(plugins)
        super().validate_settings(settings)
        self.require_activation(settings, "neat.activation", settings.neat.activation)
        if not get_weights(settings):
            raise InputError("rewards: every weight is 0; give at least one other value")

    def list_milestones(
        self, settings: Settings, course: EpisodeConfig, progress: float
    ) -> list[str]:
        track = build_course(settings.track, course)
        return [OBSTACLE_KINDS[each.kind].label for each in track.get_cleared_obstacles(progress)]

    def has_warm_up(self, settings: Settings) -> bool:
        track = settings.track
        is_plain = not track.endless and track.sensor_names == SENSORS
        return is_plain and not self.has_custom_rewards(settings)

    def is_endless(self, settings: Settings) -> bool:
        return settings.track.is_endless

    def get_track(self, settings: Settings) -> TrackConfig:
        return settings.track

    def get_body(self, settings: Settings) -> Bike:
        return settings.bike

    def get_fixed_keys(self, settings: Settings) -> tuple[str, ...]:
        return ("bike.",) if settings.evolve_body else ()

    def has_varied_courses(self, settings: Settings) -> bool:
        return not settings.track.points

    def compute_goal(self, settings: Settings) -> float:
        return settings.track.build().end

    def create_optimizer(
        self, settings: Settings, initial_genomes: Sequence[Genome], is_warm_up: bool = False
    ) -> Population:
        neat, traits = settings.neat, settings.bike.genes if settings.evolve_body else ()
        if is_warm_up:
            scaled = {key: getattr(neat, key) * scale for key, scale in _WARM_UP_SCALES.items()}
            neat = replace(neat, **scaled | {"averaging": min(1.0, scaled["averaging"])})
        input_count = (
            initial_genomes[0].inputs if initial_genomes else len(self.get_sensor_names(settings))
        )
        if initial_genomes:  # those of an older run lack the genes of the outline
            traits = traits[: len(initial_genomes[0].traits)]
        arguments = input_count, 1, settings.seed, neat
        return Population(
            *arguments, size=settings.population, initial_genomes=initial_genomes, traits=traits
        )

    def decode_genome(self, settings: Settings, genome: Genome) -> Agent:
        bike = Bike.from_genes(genome.traits) if genome.traits else settings.bike
        return Agent(replace(genome, traits=()), replace(settings, bike=bike, evolve_body=False))

    def encode_agents(self, settings: Settings, agents: Sequence[Agent]) -> list[AnyGenome]:
        self.require_same_activation(settings, agents)
        genomes: list[AnyGenome] = []
        used = [
            name for each in agents for name in self.get_input_names(each) if name in ALL_SENSORS
        ]
        names = self.select_sensor_names(settings, [*used, *settings.track.sensor_names])
        for agent in agents:
            genome, own_settings = agent
            assert isinstance(genome, Genome)
            # `settings` inherit the first agent's body, so a difference is the user's value.
            inherited, given = to_table(agents[0].settings.bike), to_table(settings.bike)
            overrides = {key: value for key, value in given.items() if value != inherited[key]}
            genes = replace(own_settings.bike, **overrides).genes
            genome = _remap_inputs(genome, self.get_input_names(agent), names)
            genomes.append(replace(genome, traits=genes if settings.evolve_body else ()))
        return genomes

    def get_unused_prefixes(self, settings: Settings) -> dict[str, str]:
        reasons = dict.fromkeys(("arena.", "layered."), "it is for the arena scene")
        if settings.training.warm_up and self.has_warm_up(settings):
            reasons["neat.saturated_start"] = "the warm-up starts at one cruising speed"
        if settings.track.points:
            reasons["training.difficulty"] = "a track of points is never made higher"
        elif settings.track.is_endless:
            reasons["training.difficulty"] = "an endless track grows harder by itself"
            reasons["rewards.finish"] = "an endless track has no finish line"
        if not settings.track.bottomless:
            keys = "rewards.level_fall", "rewards.fall_seconds"
            reasons |= dict.fromkeys(keys, "the track is not bottomless")
        disabled = set(settings.disabled_sensors)
        if disabled and disabled <= set(ALL_SENSORS) - set(settings.track.sensor_names):
            reasons["disabled_sensors"] = "the track has no obstacles to sense"
        return reasons

    def run_episodes(
        self, settings: Settings, genomes: Sequence[Genome], courses: Sequence[EpisodeConfig]
    ) -> ResultTable:
        networks = [Network(genome) for genome in genomes]
        agents = [self.decode_genome(settings, genome) for genome in genomes]
        table: ResultTable = [[] for _ in genomes]
        is_detailed = self.has_custom_rewards(settings)
        for course in courses:
            world = World(build_course(settings.track, course))
            for row, network, agent in zip(table, networks, agents, strict=True):
                ride = create_ride(agent, world)
                outcome = ride.run(network)
                ending, distance, _, ticks, score, _ = outcome
                height = ride.rules.max_air
                success, pace = (1.0, outcome.pace) if outcome.finished else (0.0, 0.0)
                result = EpisodeResult(score, success, pace, distance, ticks, ending, height)
                if is_detailed:
                    result = DetailedResult(*result)
                    result.terms = ride.rules.measure_terms()
                row.append(result)
        return table

    def sample_inputs(
        self, settings: Settings, genome: Genome, course: EpisodeConfig
    ) -> InputSample:
        network, rows = Network(genome), []
        world = World(build_course(settings.track, course))
        ride = create_ride(self.decode_genome(settings, genome), world)
        while ride.outcome is None:
            rows.append(ride.sensors)
            ride.step(*network(ride.sensors))
        return InputSample(rows, ride.ticks)

    def summarize(
        self, settings: Settings, seeds: Sequence[int], results: Sequence[EpisodeResult]
    ) -> DunesSummary:
        return summarize_rides(settings, seeds, results)

    def trace_episode(self, agent: Agent, seed: int) -> Trace:
        assert isinstance(agent.genome, Genome)
        network, rows = Network(agent.genome), []
        ride = create_ride(agent, World(agent.settings.track.build(seed)))
        while ride.outcome is None:
            (output,), pose = network(ride.sensors), ride.world.get_pose()
            rows.append([ride.seconds, *ride.sensors, output, *pose, int(ride.rules.is_falling)])
            ride.step(output)
        outcome = f"{ENDINGS[ride.outcome.ending].label} at {ride.outcome.distance:.0f} m"
        columns = "seconds", *ride.sensor_names, "output", *Pose._fields, "falling"
        return Trace(columns, rows, outcome, "m", ending=ride.outcome.ending)
