"""Finds the personal data in one text."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from regulars.memory.personal_data import wordings
from regulars.memory.personal_data.ages import AGES
from regulars.memory.personal_data.contacts import EMAILS, HANDLES, PASSWORDS, PHONES
from regulars.memory.personal_data.names import NAMES
from regulars.memory.personal_data.patterns import Kind, Rule, Words, keys_in, plain, span_of
from regulars.memory.personal_data.places import ADDRESSES, SCHOOLS
from regulars.memory.personal_data.unspaced import WITHOUT_SPACES

MARK = "[redacted]"

# An NPC's own age and address are fiction, and so is an address in what the game wrote.
Author = Literal["player", "npc", "game"]

RULES = (*AGES, *PHONES, *EMAILS, *HANDLES, *PASSWORDS, *NAMES, *ADDRESSES, *SCHOOLS, *WITHOUT_SPACES)
LONGEST_CACHED = 400

_FIRST_PERSON = Words(wordings.FIRST_PERSON).phrases
_BY_KEY: defaultdict[str, list[int]] = defaultdict(list)
for _number, _rule in enumerate(RULES):
    for _key in _rule.needs[0]:
        _BY_KEY[_key].append(_number)


class Datum(NamedTuple):
    start: int
    end: int
    kind: Kind


def compile_rules() -> None:
    """For a service that is starting. A rule is otherwise compiled at its first use, while every request waits."""
    for rule in RULES:
        _ = rule.compiled


def find(text: str, author: Author = "player") -> tuple[Datum, ...]:
    # The same lines and notes are read for one context after another.
    return (_find_long if len(text) > LONGEST_CACHED else _find_cached)(text, author)


def _find(text: str, author: Author) -> tuple[Datum, ...]:
    plain_text = plain(text)
    keys = keys_in(plain_text)
    candidates = (RULES[number] for number in {number for key in _BY_KEY.keys() & keys for number in _BY_KEY[key]})
    rules = (rule for rule in candidates if not any(map(keys.isdisjoint, rule.needs)))
    return tuple(sorted(datum for rule in rules for datum in _found_by(rule, plain_text, author)))


_find_cached, _find_long = lru_cache(maxsize=2048)(_find), lru_cache(maxsize=256)(_find)


def _found_by(rule: Rule, plain_text: str, author: Author) -> Iterable[Datum]:
    if rule.bare and author != "player":
        return
    for match in rule.matches(plain_text):
        start, end = span_of(match)
        lead_in = plain_text[max(match.start() - 4, 0) : start] if start > match.start() else ""
        if author != "npc" or _FIRST_PERSON.isdisjoint(keys_in(lead_in)):
            yield Datum(start, end, rule.kind)


def without(text: str, data: Iterable[Datum]) -> str:
    """The text with one mark for each datum, or for each run of them that touch."""
    parts, done = list[str](), 0
    for start, end, _ in sorted(data):
        if not parts or text[done:start].strip(" ,-"):
            parts += [text[done:start], MARK]
        done = max(done, end)
    return "".join([*parts, text[done:]])
