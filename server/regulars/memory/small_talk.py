"""What is left of a line without its small talk."""

import re

from regulars.memory.text import terms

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
    terms("brb afk gtg g2g lag laggy fps ping wifi pc internet battery disconnected reconnect glitching bored sneezed")
)
_SHORT = 6  # Terms.
_LAUGHTER = re.compile(r"(?:[hj][aeio]){2,}h?|a(?:ha)+h?|l+(?:o+l+)+|(?:wk)+|(?:rs)+|[ха]+|[5ㅋᄏw]+|\W+")


def content(text: str) -> frozenset[str]:
    """The terms that carry meaning."""
    return frozenset(term for term in terms(text) if term not in _CHATTER and not _LAUGHTER.fullmatch(term))


def is_passing(text: str) -> bool:
    found = terms(text)
    return len(found) <= _SHORT and not _PASSING.isdisjoint(found)
