"""Each speaker's last question, order or taunt, since a "*sword" or a "jk" may mean that and not their last fact."""

from collections.abc import Sequence

from regulars.adapters.summarizers.builtin.clauses import CONTENT, Clause, tags
from regulars.adapters.summarizers.builtin.follow_ups import relations
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.orders import is_order
from regulars.adapters.summarizers.builtin.statements import Statement
from regulars.memory.journal import Line

_TO_THE_LISTENER = tags("you your order insult")
_SAYS_SOMETHING = CONTENT | {"insult"}
_OF_THE_FACT = tags("he his name call also my home")
_TIES = frozenset(["alike", "repeats a word", "same class"])


class Requests:
    def __init__(self) -> None:
        self._last: dict[str, tuple[int, Clause]] = {}  # With its turn.

    def hear(self, line: Line, clauses: Sequence[Clause]) -> None:
        for each in clauses:
            if each.tags & _SAYS_SOMETHING and (each.asks or each.tags & _TO_THE_LISTENER or is_order(each.words)):
                self._last[line.speaker] = line.turn, each

    def is_revised_by(self, line: Line, words: Sequence[Word], told: Statement) -> bool:
        """Whether a line that corrects or takes back something means a request that was made after the fact."""
        turn, request = self._last.get(line.speaker, (0, None))
        if request is None or turn < told.lines[-1].turn:
            return False
        ties = _TIES.intersection(relations(told.words, words))
        if "alike" in relations(request.words, words) and "alike" not in ties:
            return True
        # A joke is the whole of its line, so "jk" takes back a fact that shares the request's.
        return turn > told.lines[-1].turn and not ties and _OF_THE_FACT.isdisjoint(word.tag for word in words)
