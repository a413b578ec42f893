"""What a question asks for: its terms with their near forms, whom it is about, and when."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain

from regulars.memory.languages import any_of, entries
from regulars.memory.search.date_ranges import split_period
from regulars.memory.text import (
    asks,
    misspellings,
    name_terms,
    opening,
    slips_of,
    speaks_of_self,
    terms,
    terms_of,
    words,
)
from regulars.memory.vectors import Vectors

# A longer question is searched by its first characters and terms, so that its cost is bounded.
LONGEST_READ, MOST_TERMS = 1000, 30
SHORTEST_ROOT, LONGEST_ROOT = 4, 5

_FRAMING = frozenset(terms(" ".join(entries("words", "framing"))))
_ASKING_WORDS = frozenset(entries("words", "asking"))
_ALIKE, _UNSOUNDED = str.maketrans("cqzy", "kksi"), re.compile(r"(?<=.)[aeiou]|(?<=(.))\1")
_ASKS_WHEN = re.compile(rf"\b{any_of('words', 'asks_when')}\b")
_ASKS_THE_NPC = re.compile(rf"\b{any_of('words', 'asks_the_npc')}\b")


@dataclass(frozen=True)
class Sought:
    """One term of a question."""

    term: str
    word: str

    @property
    def frames(self) -> bool:
        return self.term in _FRAMING

    @property
    def root(self) -> str | None:
        """How its other forms begin, in languages that we have no stemmer for."""
        return self.term[:LONGEST_ROOT] if len(self.term) >= SHORTEST_ROOT and self.term.isalpha() else None

    @cached_property
    def typos(self) -> frozenset[str]:
        return frozenset() if self.frames else misspellings(self.word)

    def near_forms(self, vocabulary: "Vocabulary", *, quick: bool) -> set[str]:
        """Return the terms that can stand for this one. `quick` leaves out the typos that change a word's stem."""
        forms = vocabulary.terms & (slips_of(self.term) if quick and not self.frames else self.typos)
        if root := self.root:
            alike = vocabulary.by_start.get(root[:SHORTEST_ROOT], ())
            forms.update(term for term in alike if term.startswith(root) or root.startswith(term))
        return forms - {self.term}


class Vocabulary:
    """The terms of all that is searched, with those that begin like a term of the question set apart."""

    def __init__(self, texts: Iterable[Collection[str]], sought: Iterable[Sought]) -> None:
        self.terms = set[str]().union(*texts)
        listed = " " + " ".join(self.terms)  # To search one text is far quicker than to test each term.
        self.by_start = {
            start: [start + rest.partition(" ")[0] for rest in listed.split(f" {start}")[1:]]
            for start in {each.root[:SHORTEST_ROOT] for each in sought if each.root}
        }


@dataclass
class Query:
    text: str
    now: float
    speaker: str | None = None  # Whom "my" means.
    npc: str | None = None  # Whom "you" means, as a participant.
    names: Mapping[str, str] = field(default_factory=dict)  # The current names of the NPC and of those present.
    vector: Vectors | None = None  # To compare with notes.

    def __post_init__(self) -> None:
        self.text = opening(self.text, LONGEST_READ)
        self.period, self._rest = split_period(self.text, self.now)
        self._words = words(self._rest)
        found = {term: Sought(term, word) for word in self._words for term in terms_of(word)}
        self.sought = list(found.values())[:MOST_TERMS]
        self.asks_when, self.asks_who = bool(_ASKS_WHEN.search(self._rest)), self._words[:1] == ["who"]

    @cached_property
    def is_question(self) -> bool:
        """Tell a question from a remark, to which older lines matter less."""
        return asks(self.text) or not _ASKING_WORDS.isdisjoint(self._words)

    @cached_property
    def has_topic(self) -> bool:
        """Tell whether there is anything to search for. "Hi Goldie, remember me?" would match only noise."""
        address = name_terms(self.names.get(self.npc or "", ""))
        return self.period is not None or any(not each.frames and each.term not in address for each in self.sought)

    @cached_property
    def named_here(self) -> dict[str, set[str]]:
        """Return those present whom the question names."""
        return self.named(())

    def named(
        self, names: Iterable[tuple[str, str]], is_used: Callable[[str], object] = lambda term: True
    ) -> dict[str, set[str]]:
        """Return those among (participant, name) whom the question names, in its order, with the terms that do.

        A word that sounds like a name counts as a misspelling of it if it has a capital or no line `is_used` it.
        """
        people = (*self.names.items(), *names)
        asked = {each.term for each in self.sought if not each.frames}
        exact = asked.intersection(chain.from_iterable(name_terms(name) for _, name in people))
        capitals = words(" ".join(word for word in self.text.split()[1:] if word[0].isupper()))
        known = frozenset[str]().union(*(_name_sounds(name) for _, name in people))
        sounds = {
            each.term: sound
            for each in self.sought
            if each.term in asked - exact and (sound := _sound(each.word)) in known
            if each.word in capitals or not is_used(each.term)
        }
        fits = []
        for participant, name in people:
            called, heard = name_terms(name), _name_sounds(name)
            if not (exact.isdisjoint(called) and heard.isdisjoint(sounds.values())):
                found = exact & called | {term for term, sound in sounds.items() if sound in heard}
                fits.append((participant, found, len(found) / (len(called) or 1)))
        named: dict[str, set[str]] = {}
        for each in self.sought if fits else ():
            # "Ross Geller" means Ross, and not also Monica Geller.
            most = max((len(found) for _, found, _ in fits if each.term in found), default=0)
            best = [
                (share, participant) for participant, found, share in fits if each.term in found and len(found) == most
            ]
            for share, participant in best:
                if share == max(best)[0]:
                    named.setdefault(participant, set()).add(each.term)
        return named

    def without_names(self, named: Mapping[str, set[str]]) -> str:
        """Return the text to encode. With its names, it would be closest to the lines that address those people.

        Emoji go too: to the encoder they are like any text that it cannot read.
        """
        names = set[str]().union(*named.values())
        text = self.text
        if not text.isascii():
            text = "".join(" " if unicodedata.category(each) == "So" else each for each in text)
        return " ".join(
            word for word in text.split() if not (names and (own := terms(word))) or not names.issuperset(own)
        )

    def subject(self, named: Iterable[str]) -> str | None:
        """Return whose own lines are the likeliest to answer. The NPC's name mostly only addresses it."""
        if other := next((each for each in named if each != self.npc), None):
            return other
        if _ASKS_THE_NPC.search(self._rest):
            return self.npc
        return self.speaker if speaks_of_self(self._words) else None


def _sound(word: str) -> str:
    """Return its first letter and its consonants, which most ways to spell a name have in common."""
    return _UNSOUNDED.sub("", word.replace("ph", "f").translate(_ALIKE))


@lru_cache(maxsize=1024)
def _name_sounds(name: str) -> frozenset[str]:
    """Return the sounds of its longer words: short ones sound like too much else."""
    return frozenset(sound for word in words(name) if len(word) > SHORTEST_ROOT and len(sound := _sound(word)) > 2)
