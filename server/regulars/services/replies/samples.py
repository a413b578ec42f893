"""A prompt for trying out a game's own model. It is made as a real one is, but nothing is recorded."""

from dataclasses import dataclass

from regulars.memory.context.situation import Ask
from regulars.memory.voice.speech import MOST_TOKENS, greeting, instructions
from regulars.postgres.database import Database
from regulars.services.npcs import read_settings
from regulars.services.recall.recall import Recall


@dataclass(slots=True)
class SamplePrompt:
    system: str
    message: str
    max_tokens: int


async def sample_prompt(
    database: Database, recall: Recall, game: str, npc: str, server: str, this_session: bool
) -> SamplePrompt:
    settings = await database.call(read_settings, game, npc)
    context = await recall.contexts.for_group(game, npc, server, Ask(private=False, this_session=this_session))
    return SamplePrompt(instructions(npc, settings), greeting(context.text, "A visitor"), MOST_TOKENS)
