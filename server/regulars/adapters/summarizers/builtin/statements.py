"""Something that one speaker has told, which their next lines may add to, correct or take back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from regulars.adapters.summarizers.builtin.clauses import CONTENT, THINGS, VERBS
from regulars.adapters.summarizers.builtin.lexicon import Word, read
from regulars.memory.journal import Line
from regulars.memory.text import fold

LASTING = 0.5  # The score from which a statement becomes a note.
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
    withdrawn: bool = False
    stored_as: list[str] = field(default_factory=list)  # Its matter, if an earlier window made a note of it.

    @property
    def words(self) -> list[Word]:
        return [word for part in self.parts for word in part.meaning]

    @property
    def cited(self) -> list[Line]:
        return [*self.lines, *(part.prompt.line for part in self.parts if part.prompt)]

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
        return ", and ".join(pieces)

    def add(self, part: Part, line: Line, score: float) -> None:
        self.parts.append(part)
        self.score = max(self.score, score)
        self.cite(line)

    def cite(self, line: Line) -> None:
        if line is not self.lines[-1]:
            self.lines.append(line)

    def correct(self, value: str, line: Line, *, only_typos: bool = False) -> bool:
        """Puts the value in place of the word that it looks like, or else of what the statement was telling."""
        for at in reversed(range(len(self.parts))):
            text, _, prompt = self.parts[at]
            words = read(text)
            if wrong := _typo_of(value, words) or (not only_typos and _told(words, read(value), last=at == 0)):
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


def _typo_of(value: str, words: Sequence[Word]) -> list[Word]:
    """A word that has a class was typed rightly, so it must be very like the value."""
    likeness = [
        (SequenceMatcher(None, fold(value), fold(word.text)).ratio() - 0.25 * (word.tag != "noun"), at)
        for at, word in enumerate(words)
    ]
    best, at = max(likeness, default=(0, 0))
    return [words[at]] if best >= 0.6 else []


def _told(words: Sequence[Word], value: Sequence[Word], last: bool) -> list[Word]:
    kinds = {word.tag for word in value} & (THINGS | {"number"}) - {"noun"}
    verb = max((at for at, word in enumerate(words) if word.tag in VERBS), default=-1)
    if alike := runs(words[verb + 1 :], frozenset(kinds)) or runs(words, frozenset(kinds)):
        return alike[-1]
    if kinds and not last:
        return []  # An earlier part may hold one of its kind.
    return next(iter(runs(words[verb + 1 :]) or runs(words[verb + 1 :], CONTENT) or runs(words)), [])


def _with_article(before: str, value: str) -> str:
    return re.sub(r"\b([Aa])n? $", r"\1n " if value[0].lower() in "aeiou" else r"\1 ", before)
