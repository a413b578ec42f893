"""Who is talking to whom, and about what. The same words count for more told to the NPC than shouted in a fight."""

import re
from collections.abc import Sequence

from regulars.adapters.summarizers.builtin.clauses import CONTENT, SELF, THINGS, Clause, tags
from regulars.adapters.summarizers.builtin.continuations import is_unfinished, refers_back
from regulars.adapters.summarizers.builtin.lexicon import Word, read
from regulars.adapters.summarizers.builtin.scorer import leaning, score
from regulars.adapters.summarizers.builtin.statements import Statement
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Window
from regulars.memory.notes.summarizing import LINES_BEFORE, LONGEST_PAUSE_S
from regulars.memory.small_talk import LONGEST_READ

LONGEST_SHORTHAND = 8  # Words. Only short lines leave out the "I".
_LONGEST_DEED = 80
_ANOTHER_SUBJECT = re.compile(r"(?:btw|by the way|anyways?)\b", re.IGNORECASE)
# How the setting moves a score, in log odds.
_EACH_WORD_TO_THE_NPC, _MOST_TO_THE_NPC, _OVERHEARD, _RESTATED, _OF_NOBODY = 0.3, 2.2, -1.5, 3.0, -1.0
_ALONE, _IN_A_CROWD = 0.7, -2.7
_AFTER_A_REMARK, _AFTER_ANOTHERS_TOPIC = -2.5, -2.0

# Without "I" or "my", these show that a clause is about its speaker.
_ABOUT_ONESELF = tags(
    "like dislike fear favorite best main always ages pursue achieve learn aim trait skill have got home there name "
    "ended"
)
_TASTES = tags("like dislike favorite fear")  # One can have them for a season or a day.
_ASKED_OF = THINGS | _TASTES
_IN_AN_ECHO = tags("degree filler praise you be do have this it so a the not yes no number . , ?")


