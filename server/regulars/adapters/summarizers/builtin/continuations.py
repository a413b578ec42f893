"""Tells when a clause cannot stand alone: it breaks off, goes on from an earlier one, or has a pronoun for it."""

from collections.abc import Sequence

from regulars.adapters.summarizers.builtin.clauses import CONTENT, THINGS, VERBS, Clause, tags
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.statements import Statement, runs

PRONOUNS = tags("he him his it these")
_NEEDS_MORE = tags("to be a the my of for with in i not as name")
_NEEDS_AN_OBJECT = tags("like dislike have want home call")
_IN_A_DETAIL = THINGS | tags("in of for with a the and number degree always ages ,")


def is_unfinished(words: Sequence[Word]) -> bool:
    """As "my dog is called" or "my favourite food"."""
    last, things = words[-1], runs(words)
    if last.tag in _NEEDS_MORE and last.text.isascii():
        # Other languages can end on a word for "my" or "i".
        return last.tag == "be" or last.base == last.text.lower() or not things
    if last.tag in _NEEDS_AN_OBJECT:
        return not things
    bare = all(word.tag in THINGS | {"favorite", "best"} for word in words[1:])
    return words[0].tag == "my" and bare and sum(map(len, things)) < 2


def completes(statement: Statement, clause: Clause) -> bool:
    """Whether the clause is the rest of a sentence that was sent in pieces."""
    first, so_far = clause.words[0].tag, statement.parts[-1].words
    if first == "i" or (first in PRONOUNS | {"name"} and clause.tags & PRONOUNS):
        return False
    if so_far[-1].tag == "pursue" and not runs(so_far):
        return is_detail(clause)  # After "guess what i collect".
    has_verb = any(word.tag in VERBS for word in so_far[1:])
    return is_unfinished(so_far) or first == "name" or (first == "be" and not has_verb)


def is_detail(clause: Clause) -> bool:
    """As the second half of "I live up north. Near the lake"."""
    return len(clause.words) <= 5 and bool(clause.tags & THINGS - {"person"}) and clause.tags <= _IN_A_DETAIL


def gives_names(statement: Statement, clause: Clause) -> bool:
    """As "max and ruby" after "i have two dogs"."""
    has = {word.tag for word in statement.words}
    owns = bool(has & {"pet", "kin"}) and bool(has & {"have", "got"}) and "name" not in has
    return owns and ("and" in clause.tags or "number" not in has) and clause.tags <= {"noun", "and", ","}


def refers_back(words: Sequence[Word]) -> bool:
    """Whether it has a pronoun for something that it does not itself name."""
    found = [word.tag for word in words]
    if "only" in [word.base for word in words[:2]] and found[0] != "i" and "i" in found and "be" not in found:
        return True  # "the only armour i wear"
    if len(words) <= 4 and {"his", "name"} <= set(found):
        return True  # In whichever order the language has them.
    for word, after in zip(words, [*found[1:], ""], strict=True):
        if word.tag in THINGS or word.base in ("anything", "something"):
            return False
        if word.tag in ("this", "these") or word.base in ("one", "there"):
            if after not in CONTENT | {"i", "ages", "my", "of", "a", "vague"} and (word.base, after) != ("there", "be"):
                return True
        elif word.tag in PRONOUNS:
            return True
    return False


def with_nouns(words: Sequence[Word]) -> list[Word]:
    """With a noun in the place of each pronoun, for the scorer."""
    return [word._replace(tag="noun") if word.tag in PRONOUNS | {"this"} else word for word in words]


def describes(words: Sequence[Word]) -> bool:
    """As "hes a beagle" or "its blue", but not "its late"."""
    shape = [word.tag for word in words if word.tag != "degree"]
    opens = shape[0] == "he" or shape[:3] in (["it", "be", "a"], ["it", "be", "color"])
    return opens and not THINGS.isdisjoint(shape)
