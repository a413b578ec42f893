"""The evidence that a line answers a question. `ranking` weighs it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import NamedTuple

from regulars.memory.audience import Listeners
from regulars.memory.passages import TURNS, Address, Passage, members
from regulars.memory.query import Query, Sought, Vocabulary

FADE = 0.8  # What is left of a match one line further on.
HALF_WEIGHT = 0.5  # Of a term that frames the question or names a person.
LEAD_IN = 3  # A long scene is cut into stretches, and each looks back over this many lines.
DAY, WEEK = 86_400, 7 * 86_400
USUAL_WEIGHT = 6  # That of one rare term. It keeps a long question's matches from drowning the other signals.


class Signals(NamedTuple):
    words: float  # The line holds the question's terms.
    nearby: float  # It or the lines around it do.
    answer: float  # It follows a question that does.
    scene: float  # Its scene does.
    speaker: float  # Its speaker is the one asked about.
    own_account: float  # ...and speaks of themselves.
    company: float  # Someone asked about speaks or is named within two lines.
    cast: float  # ...or in the scene.
    date: float  # It was said at the time asked about.
    when: float  # It names a time, and the question asks for one.
    news: float  # It brings words that are new to its scene.
    question: float  # It is itself a question.
    length: float  # It takes room.
    scene_length: float  # It has many rivals in its scene.
    meaning: float  # It means the same, by the embedding model.


@dataclass(frozen=True, slots=True)
class Unread:
    """What the passages left out of a large history hold, so that rarity is judged on all of it."""

    lines: int = 0
    passages: int = 0
    holding: Mapping[str, int] = field(default_factory=dict)


@dataclass(slots=True)
class Stretch:
    """A scene, or a part of a long one, as positions in the `Field`."""

    lead: int
    start: int
    end: int
    scene: float = 0
    cast: float = 0
    date: float = 0
    company: float = 0
    subject: bool = False
    best_words: float = 0
    best_meaning: float = 0

    @property
    def length(self) -> float:
        return math.log(self.end - self.start + 4)


def rarity(count: float, among: float) -> float:
    return math.log(1 + (max(among - count, 0) + 0.5) / (count + 0.5))


class Field:
    """Passages laid end to end, with a question's matches marked on them."""

    def __init__(
        self,
        query: Query,
        passages: Iterable[Passage],
        listeners: Listeners,
        unread: Unread,
        meanings: Mapping[Address, Sequence[float]],
        skip: tuple[str, int] | None = None,
    ) -> None:
        self._query, self._unread = query, unread
        self._lay_out(sorted(passages, key=lambda each: each.address), listeners, skip)
        self._meanings = self._standardized(meanings)
        self._words = [0.0] * len(self.turns)
        self._terms: list[tuple[float, dict[int, float]]] = []
        self._company: list[tuple[float, int]] = []
        self._mark_people_and_terms()
        self._mark_stretches()

    def promising(self) -> Iterator[Stretch]:
        """The stretches that hold some sign of an answer."""
        return (each for each in self.stretches if each.scene or each.cast or each.date or each.best_meaning > 1)

    def signals(self, stretch: Stretch) -> Iterator[tuple[int, tuple[float, ...]]]:
        """The position of each usable line of the stretch, with its values in the order of `Signals`."""
        lead, count = stretch.lead, stretch.end - stretch.lead
        usable, questions, first_person, dated, subject = (
            lines >> lead & (1 << count) - 1
            for lines in (self._usable, self._questions, self._first_person, self._dated, self._subject)
        )
        nearby, company = self._nearby(lead, stretch.end), self._company_of(lead, count)
        scene_length = stretch.length
        for step in members(usable >> stretch.start - lead << stretch.start - lead):
            position, size = lead + step, self._sizes[lead + step]
            yield (
                position,
                (
                    self._words[position] * 2.2 / (1.85 + 0.35 * size / self._usual_size),
                    nearby[step],
                    self._words[position - 1] if step and questions >> step - 1 & 1 else 0,
                    stretch.scene,
                    subject >> step & 1,
                    (subject & first_person) >> step & 1,
                    company[step],
                    stretch.cast,
                    stretch.date and self._date(position),
                    dated >> step & 1,
                    self._news[position] / 100,
                    questions >> step & 1,
                    math.log(size + 20),
                    scene_length,
                    self._meanings[position],
                ),
            )

    def _lay_out(self, passages: list[Passage], listeners: Listeners, skip: tuple[str, int] | None) -> None:
        self._parts: list[tuple[Passage, int, int]] = []
        self.servers: list[str] = []
        self.turns: list[int] = []
        self.times: list[int] = []
        self._sizes: list[int] = []
        self._news: list[int] = []
        self.stretches: list[Stretch] = []
        self._usable = self._questions = self._first_person = self._dated = 0
        last_scene = None
        for passage in passages:
            usable, start = passage.usable(listeners), len(self.turns)
            if skip and passage.server == skip[0]:
                usable &= (1 << sum(turn < skip[1] for turn in passage.turns)) - 1
            if not usable:
                continue
            self._parts.append((passage, start, usable))
            self._usable |= usable << start
            self._questions |= passage.questions << start
            self._first_person |= passage.first_person << start
            self._dated |= passage.dated * self._query.asks_when << start
            for scene, lines in groupby(passage.scenes):
                self._extend(len(list(lines)), goes_on=last_scene == (passage.server, passage.number - 1, scene))
                last_scene = passage.server, passage.number, scene
            self.servers += [passage.server] * len(passage.turns)
            self.turns += passage.turns
            self.times += passage.times
            self._sizes += passage.sizes
            self._news += passage.news
        self._usual_size = sum(self._sizes) / len(self._sizes) + 1 if self._sizes else 1
        self._count = self._usable.bit_count() + self._unread.lines
        self._stretch_of = list(chain(*([n] * (each.end - each.start) for n, each in enumerate(self.stretches))))

    def _extend(self, lines: int, goes_on: bool) -> None:
        last = self.stretches[-1] if self.stretches else Stretch(0, 0, 0)
        if goes_on and last.end - last.start + lines <= TURNS:
            last.end += lines
        else:
            self.stretches.append(Stretch(max(last.start, last.end - LEAD_IN * goes_on), last.end, last.end + lines))

    def _standardized(self, meanings: Mapping[Address, Sequence[float]]) -> list[float]:
        """Similarities in standard deviations, so that one weight serves any model. A line with none is average."""
        values = [0.0] * len(self.turns)
        known = {
            start + step: found[step]
            for passage, start, usable in self._parts
            if (found := meanings.get(passage.address))
            for step in members(usable & (1 << len(found)) - 1)
        }
        if known:
            mean = sum(known.values()) / len(known)
            spread = math.sqrt(sum((each - mean) ** 2 for each in known.values()) / len(known)) or 1
            for position, each in known.items():
                values[position] = (each - mean) / spread
        return values

    def _holding(self, term: str) -> int:
        return sum((each.terms[term] & usable) << start for each, start, usable in self._parts if term in each.terms)

    def _spoken(self, who: str | None) -> int:
        return sum((each.spoken[who] & usable) << start for each, start, usable in self._parts if who in each.spoken)

    def _mark_people_and_terms(self) -> None:
        speakers = {
            (who, name)
            for passage, _, usable in self._parts
            for who, name in passage.names.items()
            if passage.spoken[who] & usable
        }
        named = self._query.named(sorted(speakers))
        spoken = {who: self._spoken(who) for who in named}
        self._subject = self._spoken(self._query.subject(named))
        for who, called in named.items():
            lines = spoken[who]
            for term in called:
                lines |= self._holding(term)
            self._company.append((rarity(lines.bit_count(), self._usable.bit_count()), lines))
        names = set[str]().union(*named.values())
        vocabulary = Vocabulary((passage.terms for passage, _, _ in self._parts), self._query.sought)
        matches = [(each, *self._match(each, vocabulary, each.term in names)) for each in self._query.sought]
        self._mark_terms([each for each in matches if each[2]], names)

    def _match(self, sought: Sought, vocabulary: Vocabulary, exactly: bool) -> tuple[float, dict[int, float]]:
        """The term's rarity, and how well each line that has some form of it matches."""
        own = self._holding(sought.term)
        if not own:
            vocabulary.terms.discard(sought.term)  # It may be there in lines that do not count.
        by_worth: dict[float, int] = {}
        for term, worth in ({} if exactly else sought.forms(vocabulary)).items():
            by_worth[worth] = by_worth.get(worth, 0) | self._holding(term)
        unread = self._unread.holding.get(sought.term, 0)
        rarities = {worth: rarity((lines | own).bit_count() + unread, self._count) for worth, lines in by_worth.items()}
        weight = rarity(own.bit_count() + unread, self._count) if own else max(rarities.values(), default=0)
        strengths: dict[int, float] = {}
        for strength, lines in sorted((worth * rarities[worth] / weight, by_worth[worth]) for worth in by_worth):
            strengths |= dict.fromkeys(members(lines & ~own), strength)
        return weight, strengths | dict.fromkeys(members(own), 1.0)

    def _mark_terms(self, matches: list[tuple[Sought, float, dict[int, float]]], names: set[str]) -> None:
        shares = [HALF_WEIGHT if sought.frames or sought.term in names else 1 for sought, _, _ in matches]
        total = sum(share * weight for share, (_, weight, _) in zip(shares, matches, strict=True))
        for share, (sought, weight, strengths) in zip(shares, matches, strict=True):
            scale = share * math.sqrt(USUAL_WEIGHT / max(total, USUAL_WEIGHT / 4))
            self._terms.append((weight * scale, strengths))
            in_stretch: dict[int, float] = {}
            for position, strength in strengths.items():
                self._words[position] += weight * scale * strength
                number = self._stretch_of[position]
                in_stretch[number] = in_stretch.get(number, 0) + strength
            holding = sum(min(each, 1) for each in in_stretch.values()) + self._unread.holding.get(sought.term, 0)
            # A history of one scene has no rare ones, and yet its matches must count.
            weight = scale * rarity(holding, len(self.stretches) + self._unread.passages)
            for number, strength in in_stretch.items():
                self.stretches[number].scene += weight * 2.2 * strength / (strength + 1.2)

    def _mark_stretches(self) -> None:
        for weight, lines in self._company:
            found = Counter(self._stretch_of[position] for position in members(lines))
            for number in found:
                self.stretches[number].cast += rarity(len(found), len(self.stretches))
                self.stretches[number].company += weight
        for each in self.stretches:
            each.subject = bool(self._subject >> each.start & (1 << each.end - each.start) - 1)
            each.best_words = max(self._words[each.lead : each.end])
            each.best_meaning = max(self._meanings[each.start : each.end])
            if self._query.period:
                each.date = max(map(self._date, range(each.start, each.end)))

    def _date(self, position: int) -> float:
        """People tell of a thing in the days after it, and a player's day is not the UTC day."""
        period, at = self._query.period, self.times[position]
        if period is None or not period.start - DAY <= at < period.end + WEEK:
            return 0
        return 1 if period.start <= at < period.end else 0.5

    def _nearby(self, start: int, end: int) -> list[float]:
        """Each term counts once, by its nearest match."""
        total = [0.0] * (end - start)
        for weight, strengths in self._terms:
            if strengths.keys().isdisjoint(range(start, end)):
                continue
            reach, level = [], 0.0
            for position in range(start, end):
                level = strengths[position] if strengths.get(position, 0) > level * FADE else level * FADE
                reach.append(level)
            level = 0.0
            for step in range(end - start - 1, -1, -1):
                level = reach[step] if reach[step] > level * FADE else level * FADE
                total[step] += weight * level
        return total

    def _company_of(self, start: int, count: int) -> list[float]:
        total, stretch = [0.0] * count, (1 << count) - 1
        for weight, everywhere in self._company:
            lines = everywhere >> start & stretch
            for step in members((lines | lines << 1 | lines << 2 | lines >> 1 | lines >> 2) & stretch):
                total[step] += weight
        return total
