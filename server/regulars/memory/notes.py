"""What an NPC remembers: notes, each living by the lines that it cites."""

from dataclasses import dataclass, field
from typing import Any, Literal

from regulars.memory.audience import Hearing, Listeners

NoteKind = Literal[
    "participant", "self", "place", "quest", "ability", "item", "scene", "relationship", "milestone", "summary", "lore"
]
Ending = Literal["superseded", "repeated", "retired"]


@dataclass(frozen=True, slots=True)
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
    # A relationship has `from`, `to` and `relation`. `names` maps the ids above to their names at the time.
    details: dict[str, Any] = field(default_factory=dict)
    id: int = 0  # Zero until it is stored.
    run: int | None = None  # None for an admin's note.
    ended: Ending | None = None
    superseded_by: int | None = None

    @property
    def key(self) -> tuple[str, str | None, str, str | None]:
        return self.kind, self.subject, self.matter, self.told_by

    @property
    def private(self) -> bool:
        return any(hearing.private_to is not None for hearing in self.hearings)

    def usable_by(self, listeners: Listeners) -> bool:
        return self.ended is None and listeners.may_know(self.hearings, self.subject)
