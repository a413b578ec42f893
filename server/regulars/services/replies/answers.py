"""An answer is a line of the journal. It is recorded once, and read back whenever it is asked for again."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Self

from regulars.memory.events import Event, Who
from regulars.memory.journal import CHOSEN, WORDLESS, Line
from regulars.memory.participants import as_participant
from regulars.memory.screening.marks import ConcernKind
from regulars.memory.voice.actions import Action, ChosenAction, valid_choices
from regulars.memory.voice.conversations import PendingAnswer
from regulars.memory.voice.interfaces import CUT_SHORT, Said, Skip, Skipped
from regulars.memory.voice.speech import spoken
from regulars.postgres.database import Connection, Database
from regulars.postgres.replies.event_lines import find_line
from regulars.postgres.replies.replies import AnswerKey, require_epoch
from regulars.services.ingest.ingest import apply_within

NO_WORDS = "…"  # The text of an answer that only acts. It does not name the action, which the game may yet refuse.


@dataclass(frozen=True, slots=True)
class Reply:
    text: str | None = None
    skipped: Skip | None = None
    detail: str | None = None
    private: bool = False
    actions: list[ChosenAction] = field(default_factory=list)
    audience: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    concern: ConcernKind | None = None

    @property
    def outcome(self) -> str | None:
        """Return why the voice gave no answer, or None if it gave one."""
        return "concern" if self.concern else self.skipped

    @classmethod
    def of(cls, answer: Line, detail: str | None = None) -> Self:
        audience, private_to, left_out = answer.hearing
        return cls(
            None if answer.wordless else answer.text,
            detail=detail,
            private=private_to is not None,
            actions=[ChosenAction(**each) for each in (answer.data or {}).get(CHOSEN, ())],
            audience=sorted(audience - {answer.speaker}),
            left_out=sorted(left_out),
        )

    @classmethod
    def of_skip(cls, skipped: Skipped) -> Self:
        return cls(skipped=skipped.reason, detail=str(skipped))


class Concerned(Exception):
    """The line reads as real distress, so its speaker gets help in place of an answer. The help is not journalled."""

    def __init__(self, line: Line, help_text: str) -> None:
        self.help = Reply(help_text, private=True, audience=[line.speaker], concern=line.concern)


async def earlier_reply(database: Database, key: AnswerKey) -> Reply | None:
    answer = await database.call(find_line, *key)
    return Reply.of(answer) if answer and not answer.withheld else None


async def record(
    database: Database, game: str, pending: PendingAnswer, name: str, said: Said, offered: Sequence[Action]
) -> Reply:
    """Store a voice's answer as a line. Raise `Outdated` if lines were erased after its context was read."""
    text = spoken(said.text, name, said.cut_short)
    chosen = await asyncio.to_thread(valid_choices, offered, said.calls) if said.calls else []
    if not (text or chosen):
        raise said.silence()
    answer = Event("chat", pending.at, pending.id, pending.npc, text=text or NO_WORDS)
    answer.people, answer.to = (Who(as_participant(pending.npc)),), pending.asker
    answer.audience, answer.private_to, answer.left_out = pending.hearing
    if chosen:
        answer.data = {CHOSEN: [asdict(each) for each in chosen], WORDLESS: not text}

    async def append(connection: Connection) -> Line:
        await apply_within(connection, game, pending.server, [answer])
        await require_epoch(connection, game, pending.npc, pending.server, pending.epoch)
        if (stored := await find_line(connection, game, pending.npc, pending.server, pending.id)) is None:
            raise Skipped("erased", "This was answered before, and the answer was erased.")
        if stored.withheld:
            raise Skipped("hidden", "This was answered before, and a moderator has hidden the answer.")
        return stored

    return Reply.of(await database.atomically(append), CUT_SHORT if said.cut_short else None)
