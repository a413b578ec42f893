"""One call to the model, with every way in which it can go wrong turned into a `SummarizerError`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import anthropic
import orjson
from anthropic.types import Message, MessageParam, ToolParam

from regulars.memory.notes.summarizing import Meter, SummarizerError

_NUL = re.compile(rb"(?<!\\)\\u0000")
_MOST_TOKENS = 4096
_LONGEST_WAIT_S = 120
_USABLE_STOPS = ("end_turn", "tool_use", "stop_sequence", "pause_turn", "schema_enforcement_failed")
_BAD_STOPS = {
    "max_tokens": "The model's answer was cut short.",
    "refusal": "The model refused this window.",
    "model_context_window_exceeded": "The window did not fit the model's context. Give it at least 16,000 tokens.",
}
# The service's own message is left out, because it can quote the request.
_ADVICE = {
    400: "Check the account's credit, and that the model takes tools and has room for 16,000 tokens.",
    401: "Check ANTHROPIC_API_KEY.",
    402: "Check the account's billing.",
    403: "Check that ANTHROPIC_API_KEY may use this model.",
    404: "Check REGULARS_MODEL and ANTHROPIC_BASE_URL, which does not end in /v1.",
    413: "The request was too large for it.",
    429: "Its rate limit was reached.",
}


class Model:
    def __init__(self, name: str, api_key: str, base_url: str, seconds: float) -> None:
        self.name = name
        # Retries belong to the compactor, which waits without holding a lease.
        self._client = anthropic.AsyncAnthropic(api_key=api_key, base_url=base_url, max_retries=0, timeout=seconds)

    async def ask(
        self, system: str, history: Sequence[MessageParam], meter: Meter, tools: Sequence[ToolParam] = ()
    ) -> Message:
        call: dict[str, Any] = {}
        if meter.trace is not None:
            call["sent"] = history[-1] if history[-1]["role"] == "user" else None
            meter.trace.append(call)
        meter.calls += 1
        reply = _checked(await self._send(system, history, tools, call))
        _count(reply, meter)
        if meter.trace is not None:
            call["received"] = reply.to_dict(mode="json", warnings=False)
        if reply.stop_reason not in _USABLE_STOPS:
            raise SummarizerError(_BAD_STOPS.get(str(reply.stop_reason), "The model stopped for an unknown reason."))
        return reply

    async def close(self) -> None:
        await self._client.close()

    async def _send(
        self, system: str, history: Sequence[MessageParam], tools: Sequence[ToolParam], call: dict[str, Any]
    ) -> object:
        try:
            return await self._client.messages.create(
                model=self.name,
                max_tokens=_MOST_TOKENS,
                # The mark caches all that comes before it: the tools and this prompt, which never change.
                system=[{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
                tools=tools or anthropic.omit,
                messages=history,
            )
        except anthropic.APIStatusError as error:
            call["error"] = error.message[:2000]
            raise _refused(error) from None
        except anthropic.APIConnectionError:
            message = "The model's service did not answer. Check ANTHROPIC_BASE_URL and the network."
            raise SummarizerError(message, outage=True) from None
        except (anthropic.APIError, ValueError):  # The body was not JSON.
            return None


def _refused(error: anthropic.APIStatusError) -> SummarizerError:
    status, wait_s = error.status_code, 0
    with suppress(ValueError):
        wait_s = min(int(error.response.headers.get("retry-after", "")), _LONGEST_WAIT_S)
    advice = _ADVICE.get(status, "It may be overloaded or down.")
    return SummarizerError(f"The model's service answered {status}. {advice}", outage=status != 413, wait_s=wait_s)


def _checked(reply: object) -> Message:
    """The SDK does not validate what it receives."""
    if isinstance(reply, Message) and isinstance(reply.content, list) and all(map(_is_whole, reply.content)):
        with suppress(TypeError, ValueError):  # Half a character, or a NUL, cannot be stored.
            if not _NUL.search(orjson.dumps(reply.to_dict(warnings=False))):
                return reply
    raise SummarizerError("The answer was not a model's. Check ANTHROPIC_BASE_URL, and any proxy.", outage=True)


def _is_whole(block: object) -> bool:
    needed = {"text": ("text",), "tool_use": ("id", "name")}.get(str(getattr(block, "type", "")), ("type",))
    return all(isinstance(getattr(block, field, None), str) for field in needed)


def _count(reply: Message, meter: Meter) -> None:
    def used(field: str) -> int:
        count = getattr(reply.usage, field, 0)
        return count if isinstance(count, int) and count > 0 else 0

    meter.input_tokens += used("input_tokens") + used("cache_creation_input_tokens")
    meter.output_tokens += used("output_tokens")
    meter.cached_tokens += used("cache_read_input_tokens")
