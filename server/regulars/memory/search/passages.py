"""The unit of search: 64 turns of one group's talk, boiled down to what ranking needs.

A set of lines is an integer with one bit for each line. Passages are stored, so a change to what their
fields mean needs a migration that empties the index.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, groupby

from regulars.memory.audience import EVERYONE_ELSE, Hearing, Listeners, Session
from regulars.memory.journal import Line
from regulars.memory.search.excerpts import even_cap
from regulars.memory.search.sketches import Sketch
from regulars.memory.text import asks, folded_size, name_terms, opening, speaks_of_self, terms, terms_of, words

TURNS = 64  # The schema has this number too.
# Of one passage. Past it, the longest lines are indexed only by their starts, so that a flood costs no more.
MOST_CHARACTERS = 24_000
MOST_TERMS = 10_000  # To stay within the megabyte that a tsvector may hold.
SHORTENED = "~shortened"  # Marks a vocabulary that lacks some words, so that an erasure reads the lines instead.

_LONGEST_CACHED = 200

Address = tuple[str, int]  # A server, and a turn divided by TURNS.


@dataclass(slots=True)
class Passage:
    server: str
    number: int
    # One item for each line.
    turns: list[int] = field(default_factory=list)
    scenes: list[int] = field(default_factory=list)
    times: list[int] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    news: list[int] = field(default_factory=list)  # The percentage of its terms that the scene had not had yet.
    # Sets of lines.
    terms: dict[str, int] = field(default_factory=dict)
    spoken: dict[str, int] = field(default_factory=dict)
    heard: dict[str, int] = field(default_factory=dict)
    private: dict[str, int] = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)
    actions: int = 0
    questions: int = 0
    first_person: int = 0
    names: dict[str, str] = field(default_factory=dict)
    shortened: bool = False
    encoded: int = 0  # The lines that have a vector in `sketch`. Small talk has none.
    sketch: Sketch = field(default_factory=Sketch)

    @property
    def address(self) -> Address:
        return self.server, self.number

    def vocabulary(self) -> list[str]:
        """Return all the terms by which a question can find this passage."""
        found = list(dict.fromkeys(chain(*map(name_terms, self.names.values()), self.terms)))
        return [SHORTENED, *found[:MOST_TERMS]] if self.shortened or len(found) > MOST_TERMS else found

    def usable(self, listeners: Listeners) -> int:
        """Return the lines that may count for these listeners, so that the others lend nothing to a ranking."""
        public = (1 << len(self.turns)) - 1
        usable = 0
        for participant, lines in self.private.items():
            public &= ~lines
            usable |= lines if listeners.may_hear(Hearing(frozenset(), participant)) else 0
        witnesses = listeners.witnesses.intersection(self.heard)
        by_some, by_all = 0, public if witnesses == listeners.witnesses else 0
        for witness in witnesses:
            by_some |= self.heard[witness]
            by_all &= self.heard[witness]
        # The audience rule has only three cases: a line was heard by all of the witnesses, by some, or by none.
        one = frozenset(sorted(witnesses)[:1])
        for lines, audience in ((by_all, listeners.witnesses), (by_some, one), (public, frozenset[str]())):
            usable |= lines & public if listeners.may_hear(Hearing(audience)) else 0
        if self.left_out:
            for player in listeners.players:
                outside = self.left_out.get(EVERYONE_ELSE, 0) & ~self.heard.get(player, 0)
                usable &= ~(self.left_out.get(player, 0) | outside)
        return usable & self._in(listeners.session) if listeners.session else usable

    def _in(self, session: Session) -> int:
        """Return the actions, and the chat that may be of this play session. Its times are rounded down."""
        if session.server != self.server:
            return self.actions
        chat = 0
        for position, at in enumerate(self.times):
            heard = [player for player, _ in session.quits if self.heard.get(player, 0) >> position & 1]
            chat |= session.includes(self.server, at + 1, heard) << position
        return self.actions | chat


def members(lines: int) -> Iterator[int]:
    """Yield the positions of a set's lines."""
    while lines:
        lowest = lines & -lines
        yield lowest.bit_length() - 1
        lines ^= lowest


def passages_of(lines: Iterable[Line]) -> list[Passage]:
    ordered = sorted(lines, key=lambda line: (line.server, line.turn))
    grouped = groupby(ordered, lambda line: (line.server, line.turn // TURNS))
    return [digest(address, list(group)) for address, group in grouped]


def digest(address: Address, lines: Sequence[Line]) -> Passage:
    """Make the passage of one address from its lines, which are in order and have their vectors."""
    passage = Passage(*address, sketch=Sketch.of([line.vector for line in lines if line.vector]))
    hearings: defaultdict[Hearing, int] = defaultdict(int)
    in_scene: set[str] = set()
    longest = even_cap([folded_size(line.text) for line in lines], MOST_CHARACTERS)
    for position, line in enumerate(lines):
        start = opening(line.text, longest)
        passage.shortened |= start != line.text
        bit = 1 << position
        traits = _traits if len(start) <= _LONGEST_CACHED else _traits.__wrapped__
        found, of_self, is_question = traits(start)
        if not position or line.scene != lines[position - 1].scene:
            in_scene.clear()
            _mark(passage.terms, terms(line.place or ""), bit)  # "At the pier" finds what was said there.
        passage.turns.append(line.turn)
        passage.scenes.append(line.scene)
        passage.times.append(int(line.at))
        passage.sizes.append(len(line.text))
        passage.news.append(100 * len(found - in_scene) // (len(found) + 1))
        in_scene |= found
        _mark(passage.terms, found, bit)
        passage.spoken[line.speaker] = passage.spoken.get(line.speaker, 0) | bit
        passage.names[line.speaker] = line.name
        hearings[line.hearing] |= bit
        passage.actions |= bit * (line.type == "action")
        passage.questions |= bit * (is_question if start == line.text else asks(line.text))
        passage.first_person |= bit * (line.type == "action" or of_self)
        passage.encoded |= bit * bool(line.vector)
    for hearing, heard in hearings.items():
        _mark(passage.heard, hearing.audience, heard)
        _mark(passage.private, [] if hearing.private_to is None else [hearing.private_to], heard)
        _mark(passage.left_out, hearing.left_out, heard)
    return passage


@lru_cache(maxsize=1024)  # A live group's last passage is read again for each question.
def _traits(text: str) -> tuple[frozenset[str], bool, bool]:
    """Return its terms, whether it speaks of its speaker, and whether it asks."""
    said = words(text)
    found = frozenset(chain.from_iterable(map(terms_of, said)))
    return found, speaks_of_self(said), asks(text)


def _mark(sets: dict[str, int], keys: Iterable[str], lines: int) -> None:
    for key in keys:
        sets[key] = sets.get(key, 0) | lines
