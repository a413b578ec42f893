"""Reads lines as one conversation: who tells what, which line answers which, and what is corrected or taken back."""

from collections import Counter
from collections.abc import Sequence

from regulars.adapters.summarizers.builtin import commitments, continuations, orders
from regulars.adapters.summarizers.builtin.clauses import SELF, THINGS, VERBS, Clause, clauses_of, tags, words_of
from regulars.adapters.summarizers.builtin.corrections import Corrections, Target, disowned
from regulars.adapters.summarizers.builtin.follow_ups import UNRELATED, FollowUp, follow_up
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.questions import Questions
from regulars.adapters.summarizers.builtin.requests import Requests
from regulars.adapters.summarizers.builtin.revisions import Revision, false_part, revision_in, starred
from regulars.adapters.summarizers.builtin.scorer import score
from regulars.adapters.summarizers.builtin.setting import Setting, is_near
from regulars.adapters.summarizers.builtin.statements import LASTING, LONGEST_STATEMENT, Part, Prompt, Statement, runs
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Window
from regulars.memory.small_talk import LONGEST_READ
from regulars.memory.text import fold

_LONGEST_CLAUSE, _LONGEST_MENTION, _MOST_CLAUSES = 200, 80, 12
_UNQUOTABLE = tags("insult hidden")
_CAN_BE_HE = tags("pet kin have got achieve name")


