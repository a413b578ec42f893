"""Where each note belongs on the page, and its wording there. Notes hold ids, and get today's labels here."""

import re

from regulars.memory.context.page import Row, Section, Subheading
from regulars.memory.context.rows import Writer
from regulars.memory.labels import day_of, flatten, span_of
from regulars.memory.notes.note import Note
from regulars.memory.notes.story import quotation_in, speaker_of
from regulars.memory.participants import is_player
from regulars.memory.search.excerpts import shortened

PLAN_STALE_AFTER_S = 30 * 86_400  # After its day. From then on it is a fact like any other.
_DAY_S = 86_400


def section_of(note: Note, writer: Writer) -> Section:
    if note.kind == "quest" and note.state in (None, "open"):
        return Section.PROMISES
    if note.kind in ("scene", "summary") or "maker" in note.details:
        return Section.STORY
    if note.kind in ("milestone", "deed") and note.subject not in writer.present:
        return Section.STORY
    if note.subject is None or note.kind in ("self", "lore"):
        return Section.STORY if note.kind == "quest" else Section.WORLD
    if note.details.get("plan") and note.details.get("due", note.at) > writer.situation.now - PLAN_STALE_AFTER_S:
        return Section.PLANS
    by_admin = note.run is None and note.told_by is None
    return Section.RECORDED if note.recorded or by_admin else Section.CLAIMS


def note_row(note: Note, writer: Writer, longest: int | None = None, related: bool = False) -> Row:
    """A `related` note is there for the question alone, so it stands apart and says for itself whom it is about."""
    section, names = section_of(note, writer), note.details.get("names", {})
    named = (*names, *filter(None, (note.subject, note.told_by)))
    for participant in named:
        writer.label(participant, names.get(participant))
    whole = longest is None or len(note.text) <= longest or note.pinned or note.kind == "lore"
    text = _relabelled(note, note.text if whole else shortened(note.text, longest or 0), writer)
    subject = writer.label(note.subject) if note.subject else None
    order: tuple[float, ...] = (note.at, note.id)
    topic = Subheading()
    if "maker" in note.details:
        text = _promise(note, text, writer)
    elif section in (Section.RECORDED, Section.CLAIMS) and not related:
        topic, order = Subheading(note.subject, f"### {subject}"), (*writer.rank(note.subject), 1, *order)
    elif subject and (note.quoted or note.recorded):
        teller = writer.label(note.told_by) if note.told_by else subject
        text = f"{teller} said {text}" if note.quoted else f"{subject} {text}"
    elif subject and note.kind != "self":
        text = f"{subject}: {text}"
    text += _asides(note, section, writer, related)
    if section is Section.STORY and note.kind != "summary":  # A summary has its dates in its text.
        text = f"{day_of(note.at)}: {text}"
    elif note.kind == "summary":
        order = (note.details.get("since", note.at), note.id)
    return Row(Section.RELATED if related else section, f"- {text}", order, topic, note, named, whole=whole)


def _promise(note: Note, words: str, writer: Writer) -> str:
    maker, receiver = (writer.label(note.details[each]) for each in ("maker", "receiver"))
    receiver = "you" if note.details["receiver"] == writer.own_id else receiver
    if note.state == "done":
        return f"{maker} kept a promise to {receiver}: {words}"
    if note.state == "failed":
        return f"{maker} {'took back' if note.details.get('taken_back') else 'broke'} a promise to {receiver}: {words}"
    return f"{maker} promised {receiver} on {day_of(note.at)}: {words}"


def _asides(note: Note, section: Section, writer: Writer, related: bool) -> str:
    now, due, asides = writer.situation.now, note.details.get("due"), []
    if note.recorded and section is Section.RECORDED:
        asides.append(f"last on {day_of(note.at)}" if note.times > 1 else day_of(note.at))
    elif note.kind == "quest" and section is not Section.PROMISES and "maker" not in note.details:
        asides.append(str(note.state))
    if section is Section.PROMISES and "given" in note.details:
        asides.append(f"{note.details['given']} given so far")
    if section is Section.PROMISES and due is not None:
        asides.append(f"overdue by {span_of(max(now - due, _DAY_S))}" if now > due else f"due {_day_from(now, due)}")
    elif section is Section.PLANS:
        asides.append(day_of(note.at) if due is None else _plan_day(now, due))
    if related and section is Section.CLAIMS and not note.quoted and note.told_by is None:
        asides.append("their own word")
    if note.private:
        asides.append("told in private")
    if note.told_by is not None:
        asides.append(f"hearsay, from {writer.label(note.told_by)}")
    times = f", {note.times} times" if note.recorded and note.times > 1 else ""
    return times + (f" ({'; '.join(asides)})" if asides else "")


def _day_from(now: float, due: float) -> str:
    """`due` is the end of a day."""
    days = int((due - now) // _DAY_S)
    return "today" if days == 0 else "tomorrow" if days == 1 else f"in {span_of(due - now)}"


def _plan_day(now: float, due: float) -> str:
    if now > due:
        return f"that was {span_of(now - due + _DAY_S)} ago"
    return f"that is {_day_from(now, due)}" if due - now < 2 * _DAY_S else "still to come"


def _relabelled(note: Note, text: str, writer: Writer) -> str:
    """In a summarizer's own wording a name gives way to the label. Quoted words stay, and the label is added."""
    text, names, lead = flatten(text, " | "), note.details.get("names", {}), ""
    speaker = speaker_of(note) if note.kind == "scene" else None
    if speaker and (quotation := quotation_in(text)):
        lead, text = f"{writer.label(speaker)} said ", f'"{quotation.words}"'
    keys = []
    for participant, name in names.items():
        label = writer.label(participant)
        if label == name or not is_player(participant) or list(names.values()).count(name) > 1:
            continue
        verbatim = lead or note.quoted or note.recorded or "maker" in note.details
        mention = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE if verbatim else 0)
        if not verbatim:
            text = label.join(mention.split(text))
        elif participant != (speaker or note.told_by or note.subject) and (found := mention.search(text)):
            keys.append(f"{found[0]} here means {label}")
    return lead + text + (f" ({'; '.join(keys)})" if keys else "")
