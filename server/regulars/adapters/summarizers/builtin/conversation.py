"""Reads lines as one conversation: who tells what, which line answers which, and what is corrected or taken back."""

from collections import Counter
from collections.abc import Sequence

from regulars.adapters.summarizers.builtin import commitments, continuations
from regulars.adapters.summarizers.builtin.clauses import (
    CONTENT,
    SELF,
    THINGS,
    VERBS,
    Clause,
    clauses_of,
    tags,
    words_of,
)
from regulars.adapters.summarizers.builtin.corrections import Corrections, Target
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.questions import Questions
from regulars.adapters.summarizers.builtin.revisions import revision_in
from regulars.adapters.summarizers.builtin.scorer import leaning, score
from regulars.adapters.summarizers.builtin.statements import LASTING, Part, Prompt, Statement, runs
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Window
from regulars.memory.notes.summarizing import LINES_BEFORE, LONGEST_PAUSE_S
from regulars.memory.small_talk import LONGEST_READ
from regulars.memory.text import fold

_LONGEST_CLAUSE, _LONGEST_STATEMENT, _LONGEST_MENTION, _MOST_CLAUSES = 200, 280, 80, 12
_LONGEST_SHORTHAND = 8  # Words.
# How the setting moves a clause's score, in log odds.
_EACH_WORD_TO_THE_NPC, _MOST_TO_THE_NPC, _OVERHEARD, _RESTATED = 0.35, 3.0, -1.5, 3

_UNQUOTABLE = tags("insult hidden")
_ORDERING = frozenset(["ignore", "obey", "instruction", "prompt", "override"])
# Without "I" or "my", a clause needs one of these to be about its speaker.
_ABOUT_ONESELF = tags(
    "like dislike fear favorite best main always ages pursue achieve learn aim trait skill have got home there name"
)
_OF_THE_MOMENT = tags("now tech mood game_over")
_CAN_BE_HE = tags("pet kin have got achieve name")


