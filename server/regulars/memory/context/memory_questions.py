"""Recognises questions about the memory itself, such as "who was with me?", however they are spelt.

Each word is reduced to the idea that it stands for, and a question is known by the ideas that it combines. A wrong
guess costs little, because every kind of memory question gets the greeting's page and adds only a few rows to it.
"""

import re
from collections.abc import Collection
from enum import Flag, auto
from functools import lru_cache
from typing import NamedTuple

from regulars.memory.small_talk import content
from regulars.memory.text import LONGEST_WORD, opening, words

LONGEST_READ = 300
_SHORTEST_MISSPELT = 5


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


_IDEAS = {
    "me": "i im ive id me my myself meh yo mi eu mim je moi ich mich mir aku saya gue я меня мне conmigo comigo",
    "we": "we us our weve eachother nos nosotros gente nous wir uns kita kami мы нас",
    "you": "you u ya yu youve your ur tu te voce vc du kamu ты",
    "remember": """remember remembered remembers rmb rmbr rember member memba membr recall recognize recognise remind
        forget forgot forgotten memory familiar recuerdas acuerdas conoces lembra conhece souviens rappelles
        erinnerst kennst ingat inget kenal помнишь узнаешь""",
    "know": "know kno knw knew learned learnt sabes sabe sais weisst tahu знаешь",
    "talk": """talk talked talking talkin tlk chat chatted chatting chattin discuss discussed discussing speak spoke
        spoken speaking say said saying sayin sed tell told telling ask asked asking mention mentioned conversation
        convo discussion yap yapping yapped topic subject""",
    "talked": """hablamos dije dijiste falamos conversamos conversou falou falei disse parle
        gesprochen geredet gesagt ngobrol bahas говорили обсуждали""",
    "do": "do doing doin done happen happened give gave given bought buy get got went up",
    "past": "did was were had didnt wasnt werent wuz ago said told met",
    "last": """last lst previous previously prev before b4 earlier yesterday yday recently recent latest prior
        ultima pasada passada ayer ontem derniere letztes letzte terakhir kemarin прошлыи вчера""",
    "time": "time times tiem visit visits visited day days night week session vez veces vezes fois mal kali раз",
    "meet": """meet met meeting see saw seen introduced encounter conocimos conhecemos rencontres kennengelernt
        ketemu познакомились встретились""",
    "first": "first 1st frist earliest originally original primera primeira premiere erste ersten pertama впервые",
    "start": "start started begin began since known",
    "who": "who whos whom anyone anybody someone somebody quien quem qui wer siapa кто",
    "with": """with w wit wth wif together along else bring brought tagged beside next friend friends buddy buddies
        group party crew squad company accompanied hanging con com avec mit sama bareng conmigo comigo мнои""",
    "alone": "alone solo",
    "here": "here there around been come came coming comin stop stopped back show showed dropped vine vim",
    "promise": """promise promised promises owe owed owes owing debt debts swore swear vow vowed agree agreed agreement
        supposed sposed unfinished pledged prometiste prometi prometeu promesa promessa debo debes devo deve promis
        versprochen schulde janji обещал обещала должен""",
    "task": "deal quest quests task tasks mission missions errand errands job favor favour word even",
    "will": "would wud will gonna meant",
    "when": "when wen whens long cuando quando quand wann kapan когда",
    "often": "often many lot alot count regular cuantas quantas combien oft berapa сколько",
    "am": "am name soy sou suis bin",
    "about": "about abt bout of sobre",
    "left_off": "leftoff",
    "know_me": "knowme stranger",
    "what": "what whats wat wut wht which remember remind que",
    "how": "how",
    "where": "where",
    "been": "been gone away",
    "were": "were was",
    "still": "still left again any unfinished going",
    "name": "name",
    "": """smth sth ever exactly really actually thing things stuff other one
        anything something everything all hey hi yo lol pls plz btw bro tho right much far became become each""",
}
_IDEAS_OF: dict[str, set[str]] = {}
for _idea, _words in _IDEAS.items():
    for _word in _words.split():
        _IDEAS_OF.setdefault(_word, set()).add(_idea)

# These show the kind of question, but the line that answers it may have them too, on any earlier visit.
_WORTH_A_SEARCH = frozenset(
    words(f"give gave given buy bought name friend friends buddy party crew {_IDEAS['promise']} {_IDEAS['task']}")
)

