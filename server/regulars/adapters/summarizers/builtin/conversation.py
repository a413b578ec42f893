"""Reads sentences as a talk: which start a statement, and which answer, go on with or take back another."""

from collections.abc import Iterator

from regulars.adapters.summarizers.builtin.history import History, is_within
from regulars.adapters.summarizers.builtin.sentences import Sentence
from regulars.adapters.summarizers.builtin.statements import Part, Statement
from regulars.memory import languages
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Window
from regulars.memory.notes.judging import Between, Said, answer_features, judge, kind_features, link_features
from regulars.memory.notes.summarizing import LINES_BEFORE
from regulars.memory.participants import is_player
from regulars.memory.screening.line_vectors import LineVectors
from regulars.memory.small_talk import content
from regulars.memory.text import asks, speaks_of_self, words
from regulars.memory.vectors import unpack

# The least chance at which each judgement is acted on. They were chosen on benchmarks/notes/tuning*.jsonl.
LASTING, PROMISE = 0.53, 0.65
ANSWER, ANSWER_UNASKED = 0.35, 0.7
DETAIL, GOES_ON = 0.45, 0.3  # That a sentence adds to a fact, and that it goes on with a piece of one.
PUTS_RIGHT = 0.25  # Low, since to miss a correction leaves a false memory.
# For all these, where little is worth its room: in a line of several sentences, and in talk not meant for the NPC.
AMONG_MUCH, IN_A_PARTY, IN_A_CROWD = 0.72, 0.6, 0.92
OF_THE_NPC = {"promise": 0.6, "fact": 0.9}  # An NPC says much, and may make it up.
STANDS_ALONE = 0.75  # A sentence that is this surely a fact needs no other to make sense.
PIECE, UNFINISHED = 0.07, 0.3  # That a sentence may be the start of a fact, and that it plainly waits for its end.
TAKEN_BACK, SURELY_TAKEN_BACK = 0.75, 0.95  # Below this, what may be a "jk" is quoted after the fact instead.

_FEW, _CROWD = 3, 5  # Listeners.
_REFER_BACK = frozenset(languages.entries("notes", "refer_back"))


