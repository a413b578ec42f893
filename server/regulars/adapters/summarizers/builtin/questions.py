"""The questions that are waiting for an answer, and the short lines that answer them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from regulars.adapters.summarizers.builtin.clauses import CONTENT, SELF, THINGS, Clause, span, tags
from regulars.adapters.summarizers.builtin.continuations import is_detail
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.scorer import leaning, score
from regulars.adapters.summarizers.builtin.statements import Part, Prompt, Statement
from regulars.memory.journal import Line
from regulars.memory.text import terms

_PERSONAL = 0.5  # The score from which a question asks for something lasting.
_LONGEST_QUESTION, _LONGEST_ANSWER, _REACH_TURNS, _REACH_S = 100, 8, 5, 300
_BY_THE_NPC, _IDLE, _IN_A_CROWD = 1.8, -1.0, -4.0  # How the setting moves a question's score, in log odds.
_SMALL_COMPANY = 3
_NO_ANSWER = tags("insult hidden you your now today talk game_over tech mood order if this must need")
_VALUES = THINGS - {"person"} | tags("number pursue fight ages day")
_YES_OR_NO = tags("be do have can did was you")
_LIKE_A_YES_OR_NO = _YES_OR_NO | tags("i not like dislike it him degree all always so")
_STALLING = tags("talk not now")  # As "let me think" or "dont laugh".
_A_NEW_SUBJECT = THINGS | tags("pursue number order")
_MAY_BE_PERSONAL = tags("you your favorite best his he it or a")
_OF_A_PERSON = tags("like dislike fear have home pursue favorite")


@dataclass(slots=True)
class _Question:
    prompt: Prompt
    score: float
    asker: Line  # For "and you?" it is a later line than the prompt's.
    to: str | None
    passed_by: set[str] = field(default_factory=set)  # Those who have said something since.


class Questions:
    def __init__(self, npc: str) -> None:
        self.about_self: list[tuple[Line, frozenset[str]]] = []  # As in "do you remember my dog?", with its terms.
        self._npc = npc
        self._last: _Question | None = None
        self._last_personal: _Question | None = None

    def hear(self, line: Line, clauses: Sequence[Clause], words: Sequence[Word]) -> None:
        if self._last and any(each.tags & _A_NEW_SUBJECT and each.tags.isdisjoint(_STALLING) for each in clauses):
            self._last.passed_by.add(line.speaker)
        # Players ask without a question mark or a verb: "u play any sports", "fav food".
        openers = ("you", "your", "favorite", *["best"] * (line.speaker != self._npc))  # Not "Best stay indoors."
        asked = [
            each
            for each in clauses
            if each.asks
            or (each.words[0].tag in openers and not each.tags & SELF)
            or (line.speaker == self._npc and _guesses(each))
        ]
        if not asked:
            return
        clause = max(reversed(asked), key=lambda each: len(each.words) > 2 or "favorite" in each.tags)
        named = [word.base for word in words if word.tag == "person" and word.base != line.speaker]
        to = line.to or (named[0] if len(named) == 1 else None)
        if clause.tags & {"my", "me"} and line.speaker != self._npc:
            topic = frozenset(term for word in clause.words if word.tag in THINGS for term in terms(word.text))
            self.about_self += [(line, topic)] * bool(topic)
        if clause.tags <= {"you", "your", "wh", "about", "person", "do", "and", ","} and clause.tags & {"you", "your"}:
            earlier = self._last_personal
            if earlier and line.turn - earlier.asker.turn <= _REACH_TURNS:
                self._last = _Question(earlier.prompt, earlier.score, line, to)
                return
        if clause.tags.isdisjoint(_A_NEW_SUBJECT | {"you", "your"}) and self.open_for(line):
            return  # After "why" or "what", the answer is still to come.
        usable = len(clause.text) <= _LONGEST_QUESTION and not clause.tags & {"insult", "hidden"}
        self._last = _Question(Prompt(line, clause.text, clause.words), usable * self._score(line, clause), line, to)
        if self._last.score >= _PERSONAL:
            self._last_personal = self._last

    def _score(self, line: Line, clause: Clause) -> float:
        """An NPC asks in order to get to know people. Among players, most questions are about the game in hand."""
        if line.speaker != self._npc and clause.tags.isdisjoint(_MAY_BE_PERSONAL):
            return 0
        if "would" in clause.tags and "want" not in clause.tags:
            return 0  # What they would do tells nothing that is so.
        idle = line.speaker != self._npc or clause.words[0].base in ("why", "you")
        in_a_crowd = line.speaker != self._npc and line.to is None and len(line.hearing.audience) > _SMALL_COMPANY
        if in_a_crowd and not clause.asks:
            return 0
        return leaning(score(clause.words, "asks"), _IN_A_CROWD if in_a_crowd else _IDLE if idle else _BY_THE_NPC)

    def open_for(self, line: Line) -> _Question | None:
        """The question about themselves that the line's speaker has been asked and has not yet passed over."""
        question = self._last
        if (
            question is None
            or question.score < _PERSONAL
            or line.speaker in {question.asker.speaker, *question.passed_by}
        ):
            return None
        near = line.turn - question.asker.turn <= _REACH_TURNS and abs(line.at - question.asker.at) <= _REACH_S
        heard = line.speaker in question.asker.hearing.audience or line.speaker == self._npc
        meant = question.to in (None, line.speaker) and line.to in (None, question.asker.speaker)
        return question if near and heard and meant else None

    def yes_or_no(self, line: Line, words: Sequence[Word]) -> tuple[Part, float] | None:
        """A short line that starts with yes or no, whole, if it answers such a question."""
        question, words = self.open_for(line), [word for word in words if word.tag not in ("filler", ".", ",")]
        if question is None or not 0 < len(words) <= _LONGEST_ANSWER or words[0].tag not in ("yes", "no"):
            return None
        if not _is_polar(question.prompt) or any(
            word.tag in _NO_ANSWER or word.tag in ("?", "errand") for word in words
        ):
            return None
        return Part(span(line.text, words), words, question.prompt), question.score

    def answer_in(
        self, line: Line, clauses: Sequence[Clause], told: Sequence[Statement], *, besides: bool
    ) -> tuple[Part, float] | None:
        """The answer with its question, and how likely it is to last. `besides`: the line has told something else."""
        question, own = self.open_for(line), None
        if len(clauses) > 1 and not clauses[0].tags & _VALUES and is_detail(clauses[1]) and not clauses[1].asks:
            clauses = clauses[1:]  # Of "I do. Two dogs." the second says more.
        for at, clause in enumerate(clauses):
            if clause.asks:  # One's own question counts too: "do you like owls? i do".
                own = Prompt(line, clause.text, clause.words) if self._score(line, clause) >= _PERSONAL / 2 else None
            if clause.asks or clause.supposed or len(clause.words) > _LONGEST_ANSWER or _NO_ANSWER & clause.tags:
                continue
            likewise = "mine" in clause.tags or " for me " in f" {clause.text.lower()} "
            if (
                own
                and (likewise or [word.tag for word in clause.words[:2]] == ["i", "do"])
                and "not" not in clause.tags
            ):
                return Part(clause.text, clause.words, own._replace(asks=False)), _PERSONAL
            if question and not own and not (besides and at) and _answers(clause, question.prompt, besides):
                return Part(clause.text, clause.words, question.prompt), question.score
            if likewise and clause.tags & THINGS and (topic := _topic_before(line, told)):
                return Part(clause.text, clause.words, topic), _PERSONAL
        return None


