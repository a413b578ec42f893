"""Reads sentences as a talk: which start a statement, and which answer, go on with or take back another."""

from collections.abc import Iterator
from itertools import takewhile

from regulars.adapters.summarizers.builtin.sentences import Sentence
from regulars.adapters.summarizers.builtin.statements import Part, Statement
from regulars.memory import languages
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Window
from regulars.memory.notes.judging import Between, Said, answer_features, judge, kind_features, link_features
from regulars.memory.notes.note import named_in
from regulars.memory.notes.summarizing import LINES_BEFORE, LONGEST_PAUSE_S
from regulars.memory.participants import is_player
from regulars.memory.small_talk import content
from regulars.memory.text import words

# The least chance at which each judgement is acted on. They were chosen on benchmarks/notes/tuning*.jsonl.
LASTING, PROMISE, REQUEST, LINKED = 0.53, 0.65, 0.4, 0.6
ANSWER, ANSWER_UNASKED = 0.45, 0.7
AMONG_MUCH = 0.8  # For all these in a crowd's talk or a line of several sentences, most of which is not worth its room.
OF_THE_NPC = {"promise": 0.6, "fact": 0.9}  # An NPC says much, and may make it up.
STANDS_ALONE = 0.75  # A sentence that is this surely a fact needs no other to make sense.
PIECE, UNFINISHED = 0.07, 0.8  # That a sentence may start a fact, and that it still lacks its end.
TAKEN_BACK = 0.75  # Below this, what may be a "jk" is quoted after the fact instead.

_ANSWER_WITHIN = 4  # Turns.
_CROWD = 5  # Listeners.
_REFER_BACK = frozenset(languages.entries("notes", "refer_back"))