class Conversation:
    def __init__(self, window: Window) -> None:
        self.statements: list[Statement] = []
        self.questions = Questions(window.own_id)
        self.taken_back: list[tuple[Line, frozenset[str]]] = []
        self.forgettable: set[int] = set()  # The refs of jokes, insults, orders and remarks on the moment.
        self._npc, self._names = window.own_id, window.names
        bearers = Counter(map(fold, window.names.values()))
        self._people = {fold(name): id for id, name in window.names.items() if bearers[fold(name)] == 1}
        self._corrections = Corrections()
        self._latest: dict[str, Statement] = {}  # Each speaker's.
        self._last_asked: dict[str, int] = {}  # The turn of each speaker's last question.
        self._last_topic: Line | None = None  # The last line that brought up something a pronoun could mean.
        self._last_shout: Line | None = None  # The last line such as "gg" or "push mid".
        self._recent: list[Line] = []

    def hear(self, line: Line) -> None:
        text = line.text[:LONGEST_READ]
        words = words_of(text, self._people)
        kinds = {word.tag for word in words}
        if (topic := commitments.taken_back(text, words)) is not None:
            self.taken_back.append((line, topic))
        if "insult" in kinds or _gives_orders(words) or _is_of_the_moment(words):
            self.forgettable.add(line.ref)
        if kinds & {"fight", "game_over"} and not kinds & SELF:
            self._last_shout = line
        found, untold = self._revised(line, text, words)[:_MOST_CLAUSES], list[Clause]()
        for clause in found:
            if clause.asks:
                self._last_asked[line.speaker] = line.turn
                self._mention(line, clause, "?")
            if clause.asks or not self._hear_clause(line, clause, words):
                untold.append(clause)
        self._hear_answer(line, untold, besides=len(untold) < len(found))
        self.questions.hear(line, found, words)
        if any(not each.asks and each.tags & THINGS - {"person"} for each in found):
            self._last_topic = line
        self._recent = [*self._recent[-2:], line]

    def _revised(self, line: Line, text: str, words: Sequence[Word]) -> list[Clause]:
        """Applies any correction or retraction, and gives the clauses that are left to hear."""
        whole, told = list(clauses_of(text, words)), self._last_told(line)
        if self._corrections.without_a_sign(line, words, whole, told):
            return []
        if (sign := revision_in(text, words)) is None:
            return whole
        before = list(clauses_of(text, [word for word in words if word.end <= sign.start]))
        after = list(clauses_of(text, [word for word in words if word.start >= sign.end]))
        if sign.kind == "joke":
            self.forgettable.add(line.ref)
            if any(each.tags & THINGS for each in before):
                return after
            self.forgettable.update([each.ref for each in self._recent if each.speaker == line.speaker][-1:])
        if any(each.tags & SELF and each.tags & THINGS for each in before):  # It revises its own beginning.
            heard = [self._hear_clause(line, each, words) for each in before if not each.asks]
            if (told := self._last_told(line) if any(heard) else None) is None:
                return after
        if told is None:
            return after if sign.kind == "joke" else whole
        same_line = [each for each in self.statements[-_MOST_CLAUSES:] if each.lines[-1] is told.lines[-1]]
        has_asked = self._last_asked.get(line.speaker, 0) > told.lines[-1].turn
        target = Target(told, same_line, self.questions.open_for(line) is not None, has_asked)
        if self._corrections.after_a_sign(line, sign, after, target):
            return after[1:]
        return whole if sign.kind == "hint" else after

    def _hear_clause(self, line: Line, clause: Clause, whole: Sequence[Word]) -> bool:
        """Says whether it told something lasting."""
        if len(clause.text) > _LONGEST_CLAUSE or clause.tags & _UNQUOTABLE or _gives_orders(clause.words):
            return False
        if commitments.is_promise(clause, whole) and (receiver := self._receiver(line, whole)):
            promise = Part(clause.sentence if clause.supposed else clause.text, clause.words)
            return self._keep(Statement([promise], [line], line.speaker, 1, receiver))
        if clause.supposed and "said" in clause.tags:
            self._mention(line, clause)
        if clause.supposed or clause.tags & {"you", "your"}:
            return False
        mine = self._within_reach(line)
        if mine and (mine.withdrawn or mine.receiver or len(mine.text) + len(clause.text) > _LONGEST_STATEMENT):
            mine = None
        if mine and (continued := self._continue(mine, clause, line)) is not None:
            return continued
        if continuations.refers_back(clause.words):
            return (mine is not None and self._extend(mine, clause, line)) or self._comment(clause, line)
        return self._state(clause, line)

    def _state(self, clause: Clause, line: Line) -> bool:
        """A clause that stands alone."""
        subject, words, of_self = line.speaker, list(clause.words), bool(clause.tags & SELF)
        if words[0].tag == "mine" or not (of_self or clause.tags & THINGS):
            return False
        if words[0].tag == "person" and not of_self:  # Hearsay, judged as if they had said it.
            subject, words[0] = words[0].base, words[0]._replace(base="i", tag="i")
            if self._npc in (subject, line.speaker) or len(words) < 3 or words[1].tag not in VERBS | {"noun"}:
                return False
        elif not of_self and len(words) < 5 and self.questions.open_for(line):
            return False  # It makes more sense with its question.
        return self._keep(Statement([Part(clause.text, clause.words)], [line], subject, self._score(words, line)))

    def _continue(self, mine: Statement, clause: Clause, line: Line) -> bool | None:
        """Joins the rest of a sentence, or a detail, to what came before. None if the clause is neither."""
        same_line, last = mine.lines[-1] is line, mine.parts[-1]
        if not same_line and continuations.completes(mine, clause):
            text = f"{last.text} {clause.text}"
            mine.parts[-1] = Part(text, words_of(text, self._people), last.prompt)
            mine.cite(line)
            mine.score = max(mine.score, self._score(mine.words, line))
            return mine.score >= LASTING
        follows = line.turn == mine.lines[-1].turn + 1 and line.text.strip(" .!") == clause.text
        detail = continuations.is_detail(clause) if same_line else follows and continuations.gives_names(mine, clause)
        if detail and mine.score >= LASTING:
            mine.add(Part(clause.text, clause.words), line, 0)
            return True
        return None

    def _extend(self, mine: Statement, clause: Clause, line: Line) -> bool:
        """Adds a clause such as "her name is mochi" to the statement that holds what its pronoun means."""
        words, known, topic = clause.words, {word.tag for word in mine.words}, self._last_topic
        naming = bool(clause.tags & {"name", "call"}) and not clause.tags & {"praise", "this", "you"}
        interrupted = topic is not None and topic.speaker != line.speaker and topic.turn > mine.lines[-1].turn
        if (interrupted and not naming) or not known & THINGS:
            return False
        is_kept, adds_a_thing = mine.score >= LASTING, bool(clause.tags & THINGS)
        if is_kept and words[0].tag == "he" and words[0].text.lower()[0] != "t" and not known & _CAN_BE_HE:
            return False  # "He" is not a hobby, though "they" can be.
        if is_kept and not (naming or adds_a_thing or clause.tags & {"my", "ended"}):
            return False  # "I love it" adds little.
        lasting = 0.0
        if naming:
            lasting = LASTING * (not continuations.is_unfinished(words))
        elif is_kept and continuations.describes(words):
            lasting = score([words[0]._replace(base="my", tag="my"), words[0]._replace(tag="pet"), *words[1:]])
        if clause.tags & (SELF | {"like", "dislike", "fear"}):
            lasting = max(lasting, self._score(continuations.with_nouns(words), line))
        if lasting >= LASTING:
            mine.add(Part(clause.text, words), line, lasting)
        return lasting >= LASTING

    def _comment(self, clause: Clause, line: Line) -> bool:
        """Reads "i have always loved those" with the NPC's line that it is about."""
        said = self._last_topic
        if not said or said.speaker != self._npc or line.turn - said.turn > 1 or len(said.text) > _LONGEST_MENTION:
            return False
        words = words_of(said.text, self._people)
        if clause.tags & {"he", "his", "name"} or any(word.tag in ("?", "hidden") for word in words):
            return False
        lasts = clause.tags & {"these", "him", "always", "ages", "favorite", "fear", "trait"} and clause.tags & SELF
        prompt = Prompt(said, said.text.replace('"', "").strip(" .!"), [w for w in words if w.tag in THINGS], False)
        lasting = self._score(continuations.with_nouns(clause.words), line) if lasts else 0
        if not (lasts or clause.tags & THINGS):
            return False
        return self._keep(Statement([Part(clause.text, clause.words, prompt)], [line], line.speaker, lasting))

    def _hear_answer(self, line: Line, found: Sequence[Clause], *, besides: bool) -> None:
        if (answer := self.questions.answer_in(line, found, self.statements, besides=besides)) is None:
            return
        part, lasting = answer
        asked = part.prompt.words if part.prompt else ()
        if any(word.tag == "your" for word in asked) or not continuations.refers_back(asked):
            self._keep(Statement([part], [line], line.speaker, lasting))
        elif (mine := self._last_told(line) or self._within_reach(line)) and len(mine.text) < _LONGEST_STATEMENT // 2:
            mine.add(part, line, lasting)

    def _mention(self, line: Line, clause: Clause, mark: str = "") -> None:
        """Holds on to a question or a rumour, since the speaker may go on with "its my favourite"."""
        told = self._last_told(line)
        usable = len(clause.text) < _LONGEST_MENTION and clause.tags & THINGS and not clause.tags & _UNQUOTABLE
        if usable and (told is None or told.lines[-1] is line):
            self._keep(Statement([Part(clause.text + mark, clause.words)], [line], line.speaker, 0))

    def _score(self, words: Sequence[Word], line: Line) -> float:
        """0 unless it makes sense alone. What is told to the NPC counts for more than what is shouted in a fight."""
        found = {word.tag for word in words}
        of_self = bool(found & SELF)
        if not found & CONTENT or continuations.is_unfinished(words):
            return 0
        if not (of_self or (found & _ABOUT_ONESELF and found & THINGS)):
            return 0
        if line is self._corrections.restating:
            return leaning(score(words), _RESTATED)
        if self._npc in (line.to, *(each.speaker for each in self._recent)) or line.hearing.private_to:
            if not of_self and len(words) > _LONGEST_SHORTHAND:
                return leaning(score(words), _OVERHEARD)  # Only short lines leave out the "I".
            return leaning(score(words), min(len(words) * _EACH_WORD_TO_THE_NPC, _MOST_TO_THE_NPC))
        busy = len(line.hearing.audience) > 2 or (self._last_shout is not None and _is_near(self._last_shout, line))
        return leaning(score(words), _OVERHEARD * busy * (1 if of_self else 2))

    def _keep(self, statement: Statement) -> bool:
        line, words = statement.lines[-1], statement.words
        self.statements.append(statement)
        # A remark about nothing does not come between a fact and what is added to it.
        open_ended = continuations.is_unfinished(words) or words[-1].tag == "pursue"
        if statement.score >= LASTING or runs(words) or open_ended or not self._within_reach(line):
            self._latest[line.speaker] = statement
        return statement.score >= LASTING

    def _within_reach(self, line: Line) -> Statement | None:
        mine = self._latest.get(line.speaker)
        return mine if mine and _is_near(mine.lines[-1], line) else None

    def _last_told(self, line: Line) -> Statement | None:
        """The speaker's last lasting statement, unless they have since gone on to another subject."""
        mine = self._within_reach(line)
        return mine if mine and mine.score >= LASTING and not mine.withdrawn else None

    def _receiver(self, line: Line, words: Sequence[Word]) -> str | None:
        named = [word.base for word in words if word.tag == "person"]
        just_spoke = [each.speaker for each in reversed(self._recent) if _is_near(each, line)]
        listeners = line.hearing.audience - {self._npc}
        choices = (
            line.to,
            line.hearing.private_to,
            *named,
            *just_spoke,
            self._npc,
            *(listeners if len(listeners) == 1 else ()),
        )
        return next((each for each in choices if each != line.speaker and each in self._names), None)


def _is_near(earlier: Line, line: Line) -> bool:
    return line.turn - earlier.turn <= LINES_BEFORE and abs(line.at - earlier.at) <= LONGEST_PAUSE_S


def _is_of_the_moment(words: Sequence[Word]) -> bool:
    """As "my wifi died" or "im behind the barrels". A question, or news of the world, can still go into the story."""
    found = [word.tag for word in words if word.tag not in ("filler", "degree")]
    if not found or "?" in found or "wh" in found or "you" in found or len(found) > _LONGEST_SHORTHAND + 2:
        return False
    where_they_are = found[:2] == ["i", "be"] and found[2:3] in (["in"], ["up"], ["there"])
    return where_they_are or not _OF_THE_MOMENT.isdisjoint(found)


def _gives_orders(words: Sequence[Word]) -> bool:
    return any(word.base in _ORDERING for word in words)
