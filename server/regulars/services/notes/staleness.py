"""Whether what a run read still stands when it commits. Only a run that had a forgotten player in view is discarded."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from regulars.memory.audience import Hearing
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Window
from regulars.memory.notes.note import Note
from regulars.memory.participants import is_player
from regulars.memory.text import fold
from regulars.postgres.database import Connection
from regulars.postgres.notes import history
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.shelves import notes_by_id
from regulars.postgres.personal_data import masked_notes
from regulars.postgres.privacy.purges import being_forgotten, groups_since


class Stale(Exception):
    """The run's notes cannot be stored: its lease ran out, or something that it read was erased or taken back."""


async def awaiting_purge(
    connection: Connection, game: str, windows: Sequence[tuple[str, Sequence[Line]]], *, by_model: bool
) -> list[bool]:
    """Tell for each NPC's lines whether a purge has yet to reach them. A run that began now could only be discarded."""
    groups = []
    for npc, lines in windows:
        listeners = [line.hearing.audience for line in lines] if by_model else []  # A model is told of those too.
        groups.append((npc, _talking(lines).union(*listeners), min(line.ref for line in lines), None))
    return [bool(forgotten) for _, forgotten in await groups_since(connection, game, groups)]


class WindowCheck:
    """A window that a run has read, and its group's epoch at the time."""

    def __init__(self, change: Change, window: Window, epoch: int) -> None:
        self.change, self.epoch, self._known = change, epoch, window.known
        self.lines = [*window.before, *window.lines]
        self.listeners = _listeners(line.hearing for line in self.lines).union(window.left)
        self.authors = _talking(self.lines) | _authors(window.known)

    async def forgotten(self, epoch_now: int | None, purged: set[str]) -> set[str]:
        (connection, game, npc), lines = self.change.where, self.lines
        if not purged.isdisjoint(self.authors):
            raise Stale
        if epoch_now != self.epoch:
            now = await history.lines_by_ref(connection, game, npc, [line.ref for line in lines])
            if _wording(now) != _wording(lines):
                raise Stale
            purged |= self.listeners - _listeners(line.hearing for line in now)
        return purged | await _check_stored(self.change, self._known)


async def check_windows(checks: Sequence[WindowCheck]) -> list[set[str] | None]:
    """Return for each window the listeners who have been forgotten since it was read, or None if more than that
    changed.
    """
    groups = [
        (each.change.npc, each.listeners | each.authors, min(line.ref for line in each.lines), each.lines[0].server)
        for each in checks
    ]
    results: list[set[str] | None] = []
    for check, now in zip(
        checks, await groups_since(checks[0].change.connection, checks[0].change.game, groups), strict=True
    ):
        try:
            results.append(await check.forgotten(*now))
        except Stale:
            results.append(None)
    return results


async def check_notes(change: Change, notes: Sequence[Note]) -> set[str]:
    """Return the listeners who have been forgotten since a reflection read these notes.

    Raise `Stale` if more changed.
    """
    listeners, authors = _listeners(each for note in notes for each in note.hearings), _authors(notes)
    oldest = min((ref for note in notes for ref in note.sources), default=0)
    gone = await being_forgotten(*change.where, listeners | authors, oldest)
    if not gone.isdisjoint(authors):
        raise Stale
    return gone | await _check_stored(change, notes)


def unheard_by(gone: Collection[str], notes: Iterable[Note], names: Mapping[str, str]) -> list[Note]:
    """Return the notes without those listeners. Raises Stale if one is about them or has their name."""
    kept = list(notes)
    for player in gone:
        name = fold(names.get(player, "\0"))
        if any(player in (note.subject, *note.details.get("names", ())) or name in fold(note.text) for note in kept):
            raise Stale
        kept = [replace(note, hearings=tuple(each.without(player) for each in note.hearings)) for note in kept]
    return kept


def with_parties(notes: Iterable[Note], lines: Sequence[Line]) -> list[Note]:
    """Mark each note with the other players whose lines it cites or was addressed to, for once those are pruned."""
    by_ref, marked = {line.ref: line for line in lines}, []
    for note in notes:
        cited = [by_ref[ref] for ref in note.sources if ref in by_ref]
        on_a_player = note.subject if note.subject and is_player(note.subject) else None
        ids = {line.speaker for line in cited} | {line.to for line in cited if line.to and line.speaker != on_a_player}
        others = set(filter(is_player, ids)).union(note.details.get("parties", ()))
        others -= {note.subject, note.told_by, note.details.get("speaker")}
        marked.append(replace(note, details=note.details | {"parties": sorted(others)}) if others else note)
    return marked


async def _check_stored(change: Change, notes: Sequence[Note]) -> set[str]:
    if not notes:
        return set()
    now, texts = await notes_by_id(*change.where, [note.id for note in notes]), _texts(notes)
    if _texts(now) != texts and _texts(await masked_notes(*change.where, now)) != texts:
        raise Stale
    before, after = (_listeners(each for note in some for each in note.hearings) for some in (notes, now))
    return before - after


def _wording(lines: Iterable[Line]) -> dict[int, object]:
    return {line.ref: (line.text, line.data, line.place, line.to) for line in lines}


def _texts(notes: Iterable[Note]) -> dict[int, str]:
    return {note.id: note.text for note in notes}


def _talking(lines: Iterable[Line]) -> set[str]:
    return {id for line in lines for id in (line.speaker, line.to) if id}


def _authors(notes: Iterable[Note]) -> set[str]:
    return {id for note in notes for id in (note.subject, note.told_by, note.details.get("speaker")) if id}


def _listeners(hearings: Iterable[Hearing]) -> set[str]:
    return {id for each in set(hearings) for id in each.participants}
