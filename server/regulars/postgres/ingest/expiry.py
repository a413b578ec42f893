"""Silent servers, and event ids that need not be remembered any longer."""

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def beat(connection: Connection, just_started: bool, longest_gap_s: float) -> None:
    await connection.execute(SQL["beat"], just_started, longest_gap_s)


async def silent_servers(connection: Connection, ttl_s: float, limit: int) -> list[tuple[str, str]]:
    return [(game, server) for game, server in await connection.fetch(SQL["silent_servers"], ttl_s, limit)]


async def claim_silent_server(connection: Connection, game: str, server: str, ttl_s: float) -> float | None:
    """Locks the server if it is still silent, and gives its last `at`."""
    last_at: float | None = await connection.fetchval(SQL["claim_silent_server"], game, server, ttl_s)
    return last_at


async def drop_receipts(connection: Connection, limit: int) -> int:
    return int(await connection.fetchval(SQL["drop_receipts"], limit))
