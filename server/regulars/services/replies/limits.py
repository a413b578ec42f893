"""The limits on replies. They are kept in the database, so they hold across processes."""

from regulars.memory.participants import NPC_PREFIX, is_player
from regulars.memory.voice.interfaces import Skipped
from regulars.postgres.database import Connection
from regulars.postgres.groups import GroupView
from regulars.postgres.replies import replies as store

# One NPC gives this many answers to all the other NPCs on a server, so that their talk dies out.
NPC_ANSWERS, NPC_WINDOW_S = 3, 300.0


async def count_for_asker(connection: Connection, group: GroupView, asker: str) -> None:
    game, npc, most = group.game, group.npc, group.settings.replies_per_minute
    if not is_player(asker):
        if not await store.count(connection, game, npc, NPC_PREFIX + group.server, NPC_ANSWERS, NPC_WINDOW_S):
            raise Skipped("npc_loop", "The NPC has answered other NPCs enough for now.")
    elif most and not await store.count(connection, game, npc, asker, most, 60):
        raise Skipped("rate_limited", f"This player has had {most} replies in a minute.")


async def count_for_day(connection: Connection, game: str, budget: int) -> None:
    if not await store.spend(connection, game, budget):
        raise Skipped("over_budget", f"The game has had its {budget} replies for today.")
