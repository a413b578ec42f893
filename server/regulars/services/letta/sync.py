"""Brings each linked NPC's agent in line with its settings and groups. One such sync of one NPC is a pass."""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import dataclass

from regulars.backoff import Backoff
from regulars.memory.npcs import LettaLink, NpcSettings
from regulars.memory.voice.conversations import Turn
from regulars.memory.voice.exposure import Exposure
from regulars.memory.voice.interfaces import Blocks, Declined, Gone, Letta, Skipped
from regulars.memory.voice.speech import fingerprint, instructions
from regulars.postgres.database import Database
from regulars.postgres.letta import conversations as letta_conversations
from regulars.postgres.letta import links as store
from regulars.postgres.letta.links import LeaseLost, LinkState, Wanted
from regulars.postgres.replies.replies import Outdated
from regulars.services.letta.announcements import PAUSE_S, Announcer
from regulars.services.letta.blocks import BlockWriter, contents_for
from regulars.services.letta.talk import BLOCKS_WAIT_S, Agent
from regulars.services.recall.context import Contexts

QUIET_S, LONGEST_WAIT_S = 1.0, 5.0
PASS_S, LEASE_S = 25.0, 30.0
AUDIT_S, IDLE_AUDIT_S = 60.0, 600.0  # How soon a change made in Letta is found, with a live server and without.
BACKOFF = Backoff(first_s=1, longest_s=30)
POLL_S = 0.05

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LettaSync:
    database: Database
    contexts: Contexts
    letta: Letta
    blocks: Blocks | None
    announcer: Announcer | None

    async def notice(self) -> None:
        """Mark the links whose settings or groups have changed. Ingest does no work for Letta."""
        await self.database.atomically(
            lambda connection: store.notice(connection, bool(self.blocks), QUIET_S, LONGEST_WAIT_S)
        )

    async def step(self) -> bool:
        """Make one pass that is due, and return whether there was one."""
        state = await self.database.call(store.claim_due, LEASE_S)
        if state is None:
            return False
        with suppress(Skipped, Outdated, LeaseLost):
            wanted = await self._pass(state)
            if self.announcer and state.agent:
                await self.announcer.announce(state, wanted)
        return True

    async def sync_now(self, game: str, npc: str) -> None:
        """Make a pass as soon as any other has ended."""
        while True:
            state = await self.database.call(store.claim, game, npc, LEASE_S)
            if state is not None:
                with suppress(Outdated, LeaseLost):
                    await self._pass(state)
                    return
            await asyncio.sleep(POLL_S)

    async def agent_for(self, turn: Turn, settings: NpcSettings) -> tuple[Agent, Exposure]:
        """Return the agent to speak through, and what its model will see in the blocks.

        Blocks that those present may not be told are rewritten first. If that fails or is slow, they are hidden.
        """
        agent, in_blocks = await self.current_agent(turn.game, turn.npc, settings)
        if agent is None or in_blocks is None or not in_blocks.may_reach(turn.server, turn.listeners):
            failure = await self.sync_before_reply(turn.game, turn.npc, BLOCKS_WAIT_S if agent else None)
            agent, in_blocks = await self.current_agent(turn.game, turn.npc, settings)
            if agent is None:
                raise failure or Outdated  # With no failure, the settings changed after the turn was made.
        adopted = bool(settings.letta and settings.letta.agent_id)
        if in_blocks and in_blocks.may_reach(turn.server, turn.listeners):
            return Agent(agent, adopted, settings), in_blocks
        return Agent(agent, adopted, settings, hide_blocks=True), Exposure()

    async def sync_before_reply(self, game: str, npc: str, most_s: float | None = None) -> Skipped | None:
        """Sync for at most `most_s`. A failure is returned and not raised, since a reply can do without blocks."""
        try:
            async with asyncio.timeout(most_s):
                await self.sync_now(game, npc)
        except TimeoutError:
            return None
        except Skipped as failure:
            return failure
        return None

    async def current_agent(self, game: str, npc: str, settings: NpcSettings) -> tuple[str | None, Exposure | None]:
        """Return the agent, if it is as the settings say, and what its blocks hold, if that is known."""
        state = await self.database.call(store.find, game, npc)
        if state is None or settings.letta is None:
            return None, None
        adopted = settings.letta.agent_id
        as_set = state.agent == adopted if adopted else state.made_as == _agent_digest(npc, settings)
        return (state.agent, state.exposure) if as_set else (None, None)

    async def _pass(self, state: LinkState) -> Wanted:
        try:
            async with asyncio.timeout(PASS_S):
                return await self._reconcile(state)
        except TimeoutError:
            slow = Skipped("timeout", "Letta did not answer in time.")
            await self._record_failure(state, slow)
            raise slow from None
        except Skipped as failure:
            await self._record_failure(state, failure)
            raise
        except BaseException:  # A reply's deadline, an erasure or a shutdown: the next pass need not wait.
            await self.database.call(store.fail, state, None, 0)
            raise

    async def _record_failure(self, state: LinkState, failure: Skipped) -> None:
        if not state.failures:
            log.warning("Cannot sync %r with Letta, and will keep trying: %s", state.npc, failure)
        wait_s = BACKOFF.wait_s(state.failures, failure.retry_after_s if isinstance(failure, Declined) else 0)
        await self.database.call(store.fail, state, str(failure), wait_s)

    async def _reconcile(self, state: LinkState) -> Wanted:
        wanted = await self.database.call(store.look, state.game, state.npc, bool(self.blocks))
        try:
            await self._apply(state, wanted)
        except Gone as gone:
            if gone.what != "agent" or state.agent is None or await self._exists(state.agent):
                raise
            await self._release_agent(state, state.agent)
            await self._apply(state, wanted)  # An agent of our own is made again.
        async with self.database.connection() as connection:
            if state.agent is None:
                await store.drop(connection, state)
            else:
                await store.finish(connection, state, wanted.fingerprint, _next_pass_s(wanted))
        return wanted

    async def _exists(self, agent: str) -> bool:
        """Ask Letta whether the agent exists.

        Taking another call's 404 as proof would make a new agent at every pass.
        """
        with suppress(Gone):
            return bool(await self.letta.inspect_agent(agent))
        return False

    async def _apply(self, state: LinkState, wanted: Wanted) -> None:
        link = wanted.settings.letta
        if state.agent and not (link and (state.agent == link.agent_id if link.agent_id else state.made_as)):
            await self._release_agent(state, state.agent)
        if link is None:
            return
        agent = await self._ensure_agent(state, wanted.settings, link)
        found = await self.letta.inspect_agent(agent)
        if self.blocks and found.takes_blocks:
            contents = await contents_for(
                self.contexts, state.game, state.npc, wanted.live_servers, not link.restricted
            )
            await BlockWriter(self.database, self.blocks, state, agent).write(contents, wanted.epoch)
            return
        had_blocks = bool(state.blocks)
        if had_blocks:  # The agent has moved to MemFS since they were written.
            await self._remove_blocks(state, agent)
        if had_blocks or state.exposure != Exposure():
            async with self.database.transaction() as connection:
                await store.save(connection, state)
                await store.expose(connection, state, Exposure(), frozenset())

    async def _ensure_agent(self, state: LinkState, settings: NpcSettings, link: LettaLink) -> str:
        agent, digest = state.agent, _agent_digest(state.npc, settings)
        if agent and digest == state.made_as:
            return agent
        if link.agent_id:
            agent = link.agent_id
            for warning in (await self.letta.inspect_agent(agent)).warnings:
                log.warning("%r: %s", state.npc, warning)
        elif not link.model:
            raise Declined("misconfigured", "The NPC's letta setting needs an agent_id or a model.")
        elif agent:
            await self.letta.update_agent(agent, link.model, instructions(state.npc, settings))
        else:
            agent = await self.letta.create_agent(_agent_name(state), link.model, instructions(state.npc, settings))
        state.agent, state.made_as = agent, digest
        async with self.database.transaction() as connection:
            if not await store.take_agent(connection, state, agent):
                raise Declined("misconfigured", f"The agent {agent} belongs to another NPC. Unlink that one first.")
        return agent

    async def _remove_blocks(self, state: LinkState, agent: str) -> None:
        if self.blocks:
            await BlockWriter(self.database, self.blocks, state, agent).remove()
            if state.recompile:
                await self.blocks.recompile_others(agent)
        state.blocks, state.recompile = [], False

    async def _release_agent(self, state: LinkState, agent: str) -> None:
        """Take back the blocks and conversations. The agent itself stays."""
        await self._remove_blocks(state, agent)
        state.agent, state.made_as = None, None
        state.exposure, state.players = None, []  # The next agent may come with blocks from elsewhere.
        async with self.database.transaction() as connection:
            await store.save(connection, state)
            await store.expose(connection, state, None, frozenset())
            await letta_conversations.close(connection, state.game, [state.npc])


def _agent_digest(npc: str, settings: NpcSettings) -> str | None:
    """Return a digest of the model and prompt of an agent that we made. None for one that is adopted."""
    if settings.letta is None or settings.letta.agent_id:
        return None
    return fingerprint(settings.letta.model or "", instructions(npc, settings))


def _agent_name(state: LinkState) -> str:
    """Name an agent, with only the few punctuation marks that Letta allows."""
    return re.sub(r"[^\w-]+", "-", f"regulars-{state.game}-{state.npc}")[:100]


def _next_pass_s(wanted: Wanted) -> float:
    if len(wanted.live_servers) != 1:
        return IDLE_AUDIT_S
    return PAUSE_S if wanted.settings.letta and wanted.settings.letta.announce else AUDIT_S
