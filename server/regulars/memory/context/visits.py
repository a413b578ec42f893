"""A player's earlier visits: their own thread of the talk, and who was with them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from regulars.memory.journal import Line
from regulars.memory.languages import any_of, entries
from regulars.memory.participants import is_player
from regulars.memory.small_talk import content_of, is_passing
from regulars.memory.text import asks, name_terms, opening, terms, words

# Participants, counting the NPC. In a group this small, a line next to the player's is part of their talk.
SMALL_COMPANY = 4
SAME_VISIT_S = 1800  # Stepping away for less than this, on one server, does not begin another visit in the story.
MOST_EVENTS = 2  # Actions of others, in one visit, that did not concern the player.
LONGEST_READ = 200  # Characters of a line, to tell whether it is small talk and whom it names.
_SENTENCE = 3  # Words.
_OF_REMEMBERING = frozenset(terms(" ".join(entries("small_talk", "remembering"))))
_RETRACTING = frozenset(entries("small_talk", "retracting"))
_YES_OR_NO = re.compile(any_of("small_talk", "yes_or_no"))


class _Worth(Enum):
    NONE = auto()
    AS_AN_ANSWER = auto()  # "yes" or "no".
    IN_A_TALK = auto()  # A word or two.
    AS_A_RETRACTION = auto()  # "jk". Without it, the line before would read as meant.
    AS_A_QUESTION = auto()  # A whole sentence of small talk.
    TELLING = auto()


@dataclass(frozen=True, slots=True)
class PastVisit:
    player: str
    lines: Sequence[Line]  # Oldest first. It may hold lines that did not concern the player.
    outdated: frozenset[int] = frozenset()  # The refs of lines that told a fact which no longer holds.
    first: bool = False  # Read as their first visit, and not as one of their latest.

    @property
    def at(self) -> float:
        return self.lines[-1].at

    @property
    def setting(self) -> list[Line]:
        """Return the lines that show where it was and who was there: in a crowd the player's own, and no whispers."""
        aloud = [line for line in self.lines if line.hearing.private_to is None] or list(self.lines)
        own = [line for line in aloud if line.speaker == self.player]
        return own if own and len(aloud[-1].hearing.audience) > SMALL_COMPANY else [*own, aloud[-1]]

    def company(self) -> list[str]:
        """Return the others who were there, the NPC included: first those who spoke, then those who stayed longest."""
        heard = Counter(each for audience in {line.hearing.audience for line in self.setting} for each in audience)
        spoke = Counter(line.speaker for line in self.lines)
        return sorted(heard.keys() - {self.player}, key=lambda each: (-spoke[each], -heard[each], each))

    def thread(self, name: str, npc: str, npc_name: str) -> list[Line]:
        """Return what the player said and did, what was said to them or of them, and events. Small talk is left out."""
        called = name_terms(name)
        address = called | name_terms(npc_name) | _OF_REMEMBERING
        lines = [line for line in self.lines if line.ref not in self.outdated]
        readings = [_read(opening(line.text, LONGEST_READ), address) for line in lines]
        worths = [
            _Worth.TELLING if line.type == "action" else each[0] for line, each in zip(lines, readings, strict=True)
        ]
        own = {at for at, line in enumerate(lines) if line.speaker == self.player and _counts(lines, worths, at)}
        own_turns, kept, events = {lines[at].turn for at in own}, set(own), []
        for at, line in enumerate(lines):
            if line.speaker == self.player:
                continue
            if line.to == self.player or not called.isdisjoint(readings[at][1]):
                # The NPC's greeting alone is not a talk.
                concerns = line.speaker != npc or bool(own) or line.type == "action"
            else:
                concerns = line.to is None and _is_beside(line, own_turns, npc)
            if concerns and _counts(lines, worths, at):
                kept.add(at)
            elif line.type == "action":
                events.append(at)
        # Alone under a visit's heading, what strangers did would read as the player's own story.
        events = [at for at in events if kept or lines[at].milestone or self.player in dict(lines[at].others)]
        kept.update(sorted(events, key=lambda at: lines[at].milestone)[-MOST_EVENTS:])
        once = {(lines[at].speaker, lines[at].text): at for at in sorted(kept)}
        return [lines[at] for at in sorted(once.values())]


def _read(text: str, address: frozenset[str]) -> tuple[_Worth, frozenset[str]]:
    """Return a line's worth, in which the terms of `address` do not count, and its terms."""
    meant = content_of(said := words(text))
    return _worth(text, said, meant - address), meant


def _worth(text: str, said: Sequence[str], meant: frozenset[str]) -> _Worth:
    if not said or is_passing(said):
        return _Worth.NONE
    if len(said) < _SENTENCE and not _RETRACTING.isdisjoint(said):
        return _Worth.AS_A_RETRACTION
    if len(meant) > 1 or (meant and (len(said) >= _SENTENCE or asks(text))):
        return _Worth.TELLING
    if meant:
        return _Worth.IN_A_TALK
    if _YES_OR_NO.fullmatch(said[0]):
        return _Worth.AS_AN_ANSWER
    return _Worth.AS_A_QUESTION if len(said) >= _SENTENCE else _Worth.NONE


def _counts(lines: Sequence[Line], worths: Sequence[_Worth], at: int) -> bool:
    """Tell whether a line is worth telling. A slight one is if it answers a telling line, or got a telling answer."""

    def is_telling(other: int) -> bool:
        return 0 <= other < len(lines) and worths[other] is _Worth.TELLING and lines[other].speaker != lines[at].speaker

    if worths[at] is _Worth.AS_AN_ANSWER:
        return is_telling(at - 1) and asks(lines[at - 1].text)
    if worths[at] is _Worth.AS_A_RETRACTION:
        return any(worths[each] is _Worth.TELLING and not is_telling(each) for each in range(max(at - 2, 0), at))
    if worths[at] is _Worth.IN_A_TALK:
        near = [each for each in (at - 1, at + 1) if is_telling(each)]
        with_the_npc = any(is_player(lines[each].speaker) != is_player(lines[at].speaker) for each in near)
        return with_the_npc or (at - 1 in near and asks(lines[at - 1].text))
    if worths[at] is _Worth.AS_A_QUESTION:
        return is_player(lines[at].speaker) and is_telling(at + 1)
    return worths[at] is _Worth.TELLING


def _is_beside(line: Line, own_turns: set[int], npc: str) -> bool:
    if line.speaker == npc:
        return not own_turns.isdisjoint((line.turn - 2, line.turn - 1, line.turn + 1))
    small = len(line.hearing.audience | {npc}) <= SMALL_COMPANY
    return small and not own_turns.isdisjoint((line.turn - 1, line.turn + 1))


def joined(stays: Iterable[PastVisit]) -> list[PastVisit]:
    """Join stays that followed closely on one another into visits. They are given and returned newest first."""
    visits: list[PastVisit] = []
    for stay in stays:
        later = visits[-1] if visits else None
        if (
            later
            and (later.player, later.first, later.lines[0].server) == (stay.player, stay.first, stay.lines[0].server)
            and later.lines[0].at - stay.at < SAME_VISIT_S
        ):
            visits[-1] = replace(later, lines=[*stay.lines, *later.lines], outdated=stay.outdated | later.outdated)
        else:
            visits.append(stay)
    return visits
