"""Keeps a participant's shelf, the notes loaded while they are present, small. No note is changed or deleted."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from regulars.memory.audience import Hearing, combined
from regulars.memory.labels import days_of
from regulars.memory.notes.note import MOST_SOURCES, SHELF_BYTES, Note, digest

STORY_KINDS = ("scene", "summary")
LONGEST_STORY = 16  # Notes of these kinds on one shelf, beyond which the older ones are rolled up.
TRIMMED_BYTES = SHELF_BYTES * 8 // 10  # Below the limit, so that the next few runs need not trim again.
_FRESH_SCENES, _FRESH_SUMMARIES, _PARTS = 5, 3, 12
# How a full shelf is shared, so that no flood of one kind pushes out the others. Unused room passes on.
_SHARES = {"facts": 5, "deeds": 4, "story": 2, "hearsay": 1}


def is_due(turns: range, every: int) -> bool:
    """Tell whether to reflect after compacting these turns. A group's first run counts, as it may have no other."""
    return every > 0 and (turns.start <= 1 or turns[-1] // every > (turns.start - 1) // every)


def to_roll_up(holder: str, shelf: Iterable[Note]) -> list[tuple[Note, ...]]:
    """Group the older notes that the holder heard, each group to become one summary. Whispers stay apart."""
    alike: defaultdict[tuple[str, bool], list[Note]] = defaultdict(list)
    story = sorted((note for note in shelf if note.kind in STORY_KINDS), key=lambda note: (note.at, note.id))
    if len(story) <= LONGEST_STORY:
        return []
    for note in story:
        if not note.pinned and note.hearings and all(_heard(holder, each) for each in note.hearings):
            alike[note.kind, note.private].append(note)
    sets: list[tuple[Note, ...]] = []
    for (kind, _), notes in alike.items():
        older = notes[: -(_FRESH_SCENES if kind == "scene" else _FRESH_SUMMARIES)]
        sets += (tuple(older[start : start + _PARTS]) for start in range(0, len(older), _PARTS))
    return [each for each in sets if len(each) > 2]


def summary(parts: Sequence[Note], story: str) -> Note:
    """Make the note that stands for `parts`. It may be told only to those who heard them all."""
    hearings = [each for part in parts for each in part.hearings]
    since = min(part.details.get("since", part.at) for part in parts)
    until = max(part.at for part in parts)
    return Note(
        kind="summary",
        text=f"{days_of(since, until)}: {story}",
        at=until,
        matter=digest([part.id for part in parts]),
        sources=tuple(sorted({ref for part in parts for ref in part.sources}))[-MOST_SOURCES:],
        hearings=(combined(hearings),),
        inherits=tuple(part.id for part in parts),
        weight=max(part.weight for part in parts),
        details={"since": since},
    )


def overflow(shelf: Sequence[Note]) -> list[Note]:
    """Choose the notes to take off a shelf that is too full: those least worth their room."""
    if sum(note.size for note in shelf) <= SHELF_BYTES:
        return []
    used: defaultdict[str, int] = defaultdict(int)
    queue: list[tuple[float, Note]] = []
    for note in sorted(shelf, key=lambda note: (note.state in (None, "open"), note.weight, note.at), reverse=True):
        section = _section(note)
        queue.append((-1 if note.pinned else (used[section] + note.size) / _SHARES[section], note))
        used[section] += min(note.size, SHELF_BYTES // 10)  # One huge note must not send its whole kind to the back.
    room, spare = TRIMMED_BYTES, []
    for _, note in sorted(queue, key=lambda each: each[0]):
        if note.size <= room or note.pinned:
            room -= note.size
        else:
            spare.append(note)
    return spare


def _heard(holder: str, hearing: Hearing) -> bool:
    return holder in hearing.audience if hearing.private_to is None else hearing.private_to == holder


def _section(note: Note) -> str:
    if note.kind in STORY_KINDS:
        return "story"
    if note.told_by is not None:
        return "hearsay"
    return "deeds" if note.kind in ("milestone", "quest") else "facts"
