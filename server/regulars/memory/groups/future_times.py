"""Repairs the times from the future that release 0.1.0 stored, which overrule every event that follows them."""

from collections.abc import Mapping
from dataclasses import dataclass

from regulars.memory.groups.presence import Roster
from regulars.memory.groups.scenes import Stage


@dataclass(frozen=True, slots=True)
class Correction:
    """For one server's times."""

    limit: float  # Later times are from the future.
    received: Mapping[float, float]  # For each such time that the journal has, when its event arrived.
    unknown: float  # For the others, such as a roster's that changed nothing.

    def __call__(self, at: float) -> float:
        return self.received.get(at, self.unknown if at > self.limit else at)


def correct_group(roster: Roster, stage: Stage, correct: Correction) -> None:
    for id, member in roster.members.items():
        roster.members[id] = member._replace(since=correct(member.since), seen=correct(member.seen))
    for id, leaver in roster.leavers.items():
        since, left, gone = map(correct, (leaver.since, leaver.left, leaver.gone))
        roster.leavers[id] = leaver._replace(since=since, left=left, gone=gone)
    roster.settled = correct(roster.settled)
    stage.status_at = {name: correct(at) for name, at in stage.status_at.items()}
    stage.last_line_at = stage.last_line_at and correct(stage.last_line_at)
    stage.emptied_at = stage.emptied_at and correct(stage.emptied_at)
