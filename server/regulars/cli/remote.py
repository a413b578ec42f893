"""Posts recorded events to a service on another machine."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import count

import httpx
import orjson

from regulars.backoff import Backoff, retry_after_s
from regulars.errors import Problem
from regulars.files.replays import Recorded
from regulars.services.admin.replay import Post

BACKOFF = Backoff(first_s=0.5, longest_s=15)
RETRIES = 6  # Together, the waits are longer than a restart takes.
_TRANSIENT = (408, 429, 500, 502, 503, 504)


@asynccontextmanager
async def remote_post(url: str, key: str) -> AsyncIterator[Post]:
    address = _events_address(url)
    if not (key.isascii() and key.isprintable()):
        raise Problem("bad_key", "The key has characters that no key has. Copy it again.")
    headers = {"Authorization": f"Bearer {key.strip()}", "Content-Type": "application/json"}
    is_local = address.host in ("127.0.0.1", "localhost", "::1")  # A proxy could not reach it.
    async with httpx.AsyncClient(headers=headers, timeout=60, trust_env=not is_local) as client:
        yield _Sender(client, address).post


def _events_address(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        address = httpx.URL(url.strip().rstrip("/").removesuffix("/v1/events") + "/v1/events")
        if address.scheme in ("http", "https") and address.host and (address.port or 0) < 2**16:
            return address
    raise Problem("bad_url", "--url should look like https://memory.example.com or http://127.0.0.1:8080.")


class _Sender:
    def __init__(self, client: httpx.AsyncClient, address: httpx.URL) -> None:
        self._client, self._address = client, address
        # An event needs an id for a retry to be harmless.
        self._spare_ids = map(f"replay-{secrets.token_hex(6)}-{{}}".format, count(1))
        self._reached = False

    async def post(self, batch: Sequence[Recorded]) -> int:
        events = [each.raw | {"id": each.event.id or next(self._spare_ids)} for each in batch]
        try:
            response = await self._send(orjson.dumps({"server_id": batch[0].server, "events": events}))
            return _accepted(response)
        except Problem as problem:
            raise Problem(problem.code, f"Stopped at line {batch[0].line}. {problem.message}") from None

    async def _send(self, body: bytes) -> httpx.Response:
        # A wrong address should not take half a minute to show.
        for failures in range(RETRIES if self._reached else 3):
            asked_s = 0.0
            with suppress(httpx.RequestError):
                response = await self._client.post(self._address, content=body)
                self._reached = True
                if response.status_code not in _TRANSIENT:
                    return response
                asked_s = retry_after_s(response.headers.get("retry-after"))
            await asyncio.sleep(BACKOFF.wait_s(failures, asked_s))
        try:
            return await self._client.post(self._address, content=body)
        except httpx.RequestError as error:
            reason = str(error) or "it took too long"
            raise Problem("no_service", f"{self._address.host} does not answer ({reason}). Check --url.") from None


def _accepted(response: httpx.Response) -> int:
    try:
        answer = orjson.loads(response.content)
        if response.is_success and not answer["rejected"]:
            return int(answer["accepted"])
        error = (answer["rejected"][0] if response.is_success else answer)["error"]
        raise Problem(str(error["code"]), f"The service says: {error['message']}")
    except (ValueError, LookupError, TypeError):
        raise Problem("no_service", f"The answer ({response.status_code}) is not from Regulars. Check --url.") from None
