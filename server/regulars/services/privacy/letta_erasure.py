"""The part of an erasure that concerns Letta and replies."""

from collections.abc import Sequence
from dataclasses import dataclass

from regulars.postgres.database import Connection
from regulars.postgres.letta import conversations as letta_conversations
from regulars.postgres.letta import links as letta_links
from regulars.postgres.replies import replies


@dataclass(frozen=True, slots=True)
class KeptConversation:
    npc_id: str
    agent_id: str
    conversation_id: str


@dataclass(frozen=True, slots=True)
class LettaTraces:
    """Where Letta has the player. The worker replaces the blocks and deletes the conversations that it can."""

    blocks_to_replace: int
    conversations_to_delete: int
    conversations_kept: list[KeptConversation]  # By the App Server, which cannot delete one.


async def forget_in_letta(connection: Connection, game: str, npcs: Sequence[str], participant: str) -> LettaTraces:
    """Runs in the transaction that has raised these NPCs' epochs."""
    await replies.forget(connection, game, npcs, participant)
    blocks = await letta_links.forget(connection, game, npcs, participant)
    # All of them: a summary can carry a player's words to a conversation that never saw their id.
    await letta_conversations.close(connection, game, npcs)
    saw = await letta_conversations.forget(connection, game, npcs, participant)
    kept = [KeptConversation(npc, agent, conversation) for npc, agent, conversation, form in saw if form != "api"]
    return LettaTraces(blocks, len(saw) - len(kept), kept)
