"""The notes that a run means to store. Summarizers and admins change memory only through `Draft.apply`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile

from regulars.memory.audience import narrowest
from regulars.memory.journal import Line
from regulars.memory.languages import entries
from regulars.memory.notes.deeds import notes_of_actions
from regulars.memory.notes.details import Details
from regulars.memory.notes.judging import Said
from regulars.memory.notes.note import LONGEST_NOTE, MOST_SOURCES, Note, NoteKind, QuestState, digest, named_in
from regulars.memory.notes.relative_dates import dated
from regulars.memory.participants import as_participant, is_player
from regulars.memory.text import asks, fold, terms, words

LONGEST_ADMIN_NOTE, LONGEST_MATTER = 2000, 120

_NEEDS_SUBJECT = ("participant", "ability")
FRAMING = frozenset(terms(" ".join(entries("words", "note_framing"))))
_NAME_OR_NUMBER = re.compile(r"(?<=[^.!?] )[A-Z][\w-]{2,}|\d+")


class UpdateError(ValueError):
    """An update that breaks a rule. The message says how to put it right."""


class NotAllowed(UpdateError):
    """A well-formed update that must not be stored. The rest of its run is sound without it."""


@dataclass(frozen=True, slots=True)
class Window:
    """What one run sees: lines of one group, either all public or all private to one player."""

    npc: str
    lines: Sequence[Line]
    names: Mapping[str, str]  # Of the participants that a note may be about.
    known: Sequence[Note] = ()
    before: Sequence[Line] = ()  # The last few lines before it, which an answer or a correction may refer to.
    left: Sequence[str] = ()  # Those of `names` who had just gone, and whom no line shows.
    masks: bool = True  # Whether notes must be free of personal data.

    @property
    def own_id(self) -> str:
        return as_participant(self.npc)

    @property
    def turns(self) -> range:
        return range(self.lines[0].turn, self.lines[-1].turn + 1)

    @property
    def involved(self) -> frozenset[str]:
        """Return those who spoke or were spoken to."""
        parts = ((line.speaker, line.to, line.hearing.private_to) for line in (*self.before, *self.lines))
        return frozenset(each for part in parts for each in part if each is not None)


@dataclass(frozen=True, slots=True)
class Relationship:
    """A relationship. Each end is a participant's id, or the name of a place, item or anything else."""

    source: str
    relation: str
    target: str


@dataclass(frozen=True, slots=True)
class Update:
    """A note to add. On the same `kind`, `subject` and `matter` as another, the newer supersedes."""

    kind: NoteKind
    text: str
    matter: str
    subject: str | None = None
    cites: Sequence[int] = ()  # Refs of lines.
    state: QuestState | None = None
    link: Relationship | None = None
    weight: float = 0.5
    rewrites: int | None = None  # The id of a known note, whose matter and sources this one takes over.
    pinned: bool = False
    details: Details = field(default_factory=Details)
    source: int | None = None  # The ref of the cited line whose speaker vouches for it.
    vector: bytes | None = None
    doubtful: bool = False  # As in `Note`.
    withdrawn: bool = False  # It only ends the note that was made of its first lines, and is never current itself.


