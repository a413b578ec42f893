"""The connection pool. A database that is away is a `Problem` with status 503."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import asyncpg
import orjson

from regulars.errors import Problem

if TYPE_CHECKING:
    Link: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Link = asyncpg.Connection

OLDEST_VERSION = 15
CONNECT_S = 10.0
WAIT_FOR_A_CONNECTION_S = 3.0
STATEMENT_S = 60.0
TRIES = 5

# Hot statements look up keys. One plan serves them all, and it must not be a scan chosen while the table was empty.
_PLANNER = {"plan_cache_mode": "force_generic_plan", "enable_seqscan": "off", "jit": "off"}
_AWAY = (
    ConnectionError,
    TimeoutError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.ReadOnlySQLTransactionError,  # A primary that has become a standby.
)
_CANNOT_CONNECT = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
_Result = TypeVar("_Result")


def unavailable() -> Problem:
    return Problem("database_unavailable", "The database is not answering. Try again shortly.", 503, retry_after=2)


class Database:
    def __init__(self, url: str, behind_pooler: bool, size: int) -> None:
        self.url, self.behind_pooler, self.size = url, behind_pooler, size
        self._pool = asyncpg.create_pool(min_size=0, max_size=size, connect=self._connect, reset=_leave_as_is)

    @classmethod
    @asynccontextmanager
    async def open(cls, url: str, size: int) -> AsyncIterator["Database"]:
        database = cls(url, await _is_behind_pooler(url), size)
        await database._pool
        try:
            yield database
        finally:
            try:
                await asyncio.wait_for(database._pool.close(), WAIT_FOR_A_CONNECTION_S)
            except _CANNOT_CONNECT:
                database._pool.terminate()

    @asynccontextmanager
    async def link(self) -> AsyncIterator[Link]:
        """A connection on which each statement commits by itself."""
        try:
            pooled = await self._pool.acquire(timeout=WAIT_FOR_A_CONNECTION_S)
        except _CANNOT_CONNECT as error:
            raise unavailable() from error
        try:
            yield cast(Link, pooled)
        except _AWAY as error:
            raise unavailable() from error
        except (OSError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
            if _is_lost(cast(Link, pooled)):
                raise unavailable() from error
            raise
        finally:
            try:
                await self._pool.release(pooled, timeout=WAIT_FOR_A_CONNECTION_S)
            except _CANNOT_CONNECT:
                await self._pool.expire_connections()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Link]:
        async with self.link() as link, link.transaction():
            yield link

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Link]:
        """Reads that all see the same moment."""
        async with self.link() as link, link.transaction(isolation="repeatable_read", readonly=True):
            yield link

    async def atomically(self, work: Callable[[Link], Awaitable[_Result]]) -> _Result:
        """Runs `work` in a transaction, and again if it loses a deadlock."""
        for attempt in range(TRIES):
            try:
                async with self.transaction() as link:
                    return await work(link)
            except asyncpg.TransactionRollbackError:
                await asyncio.sleep(random.uniform(0, 0.05 * attempt))
        raise Problem("database_busy", "Other work holds the same rows. Try again shortly.", 503, retry_after=1)

    async def ping(self) -> None:
        async with self.link() as link:
            await link.execute("select 1", timeout=WAIT_FOR_A_CONNECTION_S)

    async def _connect(self, *_: Any, **options: Any) -> Link:
        if self.behind_pooler:
            # Each transaction may get another session, so nothing can be kept in one.
            options["statement_cache_size"] = 0
        else:
            options |= {"server_settings": _PLANNER, "max_cached_statement_lifetime": 0, "statement_cache_size": 256}
        link: Link = await asyncpg.connect(self.url, timeout=CONNECT_S, command_timeout=STATEMENT_S, **options)
        await link.set_type_codec("jsonb", schema="pg_catalog", format="binary", encoder=_to_jsonb, decoder=_from_jsonb)
        return link


def _to_jsonb(value: Any) -> bytes:
    return b"\x01" + orjson.dumps(value, default=list)


def _from_jsonb(raw: bytes) -> Any:
    return orjson.loads(raw[1:])


async def _leave_as_is(_: Any) -> None:
    """No session state is ever set, so the pool's reset query would be a wasted round trip."""


def _is_lost(link: Link) -> bool:
    try:
        return link.is_closed()
    except asyncpg.InterfaceError:  # The pool has already taken it back.
        return True


async def _is_behind_pooler(url: str) -> bool:
    """Also the first contact, so it says plainly what is wrong with the URL."""
    try:
        link = await asyncpg.connect(url, timeout=CONNECT_S, statement_cache_size=0)
    except (*_CANNOT_CONNECT, ValueError, OverflowError) as error:
        raise Problem("no_database", f"Cannot use the database: {_why(error)}. Check REGULARS_DATABASE_URL.") from None
    try:
        if (major := link.get_server_version().major) < OLDEST_VERSION:
            raise Problem("old_database", f"This is PostgreSQL {major}; Regulars needs {OLDEST_VERSION} or later.")
        if (encoding := link.get_settings().server_encoding) != "UTF8":
            raise Problem("wrong_encoding", f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")
        # A pooler announces a process id of its own making.
        return bool(await link.fetchval("select pg_backend_pid()") != link.get_server_pid())
    finally:
        await link.close()


def _why(error: Exception) -> str:
    if isinstance(error, asyncpg.PostgresError):
        return str(error).splitlines()[0]
    if isinstance(error, ValueError | OverflowError):  # Their text can quote a piece of the password.
        return "its URL is malformed (signs such as @ or # in a password must be percent-encoded)"
    return "nothing answers as PostgreSQL at that host and port"
