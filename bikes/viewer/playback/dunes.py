"""Bikes on one track, each in its own physics world."""

import math
import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from bikes.dunes import Ride
from bikes.dunes.physics import World
from bikes.dunes.ride import DECISION_SECONDS
from bikes.dunes.rules.rewards import RewardRules
from bikes.dunes.terrain.world import describe_world
from bikes.neat import Genome, Network
from bikes.scenes.base import EpisodeConfig
from bikes.scenes.dunes import build_course, create_ride
from bikes.scenes.rewards import format_terms
from bikes.settings.schema import Settings
from bikes.viewer.playback.base import Playback
from bikes.viewer.snapshots import (
    FADE_SECONDS,
    BikeSnapshot,
    DisplayedAgent,
    DunesSnapshot,
    Fields,
    Focus,
    Standing,
)

_CRASH_ENDINGS = "overturned", "fell_in_gap"
_CRASH_TILT = 1.3  # rad from the ground; a bike beyond it rarely recovers
_CRASH_SECONDS = 0.8  # after the ending, for which a crash is worth slow motion
_BUILD_TIMEOUT = 0.01  # s; a thousand worlds take too long to build within one frame
_BIKES_PER_TASK = 160  # their step fits into one frame


class BikeSimulation:
    """Steps `ride` under `agent`, and coasts after its ending."""

    def __init__(self, agent: DisplayedAgent, ride: Ride) -> None:
        assert isinstance(agent.spec.genome, Genome)
        self.agent, self.ride = agent, ride
        self.readings = ride.sensors  # those that led to the last output
        network = Network(agent.spec.genome)
        self._policy, self._next_state = network.function, network.state
        self.network_state = tuple(network.state)  # before the last output
        shape = np.array([complex(*xy) for xy in (*ride.bike.outline, ride.bike.centre)])
        self._constants = agent, ride.bike, shape
        self._velocity = ride.world.chassis.linearVelocity  # a live view, cheap to read
        self.snapshot = self.previous_snapshot = self.take_snapshot(0.5)

    @property
    def has_faded(self) -> bool:
        return self.snapshot.seconds_since_end >= FADE_SECONDS

    def step(self) -> None:
        ride, controller, self.previous_snapshot = self.ride, self.agent.controller, self.snapshot
        if ride.outcome is None:
            self.readings, self.network_state = ride.sensors, tuple(self._next_state)
            ride.step(output := controller() if controller else self._policy(ride.sensors)[0])
            self.snapshot = self.take_snapshot(output)
        else:
            ride.coast()
            seconds_since_end = self.snapshot.seconds_since_end + DECISION_SECONDS
            self.snapshot = self.take_snapshot(0.5, seconds_since_end)

    def take_snapshot(self, output: float, seconds_since_end: float = 0.0) -> BikeSnapshot:
        """Return the ride's current state, with `output` as the motor's."""
        ride, velocity = self.ride, complex(self._velocity.x, self._velocity.y)
        pose, progress = ride.world.get_pose(), (ride.outcome, ride.rules.is_falling)
        return BikeSnapshot(*self._constants, pose, velocity, output, *progress, seconds_since_end)


