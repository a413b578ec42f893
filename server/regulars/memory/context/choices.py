"""Why each line and note is in a context, or is not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from regulars.memory.context.note_rows import note_row
from regulars.memory.context.page import Row, Section
from regulars.memory.context.rows import Writer
from regulars.memory.context.situation import Material
from regulars.memory.journal import Line
from regulars.memory.notes.note import Note, digest, distinct, retells
from regulars.memory.search.ranking import Hit

Outcome = Literal["used", "space", "discretion", "repeat"]

_WHY_USED = {
    Section.COMPANY: "done together by someone who is here",
    Section.WORLD: "the NPC's own knowledge",
    Section.RECORDED: "recorded of someone who is here",
    Section.CLAIMS: "about someone who is here",
    Section.PROMISES: "an open promise",
    Section.VISITS: "from an earlier visit of someone who is here",
    Section.STORY: "part of the story so far",
    Section.RELATED: "bears on the question",
    Section.EARLIER: "one of this group's latest lines",
    Section.TALK: "part of the talk in progress",
}
_MERGED = "told with an earlier note on the same matter"


@dataclass(frozen=True, slots=True)
class Choice:
    kind: Literal["line", "note"]
    id: str
    text: str
    outcome: Outcome
    reason: str
    score: float | None = None  # Of a line that the question found.
    ref: int | None = None  # These three place a line in the journal.
    server_id: str | None = None
    turn: int | None = None


def explain(rows: Sequence[Row], given: Material, allowed: Material, writer: Writer) -> list[Choice]:
    """List what was used, in the order of the text, and then what was left out."""
    hits = {hit.line.ref: hit for hit in reversed(given.hits)}
    used = [_choice(row.source, row, "used", _why_used(row, hits), hits) for row in rows if row.source]
    used += [_choice(note, note_row(note, writer), "used", _MERGED, hits) for row in rows for note in row.merged]
    left_out = (
        _choice(source, writer.line(source) if isinstance(source, Line) else note_row(source, writer), *why, hits)
        for source, why in _left_out(rows, given, allowed)
    )
    return [*used, *left_out]


def _choice(source: Line | Note, row: Row, outcome: Outcome, reason: str, hits: dict[int, Hit]) -> Choice:
    if isinstance(source, Note):
        about = f"{row.topic.heading.removeprefix('### ')}: " if row.topic.heading else ""
        return Choice("note", str(source.id), about + row.text.removeprefix("- "), outcome, reason)
    score = hits[source.ref].rounded_score if source.ref in hits else None
    return Choice("line", source.id, row.text, outcome, reason, score, source.ref, source.server, source.turn)


def _why_used(row: Row, hits: dict[int, Hit]) -> str:
    if isinstance(row.source, Line) and row.section is Section.EARLIER and row.source.ref in hits:
        return f"bears on the question, by: {', '.join(hits[row.source.ref].reasons())}"
    return "pinned" if isinstance(row.source, Note) and row.source.pinned else _WHY_USED[row.section]


def _left_out(
    rows: Sequence[Row], given: Material, allowed: Material
) -> Iterator[tuple[Line | Note, tuple[Outcome, str]]]:
    lines = [row.source for row in rows if isinstance(row.source, Line)]
    quoted, said = {line.ref for line in lines}, {(line.speaker, line.text) for line in lines}
    usable = {line.ref for line in _lines(allowed)}
    found = {hit.line.ref for hit in given.hits}
    for line in {line.ref: line for line in _lines(given) if line.ref not in quoted}.values():
        if line.ref not in usable:
            yield line, _withheld(line.hearing.private_to is not None)
        elif (line.speaker, line.text) in said:
            yield line, ("repeat", "the same words are quoted already")
        elif line.ref in found or not line.compacted:
            yield line, ("space", "no room was left")
    told = [note for row in rows if isinstance(row.source, Note) for note in (row.source, *row.merged)]
    shown, may_use = set(map(_identity, told)), set(map(id, allowed.notes))
    overruled = {key for note in allowed.notes for key in note.details.get("overrules", ())}
    latest = set(map(_identity, distinct(allowed.notes)))
    for note in (note for note in given.notes if _identity(note) not in shown and note.ended is None):
        if id(note) not in may_use and digest(*note.key) in overruled:
            yield note, ("repeat", "it was changed in private")
        elif id(note) not in may_use:
            yield note, _withheld(note.private)
        elif _identity(note) not in latest or retells(note, told) or (note.sources and quoted.issuperset(note.sources)):
            yield note, ("repeat", "its lines, or another telling, are there already")
        else:
            yield note, ("space", "no room was left, or it does not concern those who are here")


def _identity(note: Note) -> object:
    """Identify a note by value, since `distinct` makes a copy of a deed to give it its total count."""
    return note.key, note.id, note.at


def _lines(material: Material) -> list[Line]:
    return [line for line in (*material.talk, *(hit.line for hit in material.hits)) if not line.wordless]


def _withheld(private: bool) -> tuple[Outcome, str]:
    return "discretion", "said in private" if private else "not for those who are here"
