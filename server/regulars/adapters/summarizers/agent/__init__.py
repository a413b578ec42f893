"""The summarizer that is a tool-using agent, on either model API."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from regulars.adapters.models.client import Json, ModelClient, ToolCall, ToolResult
from regulars.adapters.summarizers.agent import prompts, tools
from regulars.adapters.summarizers.agent.model import MeteredModel
from regulars.adapters.summarizers.agent.view import View, data_of, story_of
from regulars.memory.audience import left_out_of
from regulars.memory.notes.draft import Draft, Update, UpdateError
from regulars.memory.notes.note import LONGEST_NOTE, Note
from regulars.memory.notes.reflection import summary
from regulars.memory.notes.summarizing import Meter, SummarizerError
from regulars.memory.small_talk import content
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
        """The draft has noted the game's actions already, so those alone are not worth a call."""
        lines = (line for line in draft.window.lines if not line.milestone)
        if any(data_of(line) or (line.type == "chat" and content(line.text)) for line in lines):
            async with self._deadline():
                await _ToolLoop(self._model, draft, meter).run()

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

    def __init__(self, model: MeteredModel, draft: Draft, meter: Meter) -> None:
        self._model, self._draft, self._meter = model, draft, meter
        self._view = View(draft.window)
        self._history: list[Json] = [{"role": "user", "content": self._view.briefing()}]
        self._applied = 0
        self._left_out = left_out_of(line.hearing for line in draft.window.lines)
        self._quest_lines = {line.ref for line in draft.window.lines if line.quest}
        self._quest_lines.update(ref for note in draft.notes if note.kind == "quest" for ref in note.sources)

    async def run(self) -> None:
        for rounds in range(1, MOST_ROUNDS + 1):
            if await self._round():
                return
            if rounds == MOST_IDLE_ROUNDS and not self._applied:
                break
        raise SummarizerError(f"The model had not finished after {rounds} rounds, with {self._applied} valid calls.")

    async def _round(self) -> bool:
        """Whether the model has finished."""
        reply = await self._model.ask(prompts.COMPACT, self._history, self._meter, tools.DEFINITIONS)
        if not reply.calls and not reply.unfinished:
            if not self._applied:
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
        except UpdateError as error:
            return ToolResult(call.id, str(error), is_error=True)
        return ToolResult(call.id, "Done.", is_error=False)

    def _apply(self, update: Update) -> None:
        if update.kind == "quest" and not update.details and self._quest_lines.intersection(update.cites):
            return  # The game's own record of this quest stands. An error would only cost another round.
        note = self._draft.apply(update)
        if self._left_out:  # A model's note may draw on any line of its window, whichever it cites.
            hearings = tuple(each.leaving_out(self._left_out) for each in note.hearings)
            self._draft.notes[-1] = replace(note, hearings=hearings)
