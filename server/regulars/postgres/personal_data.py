"""Masks personal data in what is not a line, unless the NPC is set to keep it. Lines are masked by screening."""

from collections.abc import Callable
from typing import TypeVar, cast

from regulars.memory.context.game_words import reworded
from regulars.memory.notes.note import Note
from regulars.memory.notes.personal import is_screened, without_personal_data
from regulars.memory.npcs import NpcSettings
from regulars.memory.personal_data import mask
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements
from regulars.tasks import paced

SQL = statements(__file__)
_MOST_ON_THE_LOOP = 500  # Characters: a few milliseconds at worst. More are masked in a thread, so that nobody waits.
_Value = TypeVar("_Value")


async def masked_words(value: _Value, settings: NpcSettings) -> _Value:
    """Mask what the game wrote in a value of a type that `reworded` knows. Every reader but an admin passes this."""
    texts: dict[str, str] = {}
    if settings.personal_data == "mask":
        reworded(value, lambda text: texts.setdefault(text, text))
    masked = await _paced(lambda: {text: mask(text, "game") for text in texts}, sum(map(len, texts)))
    return value if masked == texts else cast(_Value, reworded(value, masked.__getitem__))


async def masked_notes(connection: Connection, game: str, npc: str, notes: list[Note]) -> list[Note]:
    """Mask the notes that were not masked as they were made: an admin's, older ones, and any made under `keep`."""
    size = sum(len(note.text) for note in notes if not is_screened(note))
    masked = await _paced(lambda: without_personal_data(notes), size)
    return masked if masked == notes or await _masks(connection, game, npc) else notes


async def _paced(work: Callable[[], _Value], size: int) -> _Value:
    return await paced(work, slow=size > _MOST_ON_THE_LOOP)


async def _masks(connection: Connection, game: str, npc: str) -> bool:
    """Tell whether the NPC masks personal data. Callers ask only once some is found, which is rare."""
    return bool(await connection.fetchval(SQL["setting"], game, npc) != "keep")
