"""The part of a purge that concerns Letta and replies."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from regulars.memory.privacy.purge import ENDS_ACQUAINTANCE
from regulars.postgres.database import Connection
from regulars.postgres.letta import conversations as letta_conversations
from regulars.postgres.letta import links as letta_links
from regulars.postgres.privacy.purges import Forgetting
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

    @classmethod
    def total(cls, parts: Collection["LettaTraces"]) -> "LettaTraces":
        return cls(
            sum(each.blocks_to_replace for each in parts),
            sum(each.conversations_to_delete for each in parts),
            [kept for each in parts for kept in each.conversations_kept],
        )


async def forget_in_letta(connection: Connection, game: str, wanted: Sequence[Forgetting]) -> dict[str, LettaTraces]:
    """Take players out of Letta, and return the traces by NPC. A session's end disturbs only what had the player in it.

    An erasure ends all of the NPC's conversations, since a summary can carry a player's words to one that never saw
    their id.
    """
    # A Forget button must not also reset the limit on replies.
    await replies.forget(connection, game, [each[:2] for each in wanted if each.scope in ENDS_ACQUAINTANCE])
    traces = {each.npc: LettaTraces(0, 0, []) for each in wanted}
    in_letta = await letta_links.known_to_letta(connection, game, traces)
    for npc, player, scope in (each for each in wanted if each.npc in in_letta):
        blocks = await letta_links.forget(connection, game, [npc], player, everywhere=scope == "erasure")
        if scope == "erasure":
            await letta_conversations.close(connection, game, [npc])
        saw = await letta_conversations.forget(connection, game, [npc], player)
        kept = [KeptConversation(npc, agent, conversation) for _, agent, conversation, form in saw if form != "api"]
        traces[npc] = LettaTraces.total([traces[npc], LettaTraces(blocks, len(saw) - len(kept), kept)])
    return traces
