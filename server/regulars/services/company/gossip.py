"""Passes rumours on: from a witness to its circles, and between NPCs that meet."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from regulars.memory.company.rumours import FADES_AFTER_S, Hop
from regulars.memory.participants import NPC_PREFIX
from regulars.postgres.company import rumours as store
from regulars.postgres.company.rumours import GossipKey, Story
from regulars.postgres.database import Connection, Database
from regulars.postgres.records.news import refresh_blocks
from regulars.services.jobs import Job
from regulars.services.screening.screening import Screening

GOSSIP_A_STEP = 200


def jobs(database: Database, screening: Screening) -> list[Job]:
    return [
        Job("rumours", partial(pass_on, database, screening)),
        Job("rumour expiry", lambda: database.call(store.drop_faded), idle_s=600),
    ]


async def pass_on(database: Database, screening: Screening) -> bool:
    """Work off some of each game's queue. Return whether more is waiting."""
    games = await database.call(store.games_with_gossip)
    more = False
    for game in games:
        async with database.connection() as connection:
            keys = await store.waiting(connection, game, GOSSIP_A_STEP)
            for npc, server, turn, _ in (key for key in keys if key.turn):  # Its hearers read the line as it is stored.
                await screening.catch_up(connection, game, npc, server, turn)
        if keys:
            await database.atomically(partial(_pass_on, game, keys))
        more |= len(keys) == GOSSIP_A_STEP
    return more


async def _pass_on(game: str, keys: Sequence[GossipKey], connection: Connection) -> None:
    await store.lock(connection, game)
    gossip = await store.take_gossip(connection, game, keys)
    if any(each.ref for each in gossip) or await store.has_rumours(connection, game):
        circles, hearers = await store.read_circles(connection, game), set[str]()
        # The same two NPCs meet on every server, and their latest meeting passes on the most.
        latest = {(each.npc, each.other): each for each in gossip if each.other}
        for each in gossip:
            if each.ref and each.about:
                expires = datetime.now(UTC) + timedelta(seconds=FADES_AFTER_S)
                heard = [(Story(each.ref, each.npc, each.about, each.at, expires), Hop(each.at, 0, each.npc))]
            elif latest.get((each.npc, each.other)) is each:
                heard = await _swap(connection, game, each.npc, each.other.removeprefix(NPC_PREFIX), each.at)
            else:
                continue
            if hops := [(story, hop) for story, first in heard for hop in circles.spread(first)]:
                await store.add(connection, game, hops)
                hearers.update(hop.npc for _, hop in hops)
        await refresh_blocks(connection, game, hearers)


async def _swap(connection: Connection, game: str, one: str, other: str, at: float) -> list[tuple[Story, Hop]]:
    return [
        (story, Hop(at, steps + 1, hearer, teller))
        for teller, hearer in ((one, other), (other, one))
        for story, steps in await store.to_pass_on(connection, game, teller, hearer, at)
    ]
