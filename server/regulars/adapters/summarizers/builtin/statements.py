"""Something that one speaker has told, which their next lines may add to, correct or take back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from regulars.adapters.summarizers.builtin.clauses import CONTENT, THINGS, VERBS
from regulars.adapters.summarizers.builtin.lexicon import Word, read
from regulars.memory.journal import Line
from regulars.memory.text import fold

LASTING = 0.5  # The score from which a statement becomes a note.
LONGEST_STATEMENT = 280
_VALUES = THINGS | {"ages", "day"}
_QUALITIES = frozenset(["number", "color", "trait", "day"])
_SAME_CLASS = {"class": "job", "ages": "day"}
_MIRRORED = {"you": "i", "your": "my"}


class Prompt(NamedTuple):
    """What an answer answers: a question, or the topic of someone else's statement."""

    line: Line
    text: str
    words: Sequence[Word]
    asks: bool = True


class Part(NamedTuple):
    text: str
    words: Sequence[Word]
    prompt: Prompt | None = None

    @property
    def meaning(self) -> list[Word]:
        """With its question turned round: "what is your dog called" and "rex" give "is my dog called rex"."""
        asked = [word for word in self.prompt.words if word.tag != "wh"] if self.prompt else []
        return [*(word._replace(tag=_MIRRORED.get(word.tag, word.tag)) for word in asked), *self.words]


@dataclass(slots=True, eq=False)
class Statement:
    parts: list[Part]
    lines: list[Line]  # The speaker's own.
    subject: str
    score: float  # 0 for one that is only there to be continued.
    receiver: str | None = None  # Of a promise.
    about: "Statement | None" = None  # What a promise's "it" or "one" means.
    withdrawn: bool = False
    stored: "Statement | None" = None  # As it stood when an earlier window made a note of it.

    @property
    def words(self) -> list[Word]:
        return [word for part in self.parts for word in part.meaning]

    @property
    def cited(self) -> list[Line]:
        prompts = (part.prompt.line for part in self.parts if part.prompt)
        return [*self.lines, *prompts, *(self.about.cited if self.about else ())]

    @property
    def text(self) -> str:
        pieces: list[str] = []
        for at, (text, _, prompt) in enumerate(self.parts):
            if prompt:
                pieces.append(
                    f'"{text}" when asked "{prompt.text}?"' if prompt.asks else f'"{text}" on "{prompt.text}"'
                )
            elif at and not self.parts[at - 1].prompt:
                pieces[-1] = f'{pieces[-1][:-1]}, {text}"'
            else:
                pieces.append(f'"{text}"')
        return ", and ".join(pieces) + (f" after {self.about.text}" if self.about else "")

    def mark_stored(self) -> None:
        if self.score >= LASTING:
            self.stored = replace(self, parts=self.parts[:], lines=self.lines[:])

    def add(self, part: Part, line: Line, score: float) -> None:
        self.parts.append(part)
        self.score = max(self.score, score)
        self.cite(line)

    def withdraw(self, line: Line) -> None:
        self.withdrawn = True
        self.cite(line)

    def drop(self, named: Sequence[Word], line: Line) -> bool:
        """Takes back only the end of it, as "the snake was a lie" does to "i have a cat and a snake"."""
        text, _, prompt = self.parts[-1]
        words = read(text)
        joint = max((at for at, word in enumerate(words) if word.tag == "and"), default=0)
        kept = [*(word for part in self.parts[:-1] for word in part.words), *words[:joint]]
        meant = {word.base for word in named if word.tag in THINGS}
        if not runs(kept) or meant & {word.base for word in kept} or not meant & {word.base for word in words[joint:]}:
            return False
        self.parts[-1:] = [Part(text[: words[joint - 1].end], words[:joint], prompt)] if joint else []
        self.cite(line)
        return True

    def cite(self, line: Line) -> None:
        if line is not self.lines[-1]:
            self.lines.append(line)

    def correct(
        self,
        value: str,
        line: Line,
        *,
        only_typos: bool = False,
        instead_of: str | None = None,
        description: Part | None = None,
    ) -> bool:
        """Puts the value in place of the word that it looks like, or else of what the statement was telling.

        A `description` such as "shes luna now" is added instead, where it would make "i have a luna".
        """
        right = read(value)
        for at in reversed(range(len(self.parts))):
            text, _, prompt = self.parts[at]
            words = read(text)
            named = [word for word in words if word.base == instead_of][:1]
            wrong = named if instead_of else _sharing_a_word(right, words) or _typo_of(value, words)
            if not (wrong or only_typos or instead_of):
                wrong = _told(words, right, last=at == 0)
                if description and _is_a_kind(wrong, words, right):
                    self.withdrawn = False
                    self.add(description, line, 0)
                    return True
                if not _can_replace(wrong, words, right):
                    continue
            if wrong:
                text = _with_article(text[: wrong[0].start], value) + value + text[wrong[-1].end :]
                self.parts[at], self.withdrawn = Part(text, read(text), prompt), False
                self.cite(line)
                return True
        return False


