"""Silent servers, and event ids that need not be remembered any longer."""

from collections import defaultdict
from datetime import datetime

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def beat(connection: Connection, just_started: bool, longest_gap_s: float) -> None:
    await connection.execute(SQL["beat"], just_started, longest_gap_s)


async def silence_cutoff(connection: Connection, ttl_s: float) -> datetime | None:
    """Return the time before which a silent server counts as dead.

    It is None until the service has been up for `ttl_s`.
    """
    cutoff: datetime | None = await connection.fetchval(SQL["silence_cutoff"], ttl_s)
    return cutoff


async def silent_servers(connection: Connection, cutoff: datetime, limit: int) -> list[tuple[str, str]]:
    return [(game, server) for game, server in await connection.fetch(SQL["silent_servers"], cutoff, limit)]


async def claim_silent_server(connection: Connection, game: str, server: str, cutoff: datetime) -> float | None:
    """Lock the server if it is still silent, and return its last `at`."""
    last_at: float | None = await connection.fetchval(SQL["claim_silent_server"], game, server, cutoff)
    return last_at


async def drop_receipts(connection: Connection, limit: int) -> int:
    """Delete up to `limit` expired event ids, and return how many there were."""
    expired = await connection.fetch(SQL["expired_receipts"], limit)
    by_game: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for game, npc, key in expired:
        by_game[game].append((npc, key))
    for game, keys in by_game.items():
        await connection.execute(SQL["drop_receipts"], game, *zip(*keys, strict=True))
    return len(expired)
