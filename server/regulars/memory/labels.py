"""How names, players' text and times are written in a prompt."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from regulars.memory.participants import NPC_PREFIX, as_participant, is_player
from regulars.memory.text import fold

LONGEST_NAME = 40
ITSELF = "You"

_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_HIDDEN = re.compile("[\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")  # Direction overrides, invisible tags.
_MARKUP = re.compile(r"[:：꞉∶#＃*()（）\[\]<>|]|^[\s\-–—•]+")
_SPANS = (("year", 365 * 86_400), ("month", 30 * 86_400), ("day", 86_400), ("hour", 3600), ("minute", 60))
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def flatten(text: str, joint: str = " ") -> str:
    """Return the text as one row, so that no part of it can start a row of its own."""
    return text if text.isprintable() else _HIDDEN.sub("", _BREAKS.sub(joint, text.strip()))


class Labels:
    """Gives each participant one name that is theirs alone, holds no markup and is not their id."""

    def __init__(self, npc: str, npc_name: str) -> None:
        self._given = {as_participant(npc): ITSELF}
        self._uses = Counter({fold(ITSELF), fold(npc_name)})

    def of(self, participant: str, name: str | None = None) -> str:
        """Return a participant's label.

        The first name given for a participant stays, so give those present their current names first.
        """
        if participant not in self._given:
            label = _plain(participant, name or "")
            self._uses[key := fold(label)] += 1
            self._given[participant] = label if self._uses[key] == 1 else f"{label} ({self._uses[key]})"
        return self._given[participant]

    def known(self, participant: str) -> str | None:
        return self._given.get(participant)


def _plain(participant: str, name: str) -> str:
    if name in ("", participant):
        name = "" if is_player(participant) else participant.removeprefix(NPC_PREFIX)
    return without_markup(name)[:LONGEST_NAME].rstrip() or "Someone"


def without_markup(name: str) -> str:
    return " ".join(_MARKUP.sub("", _MARKUP.sub(" ", flatten(name))).split())


def day_of(at: float) -> str:
    """Return the UTC day, in English whatever the machine's locale."""
    try:
        day = _EPOCH + timedelta(days=at // 86_400)
    except OverflowError:
        return "an unknown day"
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def days_of(first: float, last: float) -> str:
    return " to ".join(dict.fromkeys([day_of(first), day_of(last)]))


def listed(items: Sequence[str]) -> str:
    """Join items as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def span_of(seconds: float) -> str:
    for unit, length in _SPANS:
        if count := int(max(seconds, 0) // length):
            return f"{count} {unit}{'s' if count > 1 else ''}"
    return "a moment"
