"""The summarizer that needs no model. The same lines always give the same notes."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress

from regulars.adapters.summarizers.builtin import highlights
from regulars.adapters.summarizers.builtin.facts import FactFinder
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Draft, Update, UpdateError
from regulars.memory.notes.note import Note
from regulars.memory.notes.summarizing import Meter

_LINES_BETWEEN_PAUSES = 20


class Builtin:
    name = "builtin"
    most_lines = 200
    most_characters = 60_000
    uses_model = False
    seconds = 0.0

    async def compact(self, draft: Draft, meter: Meter) -> None:
        finder = FactFinder(draft.window)
        rest: list[Line] = []
        for count, line in enumerate(draft.window.lines, 1):
            if count % _LINES_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)  # The service may share this event loop.
            facts = finder.facts(line)
            _apply(draft, facts)
            if not facts and line.type == "chat":  # Quoted as well, a fact would outlive being superseded.
                rest.append(line)
        _apply(draft, highlights.pick(rest, draft.window))

    async def roll_up(self, parts: Sequence[Note], meter: Meter) -> Note:
        return highlights.roll_up(parts)

    async def close(self) -> None:
        """There is nothing to release."""


def _apply(draft: Draft, updates: Iterable[Update]) -> None:
    for update in updates:
        # This summarizer is the last resort, so one odd line must not hold up its window. The line stays searchable.
        with suppress(UpdateError):
            draft.apply(update)
