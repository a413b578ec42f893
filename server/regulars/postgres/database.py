"""The connection pool. A database that cannot be reached is a `Problem` with status 503."""

import asyncio
import logging
import socket
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeAlias, TypeVar, cast
from weakref import WeakSet

import asyncpg
import orjson

from regulars.backoff import Backoff
from regulars.errors import Problem
from regulars.fair_semaphore import FairSemaphore
from regulars.postgres.sql import statements
from regulars.postgres.urls import for_asyncpg, is_neons_pooler, is_supabases_direct_address
from regulars.tasks import side_task

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

SQL = statements(__file__)
OLDEST_VERSION = 15
CONNECT_S = 10.0
WAIT_FOR_A_CONNECTION_S = 5.0
CLOSE_S = 2.0
PROBE_AFTER_S = 1.0
PROBE_S = 2.5
STATEMENT_S = 60.0
TRIES = 5
# How long to report a full disk. Small writes can still succeed on one, so they do not show that there is room.
FULL_FOR_S = 10.0
_AFTER_DEADLOCK = Backoff(first_s=0.02, longest_s=0.2)
UNAVAILABLE = "database_unavailable"

log = logging.getLogger(__name__)

# The semaphore that limits the running task's connections, and the owner that it counts as. None is no limit.
connection_quota: ContextVar[tuple[FairSemaphore, str] | None] = ContextVar("connection_quota", default=None)

# Frequent statements look up keys. Their cached plan must not be a scan that was chosen while the table was empty.
# A generic plan takes `limit $n` for a tenth of the table, and would start parallel workers to read one page.
_PLANNER = {"enable_seqscan": "off", "jit": "off", "max_parallel_workers_per_gather": "0"}
_ONE_PLAN = {"plan_cache_mode": "force_generic_plan"}  # Not for Citus, which needs the game to choose a shard.
# Without these, the locks of a machine that has vanished would be held for two hours.
_KEEPALIVES = {"tcp_keepalives_idle": "15", "tcp_keepalives_interval": "5", "tcp_keepalives_count": "3"}
_TRIAL_WRITE = "create temporary table room as select repeat('x', 1000) from generate_series(1, 2000)"
_OUTAGE = (
    ConnectionError,
    TimeoutError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.ReadOnlySQLTransactionError,  # A primary that has become a standby.
)
_CANNOT_CONNECT = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")


class _RollBack(Exception):
    """Leaves a transaction without committing it."""


def unavailable() -> Problem:
    return Problem(UNAVAILABLE, "The database is not answering. Try again shortly.", 503, retry_after=2)


def disk_full() -> Problem:
    message = "The database's disk is full, so nothing new is stored. Enlarge it or free some space, then try again."
    return Problem("disk_full", message, 503, retry_after=5)


