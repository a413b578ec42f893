"""Hands a turn to the voice that an NPC has chosen."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from regulars.memory.npcs import NpcSettings
from regulars.memory.voice.conversations import Turn
from regulars.memory.voice.interfaces import Gone, Model, OnText, Said, Skipped
from regulars.memory.voice.speech import instructions, read_answer, with_actions
from regulars.services.letta.sync import LettaSync
from regulars.services.letta.talk import LettaTalk

Speaker = Callable[[Turn, OnText], Awaitable[Said]]


@dataclass(frozen=True, slots=True)
class Speakers:
    model: Model | None
    default_model: str | None
    model_fix: str  # What to tell an admin to set, if the voice or its model is missing.
    sync: LettaSync | None
    talk: LettaTalk | None

    def choose(self, settings: NpcSettings, server: str) -> Speaker:
        """Return the NPC's voice. Raise `Skipped` if it cannot speak, before anything is counted against a limit."""
        if settings.voice is None:
            raise Skipped("no_voice", "The NPC has no voice. Set its voice to model or letta.")
        if settings.voice == "model":
            return partial(_by_model, *self.model_of(settings), settings)
        if self.sync is None or self.talk is None:
            raise Skipped("misconfigured", "The voice letta needs REGULARS_LETTA_URL.")
        if settings.letta is None:
            raise Skipped("misconfigured", "The NPC has no agent. Run `regulars letta link`.")
        if settings.letta.server_id not in (None, server):
            raise Skipped("other_server", "The NPC's agent is linked to another server.")
        return partial(_by_letta, self.sync, self.talk, settings)

    def model_name(self, settings: NpcSettings) -> str | None:
        return settings.letta.model if settings.voice == "letta" and settings.letta else self.model_of(settings)[1]

    def model_of(self, settings: NpcSettings) -> tuple[Model, str]:
        name = settings.model or self.default_model
        if self.model is None or name is None:
            raise Skipped("misconfigured", self.model_fix)
        return self.model, name


async def _by_model(model: Model, name: str, settings: NpcSettings, turn: Turn, on_text: OnText) -> Said:
    return await model.say(name, instructions(turn.npc, settings), turn.message, turn.actions, on_text)


async def _by_letta(sync: LettaSync, talk: LettaTalk, settings: NpcSettings, turn: Turn, on_text: OnText) -> Said:
    """Speak through Letta.

    The agent writes its actions down. Tools would cost a second step, and must stay off on an App Server.
    """

    async def say() -> Said:
        agent, in_blocks = await sync.agent_for(turn, settings)
        sent = replace(turn, exposure=turn.exposure | in_blocks, message=with_actions(turn.message, turn.actions))
        said = read_answer(await talk.say(agent, sent, on_text), turn.actions)
        return replace(said, saw_more=True) if in_blocks.servers else said

    try:
        return await say()
    except Gone:  # The agent or the conversation was deleted in Letta.
        await sync.sync_before_reply(turn.game, turn.npc)
        return await say()
