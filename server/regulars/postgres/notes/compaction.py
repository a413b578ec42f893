"""Leases on groups, their pending lines, and the tokens spent on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import UUID, uuid4

from asyncpg import Record

from regulars.memory.journal import Line
from regulars.memory.notes.summarizing import LINES_BEFORE
from regulars.memory.npcs import NpcSettings
from regulars.postgres.database import Connection
from regulars.postgres.groups import parse_settings
from regulars.postgres.journal import to_line
from regulars.postgres.personal_data import masked_lines
from regulars.postgres.sql import statements

SQL = statements(__file__)
_SPARE_CANDIDATES = 16  # Other workers, or ingest, may hold the first few.


class Lease(NamedTuple):
    game: str
    npc: str
    server: str
    id: UUID


@dataclass(frozen=True, slots=True)
class Claim:
    lease: Lease
    failures: int
    failing_s: float


@dataclass(frozen=True, slots=True)
class Pending:
    lines: list[Line]
    turn: int  # No pending line up to this turn is missing from `lines`.
    complete: bool
    epoch: int  # The group's.
    settings: NpcSettings
    redo_turn: int = 0  # An erasure took the notes of the pending lines up to this turn.
    before: Sequence[Line] = ()  # The last few that are compacted.

    def to_redo(self) -> "Pending":
        """With compaction off, only those lines are compacted. The group's mark stays before the others."""
        lines = [line for line in self.lines if line.turn <= self.redo_turn]
        if len(lines) == len(self.lines):
            return self
        return replace(self, lines=lines, turn=self.lines[len(lines)].turn - 1, complete=True)


async def claim_due(connection: Connection, seconds: float, most: int) -> list[Claim]:
    """Up to `most` groups, from the game whose group has waited longest."""
    by_game: dict[str, list[tuple[str, str]]] = {}
    for game, npc, server in await connection.fetch(SQL["due"], most + _SPARE_CANDIDATES):
        by_game.setdefault(game, []).append((npc, server))
    for game, groups in by_game.items():
        for start in range(0, len(groups), most):
            wanted, id = zip(*groups[start : start + most], strict=True), uuid4()
            if rows := await connection.fetch(SQL["claim_due"], game, id, seconds, *wanted):
                return [_to_claim(game, row, id) for row in rows]
    return []


async def claim(connection: Connection, game: str, npc: str, server: str, seconds: float) -> Claim | None:
    row = await connection.fetchrow(SQL["claim"], game, id := uuid4(), seconds, npc, server)
    return _to_claim(game, row, id) if row else None


def _to_claim(game: str, row: Record, id: UUID) -> Claim:
    npc, server, failures, failing_s = row
    return Claim(Lease(game, npc, server, id), failures, failing_s or 0)


async def groups_behind(connection: Connection, game: str, npc: str) -> dict[str, range]:
    """For each server, the turns that may be pending."""
    rows = await connection.fetch(SQL["behind"], game, npc)
    return {server: range(compacted + 1, turn + 1) for server, turn, compacted in rows}


async def pending(connection: Connection, game: str, npc: str, server: str, limit: int) -> Pending:
    rows = await connection.fetch(SQL["pending"], game, npc, server, limit, LINES_BEFORE)
    if not rows:
        return Pending([], 0, True, -1, NpcSettings())
    lines, first = [to_line(row) for row in rows if row["ref"] is not None], rows[0]
    read = await masked_lines(connection, game, npc, lines)
    lines, before = [line for line in read if not line.compacted][:limit], [line for line in read if line.compacted]
    complete = len(lines) < limit
    turn = first["group_turn"] if complete else lines[-1].turn
    return Pending(lines, turn, complete, first["epoch"], parse_settings(first["settings"]), first["redo_turn"], before)


async def names(connection: Connection, game: str, npc: str, ids: Iterable[str]) -> dict[str, str]:
    return {row["participant"]: row["name"] for row in await connection.fetch(SQL["names"], game, npc, list(ids))}


async def finish(
    connection: Connection,
    lease: Lease,
    run: int,
    read: Pending,
    lines: Sequence[Line],
    subjects: Iterable[str],
    *,
    failing: bool,
) -> bool:
    """Marks the lines and gives the group back. If it gives False, the transaction must not commit."""
    turns = {line.turn for line in lines}
    left = [line.turn for line in read.lines if line.turn not in turns]
    more = bool(left) or not read.complete
    progress = left[0] - 1 if left else read.turn, more, failing and more
    return bool(
        await connection.fetchval(SQL["finish"], *lease, *progress, run, sorted(turns), list(subjects), read.epoch)
        == len(turns)
    )


async def release_idle(connection: Connection, lease: Lease, read: Pending) -> None:
    await connection.execute(SQL["release_idle"], *lease, None if read.lines else read.turn, read.epoch)


async def release_for_retry(connection: Connection, lease: Lease, seconds: float, *, failed: bool) -> None:
    await connection.execute(SQL["release_for_retry"], *lease, seconds, failed)


async def spent_today(connection: Connection, game: str) -> int:
    return int(await connection.fetchval(SQL["spent_today"], game))


async def spend(connection: Connection, game: str, npc: str, tokens: int) -> None:
    await connection.execute(SQL["spend"], game, npc, tokens)


async def discard(connection: Connection, game: str, npc: str, tokens: int) -> None:
    """Counts a model's run whose notes could not be stored. Its tokens have been spent already."""
    await connection.execute(SQL["discard"], game, npc, tokens)


async def discarded_today(connection: Connection, game: str) -> tuple[int, int]:
    """How many such runs there were, and their tokens."""
    ((runs, tokens),) = await connection.fetch(SQL["discarded_today"], game)
    return runs, tokens
