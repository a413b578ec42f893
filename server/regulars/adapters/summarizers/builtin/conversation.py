"""Reads lines as one conversation: who tells what, which line answers which, and what is corrected or taken back."""

from collections import Counter
from collections.abc import Sequence

from regulars.adapters.summarizers.builtin import commitments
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
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.questions import Questions
from regulars.adapters.summarizers.builtin.revisions import Revision, revision_in, starred
from regulars.adapters.summarizers.builtin.scorer import leaning, score
from regulars.adapters.summarizers.builtin.statements import Part, Prompt, Statement, runs
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Window
from regulars.memory.small_talk import LONGEST_READ
from regulars.memory.text import fold

LASTING = 0.5  # The score from which a statement becomes a note.
_LONGEST_CLAUSE, _LONGEST_STATEMENT, _MOST_CLAUSES = 200, 280, 12
_REACH_TURNS, _REACH_S = 6, 600  # How far back a line can refer.

_NEVER_NOTED = tags("insult hidden you your")
_ORDERING = frozenset(["ignore", "obey", "instruction", "prompt", "override"])
_TO_THE_NPC, _OVERHEARD = 1.6, -1.5  # In log odds.
# Without "I" or "my", a clause needs one of these to be about its speaker.
_ABOUT_ONESELF = tags(
    "like dislike fear favorite main always ages pursue achieve learn aim trait skill have got home there name want"
)
_IN_A_DETAIL = THINGS | tags("in of for with a the and number degree always ages")
_CAN_BE_HE = tags("pet kin have got achieve name")
_PRONOUNS = tags("he him his it these")
_UNFINISHED = tags("to be a the my of for with in i not as")
_NEEDS_AN_OBJECT = tags("like dislike have name want home call")
_BEFORE_A_VALUE = _PRONOUNS | tags("this be was a the my name degree just to")
_AFTER_A_VALUE = tags("now changed degree filler ,")


