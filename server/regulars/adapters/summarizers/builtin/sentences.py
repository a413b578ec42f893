"""Splits chat into sentences, and judges each by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from regulars.memory.journal import Line
from regulars.memory.notes.judging import Said, judge, kind_features
from regulars.memory.notes.quotes import LONGEST_QUOTE, sentences
from regulars.memory.personal_data import MARK
from regulars.memory.screening.line_vectors import LineVectors
from regulars.memory.small_talk import LONGEST_READ, content
from regulars.memory.text import asks
from regulars.memory.vectors import unpack

_WORTH_ENCODING = 0.15  # The chance, by its spelling alone, that a sentence is more than a passing remark.
_AN_ORDER, _A_QUESTION, _MAY_CALL_OFF = 0.4, 0.5, 0.05
_FILTERED = "###"  # What Roblox's filter leaves.


@dataclass
class Sentence:
    line: Line
    said: Said

    @cached_property
    def chances(self) -> dict[str, float]:
        return judge("kind", kind_features(self.said))

    @cached_property
    def asks(self) -> bool:
        return asks(self.said.text) or self.chances["question"] >= _A_QUESTION

    @property
    def quotable(self) -> bool:
        """A sentence is kept whole or not at all, so one with a gap, an insult or an order to the NPC is not."""
        text = self.said.text
        whole = len(text) <= LONGEST_QUOTE and MARK not in text and _FILTERED not in text
        return whole and self.chances["order"] < _AN_ORDER

    @property
    def may_call_off(self) -> bool:
        return self.chances["calls_off"] >= _MAY_CALL_OFF


def read_sentences(lines: Sequence[Line], vectors: LineVectors) -> list[Sentence]:
    """A line of one sentence has its vector already. Of a longer line, only the promising sentences are encoded."""
    found, chat = [], [line for line in lines if line.type == "chat"]
    for line, vector in zip(chat, unpack([line.vector for line in chat]), strict=True):
        texts = sentences(line.text[:LONGEST_READ])[: None if len(line.text) <= LONGEST_READ else -1]
        found += [Sentence(line, Said(text, vector * (len(texts) == 1))) for text in texts]
    if promising := [at for at, each in enumerate(found) if _is_worth_encoding(each)]:
        encoded = unpack(vectors.of([found[at].said.text for at in promising]))
        for at, vector in zip(promising, encoded, strict=True):
            found[at] = Sentence(found[at].line, Said(found[at].said.text, vector))
    return found


def _is_worth_encoding(sentence: Sentence) -> bool:
    if sentence.said.vector.any() or not content(sentence.said.text):
        return False
    return 1 - sentence.chances["passing"] >= _WORTH_ENCODING
