"""A whole game out to a file and back, neither way holding it in memory."""

import asyncio
import re
import zlib
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.metadata import version

import asyncpg
from pydantic import ValidationError

from regulars.errors import Problem
from regulars.files.exports import ExportBatch, ExportWriter, Header, from_a_later_release, read_batches, read_header
from regulars.files.text import TextFile
from regulars.memory.participants import is_player
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import parse_settings
from regulars.postgres.keys import lock_game
from regulars.postgres.repairs import repair_game
from regulars.postgres.tables import EXPORTED
from regulars.postgres.transfer import exports as store
from regulars.services.admin.games import GAME_ID
from regulars.services.privacy.erasure import erase_within, erased_since

Advance = Callable[[int], None]
_BAD_ROWS = (asyncpg.DataError, asyncpg.IntegrityConstraintViolationError, asyncpg.ProgramLimitExceededError)


@dataclass(frozen=True, slots=True)
class Export:
    """A file that has been found whole."""

    file: TextFile
    header: Header
    rows: Counter[str]


@dataclass(frozen=True, slots=True)
class Restored:
    game: str
    taken: datetime
    rows: dict[str, int]  # In the file, by table.
    replaced: bool
    # None after a dry run:
    erased_players: int | None = None  # Those in the file whom this database has erased since.
    keys: int | None = None  # Those that open the game now.


async def export_game(
    database: Database, game: str, writer: ExportWriter, advance: Advance | None = None
) -> AsyncGenerator[bytes, None]:
    """Yield a game's export. This holds one connection until it is closed."""
    async with database.snapshot() as connection:
        taken, counters = await store.begin_export(connection, game)
        yield writer.header(Header(release=version("regulars"), game=game, taken=taken, counters=counters))
        for name, table in EXPORTED.items():
            async for rows in await store.rows_of(connection, game, name):
                yield writer.add(name, table.columns, rows)
                if advance:
                    advance(len(rows))
    yield writer.trailer()


async def zipped(chunks: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
    stream = zlib.compressobj(level=4, wbits=31)
    async with aclosing(chunks):
        async for chunk in chunks:
            yield await asyncio.to_thread(stream.compress, chunk)
    yield stream.flush()


def check_export(file: TextFile) -> Export:
    export = Export(file, read_header(file), Counter())
    unknown = False
    for batch in read_batches(file):
        export.rows[batch.table] += len(batch.rows)
        unknown = unknown or not store.can_restore(batch.table, batch.columns)
    if unknown:
        raise from_a_later_release(file)
    return export


async def restore_game(
    database: Database,
    game: str,
    export: Export,
    *,
    replacing: bool = False,
    dry_run: bool = False,
    erased_in: Collection[str] = (),
    advance: Advance | None = None,
) -> Restored:
    """Restore a game, all or nothing.

    Leave out players who have since been erased from `game`, or from the games `erased_in`.
    """
    if not re.fullmatch(GAME_ID, game):
        raise Problem("bad_request", "A game's id should be 1 to 64 letters, digits, - or _. Choose one with --game.")

    async def begin(connection: Connection) -> Restored:
        if (had_data := await store.has_data(connection, game)) and not replacing:
            message = f"The game {game!r} has data. Choose another --game, or add --replace (over HTTP, replace=true)."
            raise Problem("game_has_data", message, 409)
        return Restored(game, export.header.taken, dict(export.rows), had_data)

    async def work(connection: Connection) -> Restored:
        await lock_game(connection, game)
        done = await begin(connection)
        await store.clear(connection, game)
        # Before any row: a server that goes on posting must not be given an id that the file uses.
        await store.pass_counters(connection, export.header.counters)
        await _load(connection, game, export.file, advance)
        if export.header.regulars_export == 1:
            await store.upgrade_format_1(connection, game)
        await repair_game(connection, game)
        erased = await _erase_again(connection, game, {game, *erased_in}, export.header.taken)
        return replace(done, erased_players=erased, keys=await store.count_keys(connection, game))

    # A dry run goes no further than `begin`, since the rest would keep a live game waiting.
    return await database.atomically(begin if dry_run else work)


async def _load(connection: Connection, game: str, file: TextFile, advance: Advance | None) -> None:
    batches = read_batches(file)
    while batch := await asyncio.to_thread(next, batches, None):
        await _insert(connection, game, file, batch)
        if advance:
            advance(len(batch.rows))
    try:
        for settings in await store.all_settings(connection, game):
            parse_settings(settings)
    except ValidationError:
        raise from_a_later_release(file) from None


async def _insert(connection: Connection, game: str, file: TextFile, batch: ExportBatch) -> None:
    try:
        await store.restore_rows(connection, game, batch.table, batch.columns, batch.rows)
    except asyncpg.UniqueViolationError:
        message = f"The game took events during the restore, or {file.name} has a row twice. Nothing was changed."
        raise Problem("game_has_data", message, 409) from None
    except _BAD_ROWS:
        raise file.fault(batch.line, f"the rows of {batch.table} from here on do not fit their table.") from None


async def _erase_again(connection: Connection, game: str, erased_in: Collection[str], taken: datetime) -> int:
    erased: set[str] = set()
    async for some in await store.participants(connection, game):
        for each in erased_in:
            erased |= await erased_since(connection, each, filter(is_player, some), taken)
    for player in sorted(erased):
        await erase_within(connection, game, player)
    return len(erased)
