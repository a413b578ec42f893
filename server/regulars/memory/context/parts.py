"""The parts that compete for a page: what each holds, in what order of worth, and its weight."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from regulars.memory.context.budget import Budget, PagePart
from regulars.memory.context.company_rows import deeds_to_tell, latecomer_rows, party_rows
from regulars.memory.context.memory_questions import Asked
from regulars.memory.context.note_rows import section_of, thread_row, worth
from regulars.memory.context.page import Row, Section
from regulars.memory.context.record_rows import news_row, quest_rows, record_rows
from regulars.memory.context.rows import Writer
from regulars.memory.context.rumour_rows import related_rumour_rows, rumour_rows
from regulars.memory.context.situation import Ask, Material, by_importance
from regulars.memory.context.visit_rows import Talk, answer_rows, talks_of
from regulars.memory.journal import Line
from regulars.memory.languages import entries
from regulars.memory.notes.deeds import one_of_each_deed
from regulars.memory.notes.note import Note, distinct
from regulars.memory.notes.reflection import STORY_KINDS
from regulars.memory.notes.threads import threads
from regulars.memory.search.keywords import by_keyword
from regulars.memory.search.query import Query
from regulars.memory.search.ranking import Hit, rank_notes
from regulars.memory.small_talk import content
from regulars.memory.text import terms

LAST_LINES = 5
SPEAKERS_TURNS = 3  # For each turn of anyone else's.
# Scores, as a share of the best, below which a match must wait for what else there is to tell. In the dialogues that
# the weights are fitted on, 99% of the lines that answer a question reach the first.
GOOD_LINE, GOOD_NOTE = 0.0006, 0.13
# The most of the page that one row may take: a line that the question found, and any other.
LONGEST_HIT, LONGEST_ROW, NEVER_CUT = 0.3, 0.1, 200
SMALL_TALK_SIZE = 24  # A longer line is not checked for being small talk.
ASKED_FOR = 3  # A part that a question about the memory asks for has this many times its weight.

_NEWS_WORDS = frozenset(terms(" ".join(entries("words", "news"))))


class Parts:
    def __init__(self, material: Material, ask: Ask, asked: Asked, writer: Writer, budget: Budget) -> None:
        self._material, self._asked, self._write, self._budget = material, asked, writer, budget
        self._size, self._longest = ask.max_chars, max(int(ask.max_chars * LONGEST_ROW), NEVER_CUT)
        self.visitors = by_importance(writer.situation.visitors, material.talk, ask)
        self._people = [each.person.id for each in self.visitors]
        self.asker = writer.situation.asker(ask.speaker)
        self._notes = distinct(chain(material.notes, material.told.lore))
        self._notes = one_of_each_deed(self._notes)
        self._ask = ask
        self._latecomers = latecomer_rows(material.talk, self.visitors, writer)
        self._by_section: defaultdict[Section, list[Note]] = defaultdict(list)
        self._threads = {id(note): thread for thread in threads(self._notes) for note in thread}
        now = writer.situation.now
        for note in sorted(self._notes, key=lambda note: (note.told_by is not None, -worth(note, now), -note.at)):
            self._by_section[section_of(note, writer)].append(note)
        self._deeds = deeds_to_tell(self._by_section[Section.COMPANY], writer.present.keys())
        # Visits that were read for a time which the question names are not the last ones.
        titled = not material.visits_of_a_period
        returning = dict.fromkeys(visit.player for visit in material.visits)
        self._talks = {
            each: talks_of(each, material.visits, writer, titled, bool(asked) or each == self.asker)
            for each in returning
        }
        self._first = next((Talk(each, writer, "First talk, ") for each in material.visits if each.first), None)

    def pinned(self) -> PagePart:
        return PagePart(self._rows(note for note in self._notes if note.pinned))

    def answers(self) -> PagePart:
        """Answer a question about the memory itself. With no asker given, the last to speak is asking."""
        players = [each for each in self.visitors if each.person.id in self._write.situation.listeners.players]
        if not (self._asked and players):
            return PagePart(())
        asker = players[0].person.id
        record = self._material.told.records.get(asker)
        owed = any(note.subject in (asker, None) for note in self._by_section[Section.PROMISES])
        owed |= record is not None and any(each.state == "open" for each in record.quests)
        talks = list(chain(*self._talks.get(asker, ())))
        return PagePart(answer_rows(self._asked, players[0], talks, self._first, owed, self._write))

    def about_those_present(self) -> list[PagePart]:
        """Return the company, promises, records and claims of those present, which matter whatever is asked."""
        records = self._material.told.records

        def owed(person: str, notes: Sequence[Note]) -> Iterator[Row]:
            quests = quest_rows(person, records[person], self._write) if person in records else ()
            return _in_turns([quests, self._rows(sorted(notes, key=lambda note: -note.at))])

        def recorded(person: str, notes: Sequence[Note]) -> Iterator[Row]:
            values = record_rows(person, records[person], self._write) if person in records else ()
            return _in_turns([values, self._rows(notes)])

        return [
            PagePart(self._company(), self._weight(3, Asked.COMPANY)),
            PagePart(self._for_each(Section.PROMISES, owed), self._weight(3, Asked.PROMISES)),
            PagePart(self._for_each(Section.RECORDED, recorded), 3),
            PagePart(
                self._for_each(Section.CLAIMS, lambda _, notes: self._rows(notes)), self._weight(14, Asked.IDENTITY)
            ),
        ]

    def talk(self) -> PagePart:
        """Return this group's lines that are not compacted yet, newest first and with none skipped."""
        pending = (line for line in reversed(self._material.talk[:-LAST_LINES]) if not line.compacted)
        rows = (row for line in pending for row in (self._write.line(line, self._longest), *self.missed_by(line)))
        return PagePart(rows, 3, unbroken=True)

    def missed_by(self, line: Line) -> list[Row]:
        """Give the row that says who came just after this line of the talk, if anyone did."""
        return [self._latecomers[line.ref]] if line.ref in self._latecomers else []

    def background(self) -> list[PagePart]:
        """Return earlier talks, stories, news and lore. They make a good greeting, and give way to a question."""
        story = sorted(self._by_section[Section.STORY], key=lambda note: -note.at)
        pending = (line for line in self._material.talk[::-1] if line.milestone and not line.compacted)
        events = self._rows(note for note in story if note.kind not in STORY_KINDS and self._is_of_note(note))
        told = {ref for deed in self._deeds for ref in deed.sources}
        last = [
            chain(*(talk.rows(self._longest, talk.without(told)) for talk in talks[::-1]))
            for talks, _ in self._talks.values()
        ]
        news = sorted(self._material.told.news, key=lambda each: -each.at)
        present = self._write.present
        world = (note for note in self._by_section[Section.WORLD] if note.told_by is None or note.told_by in present)
        return [
            PagePart(self._first.rows(self._longest) if self._first else (), 4 * ASKED_FOR, unbroken=True),
            PagePart(_in_turns(last), self._weight(5, Asked.LAST_TALK)),
            PagePart(chain(map(self._write.line, pending), events), self._weight(1.5, Asked.PROMISES)),
            PagePart(self._rows(note for note in story if _tells_what_happened(note)), 2),
            PagePart((news_row(each, self._longest) for each in news), 1.5),
            PagePart(rumour_rows(self._material.told.rumours, self._write, self._longest), 1.5),
            PagePart(self._rows(world), 2),
            PagePart(self._older_talks(), self._weight(1, Asked.LAST_TALK)),
        ]

    def lengthen_news(self) -> None:
        """Tell shortened news whole, where the page has room left."""
        page = self._budget.page
        long = {each.id: each for each in self._material.told.news if len(each.text) > self._longest}
        for section in (Section.RELATED, Section.NEWS) if long else ():
            for row in page.read(section):
                if isinstance(row.key, str) and (news := long.get(row.key)):
                    page.lengthen(row, news_row(news, len(news.text), related=section is Section.RELATED))

    def lore_named_in(self, query: Query) -> Iterator[Row]:
        return self._rows(by_keyword(query.text, self._notes), related=True)

    def bearing_on(self, query: Query) -> tuple[Iterator[Row], list[PagePart], list[PagePart]]:
        """The lore that bears on the question, the parts that match it well, and those that match it less."""
        # Lore is ranked apart, or the asker's own notes would outrank it whenever they say "I".
        apart = ([note for note in self._notes if (note.kind == "lore") == is_lore] for is_lore in (True, False))
        related = [note for notes in apart for note, score in rank_notes(query, notes) if score >= GOOD_NOTE]
        lore = self._rows((note for note in related if note.kind == "lore"), related=True)
        facts = self._rows((note for note in related if note.kind not in ("lore", *STORY_KINDS)), related=True)
        scenes = (note for note in related if note.kind in STORY_KINDS)
        wanted, hits = {each.term for each in query.sought if not each.frames}, self._material.hits
        news = (
            news_row(each, 2 * self._longest, related=True, wanted=wanted)
            for each in self._material.told.news
            if not wanted.isdisjoint(_NEWS_WORDS.union(terms(each.text)))
        )
        asks_for_any = not wanted.isdisjoint(_NEWS_WORDS)
        rumours = PagePart(
            related_rumour_rows(self._material.told.rumours, wanted, asks_for_any, self._write, 2 * self._longest), 4
        )
        good = PagePart(self._hit_rows((hit for hit in hits if hit.score >= GOOD_LINE), wanted), 16)
        weak = PagePart(self._hit_rows((hit for hit in hits if hit.score < GOOD_LINE), wanted), 12)
        return (
            lore,
            [good, PagePart(lore, 5), PagePart(news, 4), rumours, PagePart(facts, 1)],
            [weak, PagePart(self._rows(scenes, True), 2)],
        )

    def _company(self) -> Iterator[Row]:
        """Yield who came with whom, and what they did together."""
        parties = party_rows(self.visitors, self._write.companions, self._write, self._ask)
        yield from chain(islice(parties, 2), _in_turns([self._rows(self._deeds), parties]))

    def _weight(self, usual: float, wanted_by: Asked) -> float:
        return usual * (ASKED_FOR if wanted_by in self._asked else 1)

    def _for_each(self, section: Section, rows: Callable[[str, Sequence[Note]], Iterator[Row]]) -> Iterator[Row]:
        """Everyone's best row before anyone's second best, with more turns for the one who asks."""
        notes: dict[str, list[Note]] = {person: [] for person in self._people}
        for note in self._by_section[section]:
            notes.setdefault(note.subject or "", []).append(note)
        queues: list[Iterator[Row]] = []
        for person, theirs in notes.items():
            if theirs or person in self._material.told.records:
                queues += [rows(person, theirs)] * (SPEAKERS_TURNS if person == self.asker else 1)
        yield from _in_turns(queues)

    def _is_of_note(self, note: Note) -> bool:
        """An NPC's deed is mostly a gesture, unless it was done to someone who is here."""
        if note.kind != "deed" or not self._write.present.keys().isdisjoint(note.details.get("names", ())):
            return True
        witnesses = note.hearings[0].audience - {self._write.own_id} if note.hearings else ()
        return len(witnesses) == 1 and len(content(note.text)) > 1  # With one witness, "forged a sword" was for them.

    def _older_talks(self) -> Iterator[Row]:
        """Yield, of the talks before the last, what does not stand on the page as a note or in a later talk."""
        noted = {ref for note in self._notes if note.kind not in STORY_KINDS for ref in note.sources}
        for latest, older in self._talks.values():
            said = {line.text for talk in latest for line in talk.thread}
            for talk in older:
                lines = talk.exchanges(noted, said)
                said.update(line.text for line in lines)
                yield from talk.rows(self._longest, lines)

    def _rows(self, notes: Iterable[Note], related: bool = False) -> Iterator[Row]:
        longest = max(int(self._size * LONGEST_HIT), NEVER_CUT)
        each_once = {id(thread): thread for note in notes if (thread := self._threads[id(note)])}
        for thread in each_once.values():
            yield thread_row(thread, self._write, longest, related)

    def _hit_rows(self, hits: Iterable[Hit], wanted: set[str]) -> Iterator[Row]:
        for hit in hits:
            line = hit.line
            idle = len(line.text) < SMALL_TALK_SIZE and not (hit.matches or content(line.text))
            if not idle and (line.speaker, line.text) not in self._budget.said:
                fits = len(line.text) <= self._size * LONGEST_HIT
                yield self._write.recalled(
                    line, None if fits else min(self._longest, self._size // 3), hit.outdated, wanted
                )


def _tells_what_happened(note: Note) -> bool:
    """Tell a real story from a scene that only quotes one `speaker`, which is used only when asked about."""
    return note.kind in STORY_KINDS and "speaker" not in note.details


def _in_turns(queues: Iterable[Iterable[Row]]) -> Iterator[Row]:
    """Yield one row of each queue in turn. Queues are lazy, so a row is worded only when it is taken."""
    waiting = [iter(each) for each in queues]
    while waiting:
        for queue in waiting[:]:
            if row := next(queue, None):
                yield row
            else:
                waiting.remove(queue)