class Draft:
    """Starts with the notes of the window's actions."""

    def __init__(self, window: Window, *, admin_at: float | None = None) -> None:
        """Start a draft. With `admin_at` it is an admin's, whose notes have that time and need cite nothing."""
        self.window = window
        self._admin_at = admin_at
        self._lines = {line.ref: line for line in (*window.before, *window.lines)}
        self._known = {note.id: note for note in window.known}
        self.notes = list(notes_of_actions(window.lines, window.names))
        self.calling_off: list[tuple[Line, Said]] = []  # Sentences that may call a promise off.
        self.dropped: set[str] = set()  # The texts of notes that held personal data.

    def apply(self, update: Update) -> Note:
        """Add the note, or raise `UpdateError` and change nothing."""
        self.notes.append(note := self.note_for(update))
        return note

    def note_for(self, update: Update) -> Note:
        cited = self._cited(update)
        at = max(line.at for line in cited) if cited else self._admin_at or 0.0
        subject = self._subject(update, cited)
        source = self._source(update, subject, cited)
        recorded = source is not None and source.type == "action"
        told_by = (
            None if source is None or recorded or source.speaker in self._trusted(update, subject) else source.speaker
        )
        details = self._details(update, subject, told_by, cited)
        if recorded:
            details["recorded"] = True
        elif source and update.kind != "quest":
            self._check_self_image(update, subject, source, cited)
            if source.speaker == self.window.own_id:
                details["own_words"] = True
        note = Note(
            kind=update.kind,
            text=self._text(update, source or max(cited, key=lambda line: line.at, default=None)),
            at=at,
            matter=stored_matter(update),
            subject=subject,
            sources=tuple(line.ref for line in cited),
            hearings=narrowest(line.hearing for line in cited),
            told_by=told_by,
            state=(update.state or "open") if update.kind == "quest" else None,
            weight=update.weight if told_by is None else update.weight / 2,
            pinned=update.pinned,
            details=details,
            ended="retired" if update.withdrawn else None,
            vector=update.vector,
            doubtful=update.doubtful,
        )
        if original := self._original(update, note, cited):
            note = _rewritten(original, note, by_admin=self._admin_at is not None)
        return note

    def _cited(self, update: Update) -> list[Line]:
        if not self._lines.keys() >= set(update.cites):
            raise UpdateError("A cited line is not in the window. Cite only the lines given.")
        if not update.cites and self._admin_at is None:
            raise UpdateError("A note must cite the lines that it comes from.")
        if len(set(update.cites)) > MOST_SOURCES:
            raise UpdateError(f"Cite at most {MOST_SOURCES} lines: only those that the note needs.")
        return [self._lines[ref] for ref in sorted(set(update.cites))]

    def _text(self, update: Update, line: Line | None) -> str:
        text = " ".join(update.text.replace("\0", "").split())
        longest = LONGEST_NOTE if self._admin_at is None and "quoted" not in update.details else LONGEST_ADMIN_NOTE
        if not 0 < len(text) <= longest:
            raise UpdateError(f"The text has {len(text):,} characters. Give from 1 to {longest:,}.")
        return text if self._admin_at is not None or line is None else dated(text, line.at, line.utc_offset)

    def _subject(self, update: Update, cited: Sequence[Line]) -> str | None:
        if update.kind == "self":
            return self.window.own_id
        if update.kind == "relationship" and update.rewrites is None:
            if update.link is None:
                raise UpdateError("A relationship needs its `source`, `relation` and `target`.")
            ends = [end for end in (update.link.source, update.link.target) if end in self.window.names]
            speakers = {line.speaker for line in cited if update.source in (None, line.ref)}
            return max(ends, key=lambda end: (is_player(end), end in speakers), default=None)
        if update.subject is None and update.kind in _NEEDS_SUBJECT:
            raise UpdateError(f"A note of the kind {update.kind} needs the participant whom it is about.")
        if update.subject is not None and update.subject not in self.window.names:
            raise UpdateError("There is no such participant here.")
        return update.subject

    def _trusted(self, update: Update, subject: str | None) -> set[str | None]:
        """Return whose word is not hearsay. The NPC can give a quest, but may make things up about a player."""
        own = self.window.own_id
        return {subject} if subject not in (None, own) and update.kind != "quest" else {subject, own}

    def _source(self, update: Update, subject: str | None, cited: Sequence[Line]) -> Line | None:
        """Find the cited line that states the fact. If the update names none, take the least trustworthy."""
        if update.kind == "scene" or not cited:
            return None
        own, trusted = self.window.own_id, self._trusted(update, subject)
        cited = [line for line in cited if line.ref == update.source] or cited
        witnesses = [line for line in cited if line.speaker != own or own in trusted or line.type == "action"]
        if not witnesses:
            raise NotAllowed("The NPC's own words are not facts about others. Cite what the participant said.")
        if update.kind == "self":
            return max(witnesses, key=lambda line: (line.speaker == own, line.turn))
        return max(witnesses, key=lambda line: (line.type == "chat", line.speaker not in trusted, line.turn))

    def _check_self_image(self, update: Update, subject: str | None, source: Line, cited: Sequence[Line]) -> None:
        """Refuse to let what others say to the NPC become what it believes of itself."""
        own = self.window.own_id
        if own not in ((update.link.source, update.link.target) if update.link else (subject,)):
            return
        # The note may use the words of a question that the NPC answered, but not those of a player's statement.
        answered = [line for line in cited if line.speaker == own or _is_question(line, self.window)]
        claims = [line for line in (*self.window.before, *self.window.lines) if line.speaker != own]
        unsaid = set(terms(update.text)).difference(
            FRAMING, *map(terms, (*self.window.names.values(), *(line.text for line in answered)))
        )
        if source.speaker != own or any(unsaid.intersection(terms(line.text)) for line in claims):
            raise NotAllowed("Note of the NPC only what it said itself, in its own words.")

    def _details(self, update: Update, subject: str | None, told_by: str | None, cited: Sequence[Line]) -> Details:
        details, named = update.details.copy(), [subject, told_by]
        named += [details.get("maker"), details.get("receiver")]
        if update.kind != "lore":
            named += named_in(update.text, self.window.names)
        if link := update.link:
            details |= {"from": link.source, "relation": link.relation, "to": link.target}
            named += [link.source, link.target]
        named += [line.speaker for line in cited]  # An erasure goes by these once the lines are pruned.
        if names := {each: self.window.names[each] for each in named if each and each in self.window.names}:
            details["names"] = names
        return details

    def _original(self, update: Update, note: Note, cited: Sequence[Line]) -> Note | None:
        """Find the known note that this one rewrites: the one that it names, or one whose words it borrows."""
        if update.rewrites is None:
            rivals = [known for known in self._known.values() if known.key == note.key]
            if not rivals or note.quoted or self._admin_at is not None:
                return None
            borrowed = set(terms(note.text)).difference(
                FRAMING, terms(note.matter), *(terms(line.text) for line in cited)
            )
            differing = (known for known in rivals if words(known.text) != words(note.text))
            return next((known for known in differing if borrowed.intersection(terms(known.text))), None)
        original = self._known.get(update.rewrites)
        if original is None:
            raise UpdateError("There is no such note to rewrite.")
        if self._admin_at is None:
            _check_rewrite(original, note)
        return original


