"""The summarizer that needs no language model. It selects sentences, and never edits them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from regulars.adapters.summarizers.builtin.conversation import Conversation
from regulars.adapters.summarizers.builtin.sentences import read_sentences
from regulars.adapters.summarizers.builtin.statements import update_for
from regulars.memory.notes.draft import Draft, UpdateError
from regulars.memory.notes.note import LONGEST_NOTE, Note
from regulars.memory.notes.reflection import summary
from regulars.memory.notes.summarizing import Meter
from regulars.memory.screening.line_vectors import LineVectors
from regulars.memory.vectors import Encoder
from regulars.tasks import paced

# Characters. Such a window takes a few milliseconds. In a thread, it would spend far longer waiting for the GIL.
_MOST_ON_THE_LOOP = 1000


class Builtin:
    name = "builtin"
    most_lines = 200
    most_characters = 60_000
    uses_model = False
    seconds = 0.0

    def __init__(self, encoder: Encoder) -> None:
        self._vectors = LineVectors(encoder, most_kept=2000)  # The lines before a window are read twice.

    async def compact(self, draft: Draft, meter: Meter) -> None:
        size = sum(len(line.text) for line in (*draft.window.before, *draft.window.lines))
        await paced(partial(self._compact, draft), slow=size > _MOST_ON_THE_LOOP)
        await asyncio.sleep(0)  # The service may share this event loop.

    def _compact(self, draft: Draft) -> None:
        window = draft.window
        conversation, new = Conversation(window, self._vectors), {line.ref for line in window.lines}
        # The lines before the window are read again, since a new line may go on with one of them or take it back.
        for sentence in read_sentences([*window.before, *window.lines], self._vectors):
            conversation.hear(sentence)
            if sentence.line.ref in new and sentence.may_call_off:
                draft.calling_off.append((sentence.line, sentence.said))
        for statement in conversation.statements:
            if statement.cited[-1].ref in new and (update := update_for(statement, window)):
                # This summarizer is the last resort, so one odd line must not hold up its window.
                with suppress(UpdateError):
                    draft.apply(update)

    async def roll_up(self, parts: Sequence[Note], meter: Meter) -> Note:
        """Stand in for a model that wrote scenes and is now away: keep the weightiest of them, word for word."""
        kept, room = list[Note](), LONGEST_NOTE
        for part in sorted(parts, key=lambda part: -part.weight):
            if not kept or len(part.text) <= room:
                kept.append(part)
                room -= len(part.text)
        return summary(parts, "; ".join(dict.fromkeys(part.text for part in parts if part in kept)))

    async def close(self) -> None:
        """There is nothing to release."""
