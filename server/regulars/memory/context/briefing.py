"""The briefing that an NPC is given: what goes in, in what order of worth, within a number of characters."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, zip_longest

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.context.choices import Choice, explain
from regulars.memory.context.page import Page, Row, Section
from regulars.memory.context.rows import Writer, section_of
from regulars.memory.context.situation import Ask, Material, Situation, by_importance
from regulars.memory.journal import Line
from regulars.memory.notes.note import Note, distinct, retells
from regulars.memory.search.ranking import Hit, rank_notes

__all__ = ["Ask", "Context", "Material", "Situation", "build_context"]

LAST_LINES = 5
FEWEST_NAMED, CHARS_FOR_EACH_NAMED = 3, 500
MOST_MISSES = 4  # Rows that did not fit, before a part gives up looking for a shorter one.
# Scores, as a share of the best, below which a match must wait for what else there is to tell.
GOOD_LINE, GOOD_NOTE = 0.002, 0.4

# The share of the page that each part is sure of. What it does not need goes to the others.
PEOPLE, FACTS, PROMISES, MILESTONES, WORLD, STORY, TALK = 0.15, 0.15, 0.08, 0.06, 0.10, 0.05, 0.15
BEST_LINES, RELATED_NOTES, RELATED_LORE, GOOD_LINES = 0.15, 0.05, 0.25, 0.5
A_TURN = 0.05  # What is left is dealt out by this much at a time.

RETOLD = ("scene", "summary")
_STATUS = (Section.PLACE, Section.PEOPLE)


@dataclass(frozen=True, slots=True)
class Context:
    status: str  # Where the NPC is, and who is there.
    memory: str
    sources: list[str]  # The ids of the lines quoted.
    listeners: Listeners
    hearings: frozenset[Hearing]  # Of every line and note used.
    subjects: frozenset[str]  # Those who must be present for the notes used.
    participants: Mapping[str, str]  # Those whom it names, with what it calls them.
    choices: list[Choice] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.status, self.memory)))

    @property
    def private(self) -> bool:
        return any(hearing.private_to is not None for hearing in self.hearings)

    def usable_by(self, listeners: Listeners) -> bool:
        """Whether other listeners may be told all that it remembers."""
        return listeners.may_know(self.hearings) and all(listeners.may_know((), each) for each in self.subjects)


def build_context(situation: Situation, material: Material, ask: Ask | None = None) -> Context:
    """`material` may hold anything: only what the listeners may be told is used."""
    ask = ask or Ask()
    writer, allowed = Writer(situation, ask.speaker), material.allowed(situation.listeners, ask)
    page = _Briefing(situation, allowed, ask, writer).fill()
    rows = [row for section in Section for row in page.read(section)]
    lines = [row.source for row in rows if isinstance(row.source, Line)]
    notes = [row.source for row in rows if isinstance(row.source, Note)]
    return Context(
        status=page.print(_STATUS),
        memory=page.print(each for each in Section if each not in _STATUS),
        sources=[line.id for line in lines],
        listeners=situation.listeners,
        hearings=frozenset(chain((line.hearing for line in lines), *(note.hearings for note in notes))),
        subjects=frozenset(note.subject for note in notes if note.subject and note.kind != "milestone"),
        participants={name: writer.label(name) for row in rows for name in row.names},
        choices=explain(rows, material, allowed, writer) if ask.explain else [],
    )


class _Part:
    """Rows in order of worth, worded only when their turn comes."""

    def __init__(self, rows: Iterable[Row], unbroken: bool = False) -> None:
        self._rows, self._waiting = iter(rows), deque[Row]()
        self.misses_left = 1 if unbroken else MOST_MISSES

    def take(self) -> Row | None:
        if not self.misses_left:
            return None
        return self._waiting.pop() if self._waiting else next(self._rows, None)

    def put_back(self, row: Row) -> None:
        self._waiting.append(row)


class _Briefing:
    def __init__(self, situation: Situation, material: Material, ask: Ask, writer: Writer) -> None:
        self._situation, self._ask, self._write = situation, ask, writer
        self._talk, self._hits, self._notes = material.talk, material.hits, distinct(material.notes)
        self._visitors = by_importance(situation.visitors, self._talk, ask)
        self._page = Page(ask.max_chars)
        self._quoted: set[int] = set()
        self._said: set[tuple[str, str]] = set()
        self._noted: dict[int, Note] = {}

    def fill(self) -> Page:
        """The parts that hold for any question get their shares first, so they do not change with it."""
        self._essentials()
        self._pour(_Part(self._note_rows(note for note in self._notes if note.pinned)), 0.5)
        standing = self._standing_parts()
        for part, share in standing:
            self._pour(part, share)
        parts = [part for part, _ in standing]
        if self._ask.query:
            parts = [*self._answer(self._ask.query), *parts]
        while any([self._pour(part, A_TURN, at_least_one=True) for part in parts]):  # noqa: C419  Each has its turn.
            pass
        return self._page

    def _essentials(self) -> None:
        """What even the smallest page should have: the place, the last lines, and who is here."""
        where, *details = self._write.place()
        people = [self._write.visitor(each) for each in self._visitors[: self._most_named]]
        # The count of those not named can be worded only at the end, so its room is kept meanwhile.
        crowd = self._write.crowd(len(self._visitors), len(people))
        kept = min(max(map(self._page.cost, (crowd, *people[:1]))), self._ask.max_chars // 4)
        self._page.add(where)
        self._page.room -= kept
        for line in reversed(self._talk[-LAST_LINES:]):
            self._add(self._write.line(line))
        self._page.room += kept
        self._name_people(people, len(crowd.text) + 1)
        for row in details:
            self._page.add(row)

    @property
    def _most_named(self) -> int:
        return max(FEWEST_NAMED, self._ask.max_chars // CHARS_FOR_EACH_NAMED)

    def _name_people(self, people: list[Row], for_the_count: int) -> None:
        named, floor = 0, self._page.room - PEOPLE * self._ask.max_chars
        for row in people:
            kept = 0 if named + 1 == len(self._visitors) else for_the_count
            left = self._page.room - self._page.cost(row)
            if left < kept or (named >= FEWEST_NAMED and left < floor):
                break
            named += self._page.add(row)
        if named < len(self._visitors) or not named:
            self._page.add(self._write.crowd(len(self._visitors) - named, named))

    def _standing_parts(self) -> list[tuple[_Part, float]]:
        best = sorted(self._notes, key=lambda note: (note.told_by is not None, -note.weight, -note.at, note.id))
        notes: dict[Section, list[Note]] = {section: [] for section in Section}
        for note in best:
            notes[section_of(note)].append(note)
        story = sorted(notes[Section.STORY], key=lambda note: -note.at)
        pending = [line for line in reversed(self._talk[:-LAST_LINES]) if not line.compacted]
        deeds = (self._write.line(line) for line in pending if line.milestone)
        # What does not fit a part's share is dealt the rest in this order.
        return [
            (_Part(self._note_rows(self._in_turns(notes[Section.FACTS]))), FACTS),
            (_Part(self._note_rows(notes[Section.PROMISES])), PROMISES),
            (_Part(chain(deeds, self._note_rows(note for note in story if note.kind == "milestone"))), MILESTONES),
            (_Part(map(self._write.line, filter(self._could_fit, pending)), unbroken=True), TALK),
            (_Part(self._note_rows(notes[Section.WORLD])), WORLD),
            (_Part(self._note_rows(note for note in story if note.kind != "milestone")), STORY),
        ]

    def _in_turns(self, facts: Sequence[Note]) -> Iterator[Note]:
        """Everyone's best fact before anyone's second best, but the speaker has three turns to their one."""
        places = {visitor.person.id: place for place, visitor in enumerate(self._visitors)}
        ordered = sorted(facts, key=lambda note: (places.get(note.subject or "", len(places)), note.subject))
        queues: list[Iterator[Note]] = []
        for subject, notes in groupby(ordered, lambda note: note.subject):
            queues += [iter(list(notes))] * (3 if subject == self._ask.speaker else 1)
        return filter(None, chain.from_iterable(zip_longest(*queues)))

    def _answer(self, text: str) -> list[_Part]:
        """Pours in what bears on the question, and gives what is left of it."""
        lines = _Part(self._hit_rows(hit for hit in self._hits if hit.score >= GOOD_LINE))
        ranked = rank_notes(self._situation.query(text, self._ask.speaker), self._notes)
        related = [note for note, score in ranked if score >= GOOD_NOTE]
        self._pour(lines, BEST_LINES, at_least_one=True)
        lore = _Part(self._note_rows((note for note in related if note.kind == "lore"), related=True))
        self._pour(lore, RELATED_LORE, at_least_one=True)
        others = _Part(self._note_rows((note for note in related if note.kind not in ("lore", *RETOLD)), related=True))
        self._pour(others, RELATED_NOTES, at_least_one=True)
        self._pour(lines, GOOD_LINES)
        # A scene's own lines have had their chance already, so its note waits.
        scenes = self._note_rows((note for note in related if note.kind in RETOLD), related=True)
        weaker = _Part(self._hit_rows(self._hits))
        return [others, weaker, lore, weaker, _Part(scenes), weaker]

    def _could_fit(self, line: Line) -> bool:
        return len(line.text) < self._ask.max_chars / 2

    def _note_rows(self, notes: Iterable[Note], related: bool = False) -> Iterator[Row]:
        return (self._write.note(note, related) for note in notes)

    def _hit_rows(self, hits: Iterable[Hit]) -> Iterator[Row]:
        for hit in hits:
            if (hit.line.speaker, hit.line.text) not in self._said:
                yield self._write.line(hit.line, recalled=True, outdated=hit.outdated)

    def _pour(self, part: _Part, share: float, at_least_one: bool = False) -> bool:
        """Adds rows until the part's share is used, and says whether it added any."""
        before = self._page.room
        floor = before - share * self._ask.max_chars
        while row := part.take():
            if self._is_told(row.source):
                continue
            left = self._page.room - self._page.cost(row)
            if left < 0:
                part.misses_left -= 1
            elif left < floor and not (at_least_one and self._page.room == before):
                part.put_back(row)
                break
            else:
                self._add(row)
        return self._page.room < before

    def _is_told(self, source: Line | Note | None) -> bool:
        if isinstance(source, Note):
            retold = (
                source.kind in ("scene", "milestone") and source.sources and self._quoted.issuperset(source.sources)
            )
            return bool(retold) or id(source) in self._noted or retells(source, self._noted.values())
        return source is not None and source.ref in self._quoted

    def _add(self, row: Row) -> None:
        if not self._page.add(row):
            return
        if isinstance(row.source, Line):
            self._quoted.add(row.source.ref)
            self._said.add((row.source.speaker, row.source.text))
        elif row.source:
            self._noted[id(row.source)] = row.source  # Notes that are not stored all have the id 0.
