"""What is left of a line without its small talk."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from regulars.memory.text import LONGEST_WORD, terms, terms_of, words

LONGEST_READ = 1000  # Characters of one line. The rest stays searchable.

_CHATTER = frozenset(
    terms("""
    hi hii hello helo hiya heya howdy yo sup wassup bye goodbye cya see later night good morning evening gn welcome back
    thanks thank thx ty tysm np sorry sry please yes yea yep yup no nope nah sure fine cool nice great wow omg oof rip
    bruh bro dude guys man gg ez wp brb afk gtg g2g idk idc ikr btw tbh imo fr ngl rn jk rofl xd uwu hmm hm huh ah aw
    eh k kk alright right well wait really like go get got know think mean guess thing stuff anyone everyone someone
    lot much maybe now one way let come look say want need
    hola adios gracias vale si oi ola tchau obrigado sim nao salut bonjour merci oui non mdr hallo danke ja nein
    halo makasih привет пока спасибо да нет ок лол 你好 谢谢 再见 哈哈 こんにちは ありがとう 안녕 안녕하세요 สวัสดี
    """)
)
# A short line with one of these is about the player's computer or their leaving it, and is stale within minutes.
_PASSING = frozenset(
    words("""
    brb afk gtg g2g lag lags laggy lagging fps ping wifi pc internet battery disconnected reconnect glitching bored
    sneezed
    """)
)
_SHORT = 10  # Words.
_LAUGHTER = re.compile(r"(?:[hj][aeio]){2,}h?|a(?:ha)+h?|l+(?:o+l+)+|(?:wk)+|(?:rs)+|[ха]+|[5ㅋᄏw]+|\W+")


def content(text: str) -> frozenset[str]:
    """The terms that carry meaning."""
    return content_of(words(text))


def content_of(said: Iterable[str]) -> frozenset[str]:
    """`said` is the result of `words`."""
    return frozenset(
        chain.from_iterable(_meant(word) if len(word) <= LONGEST_WORD else _meaning(word) for word in said)
    )


def is_passing(said: Sequence[str]) -> bool:
    """`said` is the result of `words`."""
    return len(said) <= _SHORT and not _PASSING.isdisjoint(said)


def _meaning(word: str) -> tuple[str, ...]:
    return tuple(term for term in terms_of(word) if term not in _CHATTER and not _LAUGHTER.fullmatch(term))


_meant = lru_cache(maxsize=16_384)(_meaning)
