"""Reads what a reply is to answer, and builds the message for the voice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from regulars.errors import Problem
from regulars.memory.audience import Hearing
from regulars.memory.context.briefing import Context
from regulars.memory.context.situation import Ask, Memory
from regulars.memory.journal import Line
from regulars.memory.participants import as_participant, nameless
from regulars.memory.voice.actions import Action
from regulars.memory.voice.conversations import PendingAnswer, Turn
from regulars.memory.voice.exposure import Exposure
from regulars.memory.voice.interfaces import Skipped
from regulars.memory.voice.speech import LONGEST_QUESTION, asking, fingerprint, greeting
from regulars.postgres.database import Database
from regulars.postgres.groups import GroupView, view_group
from regulars.postgres.personal_data import masked_words
from regulars.postgres.replies.event_lines import find_screened_lines
from regulars.postgres.replies.history import ReplyRecord
from regulars.postgres.replies.replies import AnswerKey
from regulars.postgres.screening import Screen
from regulars.services.recall.recall import Recall
from regulars.services.replies.answers import Concerned


class Cue(NamedTuple):
    """What to answer: the id of a line that is in the journal, or of a greeting for `asker`."""

    id: str
    asker: str
    is_greeting: bool = False
    left_out: frozenset[str] = frozenset()  # Of a greeting. A line has its own.
    situation: str = ""
    actions: Sequence[Action] = ()
    apart: Sequence[Sequence[str]] = ()  # As in `Ask`.
    this_session: bool = False
    memory: Memory = "all"
    burst: Sequence[str] = ()  # The ids of earlier lines that are part of the same question.

    def key(self, game: str, npc: str, server: str) -> AnswerKey:
        """Derive the answer's event id from the cue's, so that a second answer would be a duplicate event."""
        own = fingerprint(f"{self.asker} {self.id}")  # With the asker, so that a reused id finds nobody else's answer.
        return AnswerKey(game, npc, server, f"{'greeting' if self.is_greeting else 'reply'}-{own}")

    def new_record(self, game: str, npc: str, server: str) -> ReplyRecord:
        return ReplyRecord(self.key(game, npc, server), self.asker, None if self.is_greeting else self.id)


class ReplyInput(NamedTuple):
    key: AnswerKey
    cue: Cue
    group: GroupView
    asker: str
    line: Line | None

    @property
    def hearing(self) -> Hearing:
        if self.line:
            return self.line.hearing
        return Hearing(self.group.listeners.present).leaving_out(self.cue.left_out - {self.asker})

    def pending(self, turn: Turn) -> PendingAnswer:
        key, at = self.key, max(self.group.now, self.line.at if self.line else 0)
        # Those who heard the line and for whom the context was built: not who came or went in between.
        audience = self.hearing.audience & turn.listeners.present
        hearing = Hearing(audience, min(turn.exposure.private_to, default=None)).leaving_out(turn.exposure.left_out)
        return PendingAnswer(key.npc, key.server, key.event_id, self.asker, hearing, at, turn.epoch)


async def read_question(database: Database, screen: Screen, key: AnswerKey, cue: Cue) -> ReplyInput:
    # The group is read first, so that its epoch is no newer than anything else that is read.
    async with database.connection() as connection:
        group = await view_group(connection, key.game, key.npc, key.server)
        ids = () if cue.is_greeting else (cue.id, *cue.burst)
        found = await find_screened_lines(connection, screen, key.game, key.npc, key.server, ids)
    line = _whole_question(found[cue.id], found.values()) if cue.id in found else None
    if line and line.speaker != cue.asker:
        raise Problem("id_reused", "line.id is that of someone else's line. Give each line an id of its own.", 409)
    if distress := next((each for each in found.values() if each.concern and each.speaker == cue.asker), None):
        raise Concerned(distress, group.settings.help_text)
    if line and line.withheld:
        if {"muted", "speaker_muted"}.isdisjoint(line.withheld):
            raise Skipped("hidden", "A moderator has hidden this line.")
        raise Skipped("muted", "A moderator has muted this player.")
    if not (line or cue.is_greeting):
        raise Skipped("erased", "No line has this id. It was erased, or the id belongs to another event.")
    if cue.asker == as_participant(key.npc):
        raise Skipped("own_line", "An NPC does not answer itself.")
    return ReplyInput(key, cue, group, cue.asker, line)


def _whole_question(last: Line, burst: Iterable[Line]) -> Line:
    """Join the lines. The answer takes the last line's audience, so a line that others heard is left to the context."""
    alike = (each for each in burst if (each.speaker, each.hearing) == (last.speaker, last.hearing))
    lines = sorted((each for each in alike if each.turn <= last.turn), key=lambda each: each.turn)
    return replace(last, text=" ".join(each.text for each in lines))


async def build_turn(recall: Recall, question: ReplyInput) -> Turn:
    _, cue, group, asker, line = question
    heard = question.hearing
    left_out = frozenset(each for each in group.listeners.players if heard.bars(frozenset([each])))
    ask = Ask(
        query=line.text[:LONGEST_QUESTION] if line else None,
        speaker=asker,
        private=line is not None,  # A whisper in its context would make a greeting private.
        left_out=left_out | heard.left_out,
        apart=cue.apart,
        this_session=cue.this_session,
        memory=cue.memory,
    )
    context = await recall.brief(group.game, group.npc, group.server, ask)
    if not {asker, heard.private_to or asker} <= context.listeners.present:
        raise Skipped("speaker_left", "They are not in the NPC's group.")
    who = context.participants.get(asker) or nameless(asker)
    now = await masked_words(cue.situation, group.settings), _has_spoken_to(asker, group, context)
    message = asking(context.text, who, line, *now) if line else greeting(context.text, who, *now)
    exposure = Exposure.of_context(group.server, context) | Exposure.of(group.server, [heard], ())
    where = group.game, group.npc, group.server, group.epoch
    passing, refs = bool(cue.situation or cue.actions), [each.ref for each in context.lines]
    return Turn(*where, context.listeners, exposure, message, cue.actions, passing, refs, context.note_ids)


def _has_spoken_to(asker: str, group: GroupView, context: Context) -> bool:
    """Tell whether the NPC has addressed them, or everyone, since they came."""
    member, own = group.roster.members.get(asker), as_participant(group.npc)
    return member is not None and any(
        (line.speaker, line.type, line.server) == (own, "chat", group.server)
        and line.turn >= member.stay
        and line.to in (asker, None)
        and asker in line.hearing.audience
        for line in context.lines
    )
