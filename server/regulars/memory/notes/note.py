"""What an NPC remembers: notes, each living by the lines that it cites."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.notes.details import Details
from regulars.memory.participants import is_player
from regulars.memory.text import fold, words

NoteKind = Literal[
    "participant",
    "self",
    "place",
    "quest",
    "ability",
    "item",
    "scene",
    "relationship",
    "milestone",
    "summary",
    "lore",
    "deed",
]
Ending = Literal["superseded", "repeated", "retired"]
QuestState = Literal["open", "done", "failed"]
Key = tuple[str, str | None, str, str | None]

LONGEST_NOTE = 400
MOST_SOURCES = 40  # Earlier ones are found through the notes that it inherits from.
OWN_SHELF = ""  # Lore, and whatever else holds for every listener.
SHELF_BYTES = 10_000
MOST_ON_OWN_SHELF = 1000
_FRAME_BYTES = 50  # What a reader adds to a note: a bullet, a date, a teller's name.
_CROWD = 40


@dataclass(slots=True)
class Note:
    """A note is never overwritten: a newer one on the same `key` ends it, and both are kept.

    `text` does not name its `subject`, because names change. A fact told twice can be two current
    notes with one key and different hearings, so that either telling is enough.
    """

    kind: NoteKind
    text: str
    at: float
    matter: str
    subject: str | None = None
    sources: tuple[int, ...] = ()
    hearings: tuple[Hearing, ...] = ()
    inherits: tuple[int, ...] = ()
    told_by: str | None = None  # Set for hearsay.
    state: str | None = None  # Of a quest or promise: open, done or failed.
    weight: float = 0.5  # From 0 to 1: how much it deserves room in a context.
    pinned: bool = False
    details: Details = field(default_factory=Details)
    id: int = 0  # Zero until it is stored.
    run: int | None = None  # None for an admin's note.
    ended: Ending | None = None
    superseded_by: int | None = None
    vector: bytes | None = field(default=None, repr=False)  # Packed. It is made afresh where it is missing.
    # Until the note is stored: other matters of its subject that it supersedes.
    ends: tuple[str, ...] = field(default=(), compare=False)
    doubtful: bool = field(default=False, compare=False)  # It is stored only if it follows up an earlier fact.

    @property
    def recorded(self) -> bool:
        """Tell whether it rests on one of the game's actions. What comes from chat is only a claim."""
        return self.kind == "milestone" or bool(self.details.get("recorded"))

    @property
    def canon(self) -> bool:
        """Tell whether it is an admin's note on the NPC itself, and so holds for every listener."""
        return self.kind == "self" and not self.hearings

    @property
    def quoted(self) -> bool:
        """Tell whether the text starts with its teller's own words, in quotation marks."""
        return bool(self.details.get("quoted"))

    @property
    def times(self) -> int:
        return self.details.get("times", 1)

    @property
    def key(self) -> Key:
        return self.kind, self.subject, self.matter, self.told_by

    @property
    def keys_at_stake(self) -> list[Key]:
        """Return its own key, and those of the other matters that it ends."""
        return [(self.kind, self.subject, matter, self.told_by) for matter in (self.matter, *self.ends)]

    @property
    def private(self) -> bool:
        return any(hearing.private_to is not None for hearing in self.hearings)

    @property
    def size(self) -> int:
        """Return the bytes that it takes on a shelf."""
        return len(self.text.encode()) + _FRAME_BYTES

    @property
    def holders(self) -> frozenset[str]:
        """Return the participants on whose shelves it stands. It is loaded when one of them is present."""
        heard = frozenset[str]().union(
            *(each.audience if each.private_to is None else (each.private_to,) for each in self.hearings)
        )
        if self.kind == "milestone" and heard:
            return heard
        if self.subject is not None and is_player(self.subject):
            return frozenset([self.subject])
        if "speaker" in self.details:
            return heard.intersection(self.details.get("names", ()))
        if len(heard) > _CROWD and (named := heard.intersection(self.details.get("names", ()))):
            return named  # The rest of a crowd can still find the lines by asking.
        return heard if self.hearings else frozenset([OWN_SHELF])

    def usable_by(self, listeners: Listeners) -> bool:
        if self.kind == "self" and self.told_by is not None:  # Release 0.2.0 noted what players said of the NPC.
            return False
        # A milestone is a line kept whole, so its witnesses may be reminded of it when its doer has gone.
        about = None if self.kind == "milestone" and self.hearings else self.subject
        return self.ended is None and listeners.may_know(self.hearings, about)


def retells(note: Note, told: Iterable[Note]) -> bool:
    """Tell whether a summary mostly repeats those already told. Players who came together have alike ones."""
    if note.kind != "summary":
        return False
    covered = {ref for each in told if each.kind == "summary" for ref in each.sources}
    return 2 * len(covered.intersection(note.sources)) > len(note.sources)


def distinct(notes: Iterable[Note]) -> list[Note]:
    """Keep the latest note on each fact, in the order of first appearance. A deed gets the count of them all."""
    latest: dict[Key, Note] = {}
    for note in notes:
        if (other := latest.setdefault(note.key, note)) is not note:
            kept = note if note.at >= other.at else other
            counted = "times" in note.details and (note.text, note.state) == (other.text, other.state)
            total = kept.details | {"times": note.times + other.times}
            latest[note.key] = replace(kept, details=total) if counted else kept
    return list(latest.values())


def digest(*parts: object) -> str:
    """Hash some values, for a `matter` that must hold no name or id."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def named_in(text: str, names: Mapping[str, str]) -> dict[str, str]:
    """Return those of `names` that stand in the text as whole words, but for a name that two of them share."""
    folded = fold(text)
    found = {id: name for id, name in names.items() if len(name) > 2 and fold(name) in folded}
    if not found:
        return {}
    padded, spellings = f" {' '.join(words(text))} ", [fold(name) for name in found.values()]
    return {
        id: name
        for id, name in found.items()
        if f" {' '.join(words(name))} " in padded and spellings.count(fold(name)) == 1
    }
