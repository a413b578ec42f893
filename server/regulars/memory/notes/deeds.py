"""The notes that the game's actions leave. They are made by rule, so that no summarizer can lose or reword one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from regulars.memory.company.deeds import SAME_DEED_S, alike, as_deed, doers_of
from regulars.memory.journal import Line
from regulars.memory.notes.details import Details
from regulars.memory.notes.note import Note, NoteKind, digest, named_in
from regulars.memory.participants import is_player
from regulars.memory.text import terms, words

_QUEST = re.compile(
    r"(?:(?P<open>accepted|started|began|took)|(?P<done>finished|completed|beat)"
    r"|(?P<failed>failed|abandoned|gave up(?: on)?)) (?:(.+?) (?:quest|mission)|(?:the )?(?:quest|mission):? (.+))\W*",
    re.IGNORECASE,
)


def notes_of_actions(lines: Sequence[Line], names: Mapping[str, str]) -> Iterator[Note]:
    """Give each doer of a shared deed a note of their own, so that it stays with the others when one is erased."""
    shared = {line.ref: doers for deed in alike(lines) if len(doers := doers_of(deed)) > 1 for line in deed}
    for line in lines:
        if line.ref not in shared:
            yield from _notes_of(line, names)
            continue
        for doer, name in doers_of([line]).items():
            notes = list(_notes_of(replace(line, speaker=doer, name=name), names))
            if not notes and (text := as_deed(line.text)):  # The record of a quest does not say who helped.
                notes.append(_note(replace(line, speaker=doer, name=name), names, "deed", text, digest(text), 0.6))
            yield from (_done_with(shared[line.ref], note) for note in notes[:1])
            yield from notes[1:]


def _notes_of(line: Line, names: Mapping[str, str]) -> Iterator[Note]:
    if line.milestone:
        yield _note(line, names, "milestone", line.text, digest(line.text), 0.8)
    # A quest that has an id is one of the game's records already.
    if line.type != "action" or line.quest is not None or not (text := as_deed(line.text)):
        return
    if quest := _QUEST.fullmatch(text):
        state = next(each for each in ("open", "done", "failed") if quest[each])
        matter = " ".join(terms(quest[4] or quest[5]))[:120] or digest(words(text))
        yield _note(line, names, "quest", text, matter, 0.8 if state == "open" else 0.7, state)
    elif not line.milestone:
        # An NPC's own doings are mostly gestures.
        yield _note(line, names, "deed", text, digest(words(text) or text), 0.6 if is_player(line.speaker) else 0.3)


def _done_with(doers: Mapping[str, str], note: Note) -> Note:
    others = [id for id in doers if id != note.subject]
    # The same deed in other company is counted apart. A quest keeps its matter, by which it is later settled.
    matter = note.matter if note.kind == "quest" else digest(note.matter, sorted(doers))
    details = note.details | {"with": others, "names": note.details["names"] | dict(doers)}
    return replace(note, matter=matter, details=details, weight=max(note.weight, 0.7))


def one_of_each_deed(notes: Sequence[Note]) -> list[Note]:
    """Keep one of the notes that each doer has of a shared deed. It names them all, even if compacted apart."""
    kept: list[Note] = []
    places: dict[tuple[str, str], list[int]] = {}  # In `kept`, by kind and text.
    for note in notes:
        if note.recorded and note.subject and is_player(note.subject) and not note.pinned:
            rivals = places.setdefault((note.kind, note.text), [])
            if (place := next((each for each in rivals if _is_same_deed(kept[each], note)), None)) is not None:
                kept[place] = _joined(kept[place], note)
                continue
            rivals.append(len(kept))
        kept.append(note)
    return kept


def _is_same_deed(one: Note, other: Note) -> bool:
    if abs(one.at - other.at) > SAME_DEED_S or one.subject == other.subject:
        return False
    if other.subject in one.details.get("with", ()) or one.subject in other.details.get("with", ()):
        return True
    in_one_group = any(one.subject in each.audience for each in other.hearings)
    return in_one_group and one.times == other.times == 1 and not (one.private or other.private)


def _joined(one: Note, other: Note) -> Note:
    doers = dict.fromkeys([*one.details.get("with", ()), other.subject or "", *other.details.get("with", ())])
    details = one.details | {"with": [id for id in doers if id != one.subject], "times": min(one.times, other.times)}
    return replace(one, details=details | {"names": other.details["names"] | one.details["names"]})


def _note(
    line: Line,
    names: Mapping[str, str],
    kind: NoteKind,
    text: str,
    matter: str,
    weight: float,
    state: str | None = None,
) -> Note:
    addressed = {line.to: names[line.to]} if line.to is not None and line.to in names else {}
    details: Details = {"names": named_in(text, names) | addressed | {line.speaker: line.name}, "recorded": True}
    return Note(
        kind,
        text,
        line.at,
        matter,
        subject=line.speaker,
        sources=(line.ref,),
        hearings=(line.hearing,),
        state=state,
        weight=weight,
        details=details if kind == "milestone" else details | {"times": 1},
        vector=line.vector,
    )
