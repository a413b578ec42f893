"""What a line is about, as short noun phrases: "the ferry", "rope". It uses word lists, not a parser."""

import re
from collections.abc import Iterator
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


def topics_of(text: str) -> list[Topic]:
    """In order of appearance, each once."""
    found: dict[str, Topic] = {}
    for article, phrase in _phrases(_TOKEN.findall(text)):
        while phrase and _ADJECTIVES.issuperset(terms(phrase[-1])):
            phrase.pop()
        if SHORTEST <= len(name := " ".join(phrase)) <= LONGEST:
            key = terms(phrase[-1])[-1]
            found.setdefault(key, Topic(key, article + name))
    return list(found.values())


def is_worth_retelling(text: str) -> bool:
    """Of a line that gave no fact. What such a line says of its speaker alone has been judged not to last."""
    if MARK in text or is_passing(text):
        return False
    outward = (not each.phrase.startswith(_OPENERS["my"]) for each in topics_of(text))
    return asks(text) or not speaks_of_self(words(text)) or any(outward)


def _phrases(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    article: str | None = None  # None outside a noun phrase.
    phrase: list[str] = []
    for previous, token in zip([".", *tokens], [*tokens, "."], strict=True):
        word = token.lower()
        is_name = token.istitle() and previous.isalnum()
        if word not in _OPENERS and _can_go_on(phrase, word) and (article is not None or is_name):
            phrase.append(token)
            article = article or ""
            continue
        if phrase:
            yield article or "", phrase
        takes_object = token.isdigit() or not _TAKE_AN_OBJECT.isdisjoint(terms(word))
        article, phrase = _OPENERS.get(word, "" if takes_object else None), []


def _can_go_on(phrase: list[str], word: str) -> bool:
    if len(phrase) == MOST_WORDS or not word[0].isalpha() or word.endswith(("ly", "n't")):
        return False
    if phrase and (word.endswith(("ed", "ing")) or (phrase[-1].endswith("s") and not phrase[-1].endswith("'s"))):
        return False  # A verb has begun: "the ferry running", "wolves howl".
    return bool(meant := content(word)) and meant.isdisjoint(_ENDERS)
