"""Cuts English chat into plain clauses, and turns "I love my boat" into "loves their boat"."""

import re
from collections.abc import Iterator

_SENTENCE = re.compile(r"(?:[^.!?;。！？\n]|(?<=\d)\.(?=\d)|(?<=\b(?:Mr|Ms|Dr|St))\.|(?<=\bMrs)\.)+[.!?;。！？]*")
_BEFORE_CLAUSE = re.compile(
    r"(?:,|，|,? (?:and|but|so|because|cuz|y|e|et|und)(?= )) ?(?=(?:i(?! are)|my|mi|meu|ich)\b|我)", re.I
)
_UNMEANT = re.compile(r"\b(?:jk|kidding|joking|sike|not really|yeah right)\b|/s\b", re.I)
_SUPPOSED = re.compile(
    r'["“”«]|\b(?:if|unless|whether|imagine|suppose|pretend|wish|maybe|said|says|thinks|dreamt|dreamed)\b', re.I
)
_QUOTED = re.compile(r'["“«]([^"“”«»]*)["”»]')
_OPENER = re.compile(
    r"(?:\W*\b(?:hi|hey|hello|yo|oh|ok|okay|well|so|and|but|also|btw|actually|honestly|yeah|yes|no(?=,| i )|nah|lol"
    r"|um|uh|tbh|ngl|now|guys|guess what|by the way|you know|remember|remember that|fun fact|hola|oi)\b)*\W*",
    re.I,
)
_WHEN = re.compile(r"(yesterday|today|last night|last week),? (.+)", re.I)
_CLOSER = re.compile(r"(?:\W+(?:lol|lmao|haha\w*|xd|btw|tbh|ngl|tho|though|fr|too|as well|bro))*[^\w)']*$", re.I)
_SPELLED_OUT = {
    "im": "I am",
    "ive": "I have",
    "i'll": "I will",
    "dont": "do not",
    "cant": "cannot",
    "isnt": "is not",
    "arent": "are not",
    "wanna": "want to",
}
_SHORT = re.compile(r"\b(?:i'?m|i'?ve|i'll|don'?t|can'?t|isn'?t|aren'?t|wanna)\b|(?<=\bname)'s\b", re.I)
_PRONOUNS = {
    "i am": "they are",
    "i was": "they were",
    "i": "they",
    "me": "them",
    "my": "their",
    "mine": "theirs",
    "myself": "themselves",
}
_PRONOUN = re.compile(r"\b(?:i am|i was|i|me|myself|my|(?<=of )mine)\b", re.I)
_VERB = re.compile(r"i ((?:(?:\w+ly|also|just|still|kinda|now|so|very|never|no longer) )*)(\w+)(.*)", re.I)
_IRREGULAR = {"am": "is", "have": "has", "do": "does", "study": "studies", "teach": "teaches", "luv": "loves"}
_UNCHANGED = re.compile(
    r"\w*[^e]ed|freed|can|cannot|will|won|lost|beat|slew|caught|found|bought|built|made|hid|stole|broke|got|sold|gave"
    r"|went|met|saw|began|took|did|learnt"
)


def clauses(text: str) -> Iterator[str]:
    """What the line asserts in earnest: no questions, jokes, conditions, reported speech or filtered words."""
    if _UNMEANT.search(text):
        return
    for sentence in _SENTENCE.findall(_QUOTED.sub(_unless_speech, text.replace("’", "'"))):
        if _SUPPOSED.search(sentence):
            continue
        for part in _BEFORE_CLAUSE.split(_SHORT.sub(_spell_out, " ".join(sentence.split()))):
            if "##" not in part and not set(part).intersection("?？¿"):
                yield trimmed(part)


def trimmed(clause: str) -> str:
    clause = _OPENER.sub("", clause, count=1)
    clause = clause[:-60] + _CLOSER.sub("", clause[-60:], count=1)
    return f"{found[2]} {found[1].lower()}" if (found := _WHEN.fullmatch(clause)) else clause


def third_person(clause: str) -> str:
    if found := re.fullmatch(r"(?:you can |please )?call me (.+)", clause, re.I):
        return f"likes to be called {found[1]}"
    if found := _VERB.fullmatch(clause):
        verb = found[2].lower()
        verb = _IRREGULAR.get(verb) or (verb if _UNCHANGED.fullmatch(verb) else verb + "s")
        clause = f"{found[1].lower()}{verb}{found[3]}"
    return _PRONOUN.sub(lambda each: _PRONOUNS.get(each[0].lower(), each[0]), clause)


def _unless_speech(quoted: re.Match[str]) -> str:
    """A name in quotation marks stays. Of someone's words only a mark stays, which rules out their sentence."""
    is_speech = len(quoted[1].split()) > 3 or re.search(r"\b(?:i|my|me)\b|[.!?,]", quoted[1], re.I)
    return '".' if is_speech else quoted[1]


def _spell_out(found: re.Match[str]) -> str:
    short = found[0].lower()
    return " is" if short == "'s" else _SPELLED_OUT.get(short) or _SPELLED_OUT.get(short.replace("'", ""), found[0])