class Conversation:
    def __init__(self, window: Window) -> None:
        self.statements: list[Statement] = []
        self.questions = Questions(window.own_id)
        self.taken_back: list[tuple[Line, frozenset[str]]] = []
        self.forgettable: set[int] = set()  # The refs of jokes, insults and attempts to reprogram the NPC.
        self._npc, self._setting, self._corrections = window.own_id, Setting(window), Corrections()
        self._requests = Requests(window.own_id)
        bearers = Counter(map(fold, window.names.values()))
        self._people = {fold(name): id for id, name in window.names.items() if bearers[fold(name)] == 1}
        self._latest: dict[str, Statement] = {}  # Each speaker's.
        self._last_asked: dict[str, int] = {}  # The turn of each speaker's last question.
        self._unfinished: dict[str, Statement] = {}  # Each speaker's last sentence that broke off.
        self._intents: dict[str, Statement] = {}  # Each speaker's last "i will …", which "promise" can follow.

    def see(self, action: Line) -> None:
        self._setting.see(action)

    def hear(self, line: Line) -> None:
        text = line.text[:LONGEST_READ]
        words = words_of(text, self._people)
        kinds = {word.tag for word in words}
        if (topic := commitments.taken_back(text, words)) is not None:
            self.taken_back.append((line, topic))
        if kinds & {"insult", "rude"} or orders.reprograms(words):
            self.forgettable.add(line.ref)
        self._setting.before(line, kinds)
        whole = [part for each in clauses_of(text, words) for part in orders.without_its_tail(text, each)]
        found, untold = self._revised(line, text, words, whole)[:_MOST_CLAUSES], list[Clause]()
        for clause in found:
            if begun := continuations.announced(text, clause):
                self._keep(Statement([begun], [line], line.speaker, 0))
                continue
            if clause.asks:
                self._last_asked[line.speaker] = line.turn
                self._mention(line, clause, "?")
            if clause.asks or not self._hear_clause(line, clause, words):
                untold.append(clause)
        self._requests.hear(line, untold)
        self._hear_answer(line, untold, words, besides=len(untold) < len(found))
        self.questions.hear(line, found, words)
        self._setting.after(line, kinds, found)

    def _revised(self, line: Line, text: str, words: Sequence[Word], whole: list[Clause]) -> list[Clause]:
        """Applies what the line does to the speaker's last statement, and gives the clauses that are left to hear."""
        told, mine = self._last_told(line), self._within_reach(line)
        sign, judged = revision_in(text, words), UNRELATED
        if mine and self._setting.disputes_another(mine, words):
            told = mine = None
        if mine and (which := false_part(text)) and (untrue := disowned(which, self._recent(line))):
            self._disown(untrue, line, words)
            return whole[1:]
        if told and (sign or starred(text)) and self._requests.is_revised_by(line, words, told):
            told = mine = None
        if told and sign and self._requests.is_answered_by(line, words, told, sign):
            told = mine = None
        if self._corrections.without_a_sign(line, words, whole, told):
            return []
        if told and sign and sign.kind == "joke" and told.drop(words, line):
            self.forgettable.add(line.ref)
            return []
        is_plain = sign is None or sign.kind == "hint"
        if told and is_plain and len(whole) == 1 and self._lists_more(told, whole[0], words, line):
            return []
        if (earlier := told or mine) and not earlier.withdrawn and "?" not in text:
            judged = follow_up(earlier.words, text, words, sign, self._setting.follows(earlier.lines[-1], line))
            if (left := self._followed_up(judged, earlier, line, whole, sign)) is not None:
                return left
        if sign is None:
            return whole
        before = list(clauses_of(text, [word for word in words if word.end <= sign.start]))
        after = list(clauses_of(text, [word for word in words if word.start >= sign.end]))
        if sign.kind in ("joke", "denial"):
            self.forgettable.add(line.ref)
            if any(each.tags & THINGS for each in before):
                return after
            self.forgettable.update([each.ref for each in self._setting.recent if each.speaker == line.speaker][-1:])
        if any(each.tags & SELF and each.tags & THINGS for each in before):  # It revises its own beginning.
            heard = [self._hear_clause(line, each, words) for each in before if not each.asks]
            if (told := self._last_told(line) if any(heard) else None) is None:
                return after
        elif told and judged.is_ruled_out and sign.kind != "joke" and not any(each.tags & SELF for each in after):
            return whole  # As "nvm found it".
        if told is None:
            return after if sign.kind in ("joke", "denial") else whole
        same_line = [each for each in self.statements[-_MOST_CLAUSES:] if each.lines[-1] is told.lines[-1]]
        has_asked = self._last_asked.get(line.speaker, 0) > told.lines[-1].turn
        target = Target(told, same_line, self.questions.open_for(line) is not None, has_asked)
        if self._corrections.after_a_sign(line, sign, after, target):
            return after[1:]
        return whole if sign.kind == "hint" else after

    def _disown(self, untrue: Sequence[Statement], line: Line, words: Sequence[Word]) -> None:
        self.forgettable.add(line.ref)
        for each in untrue:
            if not each.drop(words, line):
                self.forgettable.update(said.ref for said in each.lines)
                each.withdraw(line)

    def _lists_more(self, told: Statement, clause: Clause, words: Sequence[Word], line: Line) -> bool:
        fits = continuations.joins_a_list(clause, words) and continuations.can_be_added(clause, told)
        if not fits or "?" in line.text or told.receiver or self._setting.interrupts(told.lines[-1]):
            return False
        told.add(Part(clause.text, clause.words), line, 0)
        return True

    def _followed_up(
        self, judged: FollowUp, earlier: Statement, line: Line, found: list[Clause], sign: Revision | None
    ) -> list[Clause] | None:
        """The clauses that are left to hear. None if the line is to be read by its sign, or as any other."""
        answered = earlier.parts[-1].prompt is not None and judged.kind == "adds"  # As "yes", and then "stamps".
        if judged.kind is None or (self.questions.open_for(line) and sign is None and not answered):
            return None
        if judged.kind == "adds":
            return self._added(earlier, line, found) if sign is None else None
        if earlier.score < LASTING:
            return None
        if judged.kind == "corrects":
            return self._corrections.with_a_new_value(earlier, line, found, sign)
        if sign is not None and sign.kind != "hint":
            return None
        is_a_bare_no = sign is not None or all(each.tags <= {"no", "not"} for each in found)
        if self._setting.was_asked_something_else(earlier) or (is_a_bare_no and self._setting.has_moved_on(earlier)):
            return found
        self.forgettable.update(each.ref for each in (*earlier.lines, line))
        self._corrections.withdraw(earlier, line)
        return []

    def _added(self, earlier: Statement, line: Line, found: list[Clause]) -> list[Clause] | None:
        """Two lines that are nothing alone can be a fact together: "my amulet" and "its cursed"."""
        if found and found[0].asks and found[0].words[0].base == "who":  # As "who lost his crown".
            found[0] = found[0]._replace(asks=False)
        if not found or earlier.receiver or not continuations.can_be_added(found[0], earlier):
            return None
        if self._setting.changes_the_subject(earlier, found[0], line):
            return None
        together = 0.0
        if earlier.score < LASTING:
            if continuations.completes(earlier, found[0]) or earlier.parts[-1].prompt or earlier.text.endswith('?"'):
                return None
            if self._score(found[0].words, line) >= LASTING and not continuations.refers_back(found[0].words):
                return None
            rest = [word for word in found[0].words if word.tag not in continuations.PRONOUNS]
            if (together := self._setting.lasting([*earlier.words, *rest], line)) < LASTING:
                return None
        earlier.add(Part(found[0].text, found[0].words), line, together)
        return found[1:]

    def _hear_clause(self, line: Line, clause: Clause, whole: Sequence[Word]) -> bool:
        """Says whether it told something lasting."""
        if len(clause.text) > _LONGEST_CLAUSE or clause.tags & _UNQUOTABLE or orders.reprograms(clause.words):
            return False
        if self._hear_promise(line, clause, whole):
            return True
        if (clause.supposed and "said" in clause.tags) or [word.tag for word in clause.words[:3]] == [
            "you",
            "have",
            "a",
        ]:
            self._mention(line, clause)
        if "rude" in clause.tags and (clause.tags & {"be", "person"}) and not clause.tags & {"i", "pet"}:
            return False
        if "dislike" in clause.tags and clause.words[-1].base == self._npc:
            return False  # The same as "i hate you".
        if clause.supposed or clause.tags & {"you", "your"} or self._is_order(clause, line):
            return False
        if self._finish(clause, line):
            return self._latest[line.speaker].score >= LASTING
        mine = self._within_reach(line)
        if mine and (mine.withdrawn or mine.receiver or len(mine.text) + len(clause.text) > LONGEST_STATEMENT):
            mine = None
        if mine and (continued := self._continue(mine, clause, line)) is not None:
            return continued
        if mine and not mine.score and continuations.tells_of_their_own(clause, mine, line):
            mine.add(Part(clause.text, clause.words), line, LASTING)
            return True
        if continuations.refers_back(clause.words):
            return (mine is not None and self._extend(mine, clause, line)) or self._comment(clause, line)
        return self._state(clause, line)

    def _is_order(self, clause: Clause, line: Line) -> bool:
        """After "me and my dad", "go kayaking" is the rest of a sentence."""
        if not orders.is_order(clause.words):
            return False
        mine = self._within_reach(line)
        return mine is None or "me" in clause.tags or not continuations.is_only_people(mine.words)

    def _hear_promise(self, line: Line, clause: Clause, whole: Sequence[Word]) -> bool:
        if commitments.is_vow(clause) and (intent := self._intents.pop(line.speaker, None)):
            if intent.score or line.turn - intent.lines[-1].turn > 2:
                return False
            intent.score = 1
            intent.cite(line)
            return self._keep(intent)
        if clause.tags.isdisjoint(("will", "promise")) or not (receiver := self._setting.receiver(line, whole)):
            return False
        bargain = line.speaker == self._npc and commitments.is_bargain(clause, whole)
        part = Part(clause.sentence if clause.supposed or bargain else clause.text, clause.words)
        promise = Statement([part], [line], line.speaker, bargain or commitments.is_promise(clause, whole), receiver)
        mine = None if bargain else self._within_reach(line)
        if continuations.refers_back(clause.words) and mine and runs(mine.words) and not mine.receiver:
            promise.about = mine  # As "i lost the lamp", before "ill buy u a new one".
        if "i" in clause.tags and "not" not in clause.tags:
            self._intents[line.speaker] = promise
        return bool(promise.score) and self._keep(promise)

    def _state(self, clause: Clause, line: Line) -> bool:
        """A clause that stands alone."""
        subject, words, of_self = line.speaker, list(clause.words), bool(clause.tags & SELF)
        if words[0].tag == "mine" or not (of_self or clause.tags & THINGS or "fear" in clause.tags):
            return False
        if words[0].tag == "person" and not of_self:  # Hearsay, judged as if they had said it.
            subject, words[0] = words[0].base, words[0]._replace(base="i", tag="i", text="i")
            if self._npc in (subject, line.speaker) or len(words) < 3 or words[1].tag not in VERBS | {"noun"}:
                return False
        elif not of_self and len(words) < 5 and self.questions.open_for(line):
            return False  # It makes more sense with its question.
        return self._keep(Statement([Part(clause.text, clause.words)], [line], subject, self._score(words, line)))

    def _finish(self, clause: Clause, line: Line) -> bool:
        """Ends a sentence that broke off before other remarks, as "i hatched", "omg im shaking", "a phoenix"."""
        begun = self._unfinished.get(line.speaker)
        if begun is None or begun is self._within_reach(line) or begun.score >= LASTING:
            return False
        if not (is_near(begun.lines[-1], line) and continuations.is_detail(clause)) or self.questions.open_for(line):
            return False
        self._latest[line.speaker] = self._unfinished.pop(line.speaker)
        return self._continue(begun, clause, line) is not None

    def _continue(self, mine: Statement, clause: Clause, line: Line) -> bool | None:
        """Joins the rest of a sentence, or a detail, to what came before. None if the clause is neither."""
        same_line, last = mine.lines[-1] is line, mine.parts[-1]
        if not same_line and continuations.completes(mine, clause):
            text = f"{last.text} {clause.text}"
            mine.parts[-1] = Part(text, words_of(text, self._people), last.prompt)
            mine.cite(line)
            mine.score = max(mine.score, self._score(mine.words, line))
            return mine.score >= LASTING
        if same_line and mine.score >= LASTING and continuations.is_detail(clause):
            mine.add(Part(clause.text, clause.words), line, 0)
            return True
        return None

    def _extend(self, mine: Statement, clause: Clause, line: Line) -> bool:
        """Adds a clause such as "her name is mochi" to the statement that holds what its pronoun means."""
        words, known, topic = clause.words, {word.tag for word in mine.words}, self._setting.topic
        naming = continuations.names_it(clause)
        newer = topic if topic and topic.turn > mine.lines[-1].turn else None
        interrupted = newer and (newer.type == "action" or (newer.speaker != line.speaker and not naming))
        if interrupted or not known & THINGS:
            return False
        is_kept, adds_a_thing = mine.score >= LASTING, bool(clause.tags & THINGS)
        if not is_kept and line.turn - mine.lines[-1].turn > 2:
            return False  # A mention is soon forgotten.
        if is_kept and words[0].tag == "he" and words[0].text.lower()[0] != "t" and not known & _CAN_BE_HE:
            return False  # "He" is not a hobby, though "they" can be.
        if is_kept and not (naming or adds_a_thing or clause.tags & {"my", "ended"}):
            return False  # "I love it" adds little.
        lasting = 0.0
        if naming:
            lasting = LASTING * (not continuations.is_unfinished(words))
        elif [word.base for word in words[:3]] == ["i", "have", "one"]:
            lasting = LASTING * (not known.isdisjoint(("pet", "kin")))
        elif is_kept and continuations.describes(words):
            lasting = score([words[0]._replace(base="my", tag="my"), words[0]._replace(tag="pet"), *words[1:]])
        if clause.tags & (SELF | {"like", "dislike", "fear"}):
            lasting = max(lasting, self._score(continuations.with_nouns(words), line))
        if lasting >= LASTING:
            mine.add(Part(clause.text, words), line, lasting)
        return lasting >= LASTING

    def _comment(self, clause: Clause, line: Line) -> bool:
        """Reads "i have always loved those" with the NPC's line, or "naming him greg" with the player's action."""
        said = self._setting.topic
        if not said or not is_near(said, line) or len(said.text) > _LONGEST_MENTION:
            return False
        words = words_of(said.text, self._people)
        if any(word.tag in ("?", "hidden") for word in words):
            return False
        if said.type == "action":
            lasting = LASTING * (said.speaker == line.speaker and continuations.names_it(clause))
        elif said.speaker != self._npc or line.turn - said.turn > 1 or clause.tags & {"he", "his", "name"}:
            return False
        else:
            lasts = clause.tags & {"these", "him", "always", "ages", "favorite", "fear", "trait"} and clause.tags & SELF
            lasting = self._score(continuations.with_nouns(clause.words), line) if lasts else 0
        if not (lasting or clause.tags & THINGS):
            return False
        things = [word for word in words if word.tag in THINGS - {"person"}]
        prompt = Prompt(said, said.text.replace('"', "").strip(" .!"), things, asks=False)
        return self._keep(Statement([Part(clause.text, clause.words, prompt)], [line], line.speaker, lasting))

    def _hear_answer(self, line: Line, found: Sequence[Clause], words: Sequence[Word], *, besides: bool) -> None:
        answer = None if besides or not found else self.questions.yes_or_no(line, words)
        if (answer := answer or self.questions.answer_in(line, found, self.statements, besides=besides)) is None:
            return
        part, lasting = answer
        if part.prompt is None or not continuations.leans_on_the_talk(part.prompt.words):
            self._keep(Statement([part], [line], line.speaker, lasting))
        elif mine := self._last_told(line) or self._told_before(line, part.prompt):
            if mine.lines[-1] is not line and len(mine.text) < LONGEST_STATEMENT // 2:
                mine.add(part, line, lasting)
        elif part.prompt.line.speaker == self._npc and (whole := continuations.with_its_lead_in(part, self._people)):
            self._keep(Statement([whole], [line], line.speaker, lasting))
        elif (deed := self._setting.deed_before(line)) and any(
            word.tag in ("name", "call") for word in part.prompt.words
        ):
            about = Statement([Part(deed.text.replace('"', ""), [])], [deed], line.speaker, 0)
            self._keep(Statement([part], [line], line.speaker, lasting, about=about))

    def _mention(self, line: Line, clause: Clause, mark: str = "") -> None:
        """Holds on to a question or a rumour, since the speaker may go on with "its my favourite"."""
        told = self._last_told(line)
        usable = len(clause.text) < _LONGEST_MENTION and clause.tags & THINGS and not clause.tags & _UNQUOTABLE
        if usable and (told is None or told.lines[-1] is line):
            self._keep(Statement([Part(clause.text + mark, clause.words)], [line], line.speaker, 0))

    def _score(self, words: Sequence[Word], line: Line) -> float:
        return self._setting.lasting(words, line, restated=line is self._corrections.restating)

    def _keep(self, statement: Statement) -> bool:
        line, words = statement.lines[-1], statement.words
        self.statements.append(statement)
        # A remark about nothing does not come between a fact and what is added to it.
        open_ended = continuations.is_unfinished(words) or continuations.may_take_an_object(words)
        if open_ended and words[0].tag in ("i", "my"):
            self._unfinished[line.speaker] = statement
        elif runs(words) and words[0].tag != "do":  # "dont laugh" is only an aside.
            self._unfinished.pop(line.speaker, None)
        if statement.score >= LASTING or runs(words) or open_ended or not self._within_reach(line):
            self._latest[line.speaker] = statement
        return statement.score >= LASTING

    def _within_reach(self, line: Line) -> Statement | None:
        mine = self._latest.get(line.speaker)
        return mine if mine and is_near(mine.lines[-1], line) else None

    def _recent(self, line: Line) -> list[Statement]:
        """What the speaker has said of anything within reach, oldest first."""
        own = (each for each in self.statements[-_MOST_CLAUSES:] if each.lines[0].speaker == line.speaker)
        return [each for each in own if is_near(each.lines[-1], line) and not each.withdrawn and runs(each.words)]

    def _last_told(self, line: Line) -> Statement | None:
        """The speaker's last lasting statement, unless they have since gone on to another subject."""
        mine = self._within_reach(line)
        return mine if mine and mine.score >= LASTING and not mine.withdrawn else None

    def _told_before(self, line: Line, question: Prompt) -> Statement | None:
        """What the speaker said just before a question such as "what is it called?", if that was about their own."""
        mine = self._within_reach(line)
        if mine is None or not 0 < question.line.turn - mine.lines[-1].turn <= 2:
            return None
        return mine if question.line.speaker == self._npc or any(word.tag in SELF for word in mine.words) else None
