"""The briefing that an NPC is given: what goes in, in what order of worth, within a number of characters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.context.budget import Budget, PagePart
from regulars.memory.context.choices import Choice, explain
from regulars.memory.context.memory_questions import Asked
from regulars.memory.context.page import Page, Row, Section
from regulars.memory.context.parts import LAST_LINES, Parts
from regulars.memory.context.rows import Writer
from regulars.memory.context.situation import Ask, Material, ParsedQuery, Situation
from regulars.memory.journal import Line
from regulars.memory.notes.note import Note
from regulars.memory.search.excerpts import even_cap

__all__ = ["LAST_LINES", "Ask", "Context", "Material", "Situation", "build_context"]

FEWEST_NAMED, CHARS_FOR_EACH_NAMED = 3, 500
# Characters: the shortest that a line is cut to, and the longest that Roblox's chat allows.
SHORTEST_CUT, LONGEST_CHAT = 80, 200
WORTH_FILLING = 60  # Characters. With less room left than this, do not try to add more parts.

# Shares of the page.
PEOPLE, FREE_STATUS, PINNED, ANSWERS, BEST_LORE = 0.15, 0.1, 0.5, 0.2, 0.5
NAMED_LORE = 0.2
LAST_LINES_SHARE, LAST_LINES_WITH_A_TOPIC = 0.4, 0.15
# The shares kept for the current talk and unrelated notes, when there is a question. A remark leaves them more.
TALK_BESIDE_A_QUESTION, BESIDE_A_REMARK = 0.1, 0.55
NOTES_FOR_AN_ASKER, NOTES_FOR_NO_ASKER = 0.2, 0.05  # A few notes on each of a crowd help with nobody's question.

_STATUS = (Section.PLACE, Section.PEOPLE)


@dataclass(frozen=True, slots=True)
class Context:
    status: str  # Where the NPC is, and who is there.
    memory: str
    sources: list[str]  # The ids of the lines quoted whole.
    listeners: Listeners
    hearings: frozenset[Hearing]  # Of every line, note and record used.
    subjects: frozenset[str]  # Those who must be present for what was used.
    participants: Mapping[str, str]  # Those whom it names, with what it calls them.
    choices: list[Choice] = field(default_factory=list)
    lines: Sequence[Line] = ()  # All that it quotes, whole or not.
    note_ids: Sequence[int] = ()

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.status, self.memory)))

    @property
    def private(self) -> bool:
        return any(hearing.private_to is not None for hearing in self.hearings)

    def usable_by(self, listeners: Listeners) -> bool:
        """Tell whether other listeners may be told all that it remembers."""
        return listeners.may_know(self.hearings) and all(listeners.may_know((), each) for each in self.subjects)


def build_context(
    situation: Situation, material: Material, ask: Ask | None = None, question: ParsedQuery | None = None
) -> Context:
    """Write a context.

    `material` may hold anything: only what the listeners may be told is used. `question` saves reading the query again.
    """
    ask = ask or Ask()
    allowed = material.allowed(situation.listeners, ask).before(situation.friends(material.told))
    writer = Writer(situation, allowed, ask.speaker)
    page = _Briefing(allowed, ask, question or situation.question(ask), writer).fill()
    rows = [row for section in Section for row in page.read(section)]
    lines = [row.source for row in rows if isinstance(row.source, Line)]
    notes = [note for row in rows if isinstance(row.source, Note) for note in (row.source, *row.merged)]
    subjects = chain((note.subject for note in notes if note.kind != "milestone"), (row.subject for row in rows))
    hearings = (*(note.hearings for note in notes), *(row.hearings for row in rows))
    return Context(
        status=page.print(_STATUS),
        memory=page.print(each for each in Section if each not in _STATUS),
        sources=[row.source.id for row in rows if isinstance(row.source, Line) and row.whole],
        listeners=situation.listeners,
        hearings=frozenset(chain((line.hearing for line in lines), *hearings)),
        subjects=frozenset(filter(None, subjects)),
        participants={name: writer.label(name) for row in rows for name in row.names},
        choices=explain(rows, material, allowed, writer) if ask.explain else [],
        lines=lines,
        note_ids=[note.id for note in notes if note.id > 0],
    )


class _Briefing:
    def __init__(self, material: Material, ask: Ask, question: ParsedQuery | None, writer: Writer) -> None:
        self._talk, self._size, self._write = material.talk, ask.max_chars, writer
        self._question, self._asked = question, question.about_memory.asked if question else Asked.NOTHING
        self._topical = question is not None and question.needs_search
        self._budget = Budget(ask.max_chars)
        self._page = self._budget.page
        self._parts = Parts(material, ask, self._asked, writer, self._budget)

    def fill(self) -> Page:
        """Fill the page. The parts that hold for any question go first, so they do not change with it."""
        parts = self._parts
        self._essentials()
        self._fill([PagePart(self._write.free_status())], FREE_STATUS)
        self._fill([parts.pinned()], PINNED)
        self._fill([parts.answers()], max(ANSWERS, LONGEST_CHAT / self._size))
        if self._question:  # Also when it has no topic: a keyword may be an everyday word, such as "Will".
            named = parts.lore_named_in(self._question.query)
            self._fill([PagePart(islice(named, 1))], BEST_LORE)
            self._fill([PagePart(named)], NAMED_LORE)
        core, talk, background = parts.about_those_present(), parts.talk(), parts.background()
        rest = [*core, talk, *background]
        if self._question and self._topical:
            if self._question.query.is_question and not self._asked:
                self._fill(core, NOTES_FOR_AN_ASKER if parts.asker else NOTES_FOR_NO_ASKER)
                self._fill([talk], TALK_BESIDE_A_QUESTION)
            else:
                self._fill(rest, BESIDE_A_REMARK)
            lore, related, weaker = parts.bearing_on(self._question.query)
            self._fill([PagePart(islice(lore, 1))], BEST_LORE)
            self._budget.fill(related)
            rest += weaker
        if not self._topical or self._page.room >= WORTH_FILLING:
            self._budget.fill(rest)
        self._budget.fill([PagePart(map(self._write.line, filter(self._budget.is_shortened, reversed(self._talk))))])
        parts.lengthen_news()
        return self._page

    def _fill(self, parts: Sequence[PagePart], share: float) -> None:
        self._budget.fill(parts, share * self._size)

    def _essentials(self) -> None:
        """Add what even the smallest page should have: the place, the last lines, and who is here."""
        where, *details = self._write.place()
        visitors, most = self._parts.visitors, max(FEWEST_NAMED, self._size // CHARS_FOR_EACH_NAMED)
        people = [self._write.visitor(each, not self._topical) for each in visitors[:most]]
        # Reserve room for "and 5 more", which can be worded only once it is known how many names fit.
        crowd = self._write.crowd(len(visitors), len(people))
        kept = min(max(map(self._page.cost, (crowd, *people[:1]))), self._size // 4)
        self._page.add(where)
        self._page.room -= kept
        for row in self._last_lines():
            self._budget.add(row)
        self._page.room += kept
        self._name_people(people, len(crowd.text) + 1)
        for row in details:
            self._page.add(row)

    def _last_lines(self) -> Iterator[Row]:
        """Yield the last lines, newest first.

        Together they have a share of the page, and the longest are cut to fit it.
        """
        lines = self._talk[-LAST_LINES:][::-1]
        share = (LAST_LINES_WITH_A_TOPIC if self._topical else LAST_LINES_SHARE) * self._size
        longest = max(even_cap([len(line.text) for line in lines], int(share)), SHORTEST_CUT)
        for line in lines:
            yield self._write.line(
                line, max(longest, min(LONGEST_CHAT, self._size // 3)) if line is lines[0] else longest
            )
            yield from self._parts.missed_by(line)

    def _name_people(self, people: Iterable[Row], for_the_count: int) -> None:
        named, everyone, floor = 0, len(self._parts.visitors), self._page.room - PEOPLE * self._size
        for row in people:
            kept = 0 if named + 1 == everyone else for_the_count
            left = self._page.room - self._page.cost(row)
            if left < kept or (named >= FEWEST_NAMED and left < floor):
                break
            named += self._page.add(row)
        if named < everyone or not named:
            self._page.add(self._write.crowd(everyone - named, named))
