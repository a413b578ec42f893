"""What the guard knows of words: the lists in `languages/`, and the names, towns and words that libraries hold."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from heapq import nlargest
from importlib import import_module
from importlib.resources import files
from itertools import product

from regulars.memory import languages
from regulars.memory.text import UNSPACED, english_word_list, fold

TOPIC = "personal_data"
UNKNOWN = 36_000  # The rank of every word that is not among the most frequent.
_NOT_WORDS = {"countries", "name_lists"}
_WORD = re.compile(f"[{UNSPACED}]|[^ {UNSPACED}]+")  # In a script without spaces, a character counts as a word.
_PLACE = re.compile(rb"""'en': u?\(?["'](.*?)["'][,)}]""")
_LARGE_TOWN = 8  # Dialling codes.


def key(word: str) -> str:
    return fold(word).replace("'", "")


def spellings(entry: str) -> Iterator[str]:
    slots = [slot.rstrip("?").split("|") + [""] * slot.endswith("?") for slot in key(entry).split("_")]
    return (" ".join(_WORD.findall(" ".join(words))) for words in product(*slots))


@cache
def phrases() -> dict[str, tuple[str, ...]]:
    """Return each phrase's labels. The start of a longer phrase is there too, perhaps with none."""
    found: dict[str, tuple[str, ...]] = {}
    for phrase, label in _labelled():
        if label not in (known := found.get(phrase, ())):
            found[phrase] = (*known, label)
        while phrase := phrase.rpartition(" ")[0]:
            found.setdefault(phrase, ())
    return found


def _labelled() -> Iterator[tuple[str, str]]:
    for table in languages.tables(TOPIC).values():
        for label in sorted(table.keys() - _NOT_WORDS):
            yield from ((phrase, label) for entry in table[label].split() for phrase in spellings(entry))
    yield from ((name, "given_names") for name in people("first_names"))
    yield from ((name, "surnames") for name in people("last_names"))
    yield from ((town, "towns" if codes >= _LARGE_TOWN else "small_towns") for town, codes in towns().items())


@cache
def numbers() -> dict[str, str]:
    """Return the figures for each number in words."""
    lists = (table.get("numbers", "").split() for table in languages.tables(TOPIC).values())
    return {word: str(value) for entries in lists for value, entry in enumerate(entries) for word in spellings(entry)}


def people(part: str) -> list[str]:
    locales = languages.entries(TOPIC, "name_lists")
    lists = (getattr(import_module(f"faker.providers.person.{locale}").Provider, part) for locale in locales)
    return [key(name) for names in lists for name in names]


def towns() -> Counter[str]:
    """Count each place's dialling codes, a measure of its size. Imported, these files would take 100 MB."""
    sources = (file for file in files("phonenumbers").joinpath("geodata").iterdir() if file.name.startswith("data"))
    places = Counter(place for file in sources for place in _PLACE.findall(file.read_bytes()))
    found = Counter[str]()
    for place, codes in places.items():
        for name in re.split(", | - |/", key(place.decode("unicode_escape"))):
            if len(name) > 3:
                found[name.replace("-", " ").replace(".", "")] += codes
    return found


@cache
def ranks() -> dict[str, int]:
    """Return the frequent English words, with 0 for the most frequent."""
    uses: dict[str, int] = json.loads(english_word_list())
    return {key(word): rank for rank, word in reversed(list(enumerate(nlargest(UNKNOWN, uses, key=uses.__getitem__))))}
