"""Runs the HTTP service: its socket, its server and its background jobs."""

import asyncio
import errno
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any, cast

import uvicorn

from regulars.bootstrap import worker_jobs
from regulars.bootstrap.background import in_background, with_connection_quota
from regulars.errors import Problem
from regulars.http.accepting import accept_forever
from regulars.http.admission import third_of
from regulars.http.app import create_app
from regulars.http.connections import KEEP_ALIVE_S, Clients
from regulars.services.admin.activity import saving_context_sizes
from regulars.services.idling import standing_in
from regulars.services.ingest.expiry import heartbeat
from regulars.services.jobs import Job
from regulars.services.keys import set_up_default_keys
from regulars.services.runtime import Runtime
from regulars.tasks import side_task
from regulars.worker import working

DRAIN_S = 26  # The longest that a reply can take.
LOOP_KEEPS_LISTENING = sys.platform != "win32"
# While a thread screens lines, the event loop waits this long to go on after each read or write. The default is 5 ms.
SWITCH_THREADS_S = 0.001
MOST_CONNECTIONS = 4096
OTHER_FILES = 512  # For the database, models, Letta, and connections accepted in one burst.


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # A host name that cannot be encoded is a TypeError.
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop the program that has it, or choose another with --port."
        else:
            message = f"Cannot listen on {host}, port {port}. Check --host and --port."
        raise Problem("cannot_listen", message) from error
    # asyncio does not set this on a socket that it is given, and without it each answer is 40 ms late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@asynccontextmanager
async def serving(runtime: Runtime, listener: socket.socket, with_worker: bool) -> AsyncIterator[None]:
    """Serve until the block ends, then answer the requests in progress."""
    sys.setswitchinterval(SWITCH_THREADS_S)
    await set_up_default_keys(runtime.database, runtime.settings)
    await runtime.voices.load()
    clients = Clients(create_app(runtime), _connection_limit(), runtime.settings.client_timeout_s)
    server, beat = _HttpServer(clients), heartbeat(runtime.database)
    await beat.step()
    sizes = saving_context_sizes(runtime.database, runtime.recall.observers)
    work = with_connection_quota([sizes, *_work(runtime, with_worker)], third_of(runtime.database.size))
    async with in_background(runtime, "serve", [beat, *work]), working([Job("stalled clients", clients.drop_stalled)]):
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            await task


def _work(runtime: Runtime, with_worker: bool) -> list[Job]:
    if with_worker:
        return worker_jobs(runtime)
    return standing_in(runtime.database, worker_jobs(runtime)) if runtime.database.is_neon else []


class _HttpServer(uvicorn.Server):
    def __init__(self, clients: Clients) -> None:
        config = uvicorn.Config(
            clients.serve,
            interface="asgi3",
            http=cast(Any, clients.connect),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=KEEP_ALIVE_S,
            timeout_graceful_shutdown=DRAIN_S,
        )
        super().__init__(config)
        self._protocol = partial(clients.connect, app_state={}, config=config, server_state=self.server_state)
        self._accepting = ExitStack()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets if LOOP_KEEPS_LISTENING else [])
        if sockets and not LOOP_KEEPS_LISTENING:
            sockets[0].listen(self.config.backlog)
            self._accepting.enter_context(side_task(accept_forever(sockets[0], self._protocol)))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._accepting.close()
        await asyncio.sleep(0)  # The accept under way ends before its socket is closed.
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the caller, since it has more to stop than this server."""
        yield


def _connection_limit() -> int:
    """Return how many clients may connect. Each is an open file, so raise that limit, which is 256 on macOS."""
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    wanted, (allowed, most) = MOST_CONNECTIONS + OTHER_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)
    if not 0 <= allowed < wanted:
        return MOST_CONNECTIONS
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < wanted else wanted, most))
    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return max(allowed - OTHER_FILES, allowed // 2)
