"""The abstract playback: agents on one course, their ranking, and the followed one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from bikes.scenes.base import EpisodeConfig
from bikes.settings.schema import Settings
from bikes.viewer.playback.clock import Clock
from bikes.viewer.snapshots import DisplayedAgent, Fields, Focus, Snapshot, Standing

_MIN_LEAD_SECONDS = 0.6  # the camera follows a leader at least this long
_FAILURE_HOLD_SECONDS = 1.4  # and stays on one that has failed for this long


class Playback(ABC):
    """Steps agents on `course` under `settings`, in steps of `step_seconds`."""

    success_format: str  # takes a success fraction and a course count; a plural adds an s
    has_records = False  # whether progress on different courses is worth comparing

    def __init__(self, settings: Settings, course: EpisodeConfig, step_seconds: float) -> None:
        self.settings, self.course, self.clock = settings, course, Clock(step_seconds)
        self.selected: DisplayedAgent | None = None  # by the user; it overrides the leader
        self.standings: tuple[Standing, ...] = ()  # the leader first
        self.active: list[DisplayedAgent] = []  # those without an ending, the leader first
        self._leader: DisplayedAgent | None = None
        self._leader_since = -_MIN_LEAD_SECONDS
        self._standings_seconds = 0.0  # the clock's, at the last update of `standings`
        self._disabled_sensors: dict[DisplayedAgent, frozenset[str]] = {}  # where toggled

    @property
    def followed(self) -> DisplayedAgent | None:
        return self.selected or self._leader

    def advance(self, seconds: float, timeout: float = math.inf) -> None:
        """Simulate `seconds`, or as much of them as fits into `timeout` seconds of work."""
        self.clock.advance(seconds, self._step_agents, timeout, self._count_tasks())
        self._refresh_standings()

    def get_next_agent(self) -> DisplayedAgent | None:
        """Return the active agent that ranks after the followed one, cyclically."""
        index = self.active.index(self.followed) + 1 if self.followed in self.active else 0
        return self.active[index % len(self.active)] if self.active else self.selected

    def get_disabled_sensors(self, agent: DisplayedAgent) -> frozenset[str]:
        return self._disabled_sensors.get(agent, frozenset(agent.spec.settings.disabled_sensors))

    def toggle_sensor(self, agent: DisplayedAgent, name: str) -> None:
        """Hold the sensor `name` of `agent` at neutral, or release it. Training is unaffected."""
        self._disabled_sensors[agent] = self.get_disabled_sensors(agent) ^ {name}
        self._apply_disabled_sensors(agent)

    def get_reward_fields(self) -> Fields:
        """Return the followed agent's rewards, if the settings ask for custom ones."""
        return []

    def count_vacancies(self) -> int:
        """Return how many agents could start now without exceeding the population."""
        return 0

    def get_focus(self) -> Focus | None:
        """Return the followed agent's situation, if this scene has any that affect pacing."""
        return None

    def has_fall(self) -> bool:
        """Return whether the fall that `--start fall` looks for has begun."""
        return False

    def get_best_bred_standing(self) -> Standing | None:
        """Return the best standing of an agent that was bred, and not loaded."""
        return next((row for row in self.standings if not row.agent.is_named), None)

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @abstractmethod
    def add_agents(self, agents: Sequence[DisplayedAgent]) -> None:
        """Start `agents` on the course."""

    @abstractmethod
    def can_follow(self, agent: DisplayedAgent) -> bool: ...

    @abstractmethod
    def get_status_fields(self) -> Fields:
        """Return this scene's rows of the status panel."""

    @abstractmethod
    def take_snapshot(self) -> Snapshot:
        """Return the current state. Later steps do not change it."""

    @abstractmethod
    def _apply_disabled_sensors(self, agent: DisplayedAgent) -> None:
        """Pass `get_disabled_sensors(agent)` to its simulation."""

    @abstractmethod
    def _step_agents(self, first: int, stride: int) -> None:
        """Step every `stride`th agent from the index `first`."""

    @abstractmethod
    def _measure_standings(self) -> Iterable[Standing]:
        """Return a standing for each agent that is not a ghost."""

    def _count_tasks(self) -> int:
        """Return the `stride` of `_step_agents`, so that one call fits into a frame."""
        return 1

    def _refresh_standings(self) -> None:
        if self._standings_seconds < self.clock.seconds:
            self._update_standings()

    def _update_standings(self) -> None:
        self.standings = tuple(sorted(self._measure_standings(), key=lambda row: -row.value))
        self.active = [row.agent for row in self.standings if not row.ending]
        self._standings_seconds = seconds = self.clock.seconds
        if self._leader is None and self.standings:
            self._leader = self.standings[0].agent
        hold_seconds = _MIN_LEAD_SECONDS if self._leader in self.active else _FAILURE_HOLD_SECONDS
        if self.active and self._leader is self.active[0]:
            self._leader_since = seconds - _MIN_LEAD_SECONDS / 2
        elif self.active and seconds - self._leader_since > hold_seconds:
            self._leader, self._leader_since = self.active[0], seconds
        if self.selected and not self.can_follow(self.selected):
            self.selected = None
