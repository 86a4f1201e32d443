"""Sprites on one layout, one trial after another."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bikes.arena.policies import NetworkPolicy, select_greedy_moves
from bikes.arena.sensors import SensorMask, create_sensor_mask, get_sensor_names, read_sensors
from bikes.arena.settings import POLICY_KEYS, ArenaSettings
from bikes.arena.simulation import ArenaSimulation, Policy
from bikes.files.validation import to_table
from bikes.scenes.base import EpisodeConfig
from bikes.settings.schema import Settings
from bikes.viewer.graphics.style import parse_colour
from bikes.viewer.playback.base import Playback
from bikes.viewer.snapshots import (
    ArenaSnapshot,
    DisplayedAgent,
    Fields,
    Points,
    Snapshot,
    SpriteSnapshot,
    Standing,
)

_TRAIL_TICKS = 36
_PRESET_KEYS = [key for key, value in to_table(ArenaSettings()).items() if value == "preset"]
_GREEDY_COLOUR = parse_colour("#ff5d73")  # not in the species' palette


class SpriteBatch:
    """`agents` under one `policy`. All trials are simulated, as in training, and one is shown."""

    trails: Points

    def __init__(
        self, settings: ArenaSettings, seed: int, agents: Sequence[DisplayedAgent], policy: Policy
    ) -> None:
        self.agents, self._settings, self._seed, self._policy = agents, settings, seed, policy
        self._start_trial(0, np.zeros(len(agents), int))

    @property
    def collected(self) -> NDArray[np.intp]:
        """Checkpoints by agent, over the trials shown so far."""
        return np.asarray(self._collected_earlier + self.simulation.collected[:, self.trial])

    def step(self) -> None:
        simulation = self.simulation
        if not simulation.is_done:
            simulation.step(self._policy(simulation))
            self.trails = np.column_stack([self.trails[:, 1:], simulation.position[:, self.trial]])
        if simulation.is_done and self.trial + 1 < self._settings.trials:
            self._start_trial(self.trial + 1, self.collected)

    def _start_trial(self, trial: int, collected: NDArray[np.intp]) -> None:
        self.trial, self._collected_earlier = trial, collected
        self.simulation = ArenaSimulation(self._settings, [self._seed], len(self.agents))
        self.trails = self.simulation.position[:, [trial] * _TRAIL_TICKS]


class ArenaPlayback(Playback):
    success_format = "{:.0%} on {} layout"

    def __init__(self, settings: Settings, course: EpisodeConfig) -> None:
        super().__init__(settings, course, step_seconds=1 / 60)
        self._batches: list[SpriteBatch] = []  # the greedy policy's is last
        self._masks: dict[SpriteBatch, SensorMask] = {}  # their policies read them at every tick
        self._policies: dict[SpriteBatch, NetworkPolicy] = {}
        self._rows: dict[DisplayedAgent, tuple[SpriteBatch, int]] = {}  # of those with a network

    @property
    def is_over(self) -> bool:
        return bool(self._batches) and self._batches[0].simulation.is_done

    def add_agents(self, agents: Sequence[DisplayedAgent]) -> None:
        arena, seed = self.settings.arena, self.course.seed
        # A named agent's network may have another shape and other sensors, so it runs alone.
        for _, group in groupby(agents, lambda agent: agent.is_named and agent):
            members = list(group)
            own = members[0].spec.settings.arena
            settings = replace(arena, **{key: own.resolve_key(key) for key in POLICY_KEYS})
            mask = np.zeros((len(members), 1, len(get_sensor_names(settings))), bool)
            policy = NetworkPolicy(settings, [agent.spec.genome for agent in members], mask)
            self._batches.append(batch := SpriteBatch(settings, seed, members, policy))
            self._rows |= {agent: (batch, row) for row, agent in enumerate(members)}
            self._masks[batch], self._policies[batch] = mask, policy
            for agent in members:
                self._apply_disabled_sensors(agent)
        greedy = DisplayedAgent(agents[0].spec, "greedy pilot", _GREEDY_COLOUR, True, is_ghost=True)
        self._batches.append(SpriteBatch(arena, seed, [greedy], select_greedy_moves))
        self._update_standings()

    def can_follow(self, agent: DisplayedAgent) -> bool:
        return agent in self._rows

    def get_status_fields(self) -> Fields:
        if not self._batches:
            return []
        arena, greedy = self.settings.arena, self._batches[-1]
        preset = ArenaSettings(arena.preset)
        is_modified = any(arena.resolve_key(key) != preset.resolve_key(key) for key in _PRESET_KEYS)
        return [
            ("Preset", arena.preset + ", modified" * is_modified),
            ("Trial", f"{greedy.trial + 1} of {arena.trials}"),
            ("Tick", f"{greedy.simulation.tick} of {arena.ticks}"),
            ("Leader's total", self.standings[0].text),
            ("Greedy pilot's total", f"{greedy.collected[0]} ●"),
        ]

    def take_snapshot(self) -> Snapshot:
        if self.followed is None:
            return Snapshot((), None, ())
        batch, row = self._rows[self.followed]
        simulation, index = batch.simulation, (row, batch.trial)
        readings = read_sensors(simulation, self._masks[batch])[index]
        common = self.standings, self.followed, tuple(readings.tolist())
        batches = tuple(SpriteSnapshot(each.agents, each.trails) for each in self._batches)
        checkpoints = simulation.checkpoints[batch.trial], simulation.remaining[index]
        motion = batch.trails[row], simulation.target[index]
        state = self._policies[batch].get_state(*index)
        return ArenaSnapshot(
            *common, self.settings.arena, batches, *checkpoints, *motion, network_state=state
        )

    def _apply_disabled_sensors(self, agent: DisplayedAgent) -> None:
        batch, row = self._rows[agent]
        mask = create_sensor_mask(batch.simulation.settings, self.get_disabled_sensors(agent))
        self._masks[batch][row] = False if mask is None else mask

    def _step_agents(self, first: int, stride: int) -> None:
        for batch in self._batches:
            batch.step()

    def _measure_standings(self) -> Iterator[Standing]:
        for batch in self._batches:
            for agent, count in zip(batch.agents, batch.collected.tolist(), strict=True):
                if not agent.is_ghost:
                    yield Standing(agent, count, f"{count} ●")
