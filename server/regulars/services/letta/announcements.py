"""Joins and leaves as system messages. Each costs a model step, so only the net change is sent, and seldom."""

import asyncio
import logging
from dataclasses import dataclass

from regulars.memory.labels import Labels
from regulars.memory.voice.conversations import Turn
from regulars.memory.voice.exposure import Exposure
from regulars.memory.voice.interfaces import Blocks, Skipped
from regulars.memory.voice.speech import announcement, name_of
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import find_people, view_group
from regulars.postgres.letta import links as letta_links
from regulars.postgres.letta.links import LinkState, Wanted
from regulars.postgres.replies import replies
from regulars.services.letta.talk import LONGEST_TURN_S, Agent, LettaTalk

PAUSE_S = 30.0

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Announcer:
    database: Database
    talk: LettaTalk
    remote: Blocks
    daily_budget: int

    async def announce(self, state: LinkState, wanted: Wanted) -> None:
        """Tell the agent who came and went.

        A message that fails is not sent again, since the blocks say who is there.
        """
        link = wanted.settings.letta
        if not (link and link.announce and state.agent and len(wanted.live_servers) == 1):
            return
        turn = await self.database.atomically(
            lambda connection: self._take_news(connection, state, wanted.live_servers[0], not link.restricted)
        )
        if turn is None:
            return
        try:
            async with asyncio.timeout(LONGEST_TURN_S):
                await self.talk.announce(Agent(state.agent, bool(link.agent_id), wanted.settings), turn, self.remote)
        except (Skipped, TimeoutError) as failure:
            log.warning("An announcement to the agent of %r was lost: %r", state.npc, failure)

    async def _take_news(
        self, connection: Connection, before: LinkState, server: str, this_session: bool
    ) -> Turn | None:
        game, npc = before.game, before.npc
        group = await view_group(connection, game, npc, server, this_session)
        await replies.require_epoch(connection, game, npc, group.server, group.epoch)
        state, listeners = await letta_links.find(connection, game, npc), group.listeners
        if state is None or state.exposure is None or not state.exposure.may_reach(server, listeners):
            return None  # The group has changed again, so the next pass will announce it.
        told = frozenset(state.announced if state.announced_server == server else ())
        if told == listeners.present or not await letta_links.announce(
            connection, state, server, listeners.present, PAUSE_S
        ):
            return None
        if not await replies.spend(connection, game, self.daily_budget):
            return None
        people = await find_people(connection, game, npc, sorted(told ^ listeners.present))
        labels = Labels(npc, name_of(npc, group.settings))
        joined, left = (
            [labels.of(each, people[each].name) for each in sorted(side) if each in people]
            for side in (listeners.present - told, told - listeners.present)
        )
        exposure = state.exposure | Exposure.of(server, (), listeners.players, told)
        return Turn(game, npc, server, group.epoch, listeners, exposure, announcement(joined, left))
