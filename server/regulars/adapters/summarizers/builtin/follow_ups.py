"""Judges what a line does to its speaker's last statement: adds to it, corrects it, takes it back, or nothing."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import dropwhile, pairwise, takewhile
from typing import Literal, NamedTuple

from regulars.adapters.summarizers.builtin import scorer
from regulars.adapters.summarizers.builtin.clauses import CONTENT, THINGS, VERBS, tags
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.revisions import Revision, starred

Effect = Literal["adds", "corrects", "retracts"]
EFFECTS: tuple[Effect, ...] = ("adds", "corrects", "retracts")

_LONGEST = 14  # Words. A longer line stands by itself.
_LONGEST_FRAGMENT = 7
_LONGEST_UNMARKED = 6  # Words of a correction or a retraction that does not say that it is one.
_ALIKE = 0.6
_ARTICLES, _LEAD_INS = tags("a the"), tags("and so but filler")
_AFTER_A_SUBJECT = tags("talk will would can do did have had")
_IN_A_SUBJECT_OR_VERB = CONTENT | VERBS  # A verb that the lexicon lacks is read as a noun.
# Changing a fact by mistake makes a false memory, so with no sign such as "wait" it takes more than adding to one.
_LIKELY, _SURE, _RULED_OUT = 0.5, 0.85, 0.1


class FollowUp(NamedTuple):
    kind: Effect | None
    is_ruled_out: bool = False  # It neither corrects nor retracts, whatever sign it has.


UNRELATED = FollowUp(None)


def follow_up(told: Sequence[Word], text: str, words: Sequence[Word], sign: Revision | None, odds: float) -> FollowUp:
    """`odds` is the evidence of the setting, in log odds."""
    is_play_acting = text.startswith("*") and not starred(text)
    if is_play_acting or not 0 < len(words) <= _LONGEST:
        return UNRELATED
    found = features(told, text, words, sign)
    chances = {kind: scorer.leaning(scorer.chance(found, kind), odds) for kind in EFFECTS}
    kind = max(chances, key=chances.__getitem__)
    marked = kind == "adds" or "plain" not in found or (kind == "corrects" and "alike" in found)
    unexplained = kind == "retracts" and sign is None and any(word.tag in THINGS - {"noun"} for word in words)
    apart = sign is None and _has_its_own_subject(words)
    too_much = kind != "adds" and (sign is None or sign.kind == "hint") and _is_a_sentence(words)
    if chances[kind] >= (_LIKELY if marked else _SURE) and not (unexplained or apart or too_much):
        return FollowUp(kind)
    return FollowUp(None, chances["corrects"] + chances["retracts"] < _RULED_OUT)


def _is_a_sentence(words: Sequence[Word]) -> bool:
    """A long line, or one such as "sam wont come", says more than a right value or a "no"."""
    said = [word for word in words if word.base and word.tag != "filler"]
    opens = len(said) > 3 and said[0].tag in THINGS and said[1].tag in _AFTER_A_SUBJECT
    return opens or len({word.start for word in said}) > _LONGEST_UNMARKED


def _has_its_own_subject(words: Sequence[Word]) -> bool:
    """As "a goblin stole the key", "Otto took it", or any long line that opens with a thing."""
    found = [word.tag for word in words]
    if found[0] in THINGS:
        return len(found) > (2 if found[0] == "person" else _LONGEST_FRAGMENT)
    opening, *rest = list(dropwhile(_LEAD_INS.__contains__, found)) or [""]
    between = list(takewhile(_IN_A_SUBJECT_OR_VERB.__contains__, rest))
    return opening in _ARTICLES and len(between) > 1 and not _ARTICLES.isdisjoint(rest[len(between) :][:1])


def features(told: Sequence[Word], text: str, words: Sequence[Word], sign: Revision | None) -> set[str]:
    """Fillers count here, since "oops" and "lol no" are the signs."""
    found, said = scorer.features(words), [word.base[:5] for word in words if word.tag != "person"]
    found.update(f"={each}" for each in said)
    found.update(map(" ".join, pairwise(["^", *said, "$"])))
    shape = " ".join(
        dict.fromkeys("thing" if word.tag in THINGS else word.tag for word in words if word.tag != "filler")
    )
    opening = shape.partition(" ")[0]
    mark = sign.kind if sign else "starred" if starred(text) else "capitals" if text.isupper() else "plain"
    marks = [mark, *relations(told, words)]
    found.update(marks, (f"{each} & {opening}" for each in marks), (f"{mark} & {each}" for each in marks[1:]))
    found.add(f"is {shape}")
    found.update(f"{word.tag} then {opening}" for word in told if word.tag in VERBS or word.tag in THINGS)
    found.add(f"lasting {int(scorer.score(words) * 3)} & {opening}")
    return found


def relations(told: Sequence[Word], words: Sequence[Word]) -> list[str]:
    old = {key: word.tag for word in told if word.tag in CONTENT for key in (word.base, word.text.lower())}
    new = [word for word in words if word.tag in CONTENT and word.base not in old]
    spelt = [word.text.lower() for word in new[:3]]
    found = {
        "repeats a word": any(word.base in old for word in words),
        "same class": any(word.tag != "noun" and word.tag in old.values() for word in new),
        "alike": any(_is_alike(each, other) for each in spelt for other in old),
        "nothing new": not new,
        "one new": len(new) == 1,
    }
    return [name for name, holds in found.items() if holds]


def _is_alike(new: str, old: str) -> bool:
    at_most = 2 * sum(map(new.__contains__, old)) / (len(new) + len(old))  # Rules out most, at little cost.
    return at_most >= _ALIKE and SequenceMatcher(None, old, new).ratio() >= _ALIKE
