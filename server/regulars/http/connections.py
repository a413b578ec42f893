"""Limits on clients' connections, which uvicorn leaves to a proxy. Many who run Regulars have none."""

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from regulars.wire.body import MOST_BYTES

KEEP_ALIVE_S = 130  # Longer than a proxy's, so that we never close a connection that it is about to use.
LONGEST_HEAD = 64 * 1024
_HEAD_TOO_LONG = b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\nThe URL and headers are over 64 KiB."


class Clients:
    """The open connections. Give uvicorn `connect` as its `http` protocol, and `serve` as its application."""

    def __init__(self, app: ASGIApp, most: int, timeout_s: float) -> None:
        self._app, self._most, self._timeout_s = app, most, timeout_s
        self.open: set[_Client] = set()

    def connect(self, app_state: dict[str, Any], **options: Any) -> asyncio.Protocol:
        return _Client(self, app_state, options)

    def add(self, client: "_Client") -> None:
        if len(self.open) >= self._most:
            # Several at a time, so that a flood of connections does not mean a sort for each.
            for idle in sorted(self.open, key=lambda each: (each.requests > 0, each.since))[: self._most // 50 + 1]:
                idle.drop()
        self.open.add(client)

    async def serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        with scope["state"]["client"].request(Headers(scope=scope)):
            await self._app(scope, receive, send)

    async def drop_stalled(self) -> None:
        """Drop the clients that have stalled in sending their headers, or in reading their answer."""
        for client in [each for each in self.open if each.has_stalled(self._timeout_s)]:
            client.drop()


class _Client(asyncio.Protocol):
    """One connection. It passes everything on to uvicorn's protocol, and watches the times and sizes."""

    def __init__(self, clients: Clients, app_state: dict[str, Any], options: dict[str, Any]) -> None:
        self._clients = clients
        self._http: asyncio.Protocol = cast(Any, AutoHTTPProtocol)(app_state=app_state | {"client": self}, **options)
        self.requests = 0  # In progress.
        self.since = self._last_read = time.monotonic()
        self._is_resting = False  # Between requests, with nothing of the next one sent.
        self._bytes_allowed: float = LONGEST_HEAD  # Until the next request's headers have ended.
        self._unsent = 0

    @contextmanager
    def request(self, headers: Headers) -> Iterator[None]:
        body = math.inf if "transfer-encoding" in headers else int(headers.get("content-length", 0))
        self.requests, self.since, self._bytes_allowed = self.requests + 1, time.monotonic(), LONGEST_HEAD + body
        try:
            yield
        finally:
            self.requests, self.since, self._is_resting = self.requests - 1, time.monotonic(), True
            if body == math.inf and not self.requests:  # The rest of a body that was refused may still come.
                self._bytes_allowed = LONGEST_HEAD + MOST_BYTES

    def has_stalled(self, timeout_s: float) -> bool:
        now = time.monotonic()
        if (unsent := self._transport.get_write_buffer_size()) != self._unsent:
            self._unsent, self._last_read = unsent, now
        if unsent:
            return now - self._last_read > timeout_s
        return not self.requests and now - self.since > (KEEP_ALIVE_S if self._is_resting else timeout_s)

    def drop(self) -> None:
        self._clients.open.discard(self)
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._clients.add(self)
        self._http.connection_made(transport)

    def connection_lost(self, error: Exception | None) -> None:
        self._clients.open.discard(self)
        self._http.connection_lost(error)

    def data_received(self, data: bytes) -> None:
        if self._is_resting:
            self._is_resting, self.since = False, time.monotonic()
        self._http.data_received(data)
        self._bytes_allowed -= len(data)
        if self._bytes_allowed < 0:  # Not yet: if the headers ended in this data, their request is about to begin.
            asyncio.get_running_loop().call_soon(self._refuse_long_head)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def _refuse_long_head(self) -> None:
        if self._bytes_allowed < 0 and not self._transport.is_closing():
            self._transport.write(b"" if self.requests else _HEAD_TOO_LONG)
            self._transport.close()
