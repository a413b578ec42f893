"""Where each note belongs on the page, and its wording there. Notes hold ids, and get today's labels here."""

import re
from collections.abc import Sequence

from regulars.memory.context.page import NO_SUBHEADING, Row, Section, Subheading
from regulars.memory.context.rows import Writer
from regulars.memory.labels import day_of, flatten, span_of
from regulars.memory.notes.day_words import DAY
from regulars.memory.notes.note import Note
from regulars.memory.notes.threads import LATER
from regulars.memory.participants import is_player
from regulars.memory.search.excerpts import shortened

_TIMELY_S = 10 * DAY  # A plan is worth bringing up from this long before its day until this long after.
_FRESH_S = 14 * DAY


def section_of(note: Note, writer: Writer) -> Section:
    if note.kind == "quest" and note.state in (None, "open"):
        return Section.PROMISES
    if "with" in note.details and not writer.present.keys().isdisjoint([note.subject, *note.details["with"]]):
        return Section.COMPANY
    if note.kind in ("scene", "summary") or "maker" in note.details:
        return Section.STORY
    if note.kind in ("milestone", "deed") and note.subject not in writer.present:
        return Section.STORY
    if note.subject is None or note.kind in ("self", "lore"):
        return Section.STORY if note.kind == "quest" else Section.WORLD
    by_admin = note.run is None and note.told_by is None
    return Section.RECORDED if note.recorded or by_admin else Section.CLAIMS


def worth(note: Note, now: float) -> float:
    """Say how much a note deserves room today. News gains a little, and a plan gains or loses by its day."""
    fresh = 0.05 * 0.5 ** (max(now - note.at, 0) / _FRESH_S)
    due = note.details.get("due")
    timely = 0 if due is None or due - now > _TIMELY_S else 0.2 if now - due < _TIMELY_S else -0.2
    return float(note.weight + fresh + timely)


def thread_row(thread: Sequence[Note], writer: Writer, longest: int | None = None, related: bool = False) -> Row:
    """Word notes on one matter as one row, oldest first."""
    first, *later = thread
    row = note_row(first, writer, longest, related)
    for note in later:
        text = _relabelled(note, note.text, writer) + _asides(note, section_of(note, writer), writer, related)
        row.text += LATER + text
        row.names += tuple(note.details.get("names", ()))
    row.merged = tuple(later)
    return row


def note_row(note: Note, writer: Writer, longest: int | None = None, related: bool = False) -> Row:
    """Word a note.

    A `related` note is there for the question alone, so it stands apart and says for itself whom it is about.
    """
    section, names = section_of(note, writer), note.details.get("names", {})
    named = (*names, *filter(None, (note.subject, note.told_by)))
    for participant in named:
        writer.label(participant, names.get(participant))
    whole = longest is None or len(note.text) <= longest or note.pinned or note.quoted or note.kind == "lore"
    text = _relabelled(note, note.text if whole else shortened(note.text, longest or 0), writer)
    subject = writer.label(note.subject) if note.subject else None
    if note.subject and "with" in note.details:
        subject = writer.labels([note.subject, *note.details["with"]])
    order: tuple[float, ...] = (note.at, note.id)
    topic = NO_SUBHEADING
    if "maker" in note.details:
        text = _promise(note, text, writer)
    elif section in (Section.RECORDED, Section.CLAIMS) and not related:
        topic, order = Subheading(note.subject, f"### {subject}"), (*writer.rank(note.subject), 1, *order)
    elif note.kind == "self" and not note.recorded:
        text = f"{'True of you' if note.canon else 'You said of yourself'}: {text}"
    elif subject and (note.quoted or note.recorded):
        teller = writer.label(note.told_by) if note.told_by else subject
        text = f"{teller} said {text}" if note.quoted else f"{subject} {text}"
    elif subject:
        text = f"{subject}: {text}"
    text += _asides(note, section, writer, related)
    if note.kind == "summary":  # It has its dates in its text.
        order = (note.details.get("since", note.at), note.id)
    elif section is Section.STORY:
        text = f"{_day(note, writer)}: {text}"
    return Row(Section.RELATED if related else section, f"- {text}", order, topic, note, named, whole=whole)