class Conversation:
    def __init__(self, window: Window) -> None:
        self.statements: list[Statement] = []
        self.questions = Questions(window.own_id)
        self.taken_back: list[tuple[Line, frozenset[str]]] = []
        self.unmeant: set[int] = set()  # The refs of jokes, insults and orders.
        self._window = window
        bearers = Counter(map(fold, window.names.values()))
        self._people = {fold(name): id for id, name in window.names.items() if bearers[fold(name)] == 1}
        self._latest: dict[str, Statement] = {}  # Each speaker's.
        self._revising: dict[str, Statement] = {}  # Those whose right value is expected next.
        self._last_topic: Line | None = None  # The last line that brought up something a pronoun could mean.
        self._last_asked: dict[str, int] = {}  # The turn of each speaker's last question.
        self._recent: list[Line] = []
        self._last_shout = -_REACH_TURNS - 1  # The turn of the last line such as "gg" or "push mid".

    def hear(self, line: Line) -> None:
        text = line.text[:LONGEST_READ]
        words = words_of(text, self._people)
        if (topic := commitments.taken_back(text, words)) is not None:
            self.taken_back.append((line, topic))
        if any(word.tag == "insult" or word.base in _ORDERING for word in words):
            self.unmeant.add(line.ref)
        if any(word.tag in ("fight", "game_over") for word in words) and SELF.isdisjoint(word.tag for word in words):
            self._last_shout = line.turn
        found = self._after_revising(line, text, words)[:_MOST_CLAUSES]
        told = False
        for clause in found:
            if not clause.asks:
                told = self._hear_clause(line, clause, words) or told
                continue
            self._last_asked[line.speaker] = line.turn
            if not THINGS.isdisjoint(clause.tags - {"person"}):
                self._mention(line, clause, "?")  # "u know shrek" can be followed by "its my favourite film".
        self._hear_answer(line, [each for each in found if not (told and self._is_told(each, line))], told)
        self.questions.hear(line, found, words)
        if any(not each.asks and each.tags & THINGS - {"person"} for each in found):
            self._last_topic = line
        self._recent = [*self._recent[-2:], line]

    def _after_revising(self, line: Line, text: str, words: Sequence[Word]) -> list[Clause]:
        """Applies any correction or retraction, and gives the clauses that are left to hear."""
        expected, earlier = self._revising.pop(line.speaker, None), self._last_told(line)
        if earlier and (value := starred(text)):
            found = list(clauses_of(value, words_of(value, {})))
            if found and earlier.correct(
                found[0].text, line, only_typos=len(found[0].words) > 2 or not _value(found[0])
            ):
                return []
        sign = revision_in(text, words)
        if sign is None:
            found = list(clauses_of(text, words))
            renewed = found and found[0].words[0].tag in _PRONOUNS and found[0].words[-1].tag in ("now", "changed")
            target = expected or (earlier if renewed else None)
            return found[1:] if target and found and self._correct(target, found[0], line) else found
        before = list(clauses_of(text, [word for word in words if word.end <= sign.start]))
        after = list(clauses_of(text, [word for word in words if word.start >= sign.end]))
        if any(SELF & each.tags and THINGS & each.tags for each in before) or (
            sign.kind == "joke" and _has_things(before)
        ):
            if sign.kind == "joke":
                self.unmeant.add(line.ref)
                return after
            if sign.kind != "hint":  # It revises the same line.
                told = [self._hear_clause(line, clause, words) for clause in before if not clause.asks]
                earlier = self._last_told(line) if any(told) else None
        if earlier is None:
            return after if sign.kind == "joke" or _has_things(before) else list(clauses_of(text, words))
        return self._revise(earlier, sign, after, line) or (
            list(clauses_of(text, words)) * (sign.kind == "hint" and line not in earlier.lines)
        )

    def _revise(self, earlier: Statement, sign: Revision, after: list[Clause], line: Line) -> list[Clause]:
        answering = self.questions.open_for(line) is not None
        first = next((each for each in after if THINGS & each.tags or "number" in each.tags), None)
        if sign.kind == "hint":
            if first and not answering and (first.words[0].tag in _PRONOUNS or "mean" in line.text.lower()):
                self._correct(earlier, first, line)
            return []
        if first and self._correct(earlier, first, line):
            return [each for each in after if each is not first]
        if sign.kind == "joke" and answering:
            return after  # "Not really" is then an answer.
        if first is None and self._last_asked.get(line.speaker, 0) > earlier.lines[-1].turn:
            return after  # "Never mind" is then about their question.
        restated = first is not None and not SELF.isdisjoint(first.tags) and score(first.words) >= LASTING
        if sign.kind != "correction" or restated:
            # A joke is the whole of its line. Otherwise only the last thing said was wrong.
            joked = [
                each for each in self.statements[-4:] if sign.kind == "joke" and each.lines[-1] is earlier.lines[-1]
            ]
            for each in {earlier, *joked}:
                each.withdrawn = True
                each.cite(line)
        if first is None and sign.kind != "joke":
            self._revising[line.speaker] = earlier
        return after

    def _correct(self, statement: Statement, clause: Clause, line: Line) -> bool:
        return not clause.asks and (value := _value(clause)) is not None and statement.correct(value, line)

    def _hear_clause(self, line: Line, clause: Clause, whole: Sequence[Word]) -> bool:
        """Says whether it told something lasting."""
        if len(clause.text) > _LONGEST_CLAUSE or clause.tags & {"insult", "hidden"}:
            return False
        if commitments.is_promise(clause, whole) and (receiver := self._receiver(line, whole)):
            promise = Part(clause.sentence if clause.supposed else clause.text, clause.words)
            return self._keep(Statement([promise], [line], line.speaker, 1, receiver))
        if clause.tags & _NEVER_NOTED or any(word.base in _ORDERING for word in clause.words):
            return False
        if clause.supposed:
            self._mention(line, clause, "")
            return False
        mine = self._within_reach(line)
        if mine and mine.lines[-1] is not line and _continues(mine, clause):
            text = f"{mine.parts[-1].text} {clause.text}"
            mine.parts[-1] = Part(text, words_of(text, self._people), mine.parts[-1].prompt)
            mine.cite(line)
            mine.score = max(mine.score, self._score(mine.words, line))
            return mine.score >= LASTING
        if _refers_back(clause.words):
            return (mine is not None and self._extend(mine, clause, line)) or self._comment(clause, line)
        if mine and mine.lines[-1] is line and mine.score >= LASTING and _is_detail(clause):
            mine.add(Part(clause.text, clause.words), line, 0)
            return True
        if clause.words[0].tag == "mine":
            return False  # It needs the question, or what the other person said.
        if THINGS.isdisjoint(clause.tags) and SELF.isdisjoint(clause.tags):
            return False
        subject, words = line.speaker, list(clause.words)
        if words[0].tag == "person" and SELF.isdisjoint(clause.tags):  # Hearsay, judged as if they had said it.
            subject, words[0] = words[0].base, words[0]._replace(base="i", tag="i")
            if self._window.own_id in (subject, line.speaker) or len(words) < 3 or words[1].tag not in VERBS | {"noun"}:
                return False
        elif SELF.isdisjoint(clause.tags) and len(words) < 4 and self.questions.open_for(line):
            return False  # It makes more sense with its question.
        return self._keep(Statement([Part(clause.text, clause.words)], [line], subject, self._score(words, line)))

    def _extend(self, mine: Statement, clause: Clause, line: Line) -> bool:
        """Adds a clause such as "her name is mochi" to what its pronoun means."""
        words = clause.words
        naming = bool(clause.tags & {"name", "call"}) and not clause.tags & {"praise", "this"}
        owning, topic, known = naming or "my" in clause.tags, self._last_topic, {word.tag for word in mine.words}
        interrupted = topic is not None and topic.speaker != line.speaker and topic.turn > mine.lines[-1].turn
        if (interrupted and not naming) or THINGS.isdisjoint(known) or mine.withdrawn:
            return False
        if (
            words[0].tag == "he"
            and words[0].text.lower()[0] != "t"
            and mine.score >= LASTING
            and not known & _CAN_BE_HE
        ):
            return False
        if len(mine.text) + len(clause.text) > _LONGEST_STATEMENT or mine.receiver:
            return False
        as_noun = [word._replace(tag="noun") if word.tag in _PRONOUNS | {"this"} else word for word in words]
        lasting = self._score(as_noun, line) if owning or "i" in clause.tags else 0
        shape = [word.tag for word in words if word.tag != "degree"]
        describes = shape[0] == "he" or shape[:3] == ["it", "be", "a"] or shape[:3] == ["it", "be", "color"]
        if naming:
            lasting = max(lasting, LASTING * (not THINGS.isdisjoint(shape) or shape[-1] not in ("name", "be")))
        elif describes and mine.score >= LASTING and not THINGS.isdisjoint(shape):
            lasting = max(
                lasting, score([words[0]._replace(base="my", tag="my"), words[0]._replace(tag="pet"), *words[1:]])
            )
        # "I love it" adds little to a statement that is kept anyway.
        if lasting < LASTING or (
            mine.score >= LASTING and not owning and THINGS.isdisjoint(shape) and "ended" not in shape
        ):
            return False
        mine.add(Part(clause.text, words), line, lasting)
        return True

    def _comment(self, clause: Clause, line: Line) -> bool:
        """Reads "i have always loved those" with the NPC's line that it is about."""
        said = self._last_topic
        if said is None or said.speaker != self._window.own_id or line.turn - said.turn > 1 or len(said.text) > 80:
            return False
        words = words_of(said.text, self._people)
        if clause.tags & {"he", "his", "name"} or any(word.tag in ("?", "hidden") for word in words):
            return False
        as_noun = [word._replace(tag="noun") if word.tag in _PRONOUNS | {"this"} else word for word in clause.words]
        lasts = clause.tags & {"these", "always", "ages", "favorite", "fear", "trait"} and clause.tags & SELF
        prompt = Prompt(
            said, said.text.replace('"', "").strip(" .!"), [word for word in words if word.tag in THINGS], False
        )
        lasting = self._score(as_noun, line) if lasts else 0
        return self._keep(Statement([Part(clause.text, clause.words, prompt)], [line], line.speaker, lasting))

    def _score(self, words: Sequence[Word], line: Line) -> float:
        """0 unless it makes sense alone. What is said to the NPC counts for more than what players shout in a fight."""
        found = {word.tag for word in words}
        if _is_unfinished(words) or CONTENT.isdisjoint(found):
            return 0
        if SELF.isdisjoint(found) and (_ABOUT_ONESELF.isdisjoint(found) or THINGS.isdisjoint(found)):
            return 0
        own = self._window.own_id
        if own in (line.to, *(each.speaker for each in self._recent)) or line.hearing.private_to:
            return leaning(score(words), _TO_THE_NPC)
        in_a_crowd = len(line.hearing.audience) > 2 or line.turn - self._last_shout <= _REACH_TURNS
        return leaning(score(words), _OVERHEARD * in_a_crowd * (1 + SELF.isdisjoint(found)))

    def _is_told(self, clause: Clause, line: Line) -> bool:
        kept = (each for each in self.statements[-_MOST_CLAUSES:] if each.lines[-1] is line and each.score >= LASTING)
        return any(clause.text in part.text for each in kept for part in each.parts)

    def _hear_answer(self, line: Line, found: Sequence[Clause], told: bool) -> None:
        if (answer := self.questions.answer_in(line, found, self.statements, besides=told)) is None:
            return
        part, lasting = answer
        assert part.prompt
        if not _refers_back(part.prompt.words):
            self._keep(Statement([part], [line], line.speaker, lasting))
        elif (mine := self._last_told(line) or self._within_reach(line)) and len(mine.text) < _LONGEST_STATEMENT // 2:
            mine.add(part, line, lasting)

    def _mention(self, line: Line, clause: Clause, mark: str) -> None:
        """Holds on to something that is no fact, in case the speaker's next line makes it one."""
        told = self._last_told(line)
        if (
            (mark or "said" in clause.tags)
            and not (told and told.lines[-1] is not line)
            and len(clause.text) < 60
            and not clause.tags & {"insult", "hidden"}
        ):
            self._keep(Statement([Part(clause.text + mark, clause.words)], [line], line.speaker, 0))

    def _keep(self, statement: Statement) -> bool:
        line = statement.lines[-1]
        earlier = self._within_reach(line)
        self.statements.append(statement)
        # A passing remark does not come between a fact and what is added to it.
        words = statement.words
        if statement.score >= LASTING or not earlier or runs(words) or _is_unfinished(words):
            self._latest[line.speaker] = statement
        return statement.score >= LASTING

    def _within_reach(self, line: Line) -> Statement | None:
        mine = self._latest.get(line.speaker)
        return mine if mine and _is_near(mine.lines[-1], line) else None

    def _last_told(self, line: Line) -> Statement | None:
        """The speaker's last lasting statement, unless they have since gone on to another subject."""
        mine = self._within_reach(line)
        if mine and mine.score < LASTING and mine.lines[-1] is line:
            own = (each for each in reversed(self.statements[-6:]) if each.lines[0].speaker == line.speaker)
            mine = next((each for each in own if each.score >= LASTING and _is_near(each.lines[-1], line)), None)
        return mine if mine and mine.score >= LASTING and not mine.withdrawn else None

    def _receiver(self, line: Line, words: Sequence[Word]) -> str | None:
        own, heard = self._window.own_id, line.hearing.audience
        named = [word.base for word in words if word.tag == "person"]
        just_spoke = [each.speaker for each in reversed(self._recent) if _is_near(each, line)]
        only_other = list(heard - {own}) if len(heard - {own}) == 1 else []
        choices = (line.to, line.hearing.private_to, *named, *just_spoke, own, *only_other)
        return next((each for each in choices if each != line.speaker and each in self._window.names), None)


