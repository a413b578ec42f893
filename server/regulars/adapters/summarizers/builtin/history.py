"""The sentences heard so far, and who was talking to whom in them."""

from collections.abc import Iterator
from itertools import takewhile

from regulars.adapters.summarizers.builtin.sentences import Sentence
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Window
from regulars.memory.notes.note import named_in
from regulars.memory.notes.summarizing import LINES_BEFORE, LONGEST_PAUSE_S
from regulars.memory.participants import is_player
from regulars.memory.small_talk import content

_ANSWER_WITHIN = 4  # Turns.
_A_REQUEST = 0.4


class History:
    def __init__(self, window: Window) -> None:
        self._window, self._heard = window, list[Sentence]()

    def add(self, sentence: Sentence) -> None:
        self._heard.append(sentence)

    def since(self, sentence: Sentence) -> Iterator[Sentence]:
        """Yield the sentences after this one, newest first."""
        return takewhile(lambda each: each is not sentence, reversed(self._heard))

    def question_for(self, line: Line, noted: Sentence | None) -> Sentence | None:
        """Find the last question that the speaker could be answering. One from before `noted` has had its answer."""
        for each in takewhile(lambda each: each is not noted, self._recent(line, _ANSWER_WITHIN)):
            if each.asks and each.line.speaker != line.speaker and self._addressee(each) in (None, line.speaker):
                return each
        return None

    def was_asked(self, speaker: str, question: Sentence) -> bool:
        """A question is for whom it names, or else for the player who spoke last."""
        players = (each.line for each in reversed(self._heard) if is_player(each.line.speaker))
        last = next((line.speaker for line in players if line.turn <= question.line.turn), speaker)
        return speaker in (last, self._addressee(question))

    def receiver(self, promise: Sentence) -> tuple[str | None, Sentence | None]:
        """Find whom a promise is made to, and for the NPC's own, the request that it answers."""
        line, own, addressee = promise.line, self._window.own_id, self._addressee(promise)
        if line.speaker != own:
            return addressee or own, None
        recent = [each for each in self._recent(line, LINES_BEFORE) if is_player(each.line.speaker)]

        def fit(sentence: Sentence) -> float:
            shared = not content(sentence.said.text).isdisjoint(content(promise.said.text))
            likeness = float(sentence.said.vector @ promise.said.vector) + shared / 2
            to_the_npc = {own: 0.5, None: 0.0}.get(self._addressee(sentence), -1.0)
            return sentence.chances["request"] + likeness + to_the_npc - (line.turn - sentence.line.turn) / 20

        asked = max((each for each in recent if addressee in (None, each.line.speaker)), key=fit, default=None)
        if asked:
            return asked.line.speaker, asked if asked.quotable and asked.chances["request"] >= _A_REQUEST else None
        players = list(filter(is_player, line.hearing.audience))
        return addressee or (players[0] if len(players) == 1 else None), None

    def _recent(self, line: Line, turns: int) -> Iterator[Sentence]:
        """Yield the sentences just before a line, newest first."""
        return takewhile(lambda each: is_within(each.line, line, turns), reversed(self._heard))

    def _addressee(self, sentence: Sentence) -> str | None:
        line = sentence.line
        named = [id for id in named_in(line.text, self._window.names) if id != line.speaker]
        return line.to or (named[0] if len(named) == 1 else None)


def is_within(earlier: Line, line: Line, turns: int) -> bool:
    return line.turn - earlier.turn <= turns and abs(line.at - earlier.at) <= LONGEST_PAUSE_S
