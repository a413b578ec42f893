"""The summarizer that needs no model. The same lines always give the same notes."""

import asyncio
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress

from regulars.adapters.summarizers.builtin import highlights
from regulars.adapters.summarizers.builtin.conversation import Conversation
from regulars.adapters.summarizers.builtin.facts import update_for
from regulars.adapters.summarizers.builtin.statements import LASTING
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Draft, Update, UpdateError, Window
from regulars.memory.notes.note import Note
from regulars.memory.notes.summarizing import LINES_BEFORE, Meter

_LINES_BETWEEN_PAUSES = 20
_CROWD = 5  # Listeners.


class Builtin:
    name = "builtin"
    most_lines = 200
    most_characters = 60_000
    uses_model = False
    seconds = 0.0

    async def compact(self, draft: Draft, meter: Meter) -> None:
        window = draft.window
        conversation = Conversation(window)
        await _read(conversation, _still_in_play(window))
        for statement in conversation.statements:  # The run before this one has made their notes.
            statement.mark_stored()
        await _read(conversation, window.lines)
        new = {line.ref for line in window.lines}
        told = [each for each in conversation.statements if each.lines[-1].ref in new]
        _apply(draft, filter(None, (update_for(each, window) for each in told)))
        draft.asked += (each for each in conversation.questions.about_self if each[0].ref in new)
        draft.taken_back += (each for each in conversation.taken_back if each[0].ref in new)
        # Quoted in a scene as well, a fact would outlive being superseded.
        used = conversation.forgettable.union(line.ref for each in told if each.score >= LASTING for line in each.lines)
        rest = [line for line in window.lines if line.type == "chat" and line.ref not in used]
        _apply(draft, highlights.pick(rest, window))

    async def roll_up(self, parts: Sequence[Note], meter: Meter) -> Note:
        return highlights.roll_up(parts)

    async def close(self) -> None:
        """There is nothing to release."""


def _still_in_play(window: Window) -> list[Line]:
    """The earlier lines that the window can refer to: the last two, and those of whoever speaks again soon enough."""
    next_turns = {line.speaker: line.turn for line in reversed(window.lines[:LINES_BEFORE])}
    found: list[Line] = []
    for line in window.before:
        goes_on = line.speaker == window.own_id or next_turns.get(line.speaker, math.inf) - line.turn <= LINES_BEFORE
        is_last = line.turn >= window.lines[0].turn - 2
        if goes_on or (is_last and (found or not _is_lost_in_a_crowd(line))):
            found.append(line)
    return found


def _is_lost_in_a_crowd(line: Line) -> bool:
    """Nobody else's line is read as an answer to it."""
    return line.type == "chat" and line.to is None and len(line.hearing.audience) > _CROWD and "?" not in line.text


async def _read(conversation: Conversation, lines: Sequence[Line]) -> None:
    for count, line in enumerate(lines, 1):
        if count % _LINES_BETWEEN_PAUSES == 0:
            await asyncio.sleep(0)  # The service may share this event loop.
        if line.type == "chat":
            conversation.hear(line)
        else:
            conversation.see(line)


def _apply(draft: Draft, updates: Iterable[Update]) -> None:
    for update in updates:
        # This summarizer is the last resort, so one odd line must not hold up its window. The line stays searchable.
        with suppress(UpdateError):
            draft.apply(update)
