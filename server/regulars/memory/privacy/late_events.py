"""Keeps an erased player out of events from before the erasure, which a game's queue or a replay delivers after it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from regulars.memory.audience import EVERYONE_ELSE
from regulars.memory.events import Event
from regulars.memory.participants import as_participant, is_player
from regulars.memory.privacy.entries import Eraser
from regulars.memory.privacy.mentions import Mentions, name_key
from regulars.memory.privacy.phrasing import is_only_about_its_speaker

LONGEST_QUEUED_S = 30 * 86_400


class Erasure(NamedTuple):
    at: float
    last_seen: float | None = None  # When an NPC last saw the player, by the game's clock.

    def covers(self, at: float) -> bool:
        """Tell whether an event with this time happened before the erasure.

        A game's clock may run years behind, as in a test. An event after the last sighting is then a new visit.
        """
        return at < self.at and (self.last_seen is None or at <= self.last_seen or at > self.at - LONGEST_QUEUED_S)


def participants_in(event: Event) -> Iterator[str]:
    """Yield everyone whom the event names, and its NPC, which may be an erased player's pet."""
    named = [*(who.id for who in event.people), event.to, event.private_to, *event.left_out]
    named += (as_participant(event.npc), *(event.news.about if event.news else ()))
    return (each for each in named if each and each != EVERYONE_ELSE)


def without_erased(events: Sequence[Event], erasures: Mapping[str, Erasure]) -> list[Event]:
    """Drop the events that an erasure would have deleted, and take the player out of the rest, in place."""
    erasures = dict(erasures)
    for event in events:  # A pet that the service first hears of now goes too.
        if event.type == "npc" and any(
            who.id in erasures and erasures[who.id].covers(event.at) for who in event.people
        ):
            erasures[as_participant(event.npc)] = Erasure(math.inf)
    named = {(who.id, who.name) for event in events for who in event.people if who.name}
    mentions = {player: Mentions(player, [name for id, name in named if id == player]) for player in erasures}
    shared = {name_key(name) for id, name in named if id not in erasures}
    kept = []
    for event in events:
        erased = {player for player, erasure in erasures.items() if erasure.covers(event.at)}
        if erased and _is_theirs(event, erased):
            continue
        for player in erased:
            event.people = tuple(who for who in event.people if who.id != player)
            event.to = None if event.to == player else event.to
            event.left_out = frozenset(EVERYONE_ELSE if each == player else each for each in event.left_out)
            _mask(event, mentions[player], shared)
        kept.append(event)
    return kept


def _mask(event: Event, mentions: Mentions, shared: set[str]) -> None:
    out_of_text = partial(mentions.out_of_text, spared=shared)
    event.text, event.data = out_of_text(event.text), mentions.out_of_data(event.data, shared)
    event.status = Eraser(event.npc, mentions.player, mentions).masked_setting(event.status, shared)
    event.news = event.news and replace(event.news, text=out_of_text(event.news.text))
    if change := event.change:
        values = {key: out_of_text(each) if isinstance(each, str) else each for key, each in change.set.items()}
        quest = change.quest and change.quest._replace(title=change.quest.title and out_of_text(change.quest.title))
        event.change = replace(change, set=values, quest=quest)


def _is_theirs(event: Event, erased: set[str]) -> bool:
    if as_participant(event.npc) in erased:
        return True
    if event.news:
        return not erased.isdisjoint(event.news.about)
    if event.type == "roster" or not event.people:
        return False
    if event.private_to in erased or all(who.id in erased for who in event.people):
        return True
    if event.to not in erased:
        return False
    return not (is_player(event.who.id) and (event.type == "action" or is_only_about_its_speaker(event.text)))