# Turns of phrase, each with plain words that mean the same.
_PHRASES = [
    (re.compile(rf"\b(?:{pattern})\b"), replacement)
    for pattern, replacement in (
        ("(?:leave|left) (?:it |things )?off|where were we|(?:catch|fill) me (?:up|in)|recap", "leftoff"),
        ("(?:u|you|still) no me", "knowme"),
        ("(?:paid?|pay) (?:u|you|me) back", "owe me"),
        ("(?:other |which |what )(?:ppl|people|players|kids)", "who"),
        ("by myself|on my own", "me alone"),
        ("(?:the )?other day|back then|that day", "last time"),
        ("(?:know|tell|guess|idea|remember) who (?:i am|this is|i m|im)|who am i", "knowme"),
        ("it ?s me|guess who|rings? (?:a|any) bells?", "knowme"),
        ("(?:remember|recall|recognize|recognise|know|forget|forgot|forgotten|miss|missed) (?:about )?me", "knowme"),
        ("(what|who|where|when|how) ?d", r"\1 did"),
        ("i(?: a| )?m new|new here", "i first time here"),
        ("(?:i|you|u) (?:d|ll)|id|youd|ud", "me would"),
        ("(?:want|wanted|ask|asked|told|need|needed) me to|i (?:still )?(?:have|had|need|got) to do", "me supposed"),
        ("be(?:c[oa]me|en) friends", "first meet"),
        ("(?:do ?n ?t|dont|not) know|dunno", "idk"),
    )
]
_STRETCHED = re.compile(r"(.)\1{2,}")
# Scripts without spaces have no words to look up.
_UNSPACED = [
    (re.compile(pattern), asked)
    for pattern, asked in (
        ("[记記]得我[吗嗎么]|认识我|(?:私|僕|俺)(?:のこと|を)覚えて|나 기억", Asked.IDENTITY),
        ("上次.*[聊说說]|前回.*話|지난번.*(?:얘기|이야기)", Asked.LAST_TALK),
        ("第一次.*[见見]|初めて会|처음 만", Asked.FIRST_MEETING),
        ("答[应應]|約束|약속", Asked.PROMISES),
    )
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
    """`names` are those by which the NPC may be addressed."""
    address = set[str]().union(*map(words, names))
    spelt = [_as_meant(word) for word in words(opening(text, LONGEST_READ)) if word not in address]
    said = " ".join(spelt)
    for pattern, replacement in _PHRASES:
        said = pattern.sub(replacement, said)
    distinct = set(said.split())
    ideas = set[str]().union(*(_IDEAS_OF.get(word, ()) for word in distinct))
    others = sum(bool(content(word)) for word in distinct - _IDEAS_OF.keys())
    ideas.update(("bare", "spare")[others:])
    asked = _kinds_of(frozenset(ideas))
    for pattern, kind in _UNSPACED if not said.isascii() else ():
        if pattern.search(said):
            asked |= kind
    return MemoryQuestion(asked, bool(others) or not _WORTH_A_SEARCH.isdisjoint(spelt))


@lru_cache(maxsize=512)
def _kinds_of(ideas: frozenset[str]) -> Asked:
    asked = Asked.NOTHING
    for kind, rule in _RULES:
        if not any(map(ideas.isdisjoint, rule)):
            asked |= kind
    return asked


def _slips(word: str) -> set[str]:
    """The word with one letter dropped. Two words one typo apart have one of these, or themselves, in common."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))}


def _swaps(word: str) -> set[str]:
    return {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1)}


_BY_SLIP = {slip: word for word in _IDEAS_OF if len(word) > _SHORTEST_MISSPELT for slip in _slips(word)}
_BY_SWAP = {swap: word for word in _IDEAS_OF if len(word) > 3 for swap in _swaps(word)}


@lru_cache(maxsize=4096)
def _as_meant(word: str) -> str:
    """The known word that it is, or is a typo of. In a short word only swapped letters count as a typo."""
    word = _STRETCHED.sub(r"\1", word[:LONGEST_WORD])
    if word in _IDEAS_OF or len(word) < _SHORTEST_MISSPELT:
        return word if word in _IDEAS_OF else _BY_SWAP.get(word, word)
    return min((_BY_SLIP[slip] for slip in _slips(word) if slip in _BY_SLIP), default=_BY_SWAP.get(word, word))
