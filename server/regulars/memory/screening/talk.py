"""Judges each group's lines in order, since "12" or "yes" means what the lines before it make it mean."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from regulars.memory import personal_data
from regulars.memory.participants import is_player
from regulars.memory.personal_data import Screener, mask_values, without
from regulars.memory.personal_data.conversation import Said, read_all
from regulars.memory.personal_data.patterns import Span
from regulars.memory.screening.answers import Answers
from regulars.memory.screening.concerns import LINES_BEFORE, Reading, concern_in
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


class _Recent(NamedTuple):
    turn: int
    player: str | None  # Who said it, or whom an NPC said it to. None if an NPC said it to all.
    reading: Reading


@dataclass(slots=True)
class Talk:
    """What one group's lines so far mean for the next."""

    screener: Screener = field(default_factory=Screener)
    answers: Answers = field(default_factory=Answers)
    recent: deque[_Recent] = field(default_factory=lambda: deque(maxlen=LOOK_BACK))

    def judge(self, line: Posted, masked: dict[str, Any], vector: bytes | None) -> Findings:
        if line.is_action:
            return Findings(masked)
        found = Findings(masked, self._concern(line, Reading.of(line.body["text"], vector)), line.muted)
        if self.answers.is_to_withheld(line.turn, line.speaker, found.added_to(line.body)):
            return found._replace(reason="answer")
        return found

    def _concern(self, line: Posted, reading: Reading) -> ConcernKind | None:
        """Judge a player's line after their own and the NPC's. What another player says is no sign about them."""
        player = line.speaker
        if not is_player(player):
            self.recent.append(_Recent(line.turn, line.body.get("to"), reading))
            return None
        before = [each for each in self.recent if each.player in (player, None) and each.turn >= line.turn - LOOK_BACK]
        if concern := concern_in([*(each.reading for each in before[-LINES_BEFORE:]), reading]):
            for each in before:  # They have raised their concern, and must not make one of the next line too.
                self.recent.remove(each)
        else:
            self.recent.append(_Recent(line.turn, player, reading))
        return concern


def _masked(body: Body, found: Sequence[Span]) -> dict[str, Any]:
    """Return those of a line's fields that hold personal data, without it. `found` is the data in its text."""
    fields = {name: mask_values(body[name]) for name in _GAMES_FIELDS if name in body}
    fields["text"] = without(body["text"], found)
    return {name: value for name, value in fields.items() if value != body[name]}


def screen(talks: Sequence[tuple[Talk, Sequence[Posted]]], vectors: LineVectors) -> dict[int, Findings]:
    """Return the findings by ref. Call it in a thread, with many groups: a batch is several times as fast."""
    waiting = [(talk, line) for talk, lines in talks for line in lines]
    said = [Said(talk.screener, line.turn, line.speaker, line.body["text"], line.is_action) for talk, line in waiting]
    masked = [
        (talk, line, _masked(line.body, found)) for (talk, line), found in zip(waiting, read_all(said), strict=True)
    ]
    # Memory uses the masked text. Concerns are judged as posted, since a mask can cover a whole cry for help.
    posted = [line.body["text"] for _, line, _ in masked]
    encoded = vectors.of([*posted, *(fields["text"] for _, _, fields in masked if "text" in fields)])
    return {
        line.ref: talk.judge(line, fields, vector)
        for (talk, line, fields), vector in zip(masked, encoded, strict=False)
    }