def runs(words: Sequence[Word], tags: frozenset[str] = THINGS) -> list[list[Word]]:
    """The stretches of words of these classes."""
    found: list[list[Word]] = [[]]
    for word in words:
        if word.tag in tags:
            found[-1].append(word)
        elif found[-1]:
            found.append([])
    return [each for each in found if each]


def _sharing_a_word(value: Sequence[Word], words: Sequence[Word]) -> list[Word]:
    """The "east hill" that "west hill" is to replace."""
    bases = [word.base for word in value]
    for run in runs(words, CONTENT) if len(value) > 1 else ():
        for at, word in enumerate(run):
            if word.base in bases:
                start = at - bases.index(word.base)
                return run[max(start, 0) : start + len(value)]
    return []


def _typo_of(value: str, words: Sequence[Word]) -> list[Word]:
    """A word that names no thing was most likely typed rightly, so it must be very like the value."""
    likeness = [
        (SequenceMatcher(None, fold(value), fold(word.text)).ratio() - 0.25 * (word.tag not in _VALUES), at)
        for at, word in enumerate(words)
    ]
    best, at = max(likeness, default=(0, 0))
    return [words[at]] if best >= 0.6 else []


def _told(words: Sequence[Word], value: Sequence[Word], last: bool) -> list[Word]:
    kinds = {word.tag for word in value} & (THINGS | {"number", "day"}) - {"noun"}
    found = [word.tag for word in words]
    if "favorite" in found and "be" in found[: found.index("favorite")]:
        words = words[: found.index("be")]  # In "peach is my fav fruit", the value comes first.
    verb = max((at for at, word in enumerate(words) if word.tag in VERBS), default=-1)
    words = [word._replace(tag="") if word.base == "color" else word for word in words]  # It is not itself a colour.
    if "number" in kinds and len(value) > 1:  # "3 sisters" replaces all of "2 brothers".
        kinds |= THINGS
    if alike := runs(words[verb + 1 :], frozenset(kinds)) or runs(words, frozenset(kinds)):
        return alike[-1]
    if kinds and not last:
        return []  # An earlier part may hold one of its kind.
    found_runs = runs(words[verb + 1 :]) or runs(words[verb + 1 :], CONTENT) or runs(words) or [[]]
    run = next((each for each in found_runs if each and each[-1].ending != "ing"), found_runs[0])
    describes = len(run) > len(value) and run[-1].tag == "gear" and not kinds  # The "emerald" of "emerald armor".
    return run[:-1] if describes else run


def _is_a_kind(told: Sequence[Word], words: Sequence[Word], value: Sequence[Word]) -> bool:
    """As the "cat" of "i have a cat", unless the value is known to be of its class."""
    if not told or told[-1].tag in _QUALITIES or told[-1].tag in {word.tag for word in value} - {"noun"}:
        return False
    return any(before.tag in ("a", "my", "number") for before, word in pairwise(words) if word == told[0])


def _can_replace(told: Sequence[Word], words: Sequence[Word], value: Sequence[Word]) -> bool:
    """A fact that stays as it was told does less harm than "i live in 5" or "i have an archer"."""
    old, new = ({_SAME_CLASS.get(word.tag, word.tag) for word in each} for each in (told, value))
    is_a_season = all(word.tag == "ages" for word in value) and any(word.tag == "favorite" for word in words)
    if not (is_a_season or new & {"number", "day"} <= old):
        return False
    if new == {"color"} and "color" not in old:
        return any(word.base == "color" or word.tag in ("name", "call") for word in words)
    return "noun" in old | new or bool(old & new) or not _is_a_kind(told, words, value)


def _with_article(before: str, value: str) -> str:
    return re.sub(r"\b([Aa])n? $", r"\1n " if value[0].lower() in "aeiou" else r"\1 ", before)