class Setting:
    def __init__(self, window: Window) -> None:
        self.recent: list[Line] = []
        self.topic: Line | None = None  # The last line that brought up something a pronoun could mean.
        self._npc, self._names = window.own_id, window.names
        self._question: tuple[Line, set[str]] | None = None  # The last one that named things, with those.
        self._partner: str | None = None  # Who last answered the NPC.
        self._deeds: dict[str, Line] = {}  # Each one's last.
        self._last_shout: Line | None = None  # The last line such as "gg" or "push mid".
        self._last_remark: dict[str, int] = {}  # The turn of each speaker's last line that was more than "lol".

    def see(self, action: Line) -> None:
        self.topic = self._deeds[action.speaker] = action

    def before(self, line: Line, kinds: set[str]) -> None:
        if kinds & {"fight", "game_over"} and not kinds & SELF:
            self._last_shout = line

    def after(self, line: Line, kinds: set[str], clauses: Sequence[Clause]) -> None:
        if any(not each.asks and each.tags & THINGS - {"person"} for each in clauses):
            self.topic = line
        if asked := {word.base for each in clauses if each.asks for word in each.words if word.tag in _ASKED_OF}:
            self._question = line, asked
        if kinds & CONTENT or "now" in kinds:
            self._last_remark[line.speaker] = line.turn
        if self.recent and self.recent[-1].speaker == self._npc != line.speaker:
            self._partner = line.speaker
        self.recent = [*self.recent[-2:], line]

    def lasting(self, words: Sequence[Word], line: Line, *, restated: bool = False) -> float:
        """The chance that the words tell something lasting. It is 0 unless they make sense alone."""
        found = {word.tag for word in words}
        of_self = bool(found & SELF) or any(word.base.endswith("_me") for word in words)
        has_content = found & CONTENT or (found & _TASTES and found & {"ages", "day"})
        if not has_content or is_unfinished(words) or not (of_self or (found & THINGS and len(words) > 1)):
            return 0
        if {"not", "today"} <= found:
            return 0
        if restated:
            return leaning(score(words), _RESTATED)
        if not (of_self or found & _ABOUT_ONESELF):
            is_a_sentence = words[1].tag in ("be", "was") or len(words) >= LONGEST_SHORTHAND
            if words[0].tag == "the" or (words[0].tag in THINGS and is_a_sentence):
                return 0  # It has a subject of its own, as "jake is a wizard".
            return leaning(score(words), _OF_NOBODY + (_IN_A_CROWD + _OVERHEARD) * self._is_busy(line))
        if not of_self and len(words) > LONGEST_SHORTHAND:
            return leaning(score(words), _OVERHEARD)
        if self._is_for_the_npc(line):
            return leaning(score(words), min(len(words) * _EACH_WORD_TO_THE_NPC, _MOST_TO_THE_NPC))
        if self._is_busy(line) and not {"person", "my", "kin"} <= found:  # "Otto is my friend" holds in a crowd too.
            return leaning(score(words), _IN_A_CROWD + _OVERHEARD * (not of_self))
        return leaning(score(words), _ALONE * (len(line.hearing.audience) == 1))

    def follows(self, earlier: Line, line: Line) -> float:
        """The evidence, in log odds, that a line goes on from an earlier one of its speaker's."""
        moved_on = self._last_remark.get(line.speaker, 0) > earlier.turn
        return (
            _AFTER_A_REMARK * moved_on
            + _AFTER_ANOTHERS_TOPIC * self.interrupts(earlier)
            + _OVERHEARD * self._is_busy(line)
        )

    def deed_before(self, line: Line) -> Line | None:
        deed = self._deeds.get(line.speaker)
        return deed if deed and is_near(deed, line) and len(deed.text) <= _LONGEST_DEED else None

    def changes_the_subject(self, told: Statement, clause: Clause, line: Line) -> bool:
        """Whether a clause that looks like a detail of what was told is about something else."""
        deed = self.deed_before(line)
        if _ANOTHER_SUBJECT.match(line.text) or (deed and deed.turn > told.lines[-1].turn):
            return True
        answers_a_player = self.recent[-1].speaker not in (line.speaker, self._npc) and self.interrupts(told.lines[-1])
        return (answers_a_player or self.was_asked_something_else(told)) and not refers_back(clause.words)

    def was_asked_something_else(self, told: Statement) -> bool:
        """If so, "lol no" answers that question, and does not take back what was told."""
        if self._question is None:
            return False
        (asked, things), earlier = self._question, told.lines[-1]
        is_new = asked.turn > earlier.turn and asked.speaker != earlier.speaker
        return is_new and not things.issubset(word.base for word in told.words)

    def has_moved_on(self, told: Statement) -> bool:
        """Whether another has since said more than "really?" or "a tiger!", so that a bare "no" answers them."""
        last = self.recent[-1]
        if last.speaker == told.lines[-1].speaker:
            return False
        echoed = {word.base for word in told.words}
        return any(word.tag not in _IN_AN_ECHO and word.base not in echoed for word in read(last.text[:LONGEST_READ]))

    def interrupts(self, earlier: Line) -> bool:
        """Whether another player has brought up something since."""
        topic = self.topic
        return topic is not None and topic.turn > earlier.turn and topic.speaker not in (earlier.speaker, self._npc)

    def disputes_another(self, told: Statement, words: Sequence[Word]) -> bool:
        """As "thats not true", right after another player's claim that is not about what was told."""
        if all(word.base != "true" for word in words) or any(word.tag == "was" for word in words):
            return False
        last = self.recent[-1]
        is_a_claim = last is self.topic and len(read(last.text[:LONGEST_READ])) > 3
        return is_a_claim and self.interrupts(told.lines[-1]) and self.has_moved_on(told)

    def receiver(self, line: Line, words: Sequence[Word]) -> str | None:
        named = [word.base for word in words if word.tag == "person"]
        just_spoke = [each.speaker for each in reversed(self.recent) if is_near(each, line)]
        if line.speaker == self._npc:  # Another player may have got a word in.
            just_spoke.sort(key=lambda speaker: speaker != self._partner)
        listeners = line.hearing.audience - {self._npc}
        only_listener = listeners if len(listeners) == 1 else ()
        choices = (line.to, line.hearing.private_to, *named, *just_spoke, self._npc, *only_listener)
        return next((each for each in choices if each != line.speaker and each in self._names), None)

    def _is_for_the_npc(self, line: Line) -> bool:
        return self._npc in (line.to, *(each.speaker for each in self.recent)) or bool(line.hearing.private_to)

    def _is_busy(self, line: Line) -> bool:
        shouting = self._last_shout is not None and is_near(self._last_shout, line)
        return len(line.hearing.audience) > (1 if shouting else 2) and not self._is_for_the_npc(line)


def is_near(earlier: Line, line: Line) -> bool:
    return line.turn - earlier.turn <= LINES_BEFORE and abs(line.at - earlier.at) <= LONGEST_PAUSE_S
