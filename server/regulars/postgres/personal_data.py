"""Masks personal data in lines and notes as they are read, unless the NPC is set to keep it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from regulars.memory.journal import Line
from regulars.memory.notes.note import Note
from regulars.memory.notes.personal import may_quote_an_answer, without_personal_data
from regulars.memory.personal_data import LOOK_BACK, MARK, Screener, mask_values, without
from regulars.postgres.database import Connection
from regulars.postgres.journal import to_line
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def masked_lines(
    connection: Connection, game: str, npc: str, lines: Sequence[Line], before: Sequence[Line] = ()
) -> list[Line]:
    """Of any groups, in any order. The turns before each are read too, since "12" may answer "how old are you".

    `before` has any such turns that the caller has read already.
    """
    said = [(line.server, line.turn, line.speaker, line.text, line.type == "action") for line in (*before, *lines)]
    if gaps := list(_gaps_before(lines, before)):
        said += map(tuple, await connection.fetch(SQL["lines_between"], game, npc, *zip(*gaps, strict=True), LOOK_BACK))
    groups = defaultdict[str, Screener](Screener)
    found = {
        (server, turn): groups[server].read(turn, speaker, text, is_action=is_action)
        for server, turn, speaker, text, is_action in sorted(said)
    }
    masked = [
        replace(line, text=without(line.text, found[line.server, line.turn]), data=mask_values(line.data))
        if found[line.server, line.turn] or line.data
        else line
        for line in lines
    ]
    return masked if masked == list(lines) or await _masks(connection, game, npc) else list(lines)


async def masked_notes(connection: Connection, game: str, npc: str, notes: list[Note]) -> list[Note]:
    masked = without_personal_data(notes)
    if doubtful := {note.id: note.sources[0] for note in masked if may_quote_an_answer(note)}:
        rows = await connection.fetch(SQL["lines"], game, npc, list(set(doubtful.values())))
        lines = await masked_lines(connection, game, npc, [to_line(row) for row in rows])
        personal = {line.ref for line in lines if MARK in line.text}
        masked = [note for note in masked if doubtful.get(note.id) not in personal]
    return masked if masked == notes or await _masks(connection, game, npc) else notes


async def _masks(connection: Connection, game: str, npc: str) -> bool:
    """Asked only once something has been found, which is rare."""
    return bool(await connection.fetchval(SQL["setting"], game, npc) != "keep")


def _gaps_before(lines: Sequence[Line], before: Sequence[Line]) -> Iterator[tuple[str, int, int]]:
    """The server, first turn and last turn of each stretch that bears on the lines and is not among them."""
    reached: dict[str, int] = {}
    at_hand = {(line.server, line.turn) for line in before}
    for server, turn in sorted({(line.server, line.turn) for line in lines}):
        first = max(reached.get(server, 0) + 1, turn - LOOK_BACK)
        while (server, first) in at_hand:
            first += 1
        if first < turn:
            yield server, first, turn - 1
        reached[server] = turn
