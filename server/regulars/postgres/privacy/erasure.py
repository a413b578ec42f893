"""Finding a player in the journals, groups and receipts, and taking them out."""

import json
import re
from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from regulars.memory.groups.presence import Roster
from regulars.memory.groups.scenes import Stage
from regulars.memory.participants import nameless
from regulars.memory.privacy.erasure import StoredEntry
from regulars.memory.privacy.mentions import Mentions
from regulars.postgres.database import Connection
from regulars.postgres.groups import from_state, to_state
from regulars.postgres.npcs import raise_epoch
from regulars.postgres.sql import statements

SQL = statements(__file__)
TURNS_A_READ = 2000
LONGEST_SEARCH_S = 1800.0  # For the statements that read a whole game. They hold no lock.


class Attendance(NamedTuple):
    scenes: list[int]
    first_turn: int
    last_turn: int


class StoredGroup(NamedTuple):
    server: str
    roster: Roster
    stage: Stage
    turn: int


async def whereabouts(connection: Connection, game: str, player: str) -> dict[str, set[str]]:
    """The NPCs that hold anything of the player, each with the servers whose groups list them."""
    holding = await connection.fetch(SQL["npcs_holding"], game, player, timeout=LONGEST_SEARCH_S)
    found: dict[str, set[str]] = {npc: set() for (npc,) in holding}
    for npc, server in await connection.fetch(SQL["groups_listing"], game, player, timeout=LONGEST_SEARCH_S):
        found.setdefault(npc, set()).add(server)
    return dict(sorted(found.items()))


async def names(connection: Connection, game: str, npcs: Iterable[str], player: str) -> set[str]:
    return {name for (name,) in await connection.fetch(SQL["names"], game, list(npcs), player)} - {nameless(player)}


async def keep_names(connection: Connection, game: str, npcs: Iterable[str], player: str, known: Iterable[str]) -> None:
    await connection.execute(SQL["keep_names"], game, list(npcs), player, list(known))


async def servers_visited(connection: Connection, game: str, npcs: Iterable[str], player: str) -> set[str]:
    return {server for (server,) in await connection.fetch(SQL["servers_visited"], game, list(npcs), player)}


async def hold_servers(connection: Connection, game: str, servers: Collection[str]) -> None:
    if servers:
        await connection.execute(SQL["hold_servers"], game, list(servers))


async def clear_quits(connection: Connection, game: str, player: str) -> None:
    servers = [
        row[0] for row in await connection.fetch(SQL["servers_with_quit"], game, player, timeout=LONGEST_SEARCH_S)
    ]
    await hold_servers(connection, game, servers)
    await connection.execute(SQL["clear_quits"], game, player, servers)


@dataclass(frozen=True, slots=True)
class Traces:
    """One transaction's hold on what one NPC has of one player."""

    link: Connection
    game: str
    npc: str
    player: str
    servers: list[str]

    @classmethod
    async def hold(cls, connection: Connection, game: str, npc: str, player: str, listed_on: Iterable[str]) -> "Traces":
        """Locks servers, then the NPC, then its rows: the order in which ingest and compaction take them."""
        servers = await servers_visited(connection, game, [npc], player) | set(listed_on)
        await hold_servers(connection, game, servers)
        await raise_epoch(connection, game, npc)
        await connection.execute(SQL["hold_person"], game, npc, player)
        newly = (
            await servers_visited(connection, game, [npc], player) - servers
        )  # Reached while we waited for the locks.
        await hold_servers(connection, game, newly)
        return cls(connection, game, npc, player, sorted(servers | newly))

    async def namesakes(self, mentions: Mentions) -> list[tuple[str, str]]:
        rows = await self.link.fetch(SQL["namesakes"], self.game, self.npc, list(mentions.names))
        return [(participant, name) for participant, name in rows]

    async def attendance(self) -> dict[str, Attendance]:
        rows = await self.link.fetch(SQL["attendance"], self.game, self.npc, self.player, self.servers)
        return {server: Attendance(*rest) for server, *rest in rows}

    async def groups(self) -> list[StoredGroup]:
        rows = await self.link.fetch(SQL["groups"], self.game, self.npc, self.servers)
        return [StoredGroup(server, *from_state(state), turn) for server, state, turn in rows]

    async def candidates(
        self, group: StoredGroup, scenes: list[int], mentions: Mentions
    ) -> AsyncIterator[list[StoredEntry]]:
        """All of the group's entries that concern the player, among others, a stretch of turns at a time."""
        patterns = [_containing(json.dumps(key, ensure_ascii=False)[1:-1]) for key in mentions.keys]
        for first in range(0, group.turn + 1, TURNS_A_READ):
            where = self.game, self.npc, group.server, first, first + TURNS_A_READ - 1
            yield [
                StoredEntry(*row)
                for row in await self.link.fetch(SQL["candidates"], *where, self.player, scenes, patterns)
            ]

    async def runs_quoting_pruned_lines(self, mentions: Mentions) -> set[int]:
        patterns = [_containing(each) for each in (*mentions.keys, self.player)]
        rows = await self.link.fetch(SQL["notes_of_pruned_lines"], self.game, self.npc, self.servers, patterns)
        return {run for run, text in rows if mentions.are_in(text)}

    async def change_entries(self, removed: Iterable[int], bodies: Mapping[int, dict[str, Any]]) -> None:
        connection, where = self.link, (self.game, self.npc)
        await connection.execute(SQL["delete_entries"], *where, list(removed))
        await connection.executemany(SQL["set_body"], [(*where, ref, body) for ref, body in bodies.items()])
        await connection.execute(SQL["leave_audiences"], *where, self.player, self.servers)

    async def store_groups(self, groups: Iterable[StoredGroup]) -> None:
        rows = [
            (self.game, self.npc, server, to_state(roster, stage), len(roster.members))
            for server, roster, stage, _ in groups
        ]
        await self.link.executemany(SQL["set_group"], rows)

    async def clear_records(self) -> None:
        await self.link.execute(SQL["clear_records"], self.game, self.npc, self.player, self.servers)


def _containing(text: str) -> str:
    return "%" + re.sub(r"([\\%_])", r"\\\1", text) + "%"
