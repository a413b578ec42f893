"""Who may be told a model's note. Whatever it cites, it may draw on anything that the model was shown."""

from collections.abc import Iterator, Set
from dataclasses import replace

from regulars.memory.audience import Hearing, combined, narrowest
from regulars.memory.journal import Line
from regulars.memory.notes.draft import FRAMING, Window
from regulars.memory.notes.note import MOST_SOURCES, Note
from regulars.memory.participants import is_player
from regulars.memory.small_talk import content
from regulars.memory.text import terms


def bounded(note: Note, window: Window) -> Note:
    """Keep a note from those who may not be told all of the window."""
    # A note about a player is used only while they are present, so what they already know does not restrict it.
    subject = _players({note.subject})
    unknown = [each for each in window.known if not (subject and _is_known(each, subject))]
    in_view: list[Line | Note] = [*window.before, *window.lines, *unknown]
    needed = [hearing for each in in_view for hearing in _needed(each)]
    hearings = narrowest([*note.hearings, combined(needed)]) if needed else note.hearings
    return replace(note, hearings=hearings, sources=_with_earlier_talk(note, window))


def owner_of(note: Note) -> str | None:
    """Return the player whose word it is, or whom it is about."""
    return next((each for each in (note.told_by, note.subject) if each and is_player(each)), None)


def readers_of(note: Note, window: Window) -> set[str]:
    """Return the players to whom a note must be told: its owner, or else those whose lines it cites."""
    if owner := owner_of(note):
        return {owner}
    cited = [line for line in (*window.before, *window.lines) if line.ref in note.sources]
    return _players({each for line in cited for each in (line.speaker, line.to)}) or _players(window.involved)


def known_to(window: Window, players: Set[str]) -> Window:
    """Return the part of a window that each of these players may be told."""
    return replace(
        window,
        lines=[each for each in window.lines if _is_known(each, players)],
        before=[each for each in window.before if _is_known(each, players)],
        known=[each for each in window.known if _is_known(each, players)],
    )


def without_bystanders(window: Window) -> Window:
    """Drop the notes that none of those who take part knows. They would only narrow who may be told the new ones."""
    players = _players(window.involved)
    known = [note for note in window.known if not players or any(_is_known(note, {each}) for each in players)]
    return replace(window, known=known)


def _players(ids: Set[str | None]) -> set[str]:
    return {each for each in ids if each and is_player(each)}


def _is_known(source: Line | Note, players: Set[str]) -> bool:
    return all(players <= each.audience for each in _needed(source))


def _needed(source: Line | Note) -> Iterator[Hearing]:
    if isinstance(source, Note):
        yield from source.hearings or (Hearing(frozenset([each])) for each in _players({source.subject}))
    elif source.type == "action" or content(source.text):  # "hi" gives nothing away.
        yield source.hearing


def _with_earlier_talk(note: Note, window: Window) -> tuple[int, ...]:
    """Add the sources of the older notes whose words it repeats, so that `talk: session` keeps it out with them."""
    lines = (line.text for line in (*window.before, *window.lines))
    unsaid = set(terms(note.text)).difference(FRAMING, *map(terms, (*window.names.values(), note.matter, *lines)))
    repeated = (each for each in window.known if not each.recorded and unsaid.intersection(terms(each.text)))
    return tuple(sorted({*note.sources, *(ref for each in repeated for ref in each.sources)}))[-MOST_SOURCES:]
