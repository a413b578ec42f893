"""One turn of a voice, and when a Letta conversation can take one more."""

from collections.abc import Sequence
from dataclasses import dataclass

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.voice.actions import Action
from regulars.memory.voice.exposure import Exposure

# Every turn pays for the whole history again, and its context already repeats the latest lines.
LONGEST_HISTORY = 20_000


@dataclass(frozen=True, slots=True)
class Turn:
    """A message to send for one NPC on one server, made from what was read at `epoch`."""

    game: str
    npc: str
    server: str
    epoch: int
    listeners: Listeners
    exposure: Exposure
    message: str
    actions: Sequence[Action] = ()
    passing: bool = False  # It has a situation or actions, which hold only now and must not stay in a history.
    lines: Sequence[int] = ()  # The refs of the lines in its context, and the ids of the notes.
    notes: Sequence[int] = ()

    def covers(self, earlier: "Turn") -> bool:
        """Tell whether this turn tells all that an earlier one told."""
        told = set(earlier.message.split("\n")) <= set(self.message.split("\n"))
        return told and self.exposure.is_as_restricted_as(earlier.exposure)


@dataclass(frozen=True, slots=True)
class PendingAnswer:
    """All that the journal needs of an answer but its words."""

    npc: str
    server: str
    id: str
    asker: str
    hearing: Hearing
    at: float
    epoch: int
    record: int = 0  # The id of the reply's record, where the game's own model answers.


@dataclass(frozen=True, slots=True)
class OpenConversation:
    agent: str
    id: str
    instructions: str
    exposure: Exposure
    length: int = 0
    busy: bool = False

    def can_take(self, turn: Turn, agent: str, instructions: str) -> bool:
        return (
            (self.agent, self.instructions, self.busy) == (agent, instructions, False)
            and self.length + len(turn.message) <= LONGEST_HISTORY
            and self.exposure.may_reach(turn.server, turn.listeners)
            and turn.exposure.is_as_restricted_as(self.exposure)  # Any answer can draw on the history.
        )
