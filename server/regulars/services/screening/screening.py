"""Screens each line once: in the worker, or in a reader that gets to it first."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakValueDictionary

from asyncpg import Record

from regulars.memory.journal import Line
from regulars.memory.screening.line_vectors import LineVectors
from regulars.memory.screening.marks import Findings
from regulars.memory.screening.talk import LOOK_BACK, Posted, Talk, screen
from regulars.postgres import screening as store
from regulars.postgres.database import Connection, Database
from regulars.postgres.journal import to_line
from regulars.postgres.notes.changes import Change
from regulars.postgres.privacy import journal
from regulars.postgres.screening import Stretch
from regulars.services.jobs import Job
from regulars.services.screening.revision import revise

GROUPS_A_STEP, LINES_A_STEP, TURNS_OF_A_GROUP = 200, 200, 100
MOST_TALKS_KEPT = 3000  # About 9 KB each.


@dataclass(slots=True)
class _Progress:
    """Where one group's screening stopped in this process, which can be past the mark that a caller has read."""

    talk: Talk = field(default_factory=Talk)
    turn: int = 0  # The last that the talk has read.
    found: dict[int, Findings] = field(default_factory=dict)  # Of the latest stretch, by `_identity`.

    def reaches(self, stretch: Stretch, lines: Sequence[Posted]) -> bool:
        """Tell whether the talk can go on into the stretch, and has judged just these lines as far as it has come."""
        passed = (line for line in lines if stretch.first_turn <= line.turn <= self.turn)
        return self.turn >= stretch.first_turn - 1 and all(_identity(line) in self.found for line in passed)


class Screening:
    def __init__(self, database: Database, vectors: LineVectors) -> None:
        self._database, self._vectors = database, vectors
        # Without this, each new line would cost the eight before it too.
        self._progress = OrderedDict[tuple[str, str, str], _Progress]()
        self._locks = WeakValueDictionary[tuple[str, str, str], asyncio.Lock]()

    def jobs(self) -> list[Job]:
        return [
            Job("screening", partial(self.step, live=True), idle_s=1),
            Job("screening backlog", partial(self.step, live=False), idle_s=10),
        ]

    async def step(self, *, live: bool) -> bool:
        """Screen some of the lines that wait, and say whether to go on at once."""
        async with self._database.connection() as connection:
            waiting = await store.unscreened(connection, live=live, limit=GROUPS_A_STEP)
            by_game, room, more = defaultdict[str, list[Stretch]](list), LINES_A_STEP, len(waiting) == GROUPS_A_STEP
            for game, stretch in waiting:
                last_turn = min(stretch.last_turn, stretch.first_turn + min(room, TURNS_OF_A_GROUP) - 1)
                more |= last_turn < stretch.last_turn
                if room > 0:
                    by_game[game].append(stretch._replace(last_turn=last_turn))
                    room -= last_turn - stretch.first_turn + 1
            moved = [(await self._screen(connection, game, stretches))[1] for game, stretches in by_game.items()]
        return more and any(moved)

    async def lines(self, connection: Connection, game: str, rows: Sequence[Record]) -> list[Line]:
        """Return the rows as a reader may be given them. This is the `Screen` that every reader passes."""
        if new := [row for row in rows if row["turn"] > (row["screened_turn"] or 0)]:
            found, _ = await self._screen(connection, game, list(_stretches_of(new)))
            for row in new:
                body = row["body"]
                # A line that is not found has been erased since it was read.
                marked = dict(found.get(row["ref"], Findings({}, None, "hidden")).added_to(body))
                body.clear()
                body.update(marked)
        return list(map(to_line, rows))

    async def catch_up(self, connection: Connection, game: str, npc: str, server: str, last_turn: int) -> None:
        """Screen one group's lines as far as a turn."""
        for first in range(await store.mark(connection, game, npc, server) + 1, last_turn + 1, LINES_A_STEP):
            await self._screen(
                connection, game, [Stretch(npc, server, first, min(last_turn, first + LINES_A_STEP - 1))]
            )

    async def add_vectors(self, lines: Sequence[Line]) -> None:
        """Fill in `Line.vector`. Lines that this process screened lately need no encoding."""
        texts = [line.text for line in lines]
        vectors = list(map(self._vectors.known, texts))
        if None in vectors:
            vectors = await asyncio.to_thread(self._vectors.of, texts)
        for line, vector in zip(lines, vectors, strict=True):
            line.vector = vector or None

    async def _screen(
        self, connection: Connection, game: str, stretches: Sequence[Stretch]
    ) -> tuple[dict[int, Findings], int]:
        """Return the findings by ref, and how many groups' marks moved."""
        async with AsyncExitStack() as held:  # Whoever comes second uses what the first has found.
            for key in sorted({(game, each.npc, each.server) for each in stretches}):
                await held.enter_async_context(self._locks.setdefault(key, asyncio.Lock()))
            read, found = await self._judge(connection, game, stretches)
        if connection.is_in_transaction():  # Its caller may be read-only, or hold locks in another order.
            return found, 0
        changed = defaultdict[str, list[Posted]](list)
        for stretch, lines in zip(stretches, read, strict=True):
            changed[stretch.npc] += (line for line in lines if found[line.ref].added_to(line.body) != line.body)
        failed = {npc for npc, own in changed.items() if own and not await _store(connection, game, npc, own, found)}
        return found, await store.advance(connection, game, [each for each in stretches if each.npc not in failed])

    async def _judge(
        self, connection: Connection, game: str, stretches: Sequence[Stretch]
    ) -> tuple[list[list[Posted]], dict[int, Findings]]:
        """Return each stretch's lines, and the findings by ref."""
        groups = [self._progress.pop((game, each.npc, each.server), _Progress()) for each in stretches]
        to_read = [
            each._replace(first_turn=each.first_turn - (0 if group.turn == each.first_turn - 1 else LOOK_BACK))
            for each, group in zip(stretches, groups, strict=True)
        ]
        read, work = await store.posted_lines(connection, game, to_read), []
        for place, (stretch, lines) in enumerate(zip(stretches, read, strict=True)):
            if not groups[place].reaches(stretch, lines):
                groups[place] = _Progress()
            work.append((groups[place].talk, [line for line in lines if line.turn > groups[place].turn]))
            read[place] = [line for line in lines if line.turn >= stretch.first_turn]
        new = await asyncio.to_thread(screen, work, self._vectors) if any(lines for _, lines in work) else {}
        found: dict[int, Findings] = {}
        for stretch, group, lines in zip(stretches, groups, read, strict=True):
            found |= {line.ref: new.get(line.ref) or group.found[_identity(line)] for line in lines}
            if stretch.last_turn > group.turn:
                group.turn, group.found = stretch.last_turn, {_identity(line): found[line.ref] for line in lines}
            if not connection.is_in_transaction():  # Its lines may yet be rolled back.
                self._progress[game, stretch.npc, stretch.server] = group
        while len(self._progress) > MOST_TALKS_KEPT:
            self._progress.popitem(last=False)
        return read, found


