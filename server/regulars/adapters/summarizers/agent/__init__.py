"""The summarizer that is a tool-using agent, on either model API."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Self

from regulars.adapters.models.client import Json, ModelClient, ToolCall, ToolResult
from regulars.adapters.summarizers.agent import prompts, tools
from regulars.adapters.summarizers.agent.model import MeteredModel
from regulars.adapters.summarizers.agent.view import View, story_of
from regulars.memory.audience import left_out_of
from regulars.memory.notes.draft import Draft, NotAllowed, Update, UpdateError, Window
from regulars.memory.notes.in_view import bounded, known_to, owner_of, readers_of, without_bystanders
from regulars.memory.notes.note import LONGEST_NOTE, Note
from regulars.memory.notes.pacing import has_news
from regulars.memory.notes.personal import without_personal_data
from regulars.memory.notes.reflection import summary
from regulars.memory.notes.summarizing import Meter, SummarizerError
from regulars.memory.voice.speech import without_thoughts

MOST_ROUNDS, MOST_IDLE_ROUNDS, MOST_NOTES = 6, 3, 60


class AgentSummarizer:
    most_lines = 60
    most_characters = 12_000
    uses_model = True

    def __init__(self, name: str, client: ModelClient, model: str, seconds: float) -> None:
        self.name, self.seconds = name, seconds
        self._model = MeteredModel(client, model)

    async def compact(self, draft: Draft, meter: Meter) -> None:
        if has_news(draft.window):
            async with self._deadline():
                draft.notes += await self._notes_of(draft, meter)

    async def _notes_of(self, draft: Draft, meter: Meter) -> list[Note]:
        """Have the model read the whole window, and then again for each player who may not be told all of it.

        That second reading shows only what they know, so their notes cannot hold another's secret.
        """
        whole = without_bystanders(draft.window)
        first = await _ToolLoop(self._model, draft, whole, meter).run()
        readers = defaultdict[str | None, set[str]](set)
        for note in first.written:
            readers[owner_of(note)] |= readers_of(note, whole)
        views = {owner: known_to(whole, players) for owner, players in readers.items()}
        again = {owner: view for owner, view in views.items() if view.lines and view != whole}
        loops = (_ToolLoop(self._model, draft, view, meter).run() for view in again.values())
        notes = [note for note in first.written if owner_of(note) not in again]
        for owner, second in zip(again, await asyncio.gather(*loops, return_exceptions=True), strict=True):
            if isinstance(second, BaseException):
                raise second
            notes += (note for note in second.written if owner_of(note) == owner)
        return [*first.endings, *notes]

    async def roll_up(self, parts: Sequence[Note], meter: Meter) -> Note:
        async with self._deadline():
            reply = await self._model.ask(prompts.ROLL_UP, [{"role": "user", "content": story_of(parts)}], meter)
        story = " ".join(without_thoughts(reply.text).split())
        if reply.unfinished or not 0 < len(story) <= 2 * LONGEST_NOTE:
            raise SummarizerError("The model's summary was empty, unfinished or too long.")
        return summary(parts, story)

    async def close(self) -> None:
        await self._model.client.close()

    @asynccontextmanager
    async def _deadline(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.seconds):
                yield
        except TimeoutError:
            message = f"The model took over {self.seconds:g} s. For a slow one, raise REGULARS_SUMMARIZER_TIMEOUT_S."
            raise SummarizerError(message, outage=True) from None


class _ToolLoop:
    """One window's talk with the model. The history is only ever appended to, as newer models require."""

    def __init__(self, model: MeteredModel, draft: Draft, window: Window, meter: Meter) -> None:
        self._model, self._draft, self._dropped, self._meter = model, Draft(window), draft.dropped, meter
        self.written: list[Note] = []
        self.endings: list[Note] = []  # These end a known note, and hold none of the model's words.
        self._view = View(window)
        self._history: list[Json] = [{"role": "user", "content": self._view.briefing()}]
        self._rounds = self._applied = self._refused = 0
        lines = [*window.before, *window.lines]
        self._left_out = left_out_of(line.hearing for line in lines)
        self._quest_lines = {line.ref for line in lines if line.quest}
        self._quest_lines.update(ref for note in draft.notes if note.kind == "quest" for ref in note.sources)

    async def run(self) -> Self:
        while not await self._round():
            self._rounds = rounds = self._rounds + 1
            if rounds >= (MOST_ROUNDS if self._applied else MOST_IDLE_ROUNDS):
                valid = self._applied
                raise SummarizerError(f"The model had not finished after {rounds} rounds, with {valid} valid calls.")
        return self

    async def _round(self) -> bool:
        """Ask the model once, and return whether it has finished."""
        reply = await self._model.ask(prompts.COMPACT, self._history, self._meter, tools.DEFINITIONS)
        if not reply.calls and not reply.unfinished:
            if not (self._applied or self._refused):
                raise SummarizerError("The model made no valid tool call. Choose one that can.", hopeless=True)
            return True
        results = [self._answer(call) for call in reply.calls]
        self._history += [*reply.as_history, *self._model.client.results(results)]
        return any(call.name == tools.FINISH for call in reply.calls) and not any(each.is_error for each in results)

    def _answer(self, call: ToolCall) -> ToolResult:
        try:
            if call.name != tools.FINISH:
                if self._applied >= MOST_NOTES:
                    raise UpdateError(f"That is enough notes for one window. Call {tools.FINISH}.")
                self._apply(tools.read(call.name, call.arguments, self._view))
                self._applied += 1
        except NotAllowed as error:  # Only the first time is it worth another round.
            self._refused += 1
            return ToolResult(call.id, str(error), is_error=not self._rounds)
        except UpdateError as error:
            return ToolResult(call.id, str(error), is_error=True)
        return ToolResult(call.id, "Done.", is_error=False)

    def _apply(self, call: Update | Note) -> None:
        if isinstance(call, Update) and call.kind == "quest" and self._quest_lines.intersection(call.cites):
            return  # The game's own record of this quest stands. An error would only cost another round.
        note = self._checked(self._draft.note_for(call)) if isinstance(call, Update) else call
        # Who may not chat with one speaker is kept from all that the model wrote with their lines in view.
        hearings = tuple(each.leaving_out(self._left_out) for each in note.hearings)
        (self.written if isinstance(call, Update) else self.endings).append(replace(note, hearings=hearings))

    def _checked(self, note: Note) -> Note:
        """Refuse a note that must not be stored, while the model can still write a better one."""
        if self._draft.window.masks and not without_personal_data([note]):
            self._dropped.add(note.text)
            raise NotAllowed("This note was dropped, as it holds personal data. Note only the rest, or leave it.")
        return bounded(note, self._draft.window)
