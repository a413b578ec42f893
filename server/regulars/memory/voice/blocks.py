"""The two blocks that Regulars keeps in a Letta agent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from regulars.memory.voice.exposure import Exposure

STATUS, GROUP_MEMORY = "regulars_status", "regulars_group_memory"
DESCRIPTIONS = {
    STATUS: "Where you are, and who is in front of you. Regulars keeps it up to date.",
    GROUP_MEMORY: "What you remember that those in front of you may be told. Regulars keeps it up to date.",
}
LIMIT = 4000
NOTHING_PERSONAL = "Nothing is kept here for now. Go by what each message tells you."

Mode = Literal["one_server", "following", "several_servers", "no_server", "no_blocks"]


@dataclass(frozen=True, slots=True)
class Contents:
    values: dict[str, str] = field(default_factory=lambda: dict.fromkeys(DESCRIPTIONS, NOTHING_PERSONAL))
    exposure: Exposure = field(default_factory=Exposure)


def mode_of(live_servers: Sequence[str], linked_to_one: bool) -> Mode:
    if len(live_servers) == 1:
        return "one_server" if linked_to_one else "following"
    return "several_servers" if live_servers else "no_server"
