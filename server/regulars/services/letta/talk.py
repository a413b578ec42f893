"""Sends each message to a conversation whose history those present may be told."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from regulars.errors import Problem
from regulars.memory.npcs import NpcSettings
from regulars.memory.voice.conversations import OpenConversation, Turn
from regulars.memory.voice.exposure import Exposure
from regulars.memory.voice.interfaces import Blocks, Letta, OnText, Said, Skipped
from regulars.memory.voice.speech import fingerprint, instructions
from regulars.postgres.database import Database
from regulars.postgres.letta import conversations as store
from regulars.postgres.letta.conversations import Key
from regulars.postgres.replies.replies import require_epoch

LONGEST_TURN_S = 30.0
BLOCKS_WAIT_S = 3.0  # The longest that a reply waits for anything to do with blocks.
IDLE_S = 600.0
RETRY_S = 30.0


@dataclass(frozen=True, slots=True)
class Agent:
    id: str
    adopted: bool
    settings: NpcSettings
    hide_blocks: bool = False  # They may hold something that those present must not be told.


@dataclass(frozen=True, slots=True)
class LettaTalk:
    database: Database
    letta: Letta
    blocks: Blocks | None

    async def say(self, agent: Agent, turn: Turn, on_text: OnText) -> Said:
        async with self._conversation(agent, turn) as (key, message, resumed):
            system = instructions(turn.npc, agent.settings) if agent.hide_blocks else ""
            return replace(await self.letta.say(agent.id, key.id, message, on_text, system), saw_more=resumed)

    async def announce(self, agent: Agent, turn: Turn, remote: Blocks) -> None:
        async with self._conversation(agent, turn) as (key, message, _):
            await remote.announce(key.id, message)

    async def discard_one(self) -> bool:
        """Discard a conversation that is closed or idle, and return whether there was one."""
        key = await self.database.call(store.claim_due, self.letta.form, RETRY_S)
        if key is None:
            return False
        try:
            await self.letta.discard_conversation(key.id)
        except Skipped as failure:
            raise Problem("letta_unavailable", str(failure), 503, retry_after=5) from None
        await self.database.call(store.discarded, key)
        return True

    @asynccontextmanager
    async def _conversation(self, agent: Agent, turn: Turn) -> AsyncIterator[tuple[Key, str, bool]]:
        """Open or resume a conversation, recording what the turn shows before it is sent.

        After a failed turn it stays busy.
        """
        rules = instructions(turn.npc, agent.settings, agent.adopted)
        resumed = await self._resume(agent, turn, fingerprint(rules))
        if agent.adopted and not resumed:  # Its system prompt is its owner's, so the rules open each conversation.
            turn = replace(turn, message=f"{rules}\n\n{turn.message}")
        key = resumed or await self._open(agent, turn, fingerprint(rules))
        yield key, turn.message, resumed is not None
        await self.database.call(store.end_turn, key, close=turn.passing)

    async def _resume(self, agent: Agent, turn: Turn, rules: str) -> Key | None:
        async with self.database.transaction() as connection:
            await require_epoch(connection, turn.game, turn.npc, turn.server, turn.epoch)
            current = await store.lock_open(connection, turn)
            if current is None or not current.can_take(turn, agent.id, rules):
                return None
            key = await store.begin_turn(connection, turn, current, self.letta.form, LONGEST_TURN_S, IDLE_S)
        if self.blocks and not agent.hide_blocks:
            try:
                async with asyncio.timeout(BLOCKS_WAIT_S):
                    await self.blocks.recompile(key.id)  # Otherwise it keeps the blocks that it began with.
            except (Skipped, TimeoutError):
                return None  # A new conversation starts with the current blocks.
        return key

    async def _open(self, agent: Agent, turn: Turn, rules: str) -> Key:
        opened = await self.letta.open_conversation(agent.id, f"{turn.npc} on {turn.server}")
        new = OpenConversation(agent.id, opened, rules, Exposure())
        async with self.database.transaction() as connection:
            await require_epoch(connection, turn.game, turn.npc, turn.server, turn.epoch)
            await store.close(connection, turn.game, [turn.npc], turn.server)
            return await store.begin_turn(connection, turn, new, self.letta.form, LONGEST_TURN_S, IDLE_S)