class Conversation:
    def __init__(self, window: Window) -> None:
        self.statements: list[Statement] = []
        self._window = window
        self._heard: list[Sentence] = []
        self._latest: dict[str, Statement] = {}  # Of each speaker.

    def hear(self, sentence: Sentence) -> None:
        if sentence.quotable and (sentence.line.speaker == self._window.own_id or not self._attach(sentence)):
            self._begin(Part(sentence), self._kind(sentence.chances, sentence))
        self._heard.append(sentence)

    def _attach(self, sentence: Sentence) -> bool:
        """Tie the sentence to its speaker's last statement or to another's question, if it belongs with either."""
        statement, question = self._open_statement(sentence.line), self._question_for(sentence.line)
        link = self._link(statement, sentence) if statement else {}
        if statement and link["retracts"] >= TAKEN_BACK and not self._may_mean_another(statement):
            statement.taken_back_by = sentence.line
            return False  # It may go on to give the real fact.
        least = LASTING if statement and statement.kind == "promise" else STANDS_ALONE  # A promise is soon settled.
        stands_alone = max(sentence.chances["fact"] + sentence.chances["hearsay"], sentence.chances["promise"]) >= least
        if stands_alone and not (statement and (statement.kind == "piece" or link["corrects"] >= STANDS_ALONE)):
            return False
        new_subject = statement is not None and question is not None and not _is_about(question, statement)
        if question and self._answers(sentence, question):
            self._add_answer(Part(sentence, question), None if new_subject else statement)
            return True
        is_linked = statement and 1 - link["none"] >= self._least(sentence, LINKED)
        if not statement or not is_linked or not _is_worth_adding(statement, sentence, link, new_subject):
            return False
        if statement.kind == "piece":
            chances = _joined_chances(statement, sentence)
            if not (kind := self._kind(chances, sentence)) or (stands_alone and kind == "piece"):
                return False
            if kind == "promise":
                statement.receiver, _ = self._receiver(sentence)
            statement.kind, statement.chances = kind, chances
        statement.parts.append(Part(sentence))
        return True

    def _add_answer(self, answer: Part, about: Statement | None) -> None:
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
            statement.receiver, request = self._receiver(sentence)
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
        overheard = len(line.hearing.audience) > _CROWD and line.to != self._window.own_id
        return AMONG_MUCH if overheard or len(sentence.said.text) < len(" ".join(line.text.split())) else usual

    def _recent(self, line: Line, turns: int) -> Iterator[Sentence]:
        """Yield the sentences just before a line, newest first."""
        return takewhile(lambda each: _is_within(each.line, line, turns), reversed(self._heard))

    def _open_statement(self, line: Line) -> Statement | None:
        """The reach counts from its first line, so that the notes are the same wherever a window ends."""
        statement = self._latest.get(line.speaker)
        if statement and not statement.taken_back_by and _is_within(statement.cited[0], line, LINES_BEFORE):
            return statement
        return None

    def _has_open_note(self, line: Line) -> bool:
        return (statement := self._open_statement(line)) is not None and statement.kind != "piece"

    def _link(self, statement: Statement, sentence: Sentence) -> dict[str, float]:
        who = {sentence.line.speaker: "own", self._window.own_id: "npc"}
        between = [(who.get(each.line.speaker, "player"), each.said.text) for each in self._since(statement)]
        return judge("link", link_features(statement.said, sentence.said, Between.of(between)))

    def _may_mean_another(self, statement: Statement) -> bool:
        """Tell whether a player has since said something else, which a "that's not true" could be about."""
        said = (each for each in self._since(statement) if each.line.speaker != self._window.own_id)
        new = ((each.line.speaker, content(each.said.text) - content(statement.said.text)) for each in said)
        # One word from another player is mostly a reaction, such as "liar".
        return any(len(terms) > (speaker != statement.parts[0].sentence.line.speaker) for speaker, terms in new)

    def _since(self, statement: Statement) -> Iterator[Sentence]:
        return takewhile(lambda each: each is not statement.parts[-1].sentence, reversed(self._heard))

    def _question_for(self, line: Line) -> Sentence | None:
        """Find the last question that the speaker could be answering, and has not answered yet."""
        latest = self._latest.get(line.speaker)
        noted = latest.parts[-1].sentence if latest and not latest.taken_back_by else None
        for each in takewhile(lambda each: each is not noted, self._recent(line, _ANSWER_WITHIN)):
            if each.asks and each.line.speaker != line.speaker and self._addressee(each) in (None, line.speaker):
                # A question with a fact of the asker's own in it would put that fact into another's note.
                tells_too = is_player(each.line.speaker) and each.chances["fact"] >= LASTING
                return each if each.quotable and not tells_too else None
        return None

    def _answers(self, sentence: Sentence, question: Sentence) -> bool:
        """The NPC asks whoever spoke last. Others are less likely to be answering, and so is anyone to a player."""
        players = (each.line for each in reversed(self._heard) if is_player(each.line.speaker))
        last = next((line.speaker for line in players if line.turn <= question.line.turn), sentence.line.speaker)
        least = ANSWER if sentence.line.speaker in (last, self._addressee(question)) else ANSWER_UNASKED
        return judge("answer", answer_features(question.said, sentence.said))["lasting"] >= self._least(sentence, least)

    def _addressee(self, sentence: Sentence) -> str | None:
        line = sentence.line
        named = [id for id in named_in(line.text, self._window.names) if id != line.speaker]
        return line.to or (named[0] if len(named) == 1 else None)

    def _receiver(self, promise: Sentence) -> tuple[str | None, Sentence | None]:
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
            return asked.line.speaker, asked if asked.quotable and asked.chances["request"] >= REQUEST else None
        players = list(filter(is_player, line.hearing.audience))
        return addressee or (players[0] if len(players) == 1 else None), None


def _is_within(earlier: Line, line: Line, turns: int) -> bool:
    return line.turn - earlier.turn <= turns and abs(line.at - earlier.at) <= LONGEST_PAUSE_S


def _is_worth_adding(statement: Statement, sentence: Sentence, link: dict[str, float], new_subject: bool) -> bool:
    """A detail may be left out, but never a correction."""
    is_detail = link["adds"] > link["retracts"] + link["corrects"]
    has_room = bool(content(sentence.said.text)) and not new_subject and not statement.is_full
    return has_room or not is_detail


def _joined_chances(piece: Statement, sentence: Sentence) -> dict[str, float]:
    """Judge a piece together with its next line. What clearly began as a fact is one once it goes on."""
    chances = judge("kind", kind_features(Said.joined([piece.said, sentence.said])))
    began = piece.chances["piece"] if chances["piece"] < UNFINISHED else 0
    return chances | {"fact": max(chances["fact"] + chances["part"], began)}


def _is_about(question: Sentence, statement: Statement) -> bool:
    text = question.said.text
    return not (_REFER_BACK.isdisjoint(words(text)) and content(text).isdisjoint(content(statement.said.text)))
