"""What a game server reports, and what it is told in return."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

EventType = Literal["enter", "leave", "roster", "chat", "action", "status", "quit", "shutdown"]
WHOLE_SERVER = ""
MOST_AHEAD_S = 300.0  # An event dated further ahead than this is taken to have happened when it arrived.


class Who(NamedTuple):
    id: str
    name: str | None = None
    appearance: str | None = None


@dataclass(slots=True)
class Event:
    type: EventType
    at: float
    id: str | None = None
    npc: str = WHOLE_SERVER
    people: tuple[Who, ...] = ()  # A roster's members, or the one who acts.
    text: str = ""
    to: str | None = None
    private_to: str | None = None
    milestone: bool = False
    ends_scene: bool = False
    data: dict[str, Any] | None = None
    status: dict[str, Any] | None = None
    audience: frozenset[str] | None = None  # For an answer, which is heard by those who heard the question.
    utc_offset: int = 0  # Seconds east of UTC, where `at` was sent with a zone.
    was_ahead: bool = False  # Whether `at` was replaced by `limit_time`.

    def limit_time(self, now: float) -> None:
        """The newest event wins, so one from the future would overrule all that really follows it."""
        if self.at > now + MOST_AHEAD_S:
            self.at, self.was_ahead = now, True

    @property
    def who(self) -> Who:
        return self.people[0]

    @property
    def is_line(self) -> bool:
        return self.type in ("chat", "action")


@dataclass(slots=True)
class Arrival:
    """The start of a visit."""

    event_id: str | None
    npc_id: str
    id: str
    name: str
    first_meeting: bool
    visits: int
    away_s: float | None
    greet: bool


@dataclass(slots=True)
class Outcome:
    accepted: int = 0
    duplicates: int = 0
    arrivals: list[Arrival] = field(default_factory=list)


class EventReceipt(NamedTuple):
    """What is kept of an event that has an id, so that a resent one gets the same answer."""

    turn: int | None
    arrivals: list[Arrival]