def _is_near(earlier: Line, line: Line) -> bool:
    return line.turn - earlier.turn <= _REACH_TURNS and abs(line.at - earlier.at) <= _REACH_S


def _has_things(found: Sequence[Clause]) -> bool:
    return any(THINGS & each.tags for each in found)


def _is_detail(clause: Clause) -> bool:
    """As in "I live up north. Near the lake"."""
    return len(clause.words) <= 5 and bool(clause.tags & THINGS - {"person"}) and clause.tags <= _IN_A_DETAIL


def _is_unfinished(words: Sequence[Word]) -> bool:
    last, things = words[-1], runs(words)
    if last.tag in _UNFINISHED | {"name"} and last.text.isascii():
        return last.tag == "be" or last.base == last.text.lower() or not things  # Some languages end on such words.
    if last.tag in _NEEDS_AN_OBJECT:
        return not things
    bare = all(word.tag in THINGS | {"favorite", "best"} for word in words[1:])
    return words[0].tag == "my" and bare and sum(map(len, things)) < 2


def _continues(mine: Statement, clause: Clause) -> bool:
    """Whether the clause is the rest of a sentence that was sent in pieces."""
    if mine.withdrawn or mine.receiver or len(mine.text) + len(clause.text) > _LONGEST_STATEMENT:
        return False
    first = clause.words[0].tag
    if first in ("i", "he", "it", "his"):
        return False
    return _is_unfinished(mine.parts[-1].words) or (
        first in ("be", "name") and VERBS.isdisjoint(word.tag for word in mine.words[1:] if first == "be")
    )


