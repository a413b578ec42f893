"""The heads that judge chat for notes, and what each is shown. `benchmarks/notes/train.py` makes their weights."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple, Self

import numpy as np

from regulars.memory import languages
from regulars.memory.heads import Features, Head
from regulars.memory.notes.note import Note
from regulars.memory.notes.quotes import all_quotes
from regulars.memory.notes.relative_dates import undated
from regulars.memory.personal_data.lexicon import UNKNOWN, ranks
from regulars.memory.small_talk import content
from regulars.memory.text import asks, speaks_of_self, terms, words
from regulars.memory.vectors import Vectors, unit, unpack

HeadName = Literal["kind", "link", "answer", "worth", "matter", "change", "promise"]

_VECTOR_WEIGHT, _SIGN_WEIGHT = 1.5, 0.5  # Against the n-grams.
_WORDS_COMPARED = 12
_NEGATIONS = frozenset(languages.entries("notes", "negations"))


class Said(NamedTuple):
    text: str
    vector: Vectors  # All zeros for small talk, which is not encoded.

    @classmethod
    def of(cls, note: Note) -> Self:
        """Take a note's words in the order in which they were said, without the dates and joints between them."""
        return cls(" ".join(all_quotes(note.text)) if note.quoted else undated(note.text), unpack([note.vector])[0])

    @classmethod
    def joined(cls, parts: Sequence["Said"]) -> Self:
        """Make one of several. The sum of their vectors is close enough to save encoding the whole."""
        total = sum(len(part.text) * part.vector for part in parts)
        return cls(" ".join(part.text for part in parts), unit(np.asarray(total)))


class Between(NamedTuple):
    """What was said between a statement and its speaker's next line."""

    own: bool  # They said something else.
    npc: bool
    players: bool
    question: bool  # Someone else asked something.
    last: str  # A "no" takes a fact back after "rly?", but not after "want one?".

    @classmethod
    def of(cls, lines: Sequence[tuple[str, str]]) -> Self:
        """Each line is who said it, which is `own`, `npc` or `player`, and its text."""
        speakers = {who for who, text in lines if who == "npc" or content(text)}
        asked = any(asks(text) for who, text in lines if who != "own")
        return cls("own" in speakers, "npc" in speakers, "player" in speakers, asked, lines[-1][1] if lines else "")


@cache
def _head(name: HeadName) -> Head:
    return Head.from_bytes(files(__package__).joinpath("weights", f"{name}.npz").read_bytes())


def judge(name: HeadName, features: Features) -> dict[str, float]:
    return _head(name).judge(features)


def kind_features(said: Said) -> Features:
    """For `kind`: a fact, a promise, a passing remark and so on. And for `worth`: whether a fact matters much."""
    signs = [said.vector.any(), asks(said.text), speaks_of_self(words(said.text))]
    return Features.of([said.text], _VECTOR_WEIGHT * said.vector, _SIGN_WEIGHT * np.array(signs))


def link_features(earlier: Said, said: Said, between: Between) -> Features:
    """For `link`: whether a line adds to its speaker's last statement, corrects it, takes it back, or none."""
    ending = " ".join(words(earlier.text)[-2:])
    likeness = [*_likeness(earlier, said), _closest_spelling(earlier.text, said.text)]
    *flags, last = between
    exchange = " ".join([*words(last)[-6:], *words(said.text)[:2]]) if last else ""
    return Features.of([said.text, ending, exchange], said.vector, earlier.vector / 2, likeness, flags)


def answer_features(question: Said, said: Said) -> Features:
    """For `answer`: whether a line answers another's question with something lasting."""
    return Features.of([said.text, question.text], said.vector, question.vector, _likeness(question, said))


def matter_features(older: Said, newer: Said) -> Features:
    """For `matter`: whether two facts are about the same thing. The words that differ matter most."""
    old, new = _without(older.text, newer.text), _without(newer.text, older.text)
    shared = _without(older.text, old)
    # A name such as "tess" ties two facts together, and "school" hardly does.
    rarest = max((ranks().get(word, UNKNOWN) for word in words(shared) if content(word)), default=0)
    rarity = [rarest > each for each in (0, 500, 2000, 8000)]
    return Features.of([shared, f"{old} {new}"], _likeness(older, newer), rarity, older.vector * newer.vector * 8)


def change_features(older: Said, newer: Said) -> Features:
    """For `change`: whether the newer of two facts on one matter repeats, replaces or adds to the older."""
    old, new = _without(older.text, newer.text), _without(newer.text, older.text)
    was, now = (not _NEGATIONS.isdisjoint(words(each.text)) for each in (older, newer))
    lost = len(content(old))  # What the older says and the newer leaves out.
    signs = [was != now, was != now and not lost, lost == 0, lost == 1, lost > 2, not content(new)]
    texts = [old, new, _without(older.text, old)]
    return Features.of(texts, _likeness(older, newer), signs, newer.vector - older.vector, newer.vector / 2)


def promise_features(promise: Said, later: Said) -> Features:
    """For `promise`: whether a later deed keeps a promise, or a later line calls it off."""
    verb, _, rest = later.text.partition(" ")  # A game words a deed as "gave Goldie a rope".
    things, promised = content(rest.lower()), content(promise.text)
    last = content(rest.rpartition(" ")[2])
    signs = [
        bool(content(verb) & promised),
        bool(things & promised),
        bool(last & promised),
        min(len(things & promised), 3) / 2,
    ]
    texts = [verb, _without(later.text, promise.text), _without(promise.text, later.text)]
    return Features.of(texts, _likeness(promise, later), signs, later.vector / 2)


def _likeness(one: Said, other: Said) -> list[float]:
    """Measure how alike two texts are: by meaning, and by the terms that each has and the other lacks."""
    ours, theirs = set(terms(one.text)), set(terms(other.text))
    cosine, shared = float(one.vector @ other.vector), len(ours & theirs)
    counts = (min(len(each), 4) / 4 for each in (ours & theirs, ours - theirs, theirs - ours))
    shares = (shared / max(len(each), 1) for each in (ours, theirs))
    return [2 * cosine, 2 * cosine * cosine, cosine == 0, shared > 0, *counts, *shares]


def _closest_spelling(one: str, other: str) -> float:
    """Return 1 if a word of one text is a misspelling of a word of the other, as "rwx" is of "rex"."""
    ours, theirs = (_long(words(_without(a, b))) for a, b in ((one, other), (other, one)))
    return any(a[0] == b[0] and SequenceMatcher(None, a, b).ratio() > 0.65 for a in ours for b in theirs)


def _long(said: Iterable[str]) -> list[str]:
    return [word for word in said if 2 < len(word) < 20][:_WORDS_COMPARED]


def _without(text: str, other: str) -> str:
    left_out = set(words(other))
    return " ".join(word for word in words(text) if word not in left_out)
