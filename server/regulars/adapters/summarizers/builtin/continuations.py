"""Tells when a clause cannot stand alone: it breaks off, goes on from an earlier one, or has a pronoun for it."""

from collections.abc import Mapping, Sequence

from regulars.adapters.summarizers.builtin.clauses import CONTENT, THINGS, VERBS, Clause, span, tags, words_of
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.orders import is_order
from regulars.adapters.summarizers.builtin.statements import LASTING, LONGEST_STATEMENT, Part, Statement, runs
from regulars.memory.journal import Line

PRONOUNS = tags("he him his it these")
_NOT_ADDED = tags("insult hidden you your order")
_LONGEST_LEAD_IN = 80
_NEEDS_MORE = tags("to be a the my of for with in i not as name")
_AFTER_THIS = CONTENT | tags("i ages my of a vague")
_NEEDS_AN_OBJECT = tags("like dislike have want home call got achieve")
_NO_END_OF_A_SENTENCE = tags("talk now you your tech mood")
_IN_A_SUBJECT = THINGS | tags("favorite best of all in the always ages")
_IN_A_COMPANY = tags("me and my kin pet person")
_IN_A_DETAIL = THINGS | tags("in of for with a the and number degree always ages ,")


def is_unfinished(words: Sequence[Word]) -> bool:
    """As "my dog is called" or "my favourite food"."""
    last, things = words[-1], runs(words)
    if is_only_people(words):
        return True
    if last.tag in _NEEDS_MORE and last.text.isascii():
        if last.tag == "to" and len(words) > 1 and words[-2].tag in THINGS - {"noun", "trait"}:
            return False  # It stands for "too".
        # Other languages can end on a word for "my" or "i".
        return last.tag == "be" or last.base == last.text.lower() or not things
    if last.tag in _NEEDS_AN_OBJECT:
        return not things
    if last.base == "new" and len(words) > 1 and words[-2].tag in ("a", "my", "the", "this"):
        return True
    bare = all(word.tag in _IN_A_SUBJECT for word in words[1:])
    things = [run for run in things if run[0].base not in ("time", "world")]  # As "of all time".
    return words[0].tag == "my" and bare and sum(map(len, things)) < 2


def is_only_people(words: Sequence[Word]) -> bool:
    """As "me and my dad"."""
    return words[0].tag == "me" and len(words) > 2 and all(word.tag in _IN_A_COMPANY for word in words)


def may_take_an_object(words: Sequence[Word]) -> bool:
    """As "guess what i collect" or "i wanna open"."""
    wish = [word.tag for word in words[-3:-1]] == ["want", "to"] and words[-1].tag != "be"
    return (words[-1].tag == "pursue" or wish) and not runs(words[:-1])


def is_aside(clause: Clause) -> bool:
    """As "dont laugh" or "hold on", in the middle of a sentence that is sent in pieces."""
    if [word.tag for word in clause.words[:2]] == ["do", "not"]:
        return True
    interrupts = clause.words[0].base == "wait" or not clause.tags.isdisjoint(_NO_END_OF_A_SENTENCE)
    return interrupts and clause.tags.isdisjoint(THINGS)


def announced(text: str, clause: Clause) -> Part | None:
    """The "i hate" of "u know what i hate", which the next line is to finish."""
    found = [word.tag for word in clause.words]
    at = found.index("wh") + 1 if "wh" in found[:3] else len(found)
    rest = clause.words[at:]
    if len(rest) > 1 and rest[0].tag in ("i", "my") and clause.words[at - 1].base == "what" and is_unfinished(rest):
        return Part(span(text, rest), rest)
    return None


def completes(statement: Statement, clause: Clause) -> bool:
    """Whether the clause is the rest of a sentence that was sent in pieces."""
    first, so_far = clause.words[0].tag, statement.parts[-1].words
    if first == "i" or (first in PRONOUNS | {"name"} and clause.tags & PRONOUNS):
        return False
    if may_take_an_object(so_far):
        return is_detail(clause)
    if is_aside(clause):
        return False
    has_verb = statement.parts[-1].prompt or any(word.tag in VERBS for word in so_far[1:])
    return (is_unfinished(so_far) and statement.score < LASTING) or first == "name" or (first == "be" and not has_verb)