def _promise(note: Note, words: str, writer: Writer) -> str:
    maker = writer.label(note.details["maker"])
    receiver = "you" if note.details["receiver"] == writer.own_id else writer.label(note.details["receiver"])
    if note.state == "done":
        return f"{maker} kept a promise to {receiver}: {words}"
    if note.state == "failed":
        return f"{maker} {'took back' if note.details.get('taken_back') else 'broke'} a promise to {receiver}: {words}"
    return f"{maker} promised {receiver} {_on(_day(note, writer))}: {words}"


def _day(note: Note, writer: Writer) -> str:
    """Word a note's day. Give only its month if the day would tell a companion when the other came without them."""
    day = day_of(note.at)
    return day.partition(" ")[2] if writer.friends.missed_any(note.hearings, note.at) else day


def _on(day: str) -> str:
    return f"on {day}" if day[0].isdigit() else f"in {day}"


def _asides(note: Note, section: Section, writer: Writer, related: bool) -> str:
    now, due, day, asides = writer.situation.now, note.details.get("due"), _day(note, writer), []
    if section is Section.STORY or "maker" in note.details:  # These are dated already.
        asides += [str(note.state)] * (note.kind == "quest" and "maker" not in note.details)
    elif note.recorded:
        asides.append(f"last {_on(day)}" if note.times > 1 else day)
    elif note.run is not None and (note.kind == "self" or "own_words" in note.details):
        asides.append(f"your own words {_on(day)}, unchecked")
    elif note.kind != "lore" and not note.canon:
        asides.append(f"{'noted' if note.run is None else 'told'} {day}")
    if section is Section.PROMISES and "given" in note.details:
        asides.append(f"{note.details['given']} given so far")
    if section is Section.PROMISES and due is not None:
        asides.append(f"overdue by {span_of(max(now - due, DAY))}" if now > due else f"due {_day_from(now, due)}")
    elif section is Section.CLAIMS and due is not None and due - note.at > DAY:
        asides.append(f"that was {span_of(now - due + DAY)} ago" if now > due else f"that is {_day_from(now, due)}")
    if related and section is Section.CLAIMS and not note.quoted and note.told_by is None:
        asides.append("their own word")
    if note.private:
        asides.append("told in private")
    if note.told_by is not None:
        asides.append(f"hearsay, from {writer.label(note.told_by)}")
    times = f", {note.times} times" if note.recorded and note.times > 1 else ""
    return times + (f" ({'; '.join(asides)})" if asides else "")


def _day_from(now: float, due: float) -> str:
    """Say how far off a day is, such as "tomorrow". `due` is the end of that day."""
    days = int((due - now) // DAY)
    return "today" if days == 0 else "tomorrow" if days == 1 else f"in {span_of(due - now)}"


def _relabelled(note: Note, text: str, writer: Writer) -> str:
    """Put today's labels for the names in a summarizer's own wording. Quoted words stay, and get a key instead."""
    names, keys = note.details.get("names", {}), []
    verbatim = note.recorded or "maker" in note.details
    pieces = flatten(text, " | ").split('"')  # Every second one is a quote.
    for participant, name in names.items():
        label = writer.label(participant)
        if label == name or not is_player(participant) or list(names.values()).count(name) > 1:
            continue
        mention = rf"(?<!\w){re.escape(name)}(?!\w)"
        if not verbatim:
            pieces[::2] = (label.join(re.split(mention, piece)) for piece in pieces[::2])
        teller = note.details.get("speaker") or note.told_by or note.subject
        found = re.search(mention, '"'.join(pieces if verbatim else pieces[1::2]), re.IGNORECASE)
        if found and participant != teller:
            keys.append(f"{found[0]} here means {label}")
    return '"'.join(pieces) + (f" ({'; '.join(keys)})" if keys else "")
