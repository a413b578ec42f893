"""Applies a speaker's corrections and retractions to what they last told."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from regulars.adapters.summarizers.builtin.clauses import SELF, THINGS, VERBS, Clause, clauses_of, span, tags, words_of
from regulars.adapters.summarizers.builtin.continuations import PRONOUNS
from regulars.adapters.summarizers.builtin.lexicon import Word, read
from regulars.adapters.summarizers.builtin.revisions import Revision, starred
from regulars.adapters.summarizers.builtin.statements import Part, Statement, runs
from regulars.memory.journal import Line

_VALUES = THINGS | tags("number day ages fight pursue")
_BEFORE_A_VALUE = PRONOUNS | tags("this be was a the my name degree just to")
_NO_CONTRAST = tags("i you ? just all up nowadays will would can")
_AFTER_A_VALUE = tags("nowadays now changed degree filler not , i my")
_OF_THE_HOUR = frozenset(["night", "nighttime", "day", "daytime", "morning", "evening", "noon", "midnight", "dark"])
_ORDINALS = {"first": slice(1), "1st": slice(1)} | dict.fromkeys(["second", "2nd", "last"], slice(-1, None))


class Target(NamedTuple):
    """What a line could be correcting."""

    statement: Statement
    same_line: Sequence[Statement]  # A joke is the whole of its line.
    is_answering: bool  # The speaker has just been asked something, so "not really" is an answer.
    has_asked: bool  # The speaker has since asked something, so "never mind" is about that.


class Corrections:
    def __init__(self) -> None:
        self.restating: Line | None = None  # The line that tells something else in place of what it takes back.
        self._expected: dict[str, Statement] = {}  # By speaker: those whose right value is to come.
        self._joked: dict[str, Statement] = {}  # Those whose true value may come.

    def without_a_sign(self, line: Line, words: Sequence[Word], found: list[Clause], told: Statement | None) -> bool:
        """Says whether the line was a correction such as "*rex", "pug not poodle" or "shes called Star now"."""
        expected = self._expected.pop(line.speaker, None)
        if told and (text := starred(line.text)) and (starred_clauses := list(clauses_of(text, words_of(text, {})))):
            clause = starred_clauses[0]
            return told.correct(clause.text, line, only_typos=_value(clause) is None)
        if told and (contrast := _contrasted(words, told.words)):
            return told.correct(contrast[0].text, line, instead_of=contrast[1].base)
        if joke := self._joked.pop(line.speaker, None):
            is_its_value = joke.parts[-1].prompt or words[0].tag in PRONOUNS | {"just"}  # "jk", "just a goldfish".
            expected = joke if is_its_value else None
        if len(found) != 1 and not (found and expected and len(found[0].words) == 1):
            return False
        renewed = found[0].words[0].tag in PRONOUNS and found[0].words[-1].tag in ("nowadays", "changed")
        if expected and expected.withdrawn and found[0].words[0].tag in ("i", "my") and found[0].tags & VERBS:
            self.restating = line
        if renewed and told and found[0].words[0].tag == "it":  # It means a thing of theirs, or else the weather.
            renewed = any(word.tag in ("my", "name", "call", "main", "favorite") for word in told.words)
        target = expected or (told if renewed else None)
        return target is not None and _correct(target, found[0], line)

    def withdraw(self, told: Statement, line: Line) -> None:
        told.withdraw(line)
        self._expected[line.speaker] = told

    def with_a_new_value(
        self, told: Statement, line: Line, found: list[Clause], sign: Revision | None
    ) -> list[Clause] | None:
        """For a line that was judged to be a correction. Gives the clauses left to hear, or None if it has no value."""
        skipped = range(sign.start, sign.end) if sign else ()
        words = [word for clause in found for word in clause.words if word.start not in skipped]
        if sign and sign.kind == "correction" and (later := [word for word in words if word.start >= sign.end]):
            words = later if runs(later, _VALUES) else words
        if any(word.tag in ("name", "call") for word in words[:-1]):  # "renamed her shes stardust now"
            words = words[max(at for at, word in enumerate(words[:-1]) if word.tag in ("name", "call")) :]
        else:
            words = _from_its_pronoun(words)
        if any(word.tag in ("other", "also") for word in words) or not (value := _new_value(words, told.words)):
            return None
        clause = next(each for each in found if value[0] in each.words)
        rest = [word for word in clause.words if word.start not in skipped]
        if rest[-1].tag == "praise" and rest[-2:-1] == value[-1:]:
            return None  # A remark of its own, as "sorry english bad".
        if rest[0].tag in PRONOUNS and any(word.tag in SELF for word in rest[: rest.index(value[0]) + 1]):
            return None  # The value would be part of a sentence of its own, and could make the fact a false one.
        if rest[0].tag in ("i", "my") and any(word.tag in VERBS for word in rest):  # "lol no im a farmer"
            told.withdraw(line)
            self.restating = line
            return list(clauses_of(line.text, rest))
        return [] if _replace(told, line.text[value[0].start : value[-1].end], rest, line) else None

    def after_a_sign(self, line: Line, sign: Revision, after: list[Clause], target: Target) -> bool:
        """Says whether the first of the clauses after the sign was used up as the right value."""
        told, first = target.statement, next((each for each in after if each.tags & (THINGS | {"number"})), None)
        if sign.kind == "hint":
            if first is None or first is not after[0] or target.is_answering:
                return False
            plain_no = line.text[sign.start : sign.end].lower().endswith(("no", "nah", "sorry", "sry"))
            return (first.words[0].tag in PRONOUNS or not plain_no) and _correct(told, first, line)
        if first and first.words[0].tag != "no" and _correct(told, first, line):
            return True
        joking = sign.kind in ("joke", "denial")
        if (sign.kind == "denial" and target.is_answering) or (first is None and target.has_asked):
            return False
        if first and first.tags & SELF:
            self.restating = line
        if sign.kind != "correction" or self.restating is line:
            for each in target.same_line if joking else [told]:
                each.withdraw(line)
        if first is None:
            (self._joked if joking else self._expected)[line.speaker] = told
        return False


def disowned(which: str, told: Sequence[Statement]) -> Sequence[Statement]:
    """Which of a speaker's recent statements "none of that is true" or "the first one was a lie" means."""
    if which == "all":
        return told
    if which in _ORDINALS:
        return told[_ORDINALS[which]]
    meant = {word.base for word in read(which) if word.tag in THINGS}
    return [each for each in told if any(word.base in meant for word in each.words)][-1:]


