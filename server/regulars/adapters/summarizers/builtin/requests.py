"""The last questions, orders and taunts, since a "*sword" or a "jk" may mean one of those and not a fact."""

from collections.abc import Sequence

from regulars.adapters.summarizers.builtin.clauses import CONTENT, Clause, tags
from regulars.adapters.summarizers.builtin.follow_ups import relations
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.orders import is_order
from regulars.adapters.summarizers.builtin.revisions import Revision
from regulars.adapters.summarizers.builtin.statements import Statement
from regulars.memory.journal import Line

_TO_THE_LISTENER = tags("you your order insult")
_SAYS_SOMETHING = CONTENT | {"insult"}
_OF_THE_FACT = tags("he his name call also my home")
_TIES = frozenset(["alike", "repeats a word", "same class"])


class Requests:
    def __init__(self, npc: str) -> None:
        self._npc = npc
        self._last: dict[str, tuple[int, Clause]] = {}  # With its turn.

    def hear(self, line: Line, clauses: Sequence[Clause]) -> None:
        for each in clauses:
            if each.tags & _SAYS_SOMETHING and _is_for_the_listener(each):
                self._last[line.speaker] = line.turn, each

    def is_revised_by(self, line: Line, words: Sequence[Word], told: Statement) -> bool:
        """Whether a line that corrects or takes back something means a request that was made after the fact."""
        turn, request = self._last.get(line.speaker, (0, None))
        if request is None or turn < told.lines[-1].turn:
            return False
        if "alike" in relations(request.words, words) and "alike" not in relations(told.words, words):
            return True
        # Where the fact and the request share a line, "jk" takes back both.
        return turn > told.lines[-1].turn and not _is_tied(words, told)

    def is_answered_by(self, line: Line, words: Sequence[Word], told: Statement, sign: Revision) -> bool:
        """Whether a "no" or a "nvm" answers another's request on a new subject.

        An NPC asks about what it has just been told, so only the weakest signs are taken for answers to it.
        """
        if sign.kind == "joke":
            return False
        is_asked = any(
            speaker != line.speaker
            and (speaker != self._npc or sign.kind == "hint")
            and turn > told.lines[-1].turn
            and not _is_tied(request.words, told)
            for speaker, (turn, request) in self._last.items()
        )
        return is_asked and not _is_tied(words, told)


def _is_for_the_listener(clause: Clause) -> bool:
    asks = clause.asks or clause.words[0].text.lower() in ("is", "are")  # As "is the queue here".
    return asks or not _TO_THE_LISTENER.isdisjoint(clause.tags) or is_order(clause.words)


def _is_tied(words: Sequence[Word], told: Statement) -> bool:
    return any(word.tag in _OF_THE_FACT for word in words) or not _TIES.isdisjoint(relations(told.words, words))
