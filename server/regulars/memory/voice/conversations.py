"""When a Letta conversation can take one more message."""

from dataclasses import dataclass

from regulars.memory.audience import Listeners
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


@dataclass(frozen=True, slots=True)
class Conversation:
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
            # Only a private turn's answer is kept private, and any answer can draw on the history.
            and self.exposure.private_to <= turn.exposure.private_to
        )
