"""Erases a player from a game, and says what went."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from regulars.errors import Problem
from regulars.memory.participants import is_player
from regulars.postgres.database import Connection, Database
from regulars.postgres.privacy import erasure as store
from regulars.postgres.privacy import erasure_log as log
from regulars.postgres.privacy.erasure_log import Notice
from regulars.services.privacy.forgetting import Forgotten, forget
from regulars.services.privacy.letta_erasure import LettaTraces

LEASE_S = 60.0
RETRY_S = 5.0
Advance = Callable[[int], None]  # Told of each NPC that is done.

_IN_BACKUPS = "Backups and exports that were made before now still hold the player. Delete them or make them again."
_IN_LETTA_FOR_NOW = "Letta holds the player until the worker has replaced its blocks and deleted its conversations."
_IN_LETTA_FOR_GOOD = (
    "Letta's App Server cannot delete a conversation. Remove those in letta.conversations_kept from its disk, "
    "as docs/letta.md says under 'What Letta keeps'."
)


@dataclass(slots=True)
class Removed:
    lines: int = 0
    other_entries: int = 0
    notes: int = 0
    runs: int = 0


@dataclass(slots=True)
class Edited:
    entries: int = 0


@dataclass(slots=True)
class Receipt:
    player_id: str
    dry_run: bool = False
    npcs: list[str] = field(default_factory=list)
    removed: Removed = field(default_factory=Removed)
    edited: Edited = field(default_factory=Edited)
    lines_to_compact: int = 0  # The others' lines whose notes went, and will be made again.
    pruned_lines_affected: int = 0  # Those whose notes went and cannot be.
    letta: LettaTraces = field(default_factory=lambda: LettaTraces(0, 0, []))
    remains: list[str] = field(default_factory=lambda: [_IN_BACKUPS])

    def add(self, npc: str, forgotten: Forgotten) -> None:
        undone, lines = forgotten.undone, [entry for entry in forgotten.removed if entry.audience is not None]
        self.npcs.append(npc)
        self.removed.lines += len(lines)
        self.removed.other_entries += len(forgotten.removed) - len(lines)
        self.removed.notes += len(undone.notes)
        self.removed.runs += len(undone.runs)
        self.edited.entries += forgotten.edited
        self.lines_to_compact += undone.lines - sum(line.run in undone.runs for line in lines)
        self.pruned_lines_affected += undone.lines_pruned
        self._add_letta(forgotten.letta)

    def _add_letta(self, more: LettaTraces) -> None:
        self.letta = letta = LettaTraces(
            self.letta.blocks_to_replace + more.blocks_to_replace,
            self.letta.conversations_to_delete + more.conversations_to_delete,
            self.letta.conversations_kept + more.conversations_kept,
        )
        self.remains = [_IN_BACKUPS]
        if letta.blocks_to_replace or letta.conversations_to_delete:
            self.remains.append(_IN_LETTA_FOR_NOW)
        if letta.conversations_kept:
            self.remains.append(_IN_LETTA_FOR_GOOD)


def require_player(participant: str) -> None:
    if not is_player(participant):
        raise Problem("not_a_player", "The id names an NPC. Give a player's UserId.")


async def erase(database: Database, game: str, player: str, advance: Advance = lambda _: None) -> Receipt:
    """Complete when it returns. If it is cut short, the worker finishes it."""
    require_player(player)
    notice = Notice(game, player, "admin")
    async with database.connection() as connection:
        await log.add_notice(connection, notice, LEASE_S)
    return await _carry_out(database, notice, advance)


async def try_erasing(database: Database, game: str, player: str) -> Receipt:
    """The receipt that `erase` would give. It does the same work, and commits none of it."""
    require_player(player)
    receipt = Receipt(player, dry_run=True)
    async with database.connection() as connection:
        found, names = await _find(connection, game, player)
    for npc, listed_on in found.items():
        receipt.add(npc, await database.atomically(partial(_forget, game, npc, player, names, listed_on), dry_run=True))
    return receipt


async def erase_next(database: Database) -> bool:
    """The worker's step."""
    async with database.connection() as connection:
        notice = await log.claim_notice(connection, LEASE_S)
    if notice:
        await _carry_out(database, notice, lambda _: None)
    return notice is not None


async def erase_within(connection: Connection, game: str, participant: str) -> Receipt:
    """For a restore, in its transaction. The erasure is on record already."""
    receipt = Receipt(participant)
    found, names = await _find(connection, game, participant)
    for npc, listed_on in found.items():
        receipt.add(npc, await _forget(game, npc, participant, names, listed_on, connection))
    await store.clear_quits(connection, game, participant)
    return receipt


async def erased_since(
    connection: Connection, game: str, participants: Iterable[str], since: datetime | None
) -> set[str]:
    erased = await log.last_erased(connection, game, set(participants))
    return {player for player, when in erased.items() if since is None or when >= since}


async def _carry_out(database: Database, notice: Notice, advance: Advance) -> Receipt:
    game, player, _ = notice
    receipt = Receipt(player)
    try:
        async with database.connection() as connection:
            found, names = await _find(connection, game, player)
            # The first NPCs to forget them may be the only ones to know a name, and we may be cut short after those.
            await store.keep_names(connection, game, found, player, names)
        for npc, listed_on in found.items():
            receipt.add(npc, await database.atomically(partial(_forget, game, npc, player, names, listed_on)))
            advance(1)
        await database.atomically(partial(_finish, notice))
    except Problem:
        async with database.connection() as connection:
            await log.retry_notice(connection, notice, RETRY_S)
        raise
    return receipt


async def _find(connection: Connection, game: str, player: str) -> tuple[dict[str, set[str]], set[str]]:
    found = await store.whereabouts(connection, game, player)
    return found, await store.names(connection, game, found, player)


async def _forget(
    game: str, npc: str, player: str, names: Collection[str], on: set[str], connection: Connection
) -> Forgotten:
    return await forget(connection, game, npc, player, names, on, for_good=True)


async def _finish(notice: Notice, connection: Connection) -> None:
    await store.clear_quits(connection, notice.game, notice.player)
    await log.record(connection, notice)