async def _store(
    connection: Connection, game: str, npc: str, lines: Sequence[Posted], found: Mapping[int, Findings]
) -> bool:
    """Return False, having stored nothing, if an erasure has changed a line's words since they were judged."""
    async with connection.transaction():
        change = await Change.begin(connection, game, npc)
        stored = await journal.entries_by_ref(connection, game, npc, [line.ref for line in lines])
        if any(_words(stored[line.ref].body) != _words(line.body) for line in lines if line.ref in stored):
            return False
        marked = [(each, replace(each, body=found[ref].added_to(each.body))) for ref, each in stored.items()]
        # No reader has had a new line, so nothing that is under way needs to start again.
        new = {ref for ref, each in stored.items() if each.run is None and "masked" not in each.body}
        await store.rewrite(connection, game, npc, (after for _, after in marked if after.ref in new))
        await revise(change, [(before, after) for before, after in marked if after.ref not in new])
    return True


def _identity(line: Posted) -> int:
    return hash((line.ref, line.muted, repr(_words(line.body))))


def _words(body: Mapping[str, object]) -> list[object]:
    return [body.get(name) for name in ("text", "data", "set", "quest", "place")]


def _stretches_of(rows: Iterable[Record]) -> Iterator[Stretch]:
    """Cover the rows' turns. A stretch begins at its group's mark if that is near, so that the mark can move on."""
    last: Stretch | None = None
    for npc, server, turn, mark in sorted(
        (row["screened_npc"], row["server"], row["turn"], row["screened_turn"] or 0) for row in rows
    ):
        is_same_group = last is not None and (last.npc, last.server) == (npc, server)
        if last and is_same_group and turn <= last.last_turn + 2 * LOOK_BACK:
            last = last._replace(last_turn=turn)
            continue
        if last:
            yield last
        last = Stretch(npc, server, turn if is_same_group or turn > mark + TURNS_OF_A_GROUP else mark + 1, turn)
    if last:
        yield last
