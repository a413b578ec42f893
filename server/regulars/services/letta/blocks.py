"""Makes an agent's blocks match the database. Its caller holds the link's lease."""

from dataclasses import dataclass, replace

from regulars.memory.context.situation import Ask
from regulars.memory.voice.blocks import DESCRIPTIONS, GROUP_MEMORY, LIMIT, STATUS, Contents
from regulars.memory.voice.exposure import Exposure
from regulars.memory.voice.interfaces import Block, Blocks, Declined
from regulars.memory.voice.speech import untagged
from regulars.postgres.database import Database
from regulars.postgres.letta import links as store
from regulars.postgres.letta.links import LinkState
from regulars.postgres.replies.replies import require_epoch
from regulars.services.recall.context import Contexts


async def contents_for(
    contexts: Contexts, game: str, npc: str, live_servers: list[str], this_session: bool
) -> Contents:
    if len(live_servers) != 1:
        return Contents()
    ask = Ask(max_chars=LIMIT, anyone_may_join=True, this_session=this_session)
    context = await contexts.for_group(game, npc, live_servers[0], ask)
    values = {STATUS: untagged(context.status), GROUP_MEMORY: untagged(context.memory)}
    return Contents(values, Exposure.of_context(live_servers[0], context))


@dataclass(frozen=True, slots=True)
class BlockWriter:
    database: Database
    remote: Blocks
    state: LinkState
    agent: str

    async def write(self, contents: Contents, epoch: int) -> None:
        blocks = await self._attached()
        changed = [each for each in blocks if each != replace(each, value=contents.values[each.label], read_only=True)]
        if changed:
            await self._write(changed, contents, epoch)
        if changed or self.state.exposure != contents.exposure:
            await self._record(contents.exposure, contents.exposure.players, epoch)
        if self.state.recompile:
            await self.remote.recompile_others(self.agent)
            self.state.recompile = False
            await self._save()

    async def remove(self, keep: frozenset[str] = frozenset()) -> None:
        for block in set(self.state.blocks) - keep:
            self.state.recompile = True
            await self.remote.remove_block(self.agent, block)
        self.state.blocks, self.state.unsettled = sorted(keep), False

    async def _attached(self) -> list[Block]:
        """Return one block for each label, repairing whatever was done to them in Letta."""
        state = self.state
        found = [block for block in await self.remote.read_blocks(self.agent) if block.label in DESCRIPTIONS]
        # A write that timed out could still overwrite a newer one. So its block is replaced, and the late write finds
        # nothing.
        usable = {} if state.unsettled else {block.label: block for block in found}
        recorded, state.blocks = state.blocks, [*state.blocks, *(block.id for block in found)]
        await self.remove(keep=frozenset(block.id for block in usable.values()))
        for label in DESCRIPTIONS:
            if label not in usable:
                usable[label] = await self.remote.add_block(self.agent, label, DESCRIPTIONS[label], LIMIT)
                state.blocks.append(usable[label].id)
        if set(recorded) != set(state.blocks):
            await self._save()
        return list(usable.values())

    async def _write(self, blocks: list[Block], contents: Contents, epoch: int) -> None:
        state, new = self.state, contents.exposure
        # Until the writes end, the blocks may hold the old or the new.
        state.unsettled = state.recompile = True
        await self._record(state.exposure and state.exposure | new, new.players.union(state.players), epoch)
        try:
            for block in blocks:
                await self.remote.write_block(block.id, contents.values[block.label], LIMIT)
        except Declined:
            state.unsettled = False
            await self._save()
            raise
        state.unsettled = False

    async def _record(self, exposure: Exposure | None, players: frozenset[str], epoch: int) -> None:
        async with self.database.transaction() as connection:
            await require_epoch(connection, self.state.game, self.state.npc, None, epoch)
            await store.save(connection, self.state)
            await store.expose(connection, self.state, exposure, players)

    async def _save(self) -> None:
        await self.database.call(store.save, self.state)
