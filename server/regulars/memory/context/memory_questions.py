"""Recognises questions about the memory itself, such as "who was with me?", however they are spelt.

Each word is reduced to the idea that it stands for, and a question is known by the ideas that it combines. A wrong
guess costs little, because every kind of memory question gets the greeting's page and adds only a few rows to it.
"""

import re
from collections.abc import Collection
from enum import Flag, auto
from itertools import groupby
from typing import NamedTuple

from regulars.memory.languages import entries, tables
from regulars.memory.small_talk import content
from regulars.memory.text import corrected, opening, words

LONGEST_READ = 300


class Asked(Flag):
    NOTHING = 0
    IDENTITY = auto()  # "do you remember me?"
    LAST_TALK = auto()  # "what did we talk about?"
    COMPANY = auto()  # "who was with me?"
    PROMISES = auto()  # "what did u promise me"
    FIRST_MEETING = auto()  # "when did we first meet?"
    VISITS = auto()  # "how often have i been here?"


class MemoryQuestion(NamedTuple):
    asked: Asked = Asked.NOTHING
    has_topic: bool = True  # Whether it also names something to search for, as "what did i say about the bridge" does.


_TABLES = tables("memory_questions").values()
_IDEAS_OF: dict[str, set[str]] = {}
for _idea, _words in (each for table in _TABLES for each in table.get("ideas", {}).items()):
    for _word in _words.split():
        _IDEAS_OF.setdefault(_word, set()).add(_idea)

# A typo seldom changes the first letter.
_BY_INITIAL = {initial: set(group) for initial, group in groupby(sorted(_IDEAS_OF), lambda word: word[0])}
_WORTH_A_SEARCH = {word for word, ideas in _IDEAS_OF.items() if ideas & {"promise", "task"}}
_WORTH_A_SEARCH.update(entries("memory_questions", "worth_a_search"))
_PHRASES = [
    (re.compile(rf"\b(?:{pattern})\b"), plain) for table in _TABLES for pattern, plain in table.get("phrases", ())
]
# Scripts without spaces have no words to look up.
_UNSPACED = [
    (re.compile(pattern), asked)
    for name, asked in Asked.__members__.items()
    for pattern in entries("memory_questions", name.lower())
]

# A question is of a kind if it has all the ideas of one row. "a|b" is either. "bare" means that it has no other
# words that matter, and "spare" at most one.
_RULES = [
    (asked, [frozenset(each.split("|")) for each in rule.split()])
    for asked, rules in {
        Asked.IDENTITY: [
            "know_me",
            "bare remember",
            "bare know me|we",
            "bare me am",
            "bare talk about me",
            "bare meet me|we",
        ],
        Asked.LAST_TALK: [
            "me|we|you talk|talked|do|here|meet last",
            "bare last time|talk|talked|do",
            "spare what last time",
            "bare me|we|you talk|do past|remember what",
            "spare talked",
            "spare me|you were talk",
            "we talk past",
            "left_off",
        ],
        Asked.COMPANY: [
            "who with me|we past|last|here",
            "spare who with last",
            "bare who with me|we|past",
            "bare who here past|last",
            "what name me were with",
            "bare me with past|last|been",
            "me alone past|last",
            "spare were with me|we",
        ],
        Asked.PROMISES: [
            "promise me|we|you",
            "bare promise",
            "spare task me|we past|still",
            "bare task we",
            "spare talk will me|you past",
        ],
        Asked.FIRST_MEETING: [
            "bare first me|we|you|meet|time|talk",
            "spare first me past",
            "first we meet|talk|time",
            "first me meet you",
            "spare when|how|where|time meet we past",
            "bare when meet we",
            "bare when|how|where meet me you past",
            "bare when start|know|know_me me|we|you",
            "bare when me here been",
        ],
        Asked.VISITS: [
            "bare often me|we|time",
            "often me|we time here|meet|talk",
            "bare me|we here|meet last|been|first",
            "bare when me|we here|meet|last|been",
            "bare me here past",
        ],
    }.items()
    for rule in rules
]


def memory_question(text: str, names: Collection[str] = ()) -> MemoryQuestion:
    """Tell what a line asks about the memory. `names` are those by which the NPC may be addressed."""
    address = set[str]().union(*map(words, names)) - _IDEAS_OF.keys()  # "Who" is no address, even to Doctor Who.
    typed = words(opening(text, LONGEST_READ))
    spelt = [corrected(word, _BY_INITIAL.get(word[0], ())) for word in typed if word not in address]
    said = " ".join(spelt)
    for pattern, replacement in _PHRASES:
        said = pattern.sub(replacement, said)
    distinct = set(said.split())
    ideas = set[str]().union(*(_IDEAS_OF.get(word, ()) for word in distinct))
    others = sum(bool(content(word)) for word in distinct - _IDEAS_OF.keys())
    ideas.update(("bare", "spare")[others:])
    asked = Asked.NOTHING
    for kind, rule in _RULES:
        if not any(map(ideas.isdisjoint, rule)):
            asked |= kind
    for pattern, kind in _UNSPACED if not said.isascii() else ():
        if pattern.search(said):
            asked |= kind
    return MemoryQuestion(asked, bool(others) or not _WORTH_A_SEARCH.isdisjoint(spelt))