def _guesses(clause: Clause) -> bool:
    """As "I know you love pie", which is answered like a question."""
    found = [word.tag for word in clause.words]
    return "you" in found and "will" not in found and not _OF_A_PERSON.isdisjoint(found[found.index("you") :])


def _answers(clause: Clause, question: Prompt, besides: bool) -> bool:
    if clause.tags & _VALUES:
        return _is_bare(clause) and "not" not in clause.tags
    return _is_polar(question) and clause.tags <= _LIKE_A_YES_OR_NO and not besides and "you" not in clause.tags


def _is_polar(question: Prompt) -> bool:
    found = [word.tag for word in question.words]
    return (found[0] in _YES_OR_NO or "you" in found) and "wh" not in found and not CONTENT.isdisjoint(found)


def _is_bare(clause: Clause) -> bool:
    """Whether it leans on the question, and is no remark of its own."""
    if clause.tags & {"i", "was", "can"} and len(clause.words) > 5:
        return False
    return clause.words[0].tag != "errand" and ("praise" not in clause.tags or "be" not in clause.tags)


def _topic_before(line: Line, told: Sequence[Statement]) -> Prompt | None:
    """The "my favourite film" of what another has just told, without their value."""
    for statement in reversed(told[-3:]):
        said, (text, words, _) = statement.lines[0], statement.parts[0]
        start = next((at for at, word in enumerate(words) if word.tag == "my"), None)
        if start is None or said.speaker == line.speaker or statement.score < _PERSONAL or line.turn - said.turn > 2:
            continue
        end = next((at for at in range(start, len(words)) if words[at].tag == "be"), len(words))
        if 1 < end - start <= 4 and text:
            return Prompt(
                said, " ".join(dict.fromkeys(word.text for word in words[start:end])), words[start:end], asks=False
            )
    return None
