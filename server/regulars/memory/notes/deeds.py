"""The notes that the game's actions leave. They are made by rule, so that no summarizer can lose or reword one."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from regulars.memory.journal import Line
from regulars.memory.notes.note import LONGEST_NOTE, Note, NoteKind, digest, named_in
from regulars.memory.participants import is_player
from regulars.memory.text import terms, words

_QUEST = re.compile(
    r"(?:(?P<open>accepted|started|began|took)|(?P<done>finished|completed|beat)"
    r"|(?P<failed>failed|abandoned|gave up(?: on)?)) (?:(.+?) (?:quest|mission)|(?:the )?(?:quest|mission):? (.+))\W*",
    re.IGNORECASE,
)


def notes_of_actions(lines: Iterable[Line], names: Mapping[str, str]) -> Iterator[Note]:
    for line in lines:
        if line.milestone:
            yield _note(line, names, "milestone", line.text, digest(line.text), 0.8)
        # A quest that has an id is one of the game's records already.
        if line.type != "action" or line.quest is not None or not (text := _shortened(line.text)):
            continue
        if quest := _QUEST.fullmatch(text):
            state = next(each for each in ("open", "done", "failed") if quest[each])
            matter = " ".join(terms(quest[4] or quest[5]))[:120] or digest(words(text))
            yield _note(line, names, "quest", text, matter, 0.8 if state == "open" else 0.7, state)
        elif not line.milestone:
            # An NPC's own doings are mostly gestures.
            yield _note(line, names, "deed", text, digest(words(text) or text), 0.6 if is_player(line.speaker) else 0.3)


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_NOTE else textwrap.wrap(text, LONGEST_NOTE - 1)[0] + "…"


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
    details = {"names": named_in(text, names) | addressed | {line.speaker: line.name}, "recorded": True}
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
    )