def can_be_added(clause: Clause, statement: Statement) -> bool:
    """Whether it says something that would not stand as a fact of its own."""
    short = len(statement.text) + len(clause.text) <= LONGEST_STATEMENT
    first = clause.words[0].tag
    leans = not (first in ("i", "my") or (first in THINGS and {"be", "my"} <= clause.tags)) or refers_back(clause.words)
    leans = leans and not is_order(clause.words)
    return short and leans and not CONTENT.isdisjoint(clause.tags) and _NOT_ADDED.isdisjoint(clause.tags)


def tells_of_their_own(clause: Clause, mention: Statement, line: Line) -> bool:
    """As "mine ran away", after "do you have a cat"."""
    is_next = line.turn - mention.lines[-1].turn <= 2 and any(word.tag in ("pet", "kin") for word in mention.words)
    return is_next and clause.words[0].tag == "mine" and len(clause.words) > 1 and "now" not in clause.tags


def is_detail(clause: Clause) -> bool:
    """As the second half of "I live up north. Near the lake"."""
    return len(clause.words) <= 5 and bool(clause.tags & THINGS - {"person"}) and clause.tags <= _IN_A_DETAIL


def joins_a_list(clause: Clause, words: Sequence[Word]) -> bool:
    """As "also dumplings" or "chess too", which can come after other talk."""
    rest = clause.tags - {"also"}
    return "also" in clause.tags and len(words) <= 5 and bool(rest & THINGS - {"person"}) and rest <= _IN_A_DETAIL


def names_it(clause: Clause) -> bool:
    return bool(clause.tags & {"name", "call"}) and not clause.tags & {"praise", "this", "you"}


def leans_on_the_talk(question: Sequence[Word]) -> bool:
    """As "what is it called?" and "which one?", but not "what is your dog called?"."""
    found = {word.tag for word in question}
    return "your" not in found and (refers_back(question) or found.isdisjoint({*THINGS, "you", "favorite", "aim"}))


def with_its_lead_in(answer: Part, people: Mapping[str, str]) -> Part | None:
    """With the question's whole line, as "What a fine lamb! Has she a name?"."""
    if answer.prompt is None or len(text := answer.prompt.line.text.replace('"', "").rstrip("? ")) > _LONGEST_LEAD_IN:
        return None
    words = words_of(text, people)
    named = len(runs(words)) > len(runs(answer.prompt.words)) and all(word.tag != "hidden" for word in words)
    return answer._replace(prompt=answer.prompt._replace(text=text, words=words)) if named else None


def refers_back(words: Sequence[Word]) -> bool:
    """Whether it has a pronoun for something that it does not itself name."""
    found = [word.tag for word in words]
    if "only" in [word.base for word in words[:2]] and found[0] != "i" and "i" in found and "be" not in found:
        return True  # "the only armour i wear"
    if len(words) <= 4 and {"his", "name"} <= set(found):
        return True  # In whichever order the language has them.
    if found[:2] == ["be", "name"]:
        return True  # "is called rex"
    for before, word, after in zip(["", *found], words, [*found[1:], ""], strict=False):
        is_a_verb = after == "it" and found[0] != "my" and before not in ("", "a", "the", "pursue")  # "i painted it"
        if word.tag in THINGS - {"kin", "color"} and not is_a_verb:
            return False
        if word.tag == "kin" and "it" not in found:
            return False  # In "my gran gave it to me", "it" is something else.
        if word.base in ("anything", "something"):
            return False
        if word.tag in ("this", "these") or word.base in ("one", "there"):
            introduces = found[:3] == ["this", "be", "my"] and len(words) > 4  # As "this is my dog rex".
            if after not in _AFTER_THIS and (word.base, after) != ("there", "be") and not introduces:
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
