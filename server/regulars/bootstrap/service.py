"""The HTTP service as a running thing: its socket, its server and its jobs."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from regulars.bootstrap import worker_jobs
from regulars.errors import Problem
from regulars.http.app import create_app
from regulars.services.expiry import heartbeat
from regulars.services.keys import set_up_default_keys
from regulars.services.runtime import Runtime
from regulars.worker import working

DRAIN_S = 10
KEEP_ALIVE_S = 75  # Longer than a proxy's, so that it is never we who close a connection that is about to be used.


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop the program that has it, or choose another with --port."
        else:
            message = f"Cannot listen on {host}, port {port}. Check --host and --port."
        raise Problem("cannot_listen", message) from error


@asynccontextmanager
async def serving(runtime: Runtime, listener: socket.socket, with_worker: bool) -> AsyncIterator[None]:
    """On the way out, requests under way are answered first."""
    await set_up_default_keys(runtime.database, runtime.settings)
    config = uvicorn.Config(
        create_app(runtime),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=KEEP_ALIVE_S,
        timeout_graceful_shutdown=DRAIN_S,
    )
    server, beat = _Server(config), heartbeat(runtime.database)
    await beat.step()
    async with working([beat, *(worker_jobs(runtime) if with_worker else ())]):
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            await task


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the caller's, who has more to stop than this server."""
        yield
