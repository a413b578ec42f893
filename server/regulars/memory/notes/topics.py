"""What a line is about, as short noun phrases: "the ferry", "rope". It uses word lists, not a parser."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from regulars.memory.personal_data import MARK
from regulars.memory.small_talk import content, is_passing
from regulars.memory.text import asks, speaks_of_self, terms, words

MOST_WORDS, SHORTEST, LONGEST = 3, 3, 40

_TOKEN = re.compile(r"[^\W\d_][\w'’-]*|\d+|[^\w\s]")
# Words that a noun phrase follows, each with the word that stands before the topic.
_OPENERS = {
    word: article
    for article, spellings in (
        ("", "a an some any about abt for of at in on with from more many new another"),
        ("", "el los las un una mi o os uma meu minha le les une mon der das ein eine mein meine"),
        ("the ", "the this that these those his her their"),
        ("their ", "my our"),
        ("your ", "your ur"),
    )
    for word in spellings.split()
}
_TAKE_AN_OBJECT = frozenset(
    terms("""
    sell buy find need want got get like love hate bring catch make build craft trade fight kill beat hunt collect eat
    cook grow mine lose steal see fix mend carry play visit explore
    """)
)
# Words that end a noun phrase, and are no topic alone: common verbs, and words of time, manner and amount.
_ENDERS = _TAKE_AN_OBJECT.union(
    terms("""
    run lie fall open close break take give keep leave stay seem feel work start stop end hide tell ask try put help
    happen live stand sit hold turn move pay cost win hear show call use wait mean lift arrive die send meet walk
    today tonight tomorrow yesterday soon later already still yet ever never always often sometimes anymore ago back
    away around near behind under inside outside across past through until since before without down next last first
    time day week month year minute hour second moment while bit little few couple kind sort rest whole same
    every each most less least enough else actually probably literally pretty kinda super even almost something
    anything nothing everything somewhere anywhere real idea reason fact point two three four five six seven ten
    towards further beyond half quarter side life shes hes theyre noob idiot loser
    """)
)
_ADJECTIVES = frozenset(
    terms("""
    old big small bad best worst long hard easy free far high low huge tiny dark cold hot late ready safe full empty
    closed dead alive true wrong better worse cheap expensive weird funny scary strong weak fast slow close near
    """)
)


class Topic(NamedTuple):
    key: str  # The stem of its last word, so that "rope" and "some ropes" count as one.
    phrase: str


class _TopicWord(NamedTuple):
    stem: str  # Empty for a word that cannot be part of a topic.
    is_adjective: bool
    opens: str | None  # If a noun phrase may follow: what stands before its topic.


@lru_cache(maxsize=1024)  # The same few lines are read for one context after another.
def topics_of(text: str) -> tuple[Topic, ...]:
    """Of a short text, in order of appearance, each once."""
    found: dict[str, Topic] = {}
    for article, phrase in _phrases(_TOKEN.findall(text)):
        while phrase and _word(phrase[-1]).is_adjective:
            phrase.pop()
        if SHORTEST <= len(name := " ".join(phrase)) <= LONGEST:
            key = _word(phrase[-1]).stem
            found.setdefault(key, Topic(key, article + name))
    return tuple(found.values())


def is_worth_retelling(text: str) -> bool:
    """Of a line that gave no fact. What such a line says of its speaker alone has been judged not to last."""
    if MARK in text or is_passing(said := words(text)):
        return False
    if asks(text) or not speaks_of_self(said):
        return True
    return any(not each.phrase.startswith(_OPENERS["my"]) for each in topics_of(text))


def _phrases(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    article: str | None = None  # None outside a noun phrase.
    phrase: list[str] = []
    for previous, token in zip([".", *tokens], [*tokens, "."], strict=True):
        word = _word(token)
        is_name = token.istitle() and previous.isalnum()
        if word.stem and (article is not None or is_name) and not (phrase and _is_complete(phrase, token)):
            phrase.append(token)
            article = article or ""
            continue
        if phrase:
            yield article or "", phrase
        article, phrase = word.opens, []


def _is_complete(phrase: list[str], following: str) -> bool:
    """It is long enough, or a verb has begun: "the ferry running", "wolves howl"."""
    plural = phrase[-1].endswith("s") and not phrase[-1].endswith("'s")
    return len(phrase) == MOST_WORDS or plural or following.endswith(("ed", "ing"))


@lru_cache(maxsize=8192)
def _word(token: str) -> _TopicWord:
    word, stems = token.lower(), terms(token)
    takes_object = token.isdigit() or not _TAKE_AN_OBJECT.isdisjoint(stems)
    may_be_part = word not in _OPENERS and word[0].isalpha() and not word.endswith(("ly", "n't"))
    stem = stems[-1] if may_be_part and (meant := content(word)) and stems and meant.isdisjoint(_ENDERS) else ""
    return _TopicWord(stem, _ADJECTIVES.issuperset(stems), _OPENERS.get(word, "" if takes_object else None))
