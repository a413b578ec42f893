"""Splits chat into sentences, and judges each by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from regulars.memory.journal import Line
from regulars.memory.notes.judging import Said, judge, kind_features
from regulars.memory.notes.quotes import LONGEST_QUOTE, sentences
from regulars.memory.personal_data import MARK
from regulars.memory.screening.line_vectors import LineVectors
from regulars.memory.small_talk import LONGEST_READ
from regulars.memory.text import asks
from regulars.memory.vectors import unpack

_AN_ORDER, _A_QUESTION, _MAY_CALL_OFF = 0.4, 0.3, 0.05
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
        return asks(self.said.text) or self.reads_as_a_question

    @property
    def reads_as_a_question(self) -> bool:
        """By its words, with or without a question mark. A mere "rly?" does not."""
        return self.chances["question"] + self.chances["supposing"] >= _A_QUESTION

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
    """Split the chat. A line of one sentence has its vector already, so only the parts of longer ones are encoded."""
    split = [(line, _sentences_of(line.text)) for line in lines if line.type == "chat"]
    encoded = iter(vectors.of([text for _, texts in split if len(texts) > 1 for text in texts]))
    found = [(line, text, next(encoded) if len(texts) > 1 else line.vector) for line, texts in split for text in texts]
    unpacked = unpack([vector for _, _, vector in found])
    return [Sentence(line, Said(text, vector)) for (line, text, _), vector in zip(found, unpacked, strict=True)]


def _sentences_of(text: str) -> list[str]:
    """Leave out a sentence that runs past what is read."""
    return sentences(text[:LONGEST_READ])[: None if len(text) <= LONGEST_READ else -1]
