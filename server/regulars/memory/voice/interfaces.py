"""What Regulars asks of whatever speaks for an NPC: a model, or Letta in either of its forms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Skip = Literal[
    "no_voice",
    "own_line",
    "speaker_left",
    "other_server",
    "npc_loop",
    "rate_limited",
    "over_budget",
    "timeout",
    "unavailable",
    "misconfigured",
    "no_answer",
    "erased",
]
Form = Literal["api", "app_server"]
OnText = Callable[[str], None]

MOST_TOKENS = 300


class Skipped(Exception):
    """Why an NPC says nothing, or why Letta cannot be used. The message is for logs, so it never quotes chat."""

    def __init__(self, reason: Skip, message: str = "") -> None:
        super().__init__(message or reason)
        self.reason: Skip = reason


class Declined(Skipped):
    """The other side certainly did nothing, and charged nothing."""

    def __init__(self, reason: Skip, message: str, retry_after_s: float = 0) -> None:
        super().__init__(reason, message)
        self.retry_after_s = retry_after_s


class Gone(Declined):
    """Letta does not have something that it once had."""

    def __init__(self, what: Literal["agent", "conversation", "block"], name: str) -> None:
        super().__init__("misconfigured", f"Letta has no {what} {name}.")
        self.what = what


def refusal(who: str, status: int, retry_after_s: float, key_setting: str) -> Skipped:
    """What an HTTP error means. Its body is left out, because it can quote the request."""
    if status in (401, 403):
        return Declined("misconfigured", f"{who} refused the key (HTTP {status}). Check {key_setting}.")
    if status == 402:
        return Declined("misconfigured", f"{who} wants payment (HTTP 402). Check the account's credit.")
    if status in (409, 429, 503, 529):
        return Declined("unavailable", f"{who} is busy (HTTP {status}).", retry_after_s)
    if status < 500 and status != 408:
        return Declined("misconfigured", f"{who} refused the request (HTTP {status}). Check its address and the model.")
    return Skipped("unavailable", f"{who} failed (HTTP {status}).")


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    saw_more: bool = False  # Whether the voice knew more of the players than its message told: a history, or blocks.


class Model(Protocol):
    async def say(self, system: str, message: str, on_text: OnText) -> str: ...

    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Findings:
    """What a look at Letta, or at one of its agents, found."""

    name: str
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Block:
    id: str
    label: str
    value: str
    read_only: bool


class Letta(Protocol):
    """What both forms can do. Each call has a time limit, and raises nothing but `Skipped`."""

    @property
    def form(self) -> Form: ...

    async def inspect(self) -> Findings: ...

    async def inspect_agent(self, agent: str) -> Findings: ...

    async def create_agent(self, name: str, model: str, system: str) -> str: ...

    async def update_agent(self, agent: str, model: str, system: str) -> None: ...

    async def open_conversation(self, agent: str, title: str) -> str: ...

    async def discard_conversation(self, conversation: str) -> None:
        """Deletes it where Letta allows that, and otherwise archives it."""

    async def say(self, agent: str, conversation: str, message: str, on_text: OnText) -> str: ...

    async def close(self) -> None: ...


class Blocks(Protocol):
    """What only the Letta API can do."""

    async def read_blocks(self, agent: str) -> Sequence[Block]: ...

    async def add_block(self, agent: str, label: str, description: str, limit: int) -> Block:
        """Attaches an empty block, so that one left behind by a failure holds nothing."""

    async def write_block(self, block: str, value: str, limit: int) -> None: ...

    async def remove_block(self, agent: str, block: str) -> None: ...

    async def recompile(self, conversation: str) -> None: ...

    async def recompile_others(self, agent: str) -> None:
        """Brings the blocks up to date in the conversations that Regulars did not open."""

    async def announce(self, conversation: str, message: str) -> None: ...
