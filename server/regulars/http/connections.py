"""Limits on clients' connections, which uvicorn leaves to a proxy. Many who run Regulars have none."""

import asyncio
import time
from collections.abc import Collection
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

KEEP_ALIVE_S = 130  # Longer than a proxy's, so that we never close a connection that it is about to use.
LONGEST_HEAD = 64 * 1024


class LimitedProtocol(HttpToolsProtocol):
    """One client's connection. It keeps the times that `close_stalled` checks, which is cheaper than a timer each.

    This extends a class that uvicorn may change, so pyproject.toml allows only the versions that have been tested.
    """

    def __init__(self, *arguments: Any, most: int, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._most = most
        self._since = self._wrote = time.monotonic()
        self._idle, self._in_head = False, True
        self._head_bytes = self._unsent = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        if len(self.connections) >= self._most:
            _make_room(self.connections)
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if self._idle:
            self._idle, self._since = False, time.monotonic()
        super().data_received(data)
        if self._in_head:
            self._head_bytes += len(data)
            if self._head_bytes > LONGEST_HEAD and not self.transport.is_closing():
                self.send_400_response("The URL and headers are over 64 KiB.")

    def on_message_begin(self) -> None:
        self._in_head, self._head_bytes = True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._in_head, self._since = False, time.monotonic()
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self.scope["body_has_arrived"] = True  # type: ignore[typeddict-unknown-key]
        if self.cycle is not None and self.cycle.response_complete:  # Refused before all of its body had come.
            self._idle, self._since = True, time.monotonic()
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._idle, self._since = True, time.monotonic()
        super().on_response_complete()

    def is_overdue(self, now: float, timeout_s: float) -> bool:
        if (unsent := self.transport.get_write_buffer_size()) != self._unsent:
            self._unsent, self._wrote = unsent, now
        if unsent:
            return now - self._wrote > timeout_s
        return not self._has_request() and now - self._since > (KEEP_ALIVE_S if self._idle else timeout_s)

    def priority(self) -> tuple[bool, float]:
        """When there are too many, the lowest go first: those with no request in progress, oldest first."""
        return self._has_request() and not self.cycle.more_body, self._since

    def _has_request(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete


def close_stalled(connections: Collection[Any], timeout_s: float) -> None:
    """Drops clients that have stalled in sending their headers, or in reading their answer."""
    now = time.monotonic()
    for connection in [each for each in connections if each.is_overdue(now, timeout_s)]:
        connection.transport.abort()


def _make_room(connections: set[Any]) -> None:
    """Several at a time, so that a flood of connections does not mean a sort for each."""
    for connection in sorted(connections, key=LimitedProtocol.priority)[: len(connections) // 50 + 1]:
        connections.discard(connection)
        connection.transport.abort()
