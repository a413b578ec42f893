"""Keeps each linked NPC's agent as its settings and its groups say, one pass at a time."""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import dataclass

import asyncpg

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
from regulars.services.letta.talk import Agent
from regulars.services.recall.context import Contexts

QUIET_S, LONGEST_WAIT_S = 1.0, 5.0
PASS_S, LEASE_S = 25.0, 30.0
AUDIT_S, IDLE_AUDIT_S = 60.0, 600.0  # How soon a change behind our back is found, with a live server and without.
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

    async def notice(self) -> bool:
        """Marks the links whose settings or groups have changed. Ingest does no work for Letta."""
        await self.database.atomically(
            lambda connection: store.notice(connection, bool(self.blocks), QUIET_S, LONGEST_WAIT_S)
        )
        return False

    async def step(self) -> bool:
        """Makes one pass that is due, and says whether there was one."""
        async with self.database.connection() as connection:
            state = await store.claim_due(connection, LEASE_S)
        if state is None:
            return False
        with suppress(Skipped, Outdated, LeaseLost):
            wanted = await self._pass(state)
            if self.announcer and state.agent:
                await self.announcer.announce(state, wanted)
        return True

    async def sync_now(self, game: str, npc: str) -> None:
        """Makes a pass as soon as any other has ended."""
        while True:
            async with self.database.connection() as connection:
                state = await store.claim(connection, game, npc, LEASE_S)
            if state is not None:
                with suppress(Outdated, LeaseLost):
                    await self._pass(state)
                    return
            await asyncio.sleep(POLL_S)

    async def ready(self, turn: Turn, settings: NpcSettings) -> tuple[Agent, Exposure] | None:
        """The agent and what its blocks hold, if it is as the settings say and those present may be told them."""
        async with self.database.connection() as connection:
            state = await store.find(connection, turn.game, turn.npc)
        if state is None or state.agent is None or state.exposure is None or settings.letta is None:
            return None
        adopted = settings.letta.agent_id
        as_set = state.agent == adopted if adopted else state.made_as == _recipe(turn.npc, settings)
        if as_set and state.exposure.may_reach(turn.server, turn.listeners):
            return Agent(state.agent, adopted is not None, settings), state.exposure
        return None

    async def _pass(self, state: LinkState) -> Wanted:
        try:
            async with asyncio.timeout(PASS_S):
                return await self._reconcile(state)
        except TimeoutError:
            slow = Skipped("timeout", "Letta did not answer in time.")
            await self._give_up(state, slow)
            raise slow from None
        except Skipped as failure:
            await self._give_up(state, failure)
            raise
        except BaseException:  # A reply's deadline, an erasure or a shutdown: the next pass need not wait.
            async with self.database.connection() as connection:
                await store.fail(connection, state, None, 0)
            raise

    async def _give_up(self, state: LinkState, failure: Skipped) -> None:
        if not state.failures:
            log.warning("Cannot sync %r with Letta, and will keep trying: %s", state.npc, failure)
        wait_s = BACKOFF.wait_s(state.failures, failure.retry_after_s if isinstance(failure, Declined) else 0)
        async with self.database.connection() as connection:
            await store.fail(connection, state, str(failure), wait_s)

    async def _reconcile(self, state: LinkState) -> Wanted:
        async with self.database.connection() as connection:
            wanted = await store.look(connection, state.game, state.npc, bool(self.blocks))
        try:
            await self._follow(state, wanted)
        except Gone as gone:
            if gone.what != "agent" or state.agent is None or await self._exists(state.agent):
                raise
            await self._let_go(state, state.agent)
            await self._follow(state, wanted)  # An agent of our own is made again.
        async with self.database.connection() as connection:
            if state.agent is None:
                await store.drop(connection, state)
            else:
                await store.finish(connection, state, wanted.fingerprint, _next_pass_s(wanted))
        return wanted

    async def _exists(self, agent: str) -> bool:
        """One 404 is no proof that it is gone, and taking it for one would make a new agent at every pass."""
        with suppress(Gone):
            return bool(await self.letta.inspect_agent(agent))
        return False

    async def _follow(self, state: LinkState, wanted: Wanted) -> None:
        link = wanted.settings.letta
        if state.agent and not (link and (state.agent == link.agent_id if link.agent_id else state.made_as)):
            await self._let_go(state, state.agent)
        if link is None:
            return
        agent = await self._settle_agent(state, wanted.settings, link)
        if self.blocks:
            contents = await contents_for(self.contexts, state.game, state.npc, wanted.live_servers)
            await BlockWriter(self.database, self.blocks, state, agent).write(contents, wanted.epoch)
            return
        await self.letta.inspect_agent(agent)
        if state.exposure != Exposure():
            async with self.database.connection() as connection:
                await store.expose(connection, state, Exposure(), frozenset())

    async def _settle_agent(self, state: LinkState, settings: NpcSettings, link: LettaLink) -> str:
        agent, recipe = state.agent, _recipe(state.npc, settings)
        if agent and recipe == state.made_as:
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
        state.agent, state.made_as = agent, recipe
        try:
            async with self.database.connection() as connection:
                await store.save(connection, state)
        except asyncpg.UniqueViolationError:
            raise Declined(
                "misconfigured", f"The agent {agent} belongs to another NPC. Unlink that one first."
            ) from None
        return agent

    async def _let_go(self, state: LinkState, agent: str) -> None:
        """Takes back the blocks and conversations. The agent itself stays."""
        if self.blocks:
            await BlockWriter(self.database, self.blocks, state, agent).remove()
            if state.recompile:
                await self.blocks.recompile_others(agent)
        state.agent, state.made_as, state.blocks, state.recompile = None, None, [], False
        state.exposure, state.players = None, []  # The next agent may come with blocks from elsewhere.
        async with self.database.transaction() as connection:
            await store.save(connection, state)
            await store.expose(connection, state, None, frozenset())
            await letta_conversations.close(connection, state.game, [state.npc])


def _recipe(npc: str, settings: NpcSettings) -> str | None:
    """What an agent of our own is made from. None for one that is adopted."""
    if settings.letta is None or settings.letta.agent_id:
        return None
    return fingerprint(settings.letta.model or "", instructions(npc, settings))


def _agent_name(state: LinkState) -> str:
    """Letta takes few signs in a name."""
    return re.sub(r"[^\w-]+", "-", f"regulars-{state.game}-{state.npc}")[:100]


def _next_pass_s(wanted: Wanted) -> float:
    if len(wanted.live_servers) != 1:
        return IDLE_AUDIT_S
    return PAUSE_S if wanted.settings.letta and wanted.settings.letta.announce else AUDIT_S
