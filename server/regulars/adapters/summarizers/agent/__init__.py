"""The summarizer that is a tool-using agent, on Anthropic's API or any server that speaks it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from anthropic.types import MessageParam, ToolResultBlockParam, ToolUseBlock

from regulars.adapters.summarizers.agent import prompts, tools
from regulars.adapters.summarizers.agent.model import Model
from regulars.adapters.summarizers.agent.view import View, story_of
from regulars.memory.notes.draft import Draft, UpdateError
from regulars.memory.notes.note import LONGEST_NOTE, Note
from regulars.memory.notes.reflection import summary
from regulars.memory.notes.summarizing import Meter, SummarizerError
from regulars.memory.small_talk import content

MOST_ROUNDS, MOST_IDLE_ROUNDS, MOST_NOTES = 6, 3, 60


class Claude:
    name = "claude"
    most_lines = 60
    most_characters = 12_000
    uses_model = True

    def __init__(self, model: Model, seconds: float) -> None:
        self._model = model
        self.seconds = seconds

    async def compact(self, draft: Draft, meter: Meter) -> None:
        if any(content(line.text) or line.data for line in draft.window.lines if not line.milestone):
            async with self._deadline():
                await _Agent(self._model, draft, meter).run()

    async def roll_up(self, parts: Sequence[Note], meter: Meter) -> Note:
        async with self._deadline():
            reply = await self._model.ask(prompts.ROLL_UP, [{"role": "user", "content": story_of(parts)}], meter)
        story = " ".join(" ".join(block.text for block in reply.content if block.type == "text").split())
        if reply.stop_reason != "end_turn" or not 0 < len(story) <= 2 * LONGEST_NOTE or "\0" in story:
            raise SummarizerError("The model's summary was empty, unfinished or too long.")
        return summary(parts, story)

    async def close(self) -> None:
        await self._model.close()

    @asynccontextmanager
    async def _deadline(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.seconds):
                yield
        except TimeoutError:
            message = f"The model took over {self.seconds:g} s. For a slow one, raise REGULARS_SUMMARIZER_TIMEOUT_S."
            raise SummarizerError(message, outage=True) from None


class _Agent:
    """One window's talk with the model. The history is only ever appended to, as newer models require."""

    def __init__(self, model: Model, draft: Draft, meter: Meter) -> None:
        self._model, self._draft, self._meter = model, draft, meter
        self._view = View(draft.window)
        self._history: list[MessageParam] = [{"role": "user", "content": self._view.briefing()}]
        self._applied = 0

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
        if reply.stop_reason == "schema_enforcement_failed":
            return False  # None of its calls can be trusted, so it is asked again.
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls and reply.stop_reason != "pause_turn":
            if not self._applied:
                raise SummarizerError("The model made no valid tool call. Choose one that can.", hopeless=True)
            return True
        if reply.content:
            self._history.append({"role": "assistant", "content": reply.content})
        results = [self._answer(call) for call in calls]
        if results:
            self._history.append({"role": "user", "content": results})
        return any(call.name == tools.FINISH for call in calls) and not any(each["is_error"] for each in results)

    def _answer(self, call: ToolUseBlock) -> ToolResultBlockParam:
        try:
            if call.name != tools.FINISH:
                if self._applied >= MOST_NOTES:
                    raise UpdateError(f"That is enough notes for one window. Call {tools.FINISH}.")
                self._draft.apply(tools.read(call.name, call.input, self._view))
                self._applied += 1
        except UpdateError as error:
            return {"type": "tool_result", "tool_use_id": call.id, "content": str(error), "is_error": True}
        return {"type": "tool_result", "tool_use_id": call.id, "content": "Done.", "is_error": False}
