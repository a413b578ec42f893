"""Deeds that several players did together."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from regulars.memory.audience import Hearing
from regulars.memory.journal import Line
from regulars.memory.participants import is_player

MOST_DOERS = 100
SAME_DEED_S = 5.0
MOST_DEEDS = 5
LONGEST_DEED = 400


@dataclass(frozen=True, slots=True)
class SharedDeed:
    """As one of its doers knows it."""

    text: str
    at: float
    others: dict[str, str]  # The other doers' names, by id.
    hearings: tuple[Hearing, ...]


def alike(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Group the actions that are one deed: the same text from several players of a group, within a few seconds."""
    latest: dict[object, list[Line]] = {}
    for line in sorted((each for each in lines if each.type == "action"), key=lambda each: (each.at, each.turn)):
        if line.others or line.hearing.private_to is not None or not is_player(line.speaker):
            yield [line]
            continue
        key = line.server, line.text, line.to, line.hearing.left_out
        deed = latest.setdefault(key, [])
        if deed and (line.at - deed[0].at > SAME_DEED_S or any(each.speaker == line.speaker for each in deed)):
            yield deed
            deed = latest[key] = []
        deed.append(line)
    yield from latest.values()


def doers_of(deed: Sequence[Line]) -> dict[str, str]:
    """Give the doers' names, by id."""
    return {id: name for line in deed for id, name in ((line.speaker, line.name), *line.others)}


def shared_by(player: str, lines: Iterable[Line]) -> Iterator[SharedDeed]:
    """Yield the deeds among these lines that the player did with others."""
    for deed in alike(lines):
        others = doers_of(deed)
        if others.pop(player, None) is not None and others:
            yield SharedDeed(as_deed(deed[0].text), deed[0].at, others, (deed[0].hearing,))


def as_deed(text: str) -> str:
    """Return an action's text on one line, and cut short if it is long."""
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_DEED else textwrap.wrap(text, LONGEST_DEED - 1)[0] + "…"


def told_once(lines: list[Line]) -> list[Line]:
    """Replace the lines of each deed by its first, which then names all the doers. The order stays."""
    shared = [deed for deed in alike(lines) if len(deed) > 1]
    if not shared:
        return lines
    whole = {deed[0].ref: replace(deed[0], others=tuple(doers_of(deed[1:]).items())) for deed in shared}
    repeats = {line.ref for deed in shared for line in deed[1:]}
    return [whole.get(line.ref, line) for line in lines if line.ref not in repeats]