def _correct(statement: Statement, clause: Clause, line: Line) -> bool:
    return not clause.asks and (value := _value(clause)) is not None and _replace(statement, value, clause.words, line)


def _replace(statement: Statement, value: str, clause: Sequence[Word], line: Line) -> bool:
    """A clause may say what a thing is ("its a gerbil"), what it is like ("shes luna"), or neither ("its dark")."""
    words = _from_its_pronoun(clause)
    found = [word.tag for word in words if word.tag != "degree"]
    if found[:2] == ["it", "be"] and value.lower() in _OF_THE_HOUR:
        return False
    describes = (found[:2] == ["he", "be"] or found[:3] == ["it", "be", "color"]) and "a" not in found
    return statement.correct(value, line, description=Part(span(line.text, words), words) if describes else None)


def _value(clause: Clause) -> str | None:
    """The "mochi" of "mochi", "its mochi" or "shes called mochi now"."""
    start = next((at for at, word in enumerate(clause.words) if word.tag not in _BEFORE_A_VALUE), len(clause.words))
    words = clause.words[start:]
    end = next((at for at, word in enumerate(words) if word.tag in _AFTER_A_VALUE), len(words))
    words, rest = words[:end], words[end:]
    if rest and rest[0].tag in SELF and any(word.tag in THINGS | {"tech"} for word in rest):
        return None  # It only opens a sentence about something else.
    if not 0 < len(words) <= 3 or any(word.tag not in _VALUES for word in words):
        return None
    return " ".join(dict.fromkeys(word.text for word in words))


def _new_value(words: Sequence[Word], told: Sequence[Word]) -> list[Word]:
    """The first thing named that was not told, unless a later one is of a class that was."""
    old, classes = {word.base for word in told}, {word.tag for word in told} - {"noun"}
    values = [run for run in runs(words, _VALUES) if len(run) <= 3 and any(word.base not in old for word in run)]
    plain = [word for word in words if word.tag not in ("a", "the")]
    denied = [word for before, word in pairwise(plain) if before.tag == "not"]  # As in "not piper, pepper".
    values = [run for run in values if run[0] not in denied]
    return max(values, key=lambda run: any(word.tag in classes or word.base in old for word in run), default=[])


def _from_its_pronoun(words: Sequence[Word]) -> list[Word]:
    """The "its italy" of "mom says its italy"."""
    starts = [at for at, (one, two) in enumerate(pairwise(words)) if one.tag in PRONOUNS and two.tag == "be"]
    return list(words[max(starts, default=0) :])


def _contrasted(words: Sequence[Word], told: Sequence[Word]) -> tuple[Word, Word] | None:
    """The right and the wrong word of "not a poodle, a pug" or "pug not poodle", where a poodle was told of."""
    words = _from_its_pronoun(words)
    things = [word for word in words if word.tag in THINGS]
    denial = next((word for word in words if word.tag == "not"), None)
    if denial is None or len(things) != 2 or any(word.tag in _NO_CONTRAST for word in words):
        return None
    wrong, right = things if things[0].start > denial.start else things[::-1]
    bases = {word.base for word in told}
    return (right, wrong) if wrong.start > denial.start and wrong.base in bases and right.base not in bases else None
