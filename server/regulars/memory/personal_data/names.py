"""How a full name is told. A first name or a nickname is not one."""

from regulars.memory.personal_data import wordings as w
from regulars.memory.personal_data.patterns import (
    END,
    MAKE_BELIEVE,
    MAYBE_IS,
    MY,
    OF_MINE,
    PARTICLE,
    STOP,
    SUBJECT,
    WORD,
    Rule,
    Words,
    needing,
)

_MY_NAME_IS, FULL_NAME, LAST_NAME, SURNAME = map(Words, (w.MY_NAME_IS, w.FULL_NAME, w.LAST_NAME, w.SURNAMES))
MORE_NAMES = rf"(?: {PARTICLE}{{0,2}}(?:[a-z]\.? )?{WORD})"
_OWN_NAME = (
    rf"(?:^|(?<=[,.!]\s)|(?:their|{SUBJECT}'s) |(?=my|ur|your|m[ei] |me[ui]|mon|je |ich|nama|pangalan|ako|меня"
    r"|мое))"
)

NAMES = [
    # "my name is sarah okafor"
    Rule(
        "name",
        rf"{_OWN_NAME}{_MY_NAME_IS} (?:actually |really )?({WORD}{MORE_NAMES}{{1,3}}){END}",
        needing(_MY_NAME_IS),
        unless=MAKE_BELIEVE,
    ),
    # "my real name is sarah okafor"
    Rule(
        "name",
        rf"(?:{MY} |^|(?=nama|buong|tunay)){FULL_NAME}{OF_MINE}?{MAYBE_IS}({WORD}{MORE_NAMES}{{1,4}})",
        needing(FULL_NAME),
    ),
    # "my last name is okafor"
    Rule(
        "name",
        rf"(?:{MY} |^|(?=nama|apelyido)){LAST_NAME}{OF_MINE}?{MAYBE_IS}({PARTICLE}{{0,2}}{WORD}{MORE_NAMES}?){END}",
        needing(LAST_NAME),
    ),
    # "im emma garcia"
    Rule(
        "name",
        rf"(?:\b(?:i'?m|i am|call me|this is|soy|sou|je suis|ich bin|aku|я)|^is (?:called|named)) ({WORD}"
        rf"(?: {WORD})? {SURNAME})",
        needing(SURNAME),
        unless=MAKE_BELIEVE,
    ),
    # "im sarah okafor irl"
    Rule(
        "name",
        rf"(?:\bi'?m|\bi am) ({WORD}{MORE_NAMES}{{1,2}}) (?:irl|in real life)",
        needing(["irl", "real"]),
        unless=MAKE_BELIEVE,
    ),
    # "Is called Sarah Okafor"
    Rule(
        "name",
        rf"^(?:is called|is named|goes by) ({WORD}{MORE_NAMES}{{1,2}}){STOP}",
        needing(["called", "named", "goes"]),
        unless=MAKE_BELIEVE,
    ),
]
