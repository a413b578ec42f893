"""Sentences of one speaker that belong together, and the note that quotes them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from regulars.adapters.summarizers.builtin.sentences import Sentence
from regulars.memory.journal import Line
from regulars.memory.notes import promises
from regulars.memory.notes.draft import Relationship, Update, Window
from regulars.memory.notes.judging import Said, judge, kind_features
from regulars.memory.notes.note import LONGEST_NOTE, digest, named_in
from regulars.memory.notes.quotes import quote
from regulars.memory.notes.relative_dates import due_time
from regulars.memory.text import speaks_of_self, words
from regulars.memory.vectors import pack

_OF_AN_ANSWER = 0.7


class Part(NamedTuple):
    sentence: Sentence
    question: Sentence | None = None  # What it answers.


@dataclass(slots=True, eq=False)
class Statement:
    parts: list[Part]
    kind: str  # `fact`, `hearsay`, `promise`, or `piece` while it is unfinished.
    chances: dict[str, float]
    receiver: str | None = None  # Of a promise.
    taken_back_by: Line | None = None

    @property
    def said(self) -> Said:
        return Said.joined([part.sentence.said for part in self.parts])

    @property
    def with_questions(self) -> Said:
        return Said.joined([each.said for each in self.sentences])

    @property
    def sentences(self) -> list[Sentence]:
        return [each for part in self.parts for each in (part.question, part.sentence) if each]

    @property
    def cited(self) -> list[Line]:
        return [*(each.line for each in self.sentences), *filter(None, [self.taken_back_by])]

    @property
    def text(self) -> str:
        return ", then ".join(quote(own.said.text, asked.said.text if asked else None) for own, asked in self.parts)

    @property
    def weight(self) -> float:
        """A pet or an allergy deserves room before a party trick, and a plain fact before a doubtful one."""
        views = (self.with_questions, self.parts[0].sentence.said)  # A trivial detail takes nothing from its fact.
        matters = max(judge("worth", kind_features(each))["much"] for each in views)
        certainty = _OF_AN_ANSWER if self.parts[0].question else self.chances["fact"]
        return round(0.3 + 0.3 * matters + 0.15 * certainty, 3)

    @property
    def is_full(self) -> bool:
        """Further details are then left out. A correction never is."""
        return len(self.text) > LONGEST_NOTE // 2


def update_for(statement: Statement, window: Window) -> Update | None:
    """Return None for a piece that was never finished, and for talk of someone whom the NPC does not know."""
    chances = statement.chances
    if statement.kind == "piece" and 2 * chances["fact"] <= chances["piece"] + chances["part"]:
        return None
    first, text = statement.parts[0].sentence, statement.text
    line, speaker = first.line, first.line.speaker
    due = due_time(statement.said.text, line.at, line.utc_offset)
    update = Update(
        "participant",
        text,
        digest(words(text), statement.taken_back_by and statement.taken_back_by.ref),
        speaker,
        [each.ref for each in statement.cited],
        weight=statement.weight,
        details={"quoted": True, "due": due} if due else {"quoted": True},
        source=line.ref,
        vector=pack(statement.with_questions.vector[None])[0],
        withdrawn=statement.taken_back_by is not None,
    )
    # What a player says of the NPC never becomes what it believes of itself.
    others = [id for id in named_in(first.said.text, window.names) if id not in (speaker, window.own_id)]
    of_self = speaks_of_self(words(first.said.text))
    match statement.kind:
        case "promise" if receiver := statement.receiver:
            details = update.details | {"maker": speaker, "receiver": receiver}
            subject, matter = promises.subject_of(speaker, receiver), digest(update.matter, speaker, receiver)
            return replace(update, kind="quest", subject=subject, matter=matter, weight=0.8, details=details)
        case "fact" if speaker == window.own_id:
            return replace(update, kind="self", weight=0.3) if of_self else None
        case "fact" if others and of_self:
            return replace(update, kind="relationship", link=Relationship(speaker, quote(first.said.text), others[0]))
        case "fact" | "hearsay" if others:
            return replace(update, subject=others[0])
        case "fact":
            return update
        case "piece":
            return replace(update, doubtful=True)
    return None
