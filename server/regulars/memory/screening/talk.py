"""Judges each group's lines in order, since "12" or "yes" means what the lines before it make it mean."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from regulars.memory import personal_data
from regulars.memory.participants import is_player
from regulars.memory.personal_data import Screener, mask_values, without
from regulars.memory.personal_data.conversation import Said, read_all
from regulars.memory.personal_data.patterns import Span
from regulars.memory.screening.answers import Answers
from regulars.memory.screening.concerns import LINES_BEFORE, Reading, concerns_in
from regulars.memory.screening.line_vectors import LineVectors
from regulars.memory.screening.marks import Body, ConcernKind, Findings, Reason

# Lines that were screened with a lower version are screened again. Raise the number when the concern head changes.
VERSION = personal_data.RULES_VERSION + 1
LOOK_BACK = personal_data.LOOK_BACK
_GAMES_FIELDS = ("data", "set", "quest", "place")  # They may quote what a player typed, as on a sign.


class Posted(NamedTuple):
    """A line as it is stored."""

    ref: int
    turn: int
    speaker: str
    is_action: bool
    body: Body
    muted: Reason | None  # If its speaker is muted now.

    @property
    def player(self) -> str | None:
        return self.speaker if is_player(self.speaker) else self.body.get("to")


class _Recent(NamedTuple):
    turn: int
    player: str | None  # Who said it, or whom an NPC said it to. None if an NPC said it to all.
    reading: Reading

    def before(self, recent: Iterable["_Recent"]) -> list["_Recent"]:
        """Return the player's own earlier lines, and the NPC's. What another player says is no sign about them."""
        return [each for each in recent if each.player in (self.player, None) and each.turn >= self.turn - LOOK_BACK]

    def talk(self, recent: Iterable["_Recent"]) -> tuple[Reading, ...]:
        return *(each.reading for each in self.before(recent)[-LINES_BEFORE:]), self.reading


_Verdicts = Mapping[tuple[Reading, ...], ConcernKind | None]


@dataclass(slots=True, eq=False)
class Talk:
    """What one group's lines so far mean for the next."""

    screener: Screener = field(default_factory=Screener)
    answers: Answers = field(default_factory=Answers)
    recent: deque[_Recent] = field(default_factory=lambda: deque(maxlen=LOOK_BACK))

    def judge(self, line: Posted, masked: dict[str, Any], said: _Recent, verdicts: _Verdicts) -> Findings:
        concern = None
        if is_player(line.speaker):
            talk = said.talk(self.recent)
            concern = verdicts[talk] if talk in verdicts else next(concerns_in([talk]))
        if concern:
            for each in said.before(self.recent):  # They must not make a concern of the next line too.
                self.recent.remove(each)
        else:
            self.recent.append(said)
        found = Findings(masked, concern, line.muted)
        if self.answers.is_to_withheld(line.turn, line.speaker, found.added_to(line.body)):
            return found._replace(reason="answer")
        return found


def _verdicts(chat: Iterable[tuple[Talk, Posted, _Recent]]) -> _Verdicts:
    """Judge the players' lines together, as if none were a concern. Those after one are then judged again."""
    recents, talks = dict[Talk, deque[_Recent]](), []
    for talk, line, said in chat:
        recent = recents.setdefault(talk, talk.recent.copy())
        if is_player(line.speaker):
            talks.append(said.talk(recent))
        recent.append(said)
    return dict(zip(talks, concerns_in(talks), strict=True))


def _masked(body: Body, found: Sequence[Span]) -> dict[str, Any]:
    """Return those of a line's fields that hold personal data, without it. `found` is the data in its text."""
    fields = {name: mask_values(body[name]) for name in _GAMES_FIELDS if name in body}
    fields["text"] = without(body["text"], found)
    return {name: value for name, value in fields.items() if value != body[name]}


def screen(talks: Sequence[tuple[Talk, Sequence[Posted]]], vectors: LineVectors) -> dict[int, Findings]:
    """Return the findings by ref. Call it in a thread, with many groups: a batch is several times as fast."""
    waiting = [(talk, line) for talk, lines in talks for line in lines]
    said = [Said(talk.screener, line.turn, line.speaker, line.body["text"], line.is_action) for talk, line in waiting]
    masked = {line.ref: _masked(line.body, found) for (_, line), found in zip(waiting, read_all(said), strict=True)}
    # Memory uses the masked text. Concerns are judged as posted, since a mask can cover a whole cry for help.
    posted = [line.body["text"] for _, line in waiting]
    encoded = vectors.of([*posted, *(fields["text"] for fields in masked.values() if "text" in fields)])
    chat = [
        (talk, line, _Recent(line.turn, line.player, Reading.of(text, vector)))
        for (talk, line), text, vector in zip(waiting, posted, encoded, strict=False)
        if not line.is_action
    ]
    verdicts, found = _verdicts(chat), {ref: Findings(fields) for ref, fields in masked.items()}
    return found | {line.ref: talk.judge(line, masked[line.ref], said, verdicts) for talk, line, said in chat}
