"""The evidence that a line answers a question. `ranking` weighs it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import add
from typing import NamedTuple

from regulars.memory.search.line_index import LEAD_IN, Stretch, Transcript
from regulars.memory.search.passages import TURNS, Address, members
from regulars.memory.search.query import Query, Sought, Vocabulary

FADE = 0.8  # What is left of a match one line further on.
HALF_WEIGHT = 0.5  # Of a term that frames the question or names a person.
ECHOED_TERMS, COMMONEST_ECHOED = 20, 1 / 15  # The second is a share of all lines.
USUAL_WEIGHT = 6  # That of one rare term. It keeps a long question's matches from drowning the other signals.


_REACH = TURNS + LEAD_IN  # The longest stretch.
_FADED = [FADE ** abs(distance) for distance in range(-_REACH, _REACH + 1)]


class Signals(NamedTuple):
    words: float = 0  # The line holds the question's terms.
    any_word: float = 0  # It holds one that is not a name.
    best_words: float = 0  # How well it matches, as a share of the best match.
    names: float = 0  # It names someone who is asked about.
    nearby: float = 0  # It or the lines around it do.
    answer: float = 0  # It follows a question that does.
    scene: float = 0  # Its scene does.
    speaker: float = 0  # Its speaker is the one asked about.
    any_speaker: float = 0  # ...or any of those asked about.
    own_account: float = 0  # ...and speaks of themselves.
    company: float = 0  # Someone asked about speaks or is named within two lines.
    cast: float = 0  # ...or in the scene.
    date: float = 0  # It was said at the time asked about.
    when: float = 0  # It names a time, and the question asks for one.
    news: float = 0  # It brings words that are new to its scene.
    specific: float = 0  # It has a name, a title or a number.
    lateness: float = 0  # It comes late in its scene. People tell their news first.
    question: float = 0  # It is itself a question.
    length: float = 0  # It takes room.
    scene_length: float = 0  # It has many rivals in its scene.
    meaning: float = 0  # It means the same, by the embedding model.
    echo: float = 0  # It shares rare words with the best matches, which the question did not use.


@dataclass(frozen=True, slots=True)
class Unread:
    """What the passages left out of a large history hold, so that rarity is judged on all of it."""

    lines: int = 0
    passages: int = 0
    holding: Mapping[str, int] = field(default_factory=dict)


class _Match(NamedTuple):
    sought: Sought
    weight: float
    strengths: dict[int, float]  # By position: 1 for the term itself, less for a near form.


def rarity(count: float, among: float) -> float:
    return math.log(1 + (max(among - count, 0) + 0.5) / (count + 0.5))


class Matches:
    """Where a question's terms, people and time occur in a transcript. A stretch goes by its number."""

    def __init__(
        self,
        query: Query,
        transcript: Transcript,
        unread: Unread | None = None,
        meanings: Mapping[Address, Sequence[float]] | None = None,
    ) -> None:
        self.transcript, self._query, self._unread = transcript, query, unread or Unread()
        self._usual_size = sum(transcript.sizes) / max(len(transcript.sizes), 1) + 1
        self._words = [0.0] * len(transcript.turns)
        self._names: defaultdict[int, float] = defaultdict(float)  # The part of `_words` that is people's names.
        self._terms: list[_Match] = []
        self._people: list[tuple[float, int]] = []  # The rarity of each, and their lines.
        self._scene, self._cast, self._company = (defaultdict[int, float](float) for _ in range(3))
        self._meanings = _standardized(transcript.by_position(meanings or {}))
        named = query.named(sorted(transcript.speakers()), transcript.holding)
        self._subject = transcript.spoken_by(query.subject(named))
        self._any_subject = self._subject
        for who, called in named.items():
            if who != query.npc:  # It is in every scene.
                self._mark_person(who, called)
        self._mark_terms(set[str]().union(*named.values()))
        matched = {position for match in self._terms for position in match.strengths}
        self._best = max([self._words[each] - self._names.get(each, 0) for each in matched], default=0) or 1

    def promising(self) -> Iterator[tuple[int, Signals]]:
        """The stretches that hold some sign of an answer, each with about the best signals that its lines can have."""
        times, period = self.transcript.times, self._query.period
        for number, stretch in enumerate(self.transcript.stretches):
            lead, start, end, _ = stretch
            date = period.closeness(min(times[start:end]), max(times[start:end])) if period else 0
            meanings = (
                [self._meanings[each] for each in range(start, end) if each in self._meanings] if self._meanings else []
            )
            scene, cast, meaning = self._scene.get(number, 0), self._cast.get(number, 0), max(meanings, default=0)
            if scene or cast or date or (meanings and meaning >= 0):
                words = max(self._words[lead:end])
                yield (
                    number,
                    Signals(
                        words=words,
                        any_word=bool(words),
                        best_words=min(words / self._best, 1),
                        nearby=words,
                        scene=scene,
                        speaker=bool(stretch.cut(self._subject)),
                        company=self._company.get(number, 0),
                        cast=cast,
                        date=date,
                        scene_length=stretch.length,
                        meaning=meaning,
                    ),
                )

    def signals(self, number: int) -> Iterator[tuple[int, tuple[float, ...]]]:
        """The position of each usable line of a stretch, with a plain tuple in the order of `Signals`, for speed.

        It lacks `echo`, which needs a first ranking.
        """
        text, period = self.transcript, self._query.period
        stretch = text.stretches[number]
        questions, specific = stretch.cut(text.questions), stretch.cut(text.specific)
        subject, any_subject = stretch.cut(self._subject), stretch.cut(self._any_subject)
        own_account = any_subject & stretch.cut(text.first_person)
        dated = stretch.cut(text.dated) * self._query.asks_when
        nearby, company = self._nearby(stretch), self._company_in(stretch)
        scene, cast, length = self._scene.get(number, 0), self._cast.get(number, 0), stretch.length
        for step in members(stretch.cut(text.usable >> stretch.start << stretch.start)):
            position = stretch.lead + step
            size, words = text.sizes[position], self._words[position]
            names = self._names.get(position, 0) if words else 0
            yield (
                position,
                (
                    words and words * 2.2 / (1.85 + 0.35 * size / self._usual_size),  # As in BM25.
                    words > names,
                    (words - names) / self._best,
                    names,
                    nearby[step],
                    self._words[position - 1] if step and questions >> step - 1 & 1 else 0,
                    scene,
                    subject >> step & 1,
                    any_subject >> step & 1,
                    own_account >> step & 1,
                    company[step],
                    cast,
                    period.closeness(text.times[position], text.times[position]) if period else 0,
                    dated >> step & 1,
                    text.news[position] / 100,
                    specific >> step & 1,
                    math.log(position - stretch.opening + 2),
                    questions >> step & 1,
                    math.log(size + 20),
                    length,
                    self._meanings.get(position, 0),
                ),
            )

    def echoes(self, best: Iterable[int]) -> dict[int, float]:
        """Pseudo-relevance feedback: by position, how far a line shares the rarer terms of the `best` lines."""
        text, sources = self.transcript, sum(1 << position for position in best)
        total, theirs = text.usable.bit_count(), text.terms_in(sources)
        shares = {position: 1 / math.sqrt(text.sizes[position] / 10 + 3) for position in members(sources)}
        found = text.holding_each(theirs.keys() - {each.term for each in self._query.sought})
        weights = [
            (math.log(total / count) * sum(map(shares.__getitem__, members(theirs[term]))), term)
            for term, lines in found.items()
            if 1 < (count := lines.bit_count()) < total * COMMONEST_ECHOED
        ]
        echoes: defaultdict[int, float] = defaultdict(float)
        for weight, term in heapq.nlargest(ECHOED_TERMS, weights):
            for position in members(found[term]):
                echoes[position] += weight / 2 if position in shares else weight
        loudest = max(echoes.values(), default=1)
        return {position: math.sqrt(each / loudest) for position, each in echoes.items()}

    def _mark_person(self, who: str, called: set[str]) -> None:
        text = self.transcript
        lines = text.spoken_by(who)
        self._any_subject |= lines
        for term in called:
            lines |= text.holding(term)
        weight = rarity(lines.bit_count(), text.usable.bit_count())
        self._people.append((weight, lines))
        found = [number for number, stretch in enumerate(text.stretches) if stretch.cut(lines)]
        for number in found:
            self._cast[number] += rarity(len(found), len(text.stretches))
            self._company[number] += weight

    def _mark_terms(self, names: set[str]) -> None:
        vocabulary = Vocabulary(self.transcript.terms(), self._query.sought)
        matches = [self._match(each, None if each.term in names else vocabulary) for each in self._query.sought]
        shared = [
            (match, HALF_WEIGHT if match.sought.frames or match.sought.term in names else 1)
            for match in matches
            if match.strengths
        ]
        total = max(sum(match.weight * share for match, share in shared), USUAL_WEIGHT / 4)
        for match, share in shared:
            scale = share * math.sqrt(USUAL_WEIGHT / total)
            self._terms.append(match._replace(weight=match.weight * scale))
            for position, strength in match.strengths.items():
                self._words[position] += match.weight * scale * strength
                if match.sought.term in names:
                    self._names[position] += match.weight * scale * strength
            self._mark_scenes(match, scale)

    def _match(self, sought: Sought, vocabulary: Vocabulary | None) -> _Match:
        """With no vocabulary, only the term itself counts. A common near form is worth less than a rare one."""
        own, unread = self.transcript.holding(sought.term), self._unread.holding.get(sought.term, 0)
        by_worth: defaultdict[float, int] = defaultdict(int)
        forms = sought.near_forms(vocabulary, known=bool(own)) if vocabulary else {}
        for term, lines in self.transcript.holding_each(forms.keys()).items():
            by_worth[forms[term]] |= lines
        among = self.transcript.usable.bit_count() + self._unread.lines
        rarities = {
            worth: rarity((lines | own).bit_count() + unread, among) for worth, lines in by_worth.items() if lines
        }
        weight = rarity(own.bit_count() + unread, among) if own else max(rarities.values(), default=0)
        strengths: dict[int, float] = {}
        for strength, lines in sorted((worth * rare / weight, by_worth[worth]) for worth, rare in rarities.items()):
            strengths |= dict.fromkeys(members(lines & ~own), strength)
        return _Match(sought, weight, strengths | dict.fromkeys(members(own), 1.0))

    def _mark_scenes(self, match: _Match, scale: float) -> None:
        stretches, counts = self.transcript.stretches, defaultdict[int, float](float)
        for position, strength in match.strengths.items():
            number = self.transcript.stretch_of[position]
            counts[number] += strength
            if number + 1 < len(stretches) and position >= stretches[number + 1].lead:
                counts[number + 1] += strength
        holding = sum(min(each, 1) for each in counts.values()) + self._unread.holding.get(match.sought.term, 0)
        weight = scale * rarity(holding, len(stretches) + self._unread.passages)
        for number, count in counts.items():
            self._scene[number] += weight * 2.2 * count / (count + 1.2)

    def _nearby(self, stretch: Stretch) -> Sequence[float]:
        """Each term counts once, by its nearest match."""
        positions = range(stretch.lead, stretch.end)
        total: Iterable[float] = [0.0] * len(positions)
        for _, weight, strengths in self._terms:
            reaches = [
                map((weight * strengths[at]).__mul__, _FADED[_REACH - (at - stretch.lead) :])
                for at in strengths.keys() & positions
            ]
            if reaches:
                total = map(add, total, map(max, *reaches) if len(reaches) > 1 else reaches[0])
        return list(total)

    def _company_in(self, stretch: Stretch) -> list[float]:
        total = [0.0] * (stretch.end - stretch.lead)
        for weight, everywhere in self._people:
            lines = stretch.cut(everywhere)
            for step in members((lines | lines << 1 | lines << 2 | lines >> 1 | lines >> 2) & (1 << len(total)) - 1):
                total[step] += weight
        return total


def _standardized(values: dict[int, float]) -> dict[int, float]:
    """In standard deviations, so that one weight serves any model, and a line with no value is average."""
    if not values:
        return {}
    mean = sum(values.values()) / len(values)
    spread = math.sqrt(sum((each - mean) ** 2 for each in values.values()) / len(values)) or 1
    return {position: (each - mean) / spread for position, each in values.items()}
