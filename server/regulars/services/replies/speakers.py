"""Hands a turn to the voice that an NPC has chosen."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from regulars.memory.npcs import NpcSettings
from regulars.memory.voice.conversations import Turn
from regulars.memory.voice.interfaces import Gone, Model, OnText, Said, Skipped
from regulars.memory.voice.speech import instructions
from regulars.postgres.replies.replies import Outdated
from regulars.services.letta.sync import LettaSync
from regulars.services.letta.talk import LettaTalk

Speaker = Callable[[Turn, OnText], Awaitable[Said]]


@dataclass(frozen=True, slots=True)
class Speakers:
    model: Model | None
    sync: LettaSync | None
    talk: LettaTalk | None

    def choose(self, settings: NpcSettings, server: str) -> Speaker:
        """Says why there is none before anything is counted against a limit."""
        if settings.voice is None:
            raise Skipped("no_voice", "The NPC has no voice. Set its voice to model or letta.")
        if settings.voice == "model":
            if self.model is None:
                raise Skipped("misconfigured", "The voice model needs ANTHROPIC_API_KEY or ANTHROPIC_BASE_URL.")
            return partial(_by_model, self.model, settings)
        if self.sync is None or self.talk is None:
            raise Skipped("misconfigured", "The voice letta needs REGULARS_LETTA_URL.")
        if settings.letta is None:
            raise Skipped("misconfigured", "The NPC has no agent. Run `regulars letta link`.")
        if settings.letta.server_id not in (None, server):
            raise Skipped("other_server", "The NPC's agent is linked to another server.")
        return partial(_by_letta, self.sync, self.talk, settings)


async def _by_model(model: Model, settings: NpcSettings, turn: Turn, on_text: OnText) -> Said:
    return Said(await model.say(instructions(turn.npc, settings), turn.message, on_text))


async def _by_letta(sync: LettaSync, talk: LettaTalk, settings: NpcSettings, turn: Turn, on_text: OnText) -> Said:
    async def say() -> Said:
        if (ready := await sync.ready(turn, settings)) is None:
            await sync.sync_now(turn.game, turn.npc)
            if (ready := await sync.ready(turn, settings)) is None:
                raise Outdated  # The group has changed since the turn was made.
        agent, in_blocks = ready
        said = await talk.say(agent, replace(turn, exposure=turn.exposure | in_blocks), on_text)
        return replace(said, saw_more=True) if in_blocks.servers else said

    try:
        return await say()
    except Gone:  # The agent or the conversation was deleted behind our back.
        await sync.sync_now(turn.game, turn.npc)
        return await say()
