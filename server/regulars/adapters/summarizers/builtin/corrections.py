"""Applies a speaker's corrections and retractions to what they last told."""

from collections.abc import Sequence
from typing import NamedTuple

from regulars.adapters.summarizers.builtin.clauses import SELF, THINGS, Clause, clauses_of, tags, words_of
from regulars.adapters.summarizers.builtin.continuations import PRONOUNS
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.revisions import Revision, starred
from regulars.adapters.summarizers.builtin.statements import Statement
from regulars.memory.journal import Line

_BEFORE_A_VALUE = PRONOUNS | tags("this be was a the my name degree just to")
_AFTER_A_VALUE = tags("nowadays now changed degree filler not ,")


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

    def without_a_sign(self, line: Line, words: Sequence[Word], found: list[Clause], told: Statement | None) -> bool:
        """Says whether the line was a correction such as "*rex", "pug not poodle" or "shes called Star now"."""
        expected = self._expected.pop(line.speaker, None)
        if told and (text := starred(line.text)) and (starred_clauses := list(clauses_of(text, words_of(text, {})))):
            clause = starred_clauses[0]
            return told.correct(clause.text, line, only_typos=_value(clause) is None)
        if told and (value := _contrasted(words, told.words)):
            return told.correct(value, line)
        if len(found) != 1:
            return False
        renewed = found[0].words[0].tag in PRONOUNS and found[0].words[-1].tag in ("nowadays", "changed")
        target = expected or (told if renewed else None)
        return target is not None and _correct(target, found[0], line)

    def after_a_sign(self, line: Line, sign: Revision, after: list[Clause], target: Target) -> bool:
        """Says whether the first of the clauses after the sign was used up as the right value."""
        told, first = target.statement, next((each for each in after if each.tags & (THINGS | {"number"})), None)
        if sign.kind == "hint":
            if first is None or target.is_answering:
                return False
            plain_no = line.text[sign.start : sign.end].lower().endswith(("no", "nah", "sorry", "sry"))
            return (first.words[0].tag in PRONOUNS or not plain_no) and _correct(told, first, line)
        if first and _correct(told, first, line):
            return True
        if (sign.kind == "joke" and target.is_answering) or (first is None and target.has_asked):
            return False
        if first and first.tags & SELF:
            self.restating = line
        if sign.kind != "correction" or self.restating is line:
            for each in target.same_line if sign.kind == "joke" else [told]:
                each.withdrawn = True
                each.cite(line)
        if first is None and sign.kind != "joke":
            self._expected[line.speaker] = told
        return False


def _correct(statement: Statement, clause: Clause, line: Line) -> bool:
    return not clause.asks and (value := _value(clause)) is not None and statement.correct(value, line)


def _value(clause: Clause) -> str | None:
    """The "mochi" of "mochi", "its mochi" or "shes called mochi now"."""
    start = next((at for at, word in enumerate(clause.words) if word.tag not in _BEFORE_A_VALUE), len(clause.words))
    words = clause.words[start:]
    words = words[: next((at for at, word in enumerate(words) if word.tag in _AFTER_A_VALUE), len(words))]
    if not 0 < len(words) <= 3 or any(word.tag not in THINGS | {"number"} for word in words):
        return None
    return " ".join(dict.fromkeys(word.text for word in words))


def _contrasted(words: Sequence[Word], told: Sequence[Word]) -> str | None:
    """The "pug" of "not a poodle, a pug" or "pug not poodle", where a poodle was told of."""
    things = [word for word in words if word.tag in THINGS]
    denial = next((word for word in words if word.tag == "not"), None)
    if denial is None or len(things) != 2 or any(word.tag in ("i", "you", "?") for word in words):
        return None
    wrong, right = things if things[0].start > denial.start else things[::-1]
    bases = {word.base for word in told}
    return right.text if wrong.start > denial.start and wrong.base in bases and right.base not in bases else None
