"""The search index."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import orjson

from regulars.memory.audience import Listeners
from regulars.memory.journal import Line
from regulars.memory.search.passages import TURNS, Address, Passage
from regulars.memory.search.shortlist import Listing, Pattern
from regulars.memory.search.sketches import Sketch
from regulars.postgres.database import Connection
from regulars.postgres.screening import Screen, with_screening
from regulars.postgres.sql import statements

SQL = statements(__file__)
_LINES_OF_PASSAGES = with_screening(SQL["lines_of_passages"])
_IN_DIGEST = [each.name for each in fields(Passage) if each.name != "sketch"]

MOST_STAYS = 100  # Of a companion NPC, the newest that are searched.


class Index(NamedTuple):
    """One NPC's index."""

    game: str
    npc: str


class Backlog(NamedTuple):
    of: Index
    server: str
    indexed_turn: int
    last_turn: int


async def survey(
    connection: Connection, index: Index, listeners: Listeners, patterns: Iterable[Pattern]
) -> list[Listing]:
    """Return the passages that can hold a line for these listeners."""
    everything = listeners.discretion == "open"
    players, companions = ((), ()) if everything else (listeners.players, listeners.witnesses - listeners.players)
    asked = list(map(_tsquery, patterns))
    rows = await connection.fetch(
        _survey_of(len(asked) // 2), *index, list(players), everything, asked, MOST_STAYS, list(companions)
    )
    return [Listing(*row) for row in rows]


@cache
def _survey_of(terms: int) -> str:
    """Write the survey for `patterns_of`. A term itself is looked for only where one of its near forms is."""

    def fit(place: int) -> str:
        return f"p.terms @@ (select ($5::text[])[{place + 1}]::tsquery)"

    tests = (
        f"case when {fit(terms + at)} then {1 << terms + at} | (({fit(at)})::int::bigint << {at}) else 0 end"
        for at in range(max(terms, 1))
    )
    return SQL["survey"].format(fits=" | ".join(tests))


async def fits(
    connection: Connection, index: Index, addresses: Collection[Address], patterns: Iterable[Pattern]
) -> dict[Address, int]:
    """Return one bit for each pattern, for those of the passages that fit any."""
    rows = await connection.fetch(SQL["fits"], *index, *as_columns(addresses), list(map(_tsquery, patterns)))
    return {(server, number): bits for server, number, bits in rows}


async def read_passages(
    connection: Connection, index: Index, addresses: Collection[Address], model: str
) -> list[Passage]:
    """Return the passages, with their vectors if `model` made them."""
    rows = await connection.fetch(SQL["passages"], *index, *as_columns(addresses), model) if addresses else []
    return [_to_passage(orjson.loads(digest), Sketch(signs or b"", low or b"")) for digest, signs, low in rows]


def _to_passage(digest: dict[str, Any], sketch: Sketch) -> Passage:
    return Passage(**{name: digest[name] for name in _IN_DIGEST if name in digest}, sketch=sketch)


async def read_signs(
    connection: Connection, index: Index, addresses: Collection[Address], model: str
) -> dict[Address, bytes]:
    rows = await connection.fetch(SQL["signs"], *index, *as_columns(addresses), model)
    return {(server, number): signs for server, number, signs in rows if signs}


async def lines_of_passages(
    connection: Connection, screen: Screen, index: Index, addresses: Collection[Address]
) -> list[Line]:
    rows = await connection.fetch(_LINES_OF_PASSAGES, *index, *as_columns(addresses)) if addresses else []
    return await screen(connection, index.game, rows)


async def hold_lines(connection: Connection, index: Index, servers: Iterable[str]) -> bool:
    """Keep `drop_index` of these groups waiting until the transaction ends. False if one is under way."""
    return bool(await connection.fetchval(SQL["hold_lines"], *index, sorted(set(servers))))


async def store_passages(
    connection: Connection, index: Index, passages: Sequence[Passage], needed: Mapping[Address, int], model: str
) -> None:
    """Store passages. Call `hold_lines` in the same transaction, before their lines are read."""
    rows = [
        (
            *(each.server, each.number, max(needed[each.address], *each.turns, 0), len(each.turns)),
            *(min(each.times, default=0), max(each.times, default=0)),
            *(" ".join(each.vocabulary()), orjson.dumps({name: getattr(each, name) for name in _IN_DIGEST})),
            *each.sketch,
        )
        for each in passages
    ]
    await connection.execute(SQL["store"], *index, model, *zip(*rows, strict=True))


async def due_groups(connection: Connection, limit: int) -> list[Backlog]:
    rows = await connection.fetch(SQL["due"], limit)
    return [Backlog(Index(game, npc), *rest) for game, npc, *rest in rows]


async def count_due_groups(connection: Connection) -> int:
    return int(await connection.fetchval(SQL["backlog"]))


async def unbuilt(connection: Connection, backlog: Backlog) -> dict[Address, int]:
    """Return the passages to build, each with the turn that it must reach."""
    index, server, indexed_turn, last_turn = backlog
    rows = await connection.fetch(SQL["unbuilt"], *index, server, indexed_turn + 1, last_turn)
    return {(server, number): needed for number, needed in rows}


async def mark_indexed(connection: Connection, backlog: Backlog) -> bool:
    index = backlog.of
    return await connection.execute(SQL["mark_indexed"], *index, *backlog[1:]) == "UPDATE 1"


async def drop_index(
    connection: Connection, game: str, npc: str, server: str, first_turn: int, last_turn: int | None
) -> None:
    """Remove all that was derived from these turns. Call it in the transaction that changes their lines."""
    await connection.execute(SQL["shut_out_indexers"], game, npc, [server])
    await connection.execute(SQL["drop"], game, npc, server, first_turn, last_turn)


async def drop_index_of(connection: Connection, game: str, npc: str, lines: Iterable[tuple[str, int]]) -> None:
    """Do `drop_index` for scattered lines, each given by its server and turn."""
    starts = sorted({(server, turn // TURNS * TURNS) for server, turn in lines})
    await connection.execute(SQL["shut_out_indexers"], game, npc, sorted({server for server, _ in starts}))
    await connection.executemany(SQL["drop"], [(game, npc, server, turn, turn) for server, turn in starts])


async def of_other_models(connection: Connection, model: str, limit: int) -> list[tuple[Index, Address, int]]:
    """Return some passages that lack this model's vectors, each with the turn that it reaches."""
    rows = await connection.fetch(SQL["of_other_models"], model, limit)
    return [(Index(game, npc), (server, number), upto) for game, npc, server, number, upto in rows]


def as_columns(pairs: Collection[tuple[str, int]]) -> tuple[list[str], list[int]]:
    return [server for server, _ in pairs], [number for _, number in pairs]


def _tsquery(pattern: Pattern) -> str:
    """Write a pattern as a tsquery. Terms with one prefix share a test of it, which most passages fail at once."""
    choices = [f"{_quoted(pattern.root)}:*"] if pattern.root else []
    terms = [term for term in pattern.terms if not term.startswith(pattern.root)] if pattern.root else pattern.terms
    for start, alike in groupby(sorted(terms), lambda term: term[:3]):
        first, *others = map(_quoted, alike)
        choices.append(f"{_quoted(start)}:* & ({' | '.join([first, *others])})" if others else first)
    return " | ".join(choices)


def _quoted(term: str) -> str:
    return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"