class Database:
    def __init__(self, url: str, size: int, behind_pooler: bool, has_citus: bool, is_neon: bool) -> None:
        self.url, self.size, self.behind_pooler, self.has_citus = url, size, behind_pooler, has_citus
        self.is_neon = is_neon
        self._pool = asyncpg.create_pool(min_size=0, max_size=size, connect=self._connect, reset=_skip_reset)
        self._connections: WeakSet[Connection] = WeakSet()
        self._callers = 0
        self._quiet_since = 0.0  # Since when callers have waited with no statement finishing.
        self._hangs = self._outage_reported = False
        self._full_at: float | None = None  # When a write last failed for lack of room, until there is room again.

    @classmethod
    @asynccontextmanager
    async def open(cls, url: str, size: int) -> AsyncIterator["Database"]:
        url = for_asyncpg(url)
        database = cls(url, size, *await _inspect(url))
        await database._pool
        try:
            yield database
        finally:
            try:
                await asyncio.wait_for(database._pool.close(), CLOSE_S)
            except _CANNOT_CONNECT:
                database._pool.terminate()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """Lend a connection on which each statement commits by itself."""
        if quota := connection_quota.get():
            await quota[0].acquire(quota[1])
        if not self._callers:
            self._quiet_since = time.monotonic()
        self._callers += 1
        connection = None
        try:
            yield (connection := await self._acquire())
            self._note_success()
        except (asyncpg.DiskFullError, asyncpg.InternalServerError) as error:
            # Citus passes on the message of a worker's failed insert, but not its code.
            if not isinstance(error, asyncpg.DiskFullError) and "No space left on device" not in str(error):
                raise
            if self._full_at is None:
                log.error("The database's disk is full. Writes get 503 until there is room.")
            self._full_at = time.monotonic()
            raise disk_full() from error
        except _OUTAGE as error:
            raise unavailable() from error
        except (OSError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
            if connection is not None and _is_lost(connection):
                raise unavailable() from error
            raise
        finally:
            self._callers -= 1
            if quota:
                quota[0].release(quota[1])
            if connection is not None:
                await self._release(connection)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            yield connection

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """Lend a connection whose reads all see the same moment."""
        async with self.connection() as connection, connection.transaction(isolation="repeatable_read", readonly=True):
            yield connection

    async def call(
        self,
        work: Callable[Concatenate[Connection, _Given], Awaitable[_Result]],
        /,
        *args: _Given.args,
        **kwargs: _Given.kwargs,
    ) -> _Result:
        """Lend a connection to one function, as its first argument. Each statement commits by itself."""
        async with self.connection() as connection:
            return await work(connection, *args, **kwargs)

    async def atomically(
        self, work: Callable[[Connection], Awaitable[_Result]], *, dry_run: bool = False, on: Connection | None = None
    ) -> _Result:
        """Run `work` in a transaction, and again if it loses a deadlock. A dry run is rolled back."""
        for attempt in range(TRIES):
            try:
                with suppress(_RollBack):
                    async with nullcontext(on) if on else self.connection() as connection, connection.transaction():
                        result = await work(connection)
                        if dry_run:
                            raise _RollBack
                return result
            except asyncpg.TransactionRollbackError:
                await asyncio.sleep(_AFTER_DEADLOCK.wait_s(attempt))
        raise Problem("database_busy", "Other work holds the same rows. Try again shortly.", 503, retry_after=1)

    async def connect_apart(self) -> Connection:
        """Open a connection outside the pool, which the caller closes."""
        try:
            return await self._connect()
        except _CANNOT_CONNECT as error:
            raise unavailable() from error

    async def ping(self) -> None:
        """Raise a Problem unless the database answers and, as far as this process knows, has room."""
        if self._full_at is not None:
            if time.monotonic() < self._full_at + FULL_FOR_S:
                raise disk_full()
            await self.require_room()
        async with self.connection() as connection:
            await connection.execute("select 1", timeout=WAIT_FOR_A_CONNECTION_S)

    async def require_room(self) -> None:
        """Write two megabytes and take them back. A process that is not ready gets no events to find out with."""
        # The database user may not be allowed to make temporary tables.
        with suppress(asyncpg.InsufficientPrivilegeError):
            await self.atomically(lambda connection: connection.execute(_TRIAL_WRITE), dry_run=True)
        if self._full_at is not None and time.monotonic() >= self._full_at + FULL_FOR_S:
            self._full_at = None
            log.info("The database's disk has room again.")

    async def watch(self) -> None:
        """Tell a database that hangs from a statement that is slow, by asking on a new connection.

        While it hangs, open connections are closed, so their callers get 503, and new callers are refused at once.
        """
        if not (self._hangs or (self._callers and time.monotonic() > self._quiet_since + PROBE_AFTER_S)):
            return
        asked = time.monotonic()
        if await _answers(self.url):
            self._hangs, self._quiet_since = False, time.monotonic()
        elif self._quiet_since < asked:
            self._hangs = True
            self._report_outage("it does not answer")
            for connection in list(self._connections):
                connection.terminate()

    async def _acquire(self) -> Connection:
        if self._hangs:
            raise unavailable()
        try:
            async with asyncio.timeout(WAIT_FOR_A_CONNECTION_S):
                return cast(Connection, await self._pool.acquire())
        except _CANNOT_CONNECT as error:
            raise unavailable() from error

    async def _release(self, connection: Connection) -> None:
        with suppress(*_CANNOT_CONNECT):  # The pool has then closed it.
            await self._pool.release(cast(Any, connection), timeout=CLOSE_S)

    def _note_success(self) -> None:
        self._quiet_since = time.monotonic()
        if self._outage_reported and not self._hangs:
            self._outage_reported = False
            log.info("The database is back.")

    def _report_outage(self, why: str) -> None:
        if not self._outage_reported:
            self._outage_reported = True
            log.warning("The database is away: %s. Callers get 503 until it is back.", why)

    async def _connect(self, *_: Any, **options: Any) -> Connection:
        if self.behind_pooler:
            # Each transaction may get another session, so nothing can be kept in one.
            options["statement_cache_size"] = 0
        else:
            options |= {"max_cached_statement_lifetime": 0, "statement_cache_size": 256}
            options["server_settings"] = _PLANNER | _KEEPALIVES | ({} if self.has_citus else _ONE_PLAN)
        try:
            if self._hangs:  # This also turns away callers who were already waiting for the pool.
                raise TimeoutError
            connection: Connection = await asyncpg.connect(
                self.url, timeout=CONNECT_S, command_timeout=STATEMENT_S, **options
            )
        except _CANNOT_CONNECT as error:
            self._report_outage(_why(error, self.url))
            raise
        self._connections.add(connection)
        await connection.set_type_codec(
            "jsonb", schema="pg_catalog", format="binary", encoder=_to_jsonb, decoder=_from_jsonb
        )
        if self.is_neon and (wanted := options.get("server_settings")):  # Its proxy drops those sent at the start.
            await connection.execute(SQL["configure"], list(wanted), list(wanted.values()))
        if self.has_citus:
            await _learn_types(connection)
        return connection


async def _learn_types(connection: Connection) -> None:
    """Have asyncpg look up all array types now. Each lookup takes over a second while Citus hides its shards."""
    async with connection.transaction():
        await connection.execute(SQL["show_shards"])
        columns = ", ".join(f"null::{name}" for (name,) in await connection.fetch(SQL["array_types"]))
        await connection.fetch(f"select {columns}")


def _to_jsonb(value: Any) -> bytes:
    return b"\x01" + orjson.dumps(value, default=list)


def _from_jsonb(raw: bytes) -> Any:
    return orjson.loads(raw[1:])


async def _skip_reset(_: Any) -> None:
    """Skip the pool's reset query. No session state is ever set, so it would be a wasted round trip."""


def _is_lost(connection: Connection) -> bool:
    try:
        return connection.is_closed()
    except asyncpg.InterfaceError:  # The pool has already taken it back.
        return True


async def _answers(url: str) -> bool:
    with side_task(_probe(url)) as probe:
        # In small steps, so that time in which this process was itself held up does not count against the database.
        for _ in range(round(PROBE_S / 0.1)):
            await asyncio.wait([probe], timeout=0.1)
            if probe.done():
                return probe.result()
        return False


async def _probe(url: str) -> bool:
    try:
        connection = await asyncpg.connect(url, statement_cache_size=0)
        try:
            await connection.execute("select 1")  # A pooler lets one connect with no database behind it.
            await connection.close()
        finally:
            connection.terminate()
    except (asyncpg.TooManyConnectionsError, asyncpg.InvalidAuthorizationSpecificationError):
        return True  # A refusal, but from a database on which open connections still work.
    except _CANNOT_CONNECT:
        return False
    return True


async def _inspect(url: str) -> tuple[bool, bool, bool]:
    """Tell whether it is behind a pooler, has Citus, and is Neon. As the first contact, it explains a bad URL."""
    try:
        connection = await asyncpg.connect(url, timeout=CONNECT_S, statement_cache_size=0)
    except (*_CANNOT_CONNECT, ValueError, OverflowError) as error:
        message = f"Cannot use the database: {_why(error, url)}. Check REGULARS_DATABASE_URL."
        raise Problem("no_database", message) from None
    try:
        if (major := connection.get_server_version().major) < OLDEST_VERSION:
            raise Problem("old_database", f"This is PostgreSQL {major}; Regulars needs {OLDEST_VERSION} or later.")
        if (encoding := connection.get_settings().server_encoding) != "UTF8":
            raise Problem("wrong_encoding", f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")
        ((pid, has_citus, is_neon),) = await connection.fetch(SQL["inspect"])
        # A pooler announces a process id of its own making. So does Neon's proxy, with or without a pooler.
        return is_neons_pooler(url) if is_neon else pid != connection.get_server_pid(), has_citus, is_neon
    finally:
        await connection.close()


def _why(error: Exception, url: str) -> str:
    if isinstance(error, asyncpg.PostgresError):
        return str(error).splitlines()[0]
    if isinstance(error, ssl.SSLCertVerificationError):  # This and the next are also ValueErrors.
        return (
            f"its certificate is not trusted ({error.verify_message.rstrip('.')}). If its host has a certificate "
            "authority of its own, as Supabase has, download that certificate and give its path as sslrootcert"
        )
    if isinstance(error, asyncpg.ClientConfigurationError) and "root certificate" in str(error):
        return "this sslmode needs sslrootcert, which is `system` or the path of the host's certificate"
    if isinstance(error, ssl.SSLError | FileNotFoundError | PermissionError) and "sslrootcert=" in url:
        return "no secure connection could be made. See that sslrootcert is the path of a readable certificate"
    if isinstance(error, OSError) and is_supabases_direct_address(url):
        return "Supabase's direct address does not answer. It needs IPv6, so use the URL of its Session pooler"
    if isinstance(error, socket.gaierror):
        return "its host name was not found"
    if isinstance(error, ValueError | OverflowError):  # The messages of these errors can quote a piece of the password.
        return "its URL is malformed (signs such as @ or # in a password must be percent-encoded)"
    return "nothing answers as PostgreSQL at that host and port"
