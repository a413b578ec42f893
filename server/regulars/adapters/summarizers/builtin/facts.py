"""Turns what a speaker has told into a note, in their own words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.matters import matter_of
from regulars.adapters.summarizers.builtin.statements import LASTING, Statement
from regulars.memory.notes import promises
from regulars.memory.notes.draft import LONGEST_MATTER, Relationship, Update, Window, stored_matter
from regulars.memory.notes.note import NoteKind, digest
from regulars.memory.notes.relative_dates import dated, due_time

_FAMILY = frozenset(["brother", "sister", "sibling", "cousin", "mother", "father", "mom", "dad", "twin"])
_STANDING = frozenset(["teammate", "boss"])
_SURE_OF_ITSELF = 0.9  # An NPC says much, and may make it up.


def update_for(statement: Statement, window: Window) -> Update | None:
    """None for a passing remark, and for one that was taken back before it was ever stored."""
    if statement.score < LASTING:
        return None
    stored = update_for(statement.stored, window) if statement.stored else None
    if statement.withdrawn and not stored:
        return None
    update = _promise(statement, window) if statement.receiver else _fact(statement, window)
    if update is None:
        return None
    return replace(
        update,
        matter=digest("taken back", statement.lines[-1].ref) if statement.withdrawn else update.matter[:LONGEST_MATTER],
        cites=[line.ref for line in statement.cited],
        source=statement.lines[0].ref,
        details={"quoted": True, **update.details},
        topic=frozenset() if statement.withdrawn else update.topic,
        ends=(stored_matter(stored),) if stored else (),
        withdrawn=statement.withdrawn,
    )


def _promise(statement: Statement, window: Window) -> Update:
    line, receiver = statement.lines[0], statement.receiver or ""
    owed = promises.what_is_promised(statement.text, window.names.values())
    return Update(
        "quest",
        statement.text,
        f"promise {digest(line.speaker, receiver, sorted(owed))}",
        promises.subject_of(line.speaker, receiver),
        state="open",
        weight=0.8,
        details=promises.promise_details(line.speaker, receiver, line) | _meaning(statement),
    )


def _meaning(promise: Statement) -> dict[str, str]:
    """What an action must do to keep it: in English, as games word their actions, and without its condition."""
    words = [word for word in promise.words if word.tag != "person"]
    if "will" in (found := [word.tag for word in words]) and "when" in found[found.index("will") :]:
        words = words[: found.index("when", found.index("will"))]
    foreign = any(word.tag == "will" and word.text.lower().endswith(("o", "e", "u", "s")) for word in words)
    on_condition = len(words) < len(found) or not promise.parts[0].text.startswith(promise.words[0].text)
    return {"meaning": " ".join(word.base for word in words)} if foreign or on_condition else {}


def _fact(statement: Statement, window: Window) -> Update | None:
    line, text, words = statement.lines[0], statement.text, statement.words
    matter = matter_of(statement)
    kind: NoteKind = "participant"
    if line.speaker == window.own_id:
        found, own = {word.tag for word in words}, {part.words[0].tag for part in statement.parts}
        personal = found & {"like", "dislike", "favorite", "name", "home", "kin", "pet"}
        if statement.score < _SURE_OF_ITSELF or not personal or not (own & {"i", "my"} or "favorite" in found):
            return None
        kind, matter = "self", matter._replace(weight=matter.weight / 2)
    elif relationship := _relationship(statement):
        return relationship
    name, details = matter.name, dict[str, object]()
    if matter.stance != "holds":
        details["stance"] = matter.stance
    due = None if _is_past(words) else due_time(text, line.at, line.utc_offset)
    if matter.stance == "denies" and _is_a_wish(words):
        details["gives_up"] = True
    elif due or _is_a_wish(words):
        details |= {"plan": True} | ({"due": due} if due else {})
    elif name == " ".join(sorted(matter.topic)) and (day := dated(text, line.at, line.utc_offset)) != text:
        name = f"{name} {digest(day)}"  # The same words on another day are another event.
    value = sorted({*matter.topic, *(word.base for word in words if word.tag in ("fear", "skill", "day"))})
    details["claim"] = digest(matter.stance, value, "plan" in details, name.split()[:1] == ["favourite"], due)
    return Update(kind, text, name, statement.subject, weight=matter.weight, details=details, topic=matter.topic)


def _is_past(words: Sequence[Word]) -> bool:
    """As "i got glasses today", which is nothing to look forward to."""
    found = {word.tag for word in words}
    return (
        "today" in found
        and "will" not in found
        and not found.isdisjoint(("got", "was", "had", "did", "achieve", "lost"))
    )


def _is_a_wish(words: Sequence[Word]) -> bool:
    return any(
        word.tag == "aim" or (word.tag == "want" and before.tag != "me")
        for before, word in pairwise([words[0], *words])
    )


def _relationship(statement: Statement) -> Update | None:
    """As in "Otto is my brother" or "me and Otto are rivals", where Otto is someone whom the NPC knows."""
    words, speaker = statement.words, statement.lines[0].speaker
    other = next((word.base for word in words if word.tag == "person" and word.base != speaker), None)
    relation = next((word.base for word in words if word.tag == "kin" or word.base in _STANDING), None)
    tags = {word.tag for word in words}
    if other is None or relation is None or "be" not in tags or not tags & {"my", "i", "me"} or len(words) > 9:
        return None
    negation = "not " * bool(tags & {"not", "ended"})
    link = Relationship(other, f"{negation}{relation.replace('_', ' ')} of", speaker)
    return Update(
        "relationship", statement.text, "family" if relation in _FAMILY else "standing", link=link, weight=0.75
    )