class Conversation:
    def __init__(self, window: Window, vectors: LineVectors) -> None:
        self.statements: list[Statement] = []
        self._window, self._vectors, self._history = window, vectors, History(window)
        self._speakers = {line.speaker for line in window.lines}  # Only they can have a new note.
        self._latest: dict[str, Statement] = {}  # Of each speaker.

    def hear(self, sentence: Sentence) -> None:
        speaker = sentence.line.speaker
        is_judged = speaker in self._speakers and sentence.quotable
        if is_judged and (speaker == self._window.own_id or not self._attach(sentence)):
            self._begin(Part(sentence), self._kind(sentence.chances, sentence))
        self._history.add(sentence)

    def _attach(self, sentence: Sentence) -> bool:
        """Tie the sentence to its speaker's last statement or to another's question, if it belongs with either."""
        statement, question = self._open_statement(sentence.line), self._question_for(sentence.line)
        link = self._link(statement, sentence) if statement else {}
        has_moved_on = statement is not None and self._has_moved_on(statement, question)
        sure = SURELY_TAKEN_BACK if question and has_moved_on else TAKEN_BACK  # A "nope" may answer the question.
        if statement and link["retracts"] >= sure and not self._may_mean_another(statement):
            statement.taken_back_by = sentence.line
            return False  # It may go on to give the real fact.
        if has_moved_on and link["corrects"] < STANDS_ALONE:
            statement = None  # The sentence would be misread beside it.
        least = LASTING if statement and statement.kind == "promise" else STANDS_ALONE  # A promise is soon settled.
        stands_alone = max(sentence.chances["fact"] + sentence.chances["hearsay"], sentence.chances["promise"]) >= least
        part = Part(sentence, question if question and content(question.said.text) else None)
        if statement and self._completes(part, statement, link, stands_alone):
            return True
        if stands_alone and not (statement and link["corrects"] >= STANDS_ALONE):
            return False
        if question and not stands_alone and self._answers(sentence, question):
            self._add_answer(sentence, question, statement)
            return True
        if not statement or statement.kind == "piece":
            return False
        # A detail may be left out, but never a correction.
        has_room = content(sentence.said.text) and not statement.is_full
        is_detail = has_room and link["adds"] >= self._least(sentence, DETAIL)
        if is_detail or link["corrects"] + link["retracts"] >= self._least(sentence, PUTS_RIGHT):
            statement.parts.append(part)
            return True
        return False

    def _completes(self, part: Part, piece: Statement, link: dict[str, float], stands_alone: bool) -> bool:
        """Join an unfinished statement and its next line, if they say something when read as one sentence."""
        sentence, unfinished = part.sentence, piece.chances["piece"]
        needed = DETAIL if stands_alone else GOES_ON * (1 - unfinished) ** 2  # After "i have a", almost anything fits.
        may_go_on = piece.kind == "piece" or unfinished >= PIECE
        if not may_go_on or link["adds"] + link["corrects"] < self._least(sentence, needed):
            return False
        text = f"{piece.said.text} {sentence.said.text}"
        chances = judge("kind", kind_features(Said(text, unpack(self._vectors.of([text]))[0])))
        chances |= {"fact": chances["fact"] + chances["part"]}
        kind = self._kind(chances, sentence)
        if not kind or (kind == "piece" and (stands_alone or piece.kind != "piece")):
            return False
        if kind == "promise":
            piece.receiver, _ = self._history.receiver(sentence)
        piece.kind, piece.chances = kind, chances
        piece.parts.append(part)
        return True

    def _add_answer(self, sentence: Sentence, question: Sentence, about: Statement | None) -> None:
        needs_none = sentence.chances["fact"] >= LASTING and speaks_of_self(words(sentence.said.text))
        answer = Part(sentence, None if needs_none else question)
        if about and about.kind in ("fact", "piece"):
            about.parts.append(answer)
            about.kind = "fact"
        else:
            self._begin(answer, "fact")

    def _begin(self, part: Part, kind: str | None) -> None:
        if kind is None:
            return
        sentence, statement = part.sentence, Statement([part], kind, part.sentence.chances)
        if kind == "promise":
            statement.receiver, request = self._history.receiver(sentence)
            statement.parts = [Part(sentence, request)]
        self.statements.append(statement)
        # A doubtful remark must not come between a fact and its correction.
        if kind != "piece" or sentence.chances["piece"] >= PIECE or not self._has_open_note(sentence.line):
            self._latest[sentence.line.speaker] = statement

    def _kind(self, chances: dict[str, float], sentence: Sentence) -> str | None:
        line, own = sentence.line, self._window.own_id
        if line.speaker == own:
            return next((kind for kind, sure in OF_THE_NPC.items() if chances[kind] >= sure), None)
        least = self._least(sentence, LASTING)
        if chances["promise"] >= max(least, PROMISE):
            return "promise"
        if chances["fact"] + chances["hearsay"] >= least:
            return "fact" if 2 * chances["fact"] >= chances["hearsay"] else "hearsay"
        return "piece" if chances["piece"] + chances["fact"] >= PIECE else None

    def _least(self, sentence: Sentence, usual: float) -> float:
        line = sentence.line
        listeners = 0 if line.to == self._window.own_id else len(line.hearing.audience)
        overheard = IN_A_CROWD if listeners > _CROWD else IN_A_PARTY if listeners > _FEW else 0
        is_one_of_several = len(sentence.said.text) < len(" ".join(line.text.split()))
        return max(usual, overheard, AMONG_MUCH if is_one_of_several else 0)

    def _open_statement(self, line: Line) -> Statement | None:
        """The reach counts from its first line, so that the notes are the same wherever a window ends."""
        statement = self._latest.get(line.speaker)
        if statement and not statement.taken_back_by and is_within(statement.cited[0], line, LINES_BEFORE):
            return statement
        return None

    def _has_open_note(self, line: Line) -> bool:
        return (statement := self._open_statement(line)) is not None and statement.kind != "piece"

    def _link(self, statement: Statement, sentence: Sentence) -> dict[str, float]:
        who = {sentence.line.speaker: "own", self._window.own_id: "npc"}
        between = [(who.get(each.line.speaker, "player"), each.said.text) for each in self._since(statement)]
        return judge("link", link_features(statement.said, sentence.said, Between.of(between[::-1])))

    def _may_mean_another(self, statement: Statement) -> bool:
        """Tell whether a player has since said something else, which a "that's not true" could be about."""
        said = (each for each in self._since(statement) if each.line.speaker != self._window.own_id)
        new = ((each.line.speaker, content(each.said.text) - content(statement.said.text)) for each in said)
        # One word from another player is mostly a reaction, such as "liar".
        return any(len(terms) > (speaker != statement.parts[0].sentence.line.speaker) for speaker, terms in new)

    def _has_moved_on(self, statement: Statement, question: Sentence | None) -> bool:
        """Tell whether the speaker has since told of something else, or been asked about something else."""
        speaker = statement.parts[0].sentence.line.speaker
        if statement.chances["piece"] >= UNFINISHED:
            return False
        own = (each.said.text for each in self._since(statement) if each.line.speaker == speaker)
        if any(content(text) and speaks_of_self(words(text)) for text in own):  # A "she" may now mean someone else.
            return True
        if not question or not _REFER_BACK.isdisjoint(words(question.said.text)):
            return False
        # "rly?" has no topic and stays on the subject. "what do you do?" has none either, but opens a new one.
        topic = content(question.said.text)
        return topic.isdisjoint(content(statement.said.text)) if topic else question.reads_as_a_question

    def _since(self, statement: Statement) -> Iterator[Sentence]:
        return self._history.since(statement.parts[-1].sentence)

    def _question_for(self, line: Line) -> Sentence | None:
        latest = self._latest.get(line.speaker)
        noted = latest.parts[-1].sentence if latest and latest.kind != "piece" and not latest.taken_back_by else None
        if not (question := self._history.question_for(line, noted)):
            return None
        # A question with a fact of the asker's own in it would put that fact into another's note.
        tells_too = is_player(question.line.speaker) and question.chances["fact"] >= LASTING
        return question if question.quotable and not tells_too else None

    def _answers(self, sentence: Sentence, question: Sentence) -> bool:
        if sentence.reads_as_a_question and asks(sentence.said.text):  # One sign is too few: "a dog?" answers.
            return False
        least = ANSWER if self._history.was_asked(sentence.line.speaker, question) else ANSWER_UNASKED
        return judge("answer", answer_features(question.said, sentence.said))["lasting"] >= self._least(sentence, least)
