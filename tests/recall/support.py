"""Lines, notes and situations for the tests of the pure parts."""

import itertools

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.context.situation import Situation, Visitor
from regulars.memory.journal import Line
from regulars.memory.notes.note import Note
from regulars.memory.participants import Person

NOW, DAY = 1_750_000_000, 86_400  # Sunday 15 June 2025, 15:06 UTC.
NAMES = {"2001": "Mira", "2002": "otto_77", "2003": "Zoë", "npc:goldie": "Goldie"}
MIRA, OTTO, ZOE, GOLDIE = NAMES

_numbers = itertools.count(1)


def line(text, speaker=MIRA, heard=(MIRA, OTTO), private_to=None, **fields):
    """Each line takes the next turn."""
    number = next(_numbers)
    usual = {"server": "a", "turn": number, "scene": 1, "at": NOW, "name": NAMES.get(speaker, "Sam")}
    hearing = Hearing(frozenset(heard), private_to)
    return Line(ref=number, id=f"line-{number}", speaker=speaker, text=text, hearing=hearing, **usual | fields)


def note(text, kind="participant", subject=MIRA, heard=(MIRA, OTTO), private_to=None, **fields):
    number = next(_numbers)
    hearings = (Hearing(frozenset(heard), private_to),) if heard else ()
    usual = {"at": NOW - DAY, "matter": f"matter-{number}", "id": number, "run": 1}
    return Note(kind=kind, text=text, subject=subject, hearings=hearings, **usual | fields)


def lore(text):
    return note(text, "lore", None, heard=())


def visitor(id, name=None, visits=1, away_s=None, appearance=None):
    return Visitor(Person(id, name or NAMES[id], int(id), NOW, visits, appearance=appearance), away_s)


def situation(*present, discretion="witnessed", **status):
    visitors = [visitor(each) if isinstance(each, str) else each for each in present]
    listeners = Listeners.of((each.person.id for each in visitors), discretion)
    return Situation("goldie", "Goldie", listeners, NOW, visitors, status)
