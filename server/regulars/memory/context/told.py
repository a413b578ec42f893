"""The part of the game's word that one group of listeners may be told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.company.rumours import Rumour
from regulars.memory.company.ties import Tie
from regulars.memory.notes.note import Note
from regulars.memory.records.changes import Scalar
from regulars.memory.records.news import News
from regulars.memory.records.record import QuestView, Record
from regulars.memory.records.standing import Clock, Reason, Tier, standing_of

REASONS_TOLD = 3


@dataclass(frozen=True, slots=True)
class ToldRecord:
    values: dict[str, Scalar]  # The latest to change first.
    quests: list[QuestView]  # The open ones first, then the newest.
    tier: Tier | None  # None if these listeners may be told of no deed.
    reasons: list[Reason]  # The weightiest, each text once.
    hearings: frozenset[Hearing] = frozenset()


@dataclass(frozen=True, slots=True)
class Told:
    records: Mapping[str, ToldRecord] = field(default_factory=dict)  # By participant.
    news: Sequence[News] = ()  # What bears on the question first, then the newest.
    lore: Sequence[Note] = ()  # What was taught to every NPC of the game.
    companions: Mapping[str, Sequence[Tie]] = field(default_factory=dict)  # Of each player, the closest first.
    rumours: Sequence[Rumour] = ()  # The newest first.


def tell(record: Record, owner: str, listeners: Listeners, clock: Clock) -> ToldRecord | None:
    """Return what these listeners may be told of a record.

    A value or a quest is told only where every action that made it may be.

    The tier counts only the deeds that may be told, so that it gives no secret away.
    """

    told = record.only(lambda hearing: listeners.may_know([hearing] if hearing else [], owner))
    told.values = {key: each for key, each in told.values.items() if each.current is not None}
    told.quests = {id: each for id, each in told.quests.items() if each.state}
    if not told:
        return None
    values = dict(sorted(told.current_values().items(), key=lambda each: -told.values[each[0]].at))
    standing, reasons = standing_of(told.deeds, clock), dict[str, Reason]()
    for reason in standing.reasons:
        reasons.setdefault(reason.text, reason)
    tier = standing.tier if told.deeds else None
    return ToldRecord(
        values, told.current_quests(), tier, list(reasons.values())[:REASONS_TOLD], frozenset(told.hearings())
    )