def _is_question(line: Line, window: Window) -> bool:
    """Look past an opening such as "cool goldie", since players leave out the question mark."""
    filler = {*entries("small_talk", "chatter"), *words(window.names.get(window.own_id, ""))}
    return asks(line.text) or asks(" ".join(dropwhile(filler.__contains__, words(line.text))))


def _check_rewrite(original: Note, note: Note) -> None:
    if original.pinned or original.kind in ("milestone", "lore", "deed"):
        raise UpdateError("That note is fixed, and cannot be rewritten.")
    if (original.kind, original.subject, original.told_by) != (note.kind, note.subject, note.told_by):
        raise UpdateError("A rewrite keeps the kind, subject and teller of its note. Add a new note instead.")
    if original.recorded and not note.recorded:
        raise UpdateError("The game recorded that, and a player's claim cannot change it. Add a new note instead.")
    kept = set(words(note.text))
    if lost := [word for word in _NAME_OR_NUMBER.findall(original.text) if not kept.issuperset(words(word))]:
        raise UpdateError(
            f"The rewrite drops {', '.join(dict.fromkeys(lost))}. Keep all that is known, "
            "or, if it no longer holds, add a new note on the same topic."
        )


def _rewritten(original: Note, note: Note, *, by_admin: bool) -> Note:
    details = note.details | original.details if by_admin else original.details | note.details
    details.pop("quoted", None)
    return replace(
        note,
        # A correction keeps its time, so that what the player says next can still supersede it.
        at=original.at if by_admin else max(original.at, note.at),
        matter=original.matter,
        subject=original.subject,
        told_by=original.told_by,
        sources=tuple(sorted({*original.sources, *note.sources}))[-MOST_SOURCES:],
        hearings=narrowest([*original.hearings, *note.hearings]),
        inherits=(original.id,),
        weight=max(original.weight, note.weight),
        details=details,
    )


def stored_matter(update: Update) -> str:
    matter = " ".join(fold(update.matter.replace("\0", "")).split())
    if len(matter) > LONGEST_MATTER:
        raise UpdateError(f"The topic has {len(matter):,} characters. Give at most {LONGEST_MATTER}.")
    if link := update.link:
        return f"{matter or fold(link.relation)[:LONGEST_MATTER]} #{digest(fold(link.source), fold(link.target))}"
    return matter or digest(words(update.text))