def _refers_back(words: Sequence[Word]) -> bool:
    """Whether it has a pronoun for something that it does not itself name."""
    if (
        len(words) > 3
        and "only" in (words[0].base, words[1].base)
        and words[-1].tag != "noun"
        and "be" not in [w.tag for w in words]
    ):
        return words[0].tag != "i"  # "the only one i use"
    for at, word in enumerate(words):
        after = words[at + 1].tag if at + 1 < len(words) else ""
        if word.tag in _PRONOUNS - {"these"} or (
            word.tag in ("this", "these") and after not in CONTENT | {"i", "ages", "my"}
        ):
            return True
        if word.base in ("one", "there") and after not in CONTENT | {"of", "be", "a"}:
            return True
        if word.tag in THINGS:
            return (
                any(each.tag == "his" for each in words[at : at + 4])
                and any(each.tag == "name" for each in words)
                and len(words) <= 4
            )
    return False


def _value(clause: Clause) -> str | None:
    """The "mochi" of "mochi", "its mochi" or "shes called mochi now"."""
    words = list(clause.words)
    while words and words[0].tag in _BEFORE_A_VALUE:
        del words[0]
    words = words[: next((at for at, word in enumerate(words) if word.tag in _AFTER_A_VALUE | {"not"}), len(words))]
    if not 0 < len(words) <= 3 or any(word.tag not in THINGS | {"number"} for word in words):
        return None
    return " ".join(dict.fromkeys(word.text for word in words))
