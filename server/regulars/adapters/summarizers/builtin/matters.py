"""What a statement is about, so that a newer one on the same matter supersedes it and any other joins it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from regulars.adapters.summarizers.builtin.clauses import CONTENT, THINGS
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.statements import Statement, runs
from regulars.memory.text import terms

Stance = Literal["likes", "dislikes", "holds", "denies"]

# Of each of these a player has one at a time.
_ONE_AT_A_TIME = {"job": "work", "career": "work", "house": "home"} | {
    word: word
    for word in (
        "birthday",
        "class",
        "level",
        "rank",
        "guild",
        "clan",
        "team",
        "goal",
        "dream",
        "main",
        "mount",
        "base",
        "race",
        "title",
    )
}
_NOT_PART_OF_A_NAME = frozenset(["pet", "new", "own"])


class Matter(NamedTuple):
    name: str
    stance: Stance
    topic: frozenset[str]  # The terms of the things in it.
    weight: float


def matter_of(statement: Statement) -> Matter:
    words, first = statement.words, statement.parts[0].meaning
    topic = frozenset(term for word in words if word.tag in CONTENT for term in terms(word.text))
    stance, gist = _stance(first), " ".join(sorted(topic))
    slot = _slot(words, stance) if stance in ("holds", "likes") else None
    if slot is None:
        if stance in ("likes", "dislikes"):
            return Matter(f"taste {gist}", stance, topic, 0.7)
        aim = "aim " * any(word.tag in ("want", "aim") for word in first)  # Wanting a dog is not having one.
        special = any(word.tag in ("trait", "fear", "pet", "kin") for word in words)
        return Matter(aim + gist, stance, topic, round(0.45 + 0.25 * statement.score + 0.1 * special, 2))
    joins = any(word.tag in ("other", "also") for word in first)  # "my other dog" is a second one.
    return Matter(f"{slot} {gist}" if joins else slot, "holds", topic, 0.9 if "name" in slot else 0.8)


def _stance(words: Sequence[Word]) -> Stance:
    last_thing = max((at for at, word in enumerate(words) if word.tag in CONTENT), default=0)
    tags = [word.tag for word in words]
    short = len(words) <= 7
    negated = "no" in tags or "not" in tags[: len(tags) if short else last_thing] or "ended" in tags
    if "dislike" in tags:
        return "likes" if "not" in tags[: tags.index("dislike")] else "dislikes"
    if "like" in tags and "name" not in tags:
        return "dislikes" if negated else "likes"
    lost = any(word.base == "lost" for word in words) and "my" in tags and not {"pet", "kin"} & set(tags)
    return "denies" if negated or lost else "holds"


def _slot(words: Sequence[Word], stance: Stance) -> str | None:
    """The name of the matter, if it can have only one value."""
    words = [word for word in words if word.tag not in ("degree", "filler", "other", "also", "still", "just", "always")]
    tags = [word.tag for word in words]
    things = runs(words)
    if "name" in tags or "call" in tags:
        at = tags.index("name" if "name" in tags else "call")
        if "me" in tags[at : at + 2]:
            return "nickname"
        owned = runs(words[:at]) or (things if tags[at + 1 : at + 2] == ["my"] else [])
        if owned:
            return f"name of {_named(owned[0] if runs(words[:at]) else owned[0][:1])}"
        return "name" if "name" in tags and {"i", "my"} & set(tags[:at]) else None
    if "favorite" in tags and (kind := _beside(words, tags.index("favorite"))) and len(things) > 1:
        return f"favourite {_named(kind)}"
    if stance == "likes" or {"want", "aim", "would", "was", "will"} & set(tags[1:2]):
        return None
    if any(word.base == "quest" for word in words):
        return f"quest {_named([word for run in things for word in run if word.base != 'quest'])}"
    if tags[0] == "my" and "be" in tags[1:5]:
        thing = words[1 : tags.index("be")]
        if len(thing) == 1 and thing[0].base in _ONE_AT_A_TIME:
            return _ONE_AT_A_TIME[thing[0].base]
        if "main" in tags[1:2]:
            return f"main {_named(thing[1:])}"
        return (
            f"colour of {_named(thing)}"
            if [each for each in tags[tags.index("be") + 1 :] if each != "nowadays"] == ["color"]
            else None
        )
    if "my" in tags[:1] or "kin" in tags or "pet" in tags:
        return None
    bases = [word.base for word in words]
    if {"live", "moved", "reside"} & set(bases) and {"in", "to"} & set(tags) and "ages" not in tags:
        return "home"
    if tags[:3] == ["i", "be", "from"]:
        return "origin"
    if "level" in bases and "number" in tags and len(things) == 1:
        return "level"
    is_one = tags[:3] == ["i", "be", "a"] and len(things) == 1
    if "class" in tags and (is_one or "main" in tags):
        return "class"
    return "work" if (is_one and "job" in tags and "student" not in bases) or bases[:3] == ["i", "work", "as"] else None


def _beside(words: Sequence[Word], at: int) -> list[Word]:
    """The things next to a word: after it, as in English, or else before it."""
    if at + 1 < len(words) and words[at + 1].tag in CONTENT:
        following = runs(words[at + 1 :], CONTENT)[0]
        return following[:1] if words[-1] is following[-1] and len(runs(words)) == 1 else following
    return runs(words[:at])[-1] if at and words[at - 1].tag in THINGS else []


def _named(thing: Sequence[Word]) -> str:
    kept = [word for word in thing if word.base not in _NOT_PART_OF_A_NAME] or thing
    return " ".join(term for word in kept for term in terms(word.text if word.tag == "person" else word.base))
