"""Decides what to announce: records, milestones and new champions."""

from bikes.scenes.base import compute_mean_score
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings
from bikes.viewer.playback.base import Playback
from bikes.viewer.playback.training_thread import GenerationCompleted
from bikes.viewer.widgets.banner import Announcement, Banner


def describe_champion(event: GenerationCompleted, settings: Settings, success_format: str) -> str:
    """Return the validation result of the champion of `event`, as it stands under `settings`."""
    incumbent, scene = event.incumbent, SCENES[settings.scene]
    if not (incumbent and event.champion):
        return "none yet"
    if not (incumbent.results and scene.has_same_rules(event.settings, settings)):
        return "on trial"
    count = len(incumbent.results)
    if scene.has_custom_rewards(settings):
        return f"mean reward {compute_mean_score(incumbent.results):.2f}"
    if scene.is_endless(settings):
        return f"{incumbent.progress:.0f} m, mean of {count}"
    return success_format.format(incumbent.success, count) + "s" * (count > 1)


class Announcer:
    """Announces on `banner` what exceeds `event`, the state from which the window starts.

    Distances are announced only with `has_records`. `goal` is the finish line's.
    """

    def __init__(self, event: GenerationCompleted, goal: float, has_records: bool) -> None:
        self.banner, self._scene = Banner(), SCENES[event.settings.scene]
        self._goal, self._has_records = goal, has_records
        self.record = self._announced_record = event.record
        self._milestones = set(event.milestones)
        self._champion_generation = event.incumbent.generation if event.incumbent else 0
        self._is_record_passed = False

    def reset_record(self, goal: float) -> None:
        """Forget the record and the milestones, after a change to rules with `goal`."""
        self.record = self._announced_record = 0.0
        self._milestones, self._is_record_passed = set(), False
        self._goal = goal

    def observe_playback(self, playback: Playback) -> None:
        """Announce what the population's best agent on screen has achieved."""
        if not self._has_records or (best := playback.get_best_bred_standing()) is None:
            return
        progress = min(best.value, self._goal)
        for milestone in self._scene.list_milestones(playback.settings, playback.course, progress):
            self._announce_milestone(milestone, f"By {best.agent.label}")
        if best.ending:
            self.record = max(self.record, progress)
        elif progress > self._announced_record > 0 and not self._is_record_passed:
            self._is_record_passed = True
            detail = f"{best.agent.label} is past {self._announced_record:.0f} m, and still going"
            self.banner.queue.append(Announcement("★ Record broken!", detail))
        # While others are riding, they may go further still. Steady breeding always has some.
        is_final = not playback.active or playback.settings.neat.breeding == "steady"
        if is_final or self.record >= self._goal:
            self._announce_record(best.agent.label)

    def observe_generation(self, event: GenerationCompleted, champion_text: str) -> None:
        """Announce what `event` adds, if its rides were skipped, and any new champion."""
        source = f"generation {event.generation}"
        for milestone in event.milestones:
            self._announce_milestone(milestone, f"In {source}")
        if self._has_records:
            self.record = max(self.record, event.record)
            self._announce_record(source)
        if event.incumbent and event.incumbent.results:
            if event.incumbent.generation > self._champion_generation:
                title = "New champion" if self._champion_generation else "First champion"
                self.banner.queue.append(
                    Announcement(f"♛ {title}", f"From {source}: {champion_text}")
                )
            self._champion_generation = event.incumbent.generation

    def _announce_milestone(self, milestone: str, detail: str) -> None:
        if milestone not in self._milestones:
            self._milestones.add(milestone)
            self.banner.queue.append(Announcement(f"First {milestone} cleared", detail))

    def _announce_record(self, source: str) -> None:
        record, previous = self.record, self._announced_record
        if record > previous:
            title = (
                "⚑ First to the finish" if record >= self._goal else f"★ New record: {record:.0f} m"
            )
            gain = f"up from {previous:.0f} m" if previous else "the distance to beat"
            self.banner.queue.append(Announcement(title, f"By {source}, {gain}"))
            self._announced_record, self._is_record_passed = record, False
