"""Searches a whole game for a player's names. Lines are found by index, and so is all else for a name in ASCII."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from asyncpg import Record

from regulars.memory.privacy.mentions import Mentions, name_key
from regulars.memory.privacy.purge import Span
from regulars.memory.search.passages import SHORTENED
from regulars.memory.text import sure_terms, terms
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)
_SPANS = SQL["spans"].replace("{is_unsearched}", SQL["is_unsearched"])
LONGEST_SEARCH_S = 1800.0  # For the statements that may read much of a game. They hold no lock.


class NpcTexts(NamedTuple):
    npc: str
    name: str | None
    persona: str


class Appearance(NamedTuple):
    npc: str
    participant: str
    text: str


async def shared_names(connection: Connection, game: str, player: str, names: Collection[str]) -> set[str]:
    """Return the keys of those names that another participant has now."""
    rows = await connection.fetch(SQL["namesakes"], game, player, list(names), timeout=LONGEST_SEARCH_S)
    return {name_key(name) for (name,) in rows}


async def npc_texts(connection: Connection, game: str, keys: Collection[str]) -> list[NpcTexts]:
    """Return every NPC that a person set up, and the spawned ones that may bear one of the names."""
    unindexed = [key for key in keys if not key.isascii()]
    return [NpcTexts(*row) for row in await connection.fetch(SQL["npcs"], game, _words(keys), like(unindexed))]


async def spans_naming(connection: Connection, game: str, keys: Collection[str]) -> dict[str, list[Span]]:
    """Return, for each NPC, the turns in which one of the names may stand."""
    words, is_ascii = _words(keys), all(key.isascii() for key in keys)
    if all(sought := list(map(sure_terms, keys))):
        query = " | ".join(" & ".join(f"'{term}'" for term in each) for each in [*sought, [SHORTENED]])
        rows = await connection.fetch(_SPANS, game, query, words, like(keys), not is_ascii, timeout=LONGEST_SEARCH_S)
    else:
        rows = await connection.fetch(SQL["all_spans"], game, timeout=LONGEST_SEARCH_S)
    found = defaultdict(list)
    for npc, *span, written in rows:
        if written is None or any(word in name_key(written) for word in words):
            found[npc].append(Span(*span))
    return found


async def notes_naming(
    connection: Connection, game: str, keys: Collection[str], keys_for_admins: Collection[str]
) -> dict[str, list[int]]:
    if all(map(_is_indexed, keys)):
        rows = await connection.fetch(SQL["notes"], game, _words(keys), _words(keys_for_admins))
    else:
        rows = await connection.fetch(SQL["all_notes"], game, like([*keys, *keys_for_admins]), timeout=LONGEST_SEARCH_S)
    found = defaultdict(list)
    for npc, id in rows:
        found[npc].append(id)
    return found


async def records_naming(
    connection: Connection, game: str, mentions: Mentions, keys: Collection[str]
) -> list[tuple[str, str]]:
    rows = await _naming(connection, "records", game, mentions, keys)
    return [(npc, owner) for npc, owner in rows]


async def statuses_naming(connection: Connection, game: str, keys: Collection[str]) -> dict[str, list[str]]:
    """Return, for each NPC, the servers on which its status may have one of the names."""
    found = defaultdict(list)
    for npc, server in await connection.fetch(SQL["statuses"], game, like(keys), timeout=LONGEST_SEARCH_S):
        found[npc].append(server)
    return found


async def appearances_naming(
    connection: Connection, game: str, mentions: Mentions, keys: Collection[str]
) -> list[Appearance]:
    rows = await _naming(connection, "appearances", game, mentions, keys)
    return [Appearance(*row) for row in rows]


async def npc_names(
    connection: Connection, game: str, mentions: Mentions, keys: Collection[str]
) -> list[tuple[str, str, str]]:
    """Return each NPC, another NPC that it has met, and a name that the game gave that one."""
    rows = await _naming(connection, "npc_names", game, mentions, keys)
    return [(npc, participant, name) for npc, participant, name in rows]


async def rewrite_appearance(connection: Connection, game: str, old: Appearance, text: str) -> None:
    """Rewrite an appearance, unless the game has sent a newer one."""
    await connection.execute(SQL["rewrite_appearance"], game, *old, text)


async def news_on_others(connection: Connection, game: str, player: str) -> dict[tuple[str, str], str]:
    """Return the text of each item, by its NPC and id."""
    return {(npc, id): text for npc, id, text in await connection.fetch(SQL["news"], game, player)}


async def rewrite_news(connection: Connection, game: str, npc: str, id: str, text: str) -> None:
    await connection.execute(SQL["rewrite_news"], game, npc, id, text, sorted(set(terms(text))))


async def game_lore(connection: Connection, game: str) -> list[tuple[str, str, str]]:
    """Return each passage's NPC, if it has one, and its title and words."""
    return [(npc, title, text) for npc, title, text in await connection.fetch(SQL["game_lore"], game)]


def like(keys: Iterable[str]) -> list[str]:
    """Return patterns for the names as they stand in JSON."""
    return ["%" + re.sub(r"([\\%_])", r"\\\1", json.dumps(key, ensure_ascii=False)[1:-1]) + "%" for key in keys]


async def _naming(
    connection: Connection, name: str, game: str, mentions: Mentions, keys: Collection[str]
) -> list[Record]:
    runs = (re.findall("[a-z]+|[0-9]+", each) for key in keys for each in mentions.spellings(key))
    statement, parts = SQL[name], [max(each, key=len, default="") for each in runs]
    if not (all(parts) and all(key.isascii() for key in keys)):
        statement = re.sub(r"regulars\.words_within.* && \$3::text\[]", "$3::text[] is not null", statement)
    return await connection.fetch(statement, game, like(keys), parts, timeout=LONGEST_SEARCH_S)


def _is_indexed(key: str) -> bool:
    return key.isascii() and bool(terms(key))


def _words(keys: Iterable[str]) -> list[str]:
    """Return the longest word of each name. Those of a name in ASCII are as regulars.words_of splits them."""
    return [max(re.findall(r"[^\W_]+", key), key=len, default="") for key in keys]
