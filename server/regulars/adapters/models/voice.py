"""A model as the NPC's voice: Claude, or whatever else serves Anthropic's Messages API."""

import asyncio
import logging
from typing import TYPE_CHECKING

from regulars.backoff import retry_after_s
from regulars.memory.voice.interfaces import MOST_TOKENS, Declined, OnText, Skipped, refusal

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

WHO = "The model's server"


class ModelVoice:
    def __init__(self, model: str, key: str, url: str) -> None:
        self._model, self._key, self._url = model, key, url
        self._client: AsyncAnthropic | None = None

    async def say(self, system: str, message: str, on_text: OnText) -> str:
        client = await self._connected()
        import anthropic
        import httpx2

        try:
            return await self._stream(client, system, message, on_text)
        except anthropic.APIStatusError as error:
            if error.status_code == 200:  # An error in the middle of the stream.
                raise Skipped("unavailable", f"{WHO} broke off its answer.") from None
            wait_s = retry_after_s(error.response.headers.get("retry-after"))
            raise refusal(WHO, error.status_code, wait_s, "ANTHROPIC_API_KEY") from None
        except (anthropic.APIError, httpx2.HTTPError, ValueError) as error:
            if isinstance(error.__cause__, httpx2.ConnectError):
                raise Declined("unavailable", f"{WHO} cannot be reached. Check ANTHROPIC_BASE_URL.") from None
            raise Skipped("unavailable", f"{WHO} broke off its answer.") from None

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def _stream(self, client: "AsyncAnthropic", system: str, message: str, on_text: OnText) -> str:
        text, stop_reason = "", None
        async with await client.messages.create(
            model=self._model,
            max_tokens=MOST_TOKENS,
            system=system,
            messages=[{"role": "user", "content": message}],
            stream=True,
        ) as stream:
            async for event in stream:
                if event.type == "content_block_delta" and event.delta.type == "text_delta":
                    text += event.delta.text
                    on_text(event.delta.text)
                elif event.type == "message_delta":
                    stop_reason = event.delta.stop_reason
        if stop_reason is None:
            raise Skipped("unavailable", f"{WHO} broke off its answer.")
        if stop_reason == "refusal":
            raise Skipped("no_answer", "The model declined to answer.")
        return text

    async def _connected(self) -> "AsyncAnthropic":
        if self._client is None:
            # The SDK is large and slow to load: only a process that speaks pays for it, and not on the event loop.
            client = await asyncio.to_thread(self._connect)
            self._client = self._client or client
        return self._client

    def _connect(self) -> "AsyncAnthropic":
        from anthropic import AsyncAnthropic

        logging.getLogger("anthropic").setLevel(logging.WARNING)  # At its debug level it logs request bodies.
        return AsyncAnthropic(api_key=self._key, base_url=self._url, max_retries=1)
