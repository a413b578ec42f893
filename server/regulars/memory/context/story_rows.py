"""The story so far, as it concerns those present: a few recent lines each, and one account of all before."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from regulars.memory.context.note_rows import note_row
from regulars.memory.context.page import Row, Section
from regulars.memory.context.rows import Writer
from regulars.memory.labels import days_of, flatten
from regulars.memory.notes.note import Note
from regulars.memory.notes.story import Quotation, TopicCounts, quotation_in, speaker_of
from regulars.memory.notes.topics import topics_of
from regulars.memory.text import name_terms, terms

RECENT = 3  # Lines quoted of each player. With fewer than this left over, those are quoted too.
MOST_ABOUT_THEM = 3  # Lines of absent people that concerned those present.
ONE_LINE_FOR_S = 600  # Of the visit in progress, and of any one speaker, one line stands for this long.


def story_rows(notes: Sequence[Note], people: Sequence[str], quoted: Collection[int], writer: Writer) -> Iterator[Row]:
    """In order of worth. `notes` are scenes and summaries, newest first; `people` are those present, by importance;
    `quoted` has the refs of lines that the page means to quote anyway."""
    own: defaultdict[str, list[Note]] = defaultdict(list)
    prose, about_them, today = list[Note](), list[Note](), list[Note]()
    arrived = {each.person.id: each.since for each in writer.situation.visitors if each.since}
    for note in notes:
        speaker = speaker_of(note)
        if speaker is None and (old := _old_quotations(note)):
            for person in people:
                if _said_by(old, person, note, writer):
                    own[person].append(note)
        elif speaker is None or note.run is None:
            prose.append(note)
        elif speaker in writer.present:
            this_visit = note.kind == "scene" and note.at >= arrived.get(speaker, float("inf"))
            (today if this_visit else own[speaker]).append(note)
        elif note.kind == "scene" and _concerns(note, people, writer):
            about_them.append(note)
    queues = [_of_one(person, own[person], quoted, writer) for person in people if person in own]
    others = (_thinned(today), prose, about_them[:MOST_ABOUT_THEM])
    queues += [(note_row(note, writer) for note in each) for each in others]
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _of_one(person: str, notes: Sequence[Note], quoted: Collection[int], writer: Writer) -> Iterator[Row]:
    """A line is quoted if it is recent and on something new. What they keep coming back to is counted."""
    scenes = [note for note in notes if note.kind == "scene" and not set(note.sources).issubset(quoted)]
    summaries = [note for note in notes if note.kind == "summary"]
    recent, older = _thinned(scenes), list[Note]()
    if summaries or len(scenes) >= 2 * RECENT:
        topics = {id(note): [each.key for each in topics_of(note.text.partition('"')[2])] for note in scenes}
        counts = Counter(chain.from_iterable(topics.values()))
        recent = [note for note in recent[:RECENT] if all(counts[key] == 1 for key in topics[id(note)])]
        older = [note for note in (*scenes, *summaries) if id(note) not in map(id, recent)]
    for private in (False, True):
        if parts := sorted((note for note in older if note.private == private), key=lambda note: note.at):
            yield _account(person, parts, writer)
    for note in recent:
        yield note_row(note, writer)


def _account(person: str, parts: Sequence[Note], writer: Writer) -> Row:
    tally = TopicCounts()
    for note in parts:
        if old := _old_quotations(note):
            for words, times in _said_by(old, person, note, writer):
                tally.add_words(words, times)
        else:
            tally.add(note)
    since = min(note.details.get("since", note.at) for note in parts)
    text = f"- {days_of(since, parts[-1].at)}: {flatten(tally.told_of(writer.label(person)))}"
    text += " (told in private)" if parts[0].private else ""
    names = (person, *{each for note in parts for each in note.details.get("names", ()) if each in writer.present})
    return Row(Section.STORY, text, (since,), source=parts[-1], names=names, merged=tuple(parts[:-1]))


def _thinned(scenes: Iterable[Note]) -> list[Note]:
    """The best of each stretch of time, and each wording once, newest first."""
    best = {note.at // ONE_LINE_FOR_S: note for note in sorted(scenes, key=lambda note: note.weight)}
    once = {note.text: note for note in sorted(best.values(), key=lambda note: note.at)}
    return sorted(once.values(), key=lambda note: -note.at)


def _concerns(note: Note, people: Sequence[str], writer: Writer) -> bool:
    if "speaker" in note.details:
        return not writer.present.keys().isdisjoint(note.details.get("names", ()))
    said = set(terms(note.text.partition('"')[2]))
    return any(said >= (name_terms(writer.present[each].name) or {""}) for each in people)


def _old_quotations(note: Note) -> list[tuple[Quotation, int]]:
    """Of a summary that is a row of quotations, as all of the first release's were, each with its count."""
    pieces = (each for each in note.details.get("quotes", ()) if each[0] in note.text)
    return [(quotation, times) for text, _, times in pieces if (quotation := quotation_in(text))]


def _said_by(old: Iterable[tuple[Quotation, int]], person: str, note: Note, writer: Writer) -> list[tuple[str, int]]:
    """These have only names to go by, so a name counts if no one else present who heard them has it."""
    name, heard = note.details.get("names", {}).get(person, writer.present[person].name), note.hearings[0].audience
    bearers = {id for id, each in writer.present.items() if id in heard and (id == person or each.name == name)}
    return [(each.words, times) for each, times in old if each.name == name and bearers == {person}]