class DunesPlayback(Playback):
    success_format = "{:.0%} of {} track"
    has_records = True

    def __init__(self, settings: Settings, course: EpisodeConfig) -> None:
        super().__init__(settings, course, DECISION_SECONDS)
        self.track = build_course(settings.track, course)
        self.persistent_agent: DisplayedAgent | None = None  # stays visible after its ending
        self.bikes: dict[DisplayedAgent, BikeSimulation] = {}
        self._pending: deque[DisplayedAgent] = deque()
        self._visible: list[BikeSimulation] = []  # riding, or fading out
        self._record = 0.0

        self._update_standings()

    @property
    def is_over(self) -> bool:
        is_playing = any(not (bike.agent.is_ghost or bike.has_faded) for bike in self._visible)
        return bool(self.bikes) and not self._pending and not is_playing

    def add_agents(self, agents: Sequence[DisplayedAgent]) -> None:
        # Under steady breeding the playback never ends, so faded bikes would accumulate.
        self.bikes = {agent: bike for agent, bike in self.bikes.items() if not bike.has_faded}
        self._pending += agents
        self._build_pending(_BUILD_TIMEOUT)

    def add_bikes(self, bikes: Sequence[BikeSimulation]) -> None:
        self.bikes |= {bike.agent: bike for bike in bikes}
        self._visible += bikes
        self._update_standings()

    def advance(self, seconds: float, timeout: float = math.inf) -> None:
        if self._pending:
            self._build_pending(timeout)
        super().advance(0.0 if self._pending and not self.clock.seconds else seconds, timeout)

    def count_vacancies(self) -> int:
        return max(0, self.settings.population - len(self.active) - len(self._pending))

    def can_follow(self, agent: DisplayedAgent) -> bool:
        return agent in self._pending or self.bikes.get(agent) in self._visible

    def get_focus(self) -> Focus | None:
        if (bike := self.bikes.get(self.followed) if self.followed else None) is None:
            return None
        state, outcome = bike.ride.state, bike.ride.outcome
        is_crashing = abs(state.tilt) > _CRASH_TILT and not bike.ride.rules.is_falling
        if outcome:
            is_crash = outcome.ending in _CRASH_ENDINGS
            is_crashing = is_crash and bike.snapshot.seconds_since_end < _CRASH_SECONDS
        best = self.standings[0].value if self.standings else 0.0
        return Focus(state.x, self.clock.seconds, state.obstacle is not None, is_crashing, best)

    def has_fall(self) -> bool:
        """On a bottomless track, it is the first over the edge; else the followed bike's crash."""
        if self.track.bottomless:
            return any(
                bike.ride.rules.is_falling for bike in self._visible if not bike.agent.is_ghost
            )
        bike = self.bikes.get(self.followed) if self.followed else None
        return bool(bike and bike.ride.outcome and bike.ride.outcome.ending in _CRASH_ENDINGS)

    def get_status_fields(self) -> Fields:
        track, standings = self.track, self.standings
        best = min(standings[0].value, track.end) if standings else 0.0
        height = 1 if self.settings.track.points else self.course.difficulty
        total = f" of {len(standings)}" * (self.settings.neat.breeding != "steady")
        suffix = f" ×{height:.1f}" * (height > 1) + ", bottomless" * track.bottomless
        return [
            ("Track", track.name + suffix),
            *[("Warm-up", "short and steep")] * bool(self.course.length),
            *self.get_world_fields(),
            ("Bikes alive", f"{len(self.active)}{total}"),
            (
                "Best distance",
                f"{best:.0f} m" if track.is_endless else f"{best:.0f} of {track.end:.0f} m",
            ),
            *self.get_reward_fields(),
        ]

    def get_world_fields(self) -> Fields:
        """Return a row for the gravity and the friction, unless they are the defaults."""
        text = describe_world(self.track.gravity, self.track.friction)
        return [("World", text)] if text else []

    def get_reward_fields(self) -> Fields:
        bike = self.bikes.get(self.followed) if self.followed else None
        if not (bike and isinstance(rules := bike.ride.rules, RewardRules)):
            return []
        terms = [(label.capitalize(), text) for label, text in format_terms(rules.measure_terms())]
        return [("Reward", f"{rules.score:.2f}"), *terms]

    def take_snapshot(self) -> DunesSnapshot:
        bike = self.bikes.get(self.followed) if self.followed else None
        readings = tuple(
            bike.readings
            if bike
            else [0.5] * (self.followed.spec.genome.inputs if self.followed else 0)
        )
        before, after = self._poses[:, :9], self._poses[:, 9:]
        poses = before + (after - before) * self.clock.fraction
        common = self.standings, self.followed, readings
        world = self.track, self._snapshots, self._visible_snapshots, poses, self._record
        stall_fraction = bike.ride.rules.get_stall_fraction(bike.ride.ticks) if bike else 0.0
        followed = bike.snapshot if bike else None, stall_fraction, bool(self.selected)
        state = bike.network_state if bike else ()
        return DunesSnapshot(
            *(common + world + followed), self.persistent_agent, network_state=state
        )

    def _build_pending(self, timeout: float) -> None:
        deadline, bikes = time.perf_counter() + timeout, []
        while self._pending and (time.perf_counter() < deadline or self._pending[0].is_named):
            agent = self._pending.popleft()
            # Named agents are not being scored, so the warm-up's rules do not apply to them.
            ride = create_ride(agent.spec, World(self.track), self.settings)
            ride.set_disabled_sensors(self.get_disabled_sensors(agent))
            bikes.append(BikeSimulation(agent, ride))
        self.add_bikes(bikes)

    def _apply_disabled_sensors(self, agent: DisplayedAgent) -> None:
        if bike := self.bikes.get(agent):
            bike.ride.set_disabled_sensors(self.get_disabled_sensors(agent))
            bike.readings = bike.ride.sensors

    def _count_tasks(self) -> int:
        return max(1, math.ceil(len(self._visible) / _BIKES_PER_TASK))

    def _step_agents(self, first: int, stride: int) -> None:
        if first == 0:
            if stride > 1:
                self._refresh_standings()  # later, some bikes would be a step ahead
            self._visible = [
                b for b in self._visible if not b.has_faded or b.agent is self.persistent_agent
            ]
        for bike in self._visible[first::stride]:
            bike.step()

    def _measure_standings(self) -> Iterator[Standing]:
        for agent, bike in self.bikes.items():
            if not agent.is_ghost:
                ride, rules, outcome = bike.ride, bike.ride.rules, bike.ride.outcome
                value, text = rules.distance, f"{rules.distance:.0f} m"
                if value == self.track.end:
                    value += 1 / (ride.seconds if outcome else 1e6)
                    text = f"{ride.seconds:.1f} s" if outcome and not rules.is_falling else text
                yield Standing(agent, value, text, outcome and outcome.ending)

    def _update_standings(self) -> None:
        """Also gather the bikes' snapshots, once per step instead of once per frame."""
        super()._update_standings()
        # Loaded champions set no record against a population.
        bred_standings = [row for row in self.standings if not row.agent.is_named] or self.standings
        ended = (min(row.value, self.track.end) for row in bred_standings if row.ending)
        self._record = max([self._record, *ended])
        self._snapshots = tuple([bike.snapshot for bike in self.bikes.values()])
        self._visible_snapshots = tuple([bike.snapshot for bike in self._visible])
        poses = [bike.previous_snapshot.pose + bike.snapshot.pose for bike in self._visible]
        self._poses = np.fromiter(chain.from_iterable(poses), float).reshape(-1, 18)
