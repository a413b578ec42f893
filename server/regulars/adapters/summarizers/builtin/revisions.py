"""The signs that a speaker did not mean something, or means to change it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from regulars.adapters.summarizers.builtin.lexicon import LINES_CACHED, Word
from regulars.memory.text import lower

# joke: it was never so. denial: the same, unless it answers a question. retraction: it is wrong, and the right thing
# may follow. correction: the right thing follows. hint: it may be a correction, if a bare value follows.
Kind = Literal["joke", "denial", "retraction", "correction", "hint"]

_KINDS: tuple[Kind, ...] = get_args(Kind)

_LONGEST_LEAD_IN = 12  # Words. Later in a line, "dropped it" or "take it back" is part of a story.
_END = r"(?=(?:\W+(?:lol|lmao|haha\w*|xd|tho|bro|tbh))*\W*$)"
_JOKE = (
    r"(?<!\bnot )(?:(?<!\bno )|(?=my |that |it ))(?<!\byou )(?<!\bu )\b(?:"
    r"(?:i'?m |i was )?(?:just |only )?(?:kidd?ing*|joking*|trolling?)(?: (?:you|u|around))?"
    r"|(?:jk+)+|j/k|sike|psyche?|sarcas[mt]\w*|(?:i'?m )?(?:just |only )messing(?: around| w\w* (?:you|u|ya))?"
    r"|(?:i'?m|i was) messing w\w* (?:you|u|ya)"
    r"|(?:that|it)(?: was|'?s) (?:just )?(?:a (?:joke|lie|prank)|not true|cap)|i lied|i(?:'?m| was) (?:lying|capping)"
    r"|(?:i )?made (?:that|it) up|in my dreams|said no(?: ?one|body) ever|yeah right|pranked|fooled (?:you|u|ya)"
    r"|ignore (?:that|it)|(?:part|thing|bit)(?: was|'?s| is) (?:just )?(?:a (?:joke|lie)|not true|cap|fake)"
    r"|(?:that|it) was my \w+ typing"
    r"|my \w+ (?:took|stole|had|has|(?:was )?on) (?:my|the) (?:keyboard|phone|ipad|tablet)"
    r"|my \w+ (?:typed|wrote|sent) (?:that|it)|(?:that|it) wasn'?t me|j'?rigole|je rigole|j'?deconne"
    rf"|(?:just playing|i wish|as if|if only|cap|gotcha|gottem){_END})\b"
    rf"|/[sj]\b|(?<=\.) ?not\b{_END}|🙄"
)
_DENIAL = (
    rf"(?:no|nah|fine),? i(?: do ?n'?t| can'?t| did ?n'?t|'?m not)(?: really| actually)?{_END}"
    rf"|not r\w*ly(?:{_END}|(?=\W+i'?m?\b))"
)
_RETRACTION = (
    r"wait,? no+|no+,? wait|actually,? no|no,? actually|nah wait|scratch that|nvm"
    r"|(?<!dont )(?<!don't )(?<!never )forget (?:that|i said that)"
    r"|never ?mind|that'?s (?:wrong|not right)|changed my mind|(?:take|taking) (?:that|it) back|not any ?more"
    r"|(?:i )?(?:just )?(?:switched|swapped|respecc?ed|reclassed)(?! (?:from|to)\b)|(?:got|had) (?:that|it) wrong"
    r"|(?:sold|traded|quit|(?<!oops )dropped|ditched|left|replaced|got rid of) (?:it|that|him|her|them|em)"
    r"|(?:mixed|(?:i )?always mix) (?:it|them|em|those) up|why did i (?:say|type) that"
    rf"|i (?:quit|stopped|gave (?:it )?up){_END}|(?:gave|give) (?:it|him|her|them|em) away"
    r"|(?:sick|bored) of (?:it|them|em)"
)
_CORRECTION = (
    r"(?:i |(?<!\w )|(?<=\bno )|(?<=oops )|(?<=sorry )|(?<=sry )|(?<=lol ))mea?nt"
    r"(?: to (?:say|type|write|put)|(?! to\b))"
    r"|auto ?correct|typo|correction|misspel\w+|spel\w+ (?:it|that) wrong"
    r"|(?:renamed|changed) (?:it|him|her|them|(?:his|her|its) name)(?: to)?|(?:switched|swapped) to|make that"
    r"|(?:(?<=wait )|(?<=no )|(?<=oops )|(?<=sry )|(?<=sorry ))i mean"
    r"|wrong \w+(?=,? (?:it|he|she)'?s\b)|or rather"
    r"|quise decir|qu(?:is|er) dizer|j(?:e |')?(?:voulais|veux) dire|ich meinte|eh salah|maksudnya|то есть|точнее"
)
_HINT = r"i mean|actually|wait|oops|whoops|sorry|sry|my bad|no|nah|digo|ops"
_SIGNS = re.compile(
    r"(?:(?<!\w)|(?=[/🙄]))(?:"  # Trying only where a word starts is several times faster.
    rf"(?P<joke>{_JOKE})|(?P<denial>{_DENIAL})|(?P<retraction>{_RETRACTION})\b|(?P<correction>{_CORRECTION})\b)"
    rf"|^\W*(?:(?:oh|ok|um+|lol|sry|sorry|nah|no|well)\W+)*(?!(?:{_RETRACTION})\b|\w+ i mean)(?P<hint>{_HINT})\b",
)
_ALL_FALSE = re.compile(
    r"\b(?:(?:none|neither) of (?:that|it|this|those|them) (?:is|was|are|r|were) (?:true|real)"
    r"|(?:all|both)(?: of)? (?:that|it|this|those|them) (?:is|was|are|r|were) (?:a )?(?:lie|joke|cap|made up)s?"
    r"|made (?:it all|all(?: of)? (?:that|it|this)) up)\b"
)
_PART_FALSE = re.compile(  # "The boss was a joke" only says that it was easy.
    r"\bthe (\w+(?: \w+)??)(?: (?:one|thing|part|bit) (?:was|is) (?:just )?a joke"
    r"|(?: (?:one|thing|part|bit) (?:was|is)| was) (?:just )?(?:a lie|not true|made up|cap))\b"
)
_GESTURE = re.compile(
    r"(?:(?:sigh|nod|wave|laugh|giggle|chuckle|shrug|crie|sob|gasp|cough|yawn|smile|smirk|grin|blushe|hug|bow|sit|dance"
    r"|facepalm|wink|cheer|clap|shiver|sneeze|whisper|scream|stare|leave|faint|hide|sip|eat)s|sigh|gasp|cough|ahem)\b",
    re.IGNORECASE,
)
_STARRED = re.compile(r"\*+\s?([^*]{1,40})|([^*]{1,40})\*+(?:\s+[\w']+){0,4}")


class Revision(NamedTuple):
    kind: Kind
    start: int
    end: int


def revision_in(text: str, words: Sequence[Word]) -> Revision | None:
    """The weightiest sign in the line, and of equals the last."""
    found = [Revision("joke", word.start, word.end) for word in words if word.base == "jk"]
    if words and words[-1].text == "NOT" and not text.isupper():
        found.append(Revision("joke", words[-1].start, words[-1].end))
    late = words[_LONGEST_LEAD_IN].start if len(words) > _LONGEST_LEAD_IN else len(text)
    found += [sign for sign in _signs_in(text) if sign.kind == "joke" or sign.start < late]
    if len(found) > 1 and found[-1].kind == found[-2].kind == "correction" and words and words[-1].end <= found[-1].end:
        found.pop()  # In "i meant limes, typo", the value follows the first.
    return max(found, key=lambda each: (each.kind == "joke", each.kind != "hint", each.start), default=None)


@lru_cache(maxsize=LINES_CACHED)
def _signs_in(text: str) -> tuple[Revision, ...]:
    signs = _SIGNS.finditer(lower(text).replace("’", "'"))
    return tuple(Revision(kind, *sign.span()) for sign in signs for kind in _KINDS if sign[kind])


def false_part(text: str) -> str | None:
    """What the line says was untrue: "all", or its words for one part, such as "first" or "ferret"."""
    text = lower(text)
    return "all" if _ALL_FALSE.search(text) else (found := _PART_FALSE.search(text)) and found[1]


def starred(text: str) -> str | None:
    """The correction in "*rex" or "rex*". "*waves*" is play-acting, with or without its second star."""
    found = _STARRED.fullmatch(text.strip())
    return (found[1] or found[2]) if found and not _GESTURE.match(found[1] or "") else None
