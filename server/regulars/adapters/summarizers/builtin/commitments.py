"""Tells when a line makes a promise, or takes one back."""

import re
from collections.abc import Sequence

from regulars.adapters.summarizers.builtin.clauses import THINGS, Clause
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.memory.text import terms

# With one of these, "I will … you" is a promise even without the word.
_FAVOURS = frozenset(
    terms(
        "bring fetch pay repay return deliver save keep reserve hold lend give send make bake cook craft forge build "
        "mend fix repair teach buy get find draw reward"
    )
)
_CALLING_OFF = re.compile(
    r"\b(?:take|taking) (?:it|that|my promise|my word) back|\b(?:take|taking) back (?:my|the|that) promise"
    r"|\b(?:forget|cancel|break|breaking|can'?t keep|cannot keep|won'?t keep)"
    r"(?: about)? (?:my|the|that|our) (?:promise|deal)"
    r"|\b(?:deal|promise)(?:'?s| is) off|\bchanged my mind|\bforget (?:about )?the\b",
    re.IGNORECASE,
)
_MAY_CALL_OFF = frozenset(["back", "promise", "deal", "mind", "forget"])
_OF_CALLING_OFF = frozenset(terms("promise deal cancel mind word forget"))


def is_promise(clause: Clause, line: Sequence[Word]) -> bool:
    tags = [word.tag for word in clause.words if word.tag not in ("degree", "filler")]
    if "i" not in tags[:2] and tags[:1] != ["promise"] and tags[:1] != ["will"] and not clause.supposed:
        return False
    if any(word.base in ("kill", "attack", "report", "hit") for word in clause.words) and "you" in tags:
        return False
    if "promise" in tags:
        at = tags.index("promise")
        if (
            "not" in tags[:at]
            or ("you" in tags[:at] and tags[at - 1] != "i" and "will" not in tags[:2])
            or any(word.tag == "promise" and word.ending for word in clause.words)
        ):
            return False
        owes = any(word.base == "owe" for word in clause.words) and "you" in tags and not THINGS.isdisjoint(tags)
        return owes or "will" in tags or (len(tags) > at + 2 and "to" in tags[at + 1 : at + 3])
    if "will" not in tags or tags[: tags.index("will")][-1:] not in (["i"], []) or len(tags) < 3:
        return False
    if any(word.base == "promise" for word in line):
        return True  # "ill be back tomorrow, i promise"
    verb = _verb_after(clause.words, "will")
    if verb and verb.base in ("pay", "repay") and not {"day", "when", "now", "today"}.isdisjoint(tags):
        return True  # "ill pay after the raid". Without a time it is a bid.
    owed = (
        not THINGS.isdisjoint(word.tag for word in clause.words if word is not verb)
        or "day" in tags
        or "back" in clause.text
        or any(word.base == "one" for word in clause.words)
    )
    return verb is not None and not _FAVOURS.isdisjoint(terms(verb.base)) and bool({"you", "your"} & set(tags)) and owed


def is_bargain(clause: Clause, line: Sequence[Word]) -> bool:
    """As the end of "Find the ring and I'll open the gate"."""
    before = [word.tag for word in line if word.end <= clause.words[0].start]
    condition = before[max((at + 1 for at, tag in enumerate(before) if tag in (".", "?")), default=0) :]
    opens = [word.base for word in clause.words[:2]] == ["i", "will"] and "not" not in clause.tags
    return opens and len(condition) > 2 and condition[-1] == "and" and "i" not in condition and "be" not in clause.tags


def is_vow(clause: Clause) -> bool:
    """As "promise" or "i swear" alone, which make a promise of the line before."""
    others = [word for word in clause.words if word.tag not in ("i", "promise", "to", "it", "you", "degree")]
    return "promise" in clause.tags and all(word.base == "pinky" for word in others) and clause.words[0].tag != "you"


def taken_back(text: str, words: Sequence[Word]) -> frozenset[str] | None:
    """The terms of what the speaker no longer promises. They are empty where the line does not say which promise."""
    verb = _verb_after(words, "not")
    refuses = verb is not None and not _FAVOURS.isdisjoint(terms(verb.text)) and any(word.tag == "i" for word in words)
    if refuses and any(
        word.tag in ("did", "have", "promise", "today", "now", "nowadays", "?") or word.base in ("yet", "find")
        for word in words
    ):
        refuses = False  # "I didn't bring them yet" leaves the promise open.
    if not (refuses or (any(word.base in _MAY_CALL_OFF for word in words) and _CALLING_OFF.search(text))):
        return None
    things = frozenset(term for word in words if word.tag in THINGS - {"person"} for term in terms(word.text))
    things -= _OF_CALLING_OFF | _FAVOURS
    return things or (frozenset(terms(verb.text)) if refuses and verb else frozenset())


def _verb_after(words: Sequence[Word], tag: str) -> Word | None:
    at = next((at for at, word in enumerate(words) if word.tag == tag), len(words))
    return next(
        (word for word in words[at + 1 :] if word.tag not in ("degree", "yes", "will", "be", "to", "also")), None
    )
