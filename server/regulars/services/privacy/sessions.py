"""`memory_span: session`: an NPC forgets a player in the transaction that ends their session."""

from collections.abc import Sequence

from regulars.memory.events import Event
from regulars.memory.participants import is_player
from regulars.postgres.database import Connection
from regulars.postgres.privacy import sessions as store
from regulars.services.privacy.forgetting import forget


async def hold_session_npcs(connection: Connection, game: str, server_id: str, events: Sequence[Event]) -> None:
    """Before the batch writes a group. A compaction takes its NPC first and its group last, so we must too."""
    quitting = {event.who.id for event in events if event.type == "quit"}
    closing = any(event.type == "shutdown" for event in events)
    if quitting or closing:
        await store.hold_npcs(connection, game, server_id, {event.npc for event in events}, quitting, closing)


async def end_sessions(connection: Connection, game: str, server_id: str, participant: str | None, at: float) -> None:
    """Forgets the player who quit, or with None all of a closed server's players, for each NPC of that span."""
    if participant is None:
        for player in await store.take_players_of(connection, game, server_id):
            await _end_session(connection, game, server_id, player, at)
        await store.clear_quits(connection, game, server_id)
    elif is_player(participant):
        await _end_session(connection, game, server_id, participant, at)


async def _end_session(connection: Connection, game: str, server_id: str, player: str, at: float) -> None:
    npcs = await store.npcs_knowing(connection, game, server_id, player)
    if npcs and (server := await store.playing_on(connection, game, server_id, player, at)):
        await store.put_off(connection, game, server, player)
        return
    for npc in npcs:
        await forget(connection, game, npc, player, (), [server_id], for_good=False)
    await store.ended(connection, game, player)
