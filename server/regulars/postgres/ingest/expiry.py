"""Silent servers, and event ids that need not be remembered any longer."""

from regulars.postgres.database import Link
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def beat(link: Link, just_started: bool, longest_gap_s: float) -> None:
    await link.execute(SQL["beat"], just_started, longest_gap_s)


async def silent_servers(link: Link, ttl_s: float, limit: int) -> list[tuple[str, str]]:
    return [(game, server) for game, server in await link.fetch(SQL["silent_servers"], ttl_s, limit)]


async def claim_silent_server(link: Link, game: str, server: str, ttl_s: float) -> float | None:
    """Locks the server if it is still silent, and gives its last `at`."""
    last_at: float | None = await link.fetchval(SQL["claim_silent_server"], game, server, ttl_s)
    return last_at


async def drop_receipts(link: Link, limit: int) -> int:
    return int(await link.fetchval(SQL["drop_receipts"], limit))
