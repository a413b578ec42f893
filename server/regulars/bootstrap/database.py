"""Opens the external database, or else the embedded one, and migrates it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from regulars.errors import Problem
from regulars.postgres.database import Database
from regulars.postgres.embedded import Embedded
from regulars.postgres.migrate import migrate, pending, read_migrations, seconds_needed
from regulars.services.jobs import Job
from regulars.settings import Settings
from regulars.worker import working

WORTH_A_WARNING_S = 5

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_database(settings: Settings, stop: asyncio.Event | None = None) -> AsyncIterator[Database]:
    """Open the database and migrate it. Setting `stop` interrupts a migration."""
    async with AsyncExitStack() as stack:
        embedded = Embedded(settings.data_dir)
        if settings.database_url:
            url = settings.database_url.get_secret_value()
        else:
            stack.push_async_callback(asyncio.to_thread, embedded.release)
            url = await asyncio.to_thread(embedded.acquire)
        database = await stack.enter_async_context(Database.open(url, settings.database_connections))
        await _bring_up_to_date(database, None if settings.database_url else embedded, stop or asyncio.Event())
        if not settings.database_url:
            await stack.enter_async_context(working([_restarter(embedded, database)]))
        yield database


async def _bring_up_to_date(database: Database, embedded: Embedded | None, stop: asyncio.Event) -> None:
    known = read_migrations()
    async with database.connection() as connection:
        due = await pending(connection, known)
        if not due:
            return
        seconds = await seconds_needed(connection, due)
    if seconds >= WORTH_A_WARNING_S:
        log.warning(
            "Upgrading the database, which takes up to about %s. You can stop it with Ctrl-C: the data then stays "
            "as it was, and the upgrade begins again at the next start.",
            f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds / 60:.0f} minutes",
        )
    if embedded and len(due) < len(known):
        backup = await asyncio.to_thread(embedded.back_up, f"before-{due[0].version:04}")
        log.info("Backed up the database to %s before migrating it.", backup)
    migration, stopped = asyncio.create_task(migrate(database, known)), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([migration, stopped], return_when=asyncio.FIRST_COMPLETED)
    finally:
        stopped.cancel()
        migration.cancel()  # This also cancels its statement in PostgreSQL, which would otherwise run on.
        await asyncio.wait([migration])
    if migration.cancelled():
        raise Problem("interrupted", "The upgrade of the database was stopped. It begins again at the next start.")
    migration.result()


def _restarter(embedded: Embedded, database: Database) -> Job:
    async def step() -> None:
        if embedded.postmaster() is None:
            log.warning("The embedded database has stopped. Starting it again.")
            await asyncio.to_thread(embedded.acquire)
        database.url = embedded.url()  # A restart, by any process, may have had to take another port.

    return Job("embedded database", step)
