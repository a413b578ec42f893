"""Cuts a chat line into clauses, with or without punctuation to go by."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from regulars.adapters.summarizers.builtin.lexicon import Word, read
from regulars.memory.text import fold


def tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


THINGS = tags("noun kin pet job class group gear color topic trait person")
CONTENT = THINGS | tags("pursue number fight tech errand mood order rude")  # "I love rain" is about rain.
SELF = tags("i me my mine")
VERBS = tags(
    "be was have had get got do did can will like dislike fear home pursue achieve want name main need ended learn lost"
)

_AUXILIARIES = tags("be was do did have can will would must")
_JOINERS = tags("and but so because ,")
_LEADING = _JOINERS | tags("filler yes no or game_over")
_TRAILING = _JOINERS | tags("filler")
# After one of these, a new subject still belongs to the same clause.
_SUBORDINATING = _AUXILIARIES | tags("when this if as wh ages promise said talk aim all to of in with for maybe always")
_OPENERS = _AUXILIARIES | tags("i you my his he it this mine wh order but because so")
_TRANSITIVE = tags("achieve got have had like dislike want name")
_AFTER_AN_OBJECT = tags("from in for with when day today be was ,")
_CAN_BE_NONE = THINGS - {"person"} | tags("name all")
_BREAKS = frozenset(["brb", "afk", "gtg", "g2g", "one_sec", "hold_on", "hang_on"])
_ENDS_A_CLAUSE = CONTENT | tags("always ages day favorite main")
_SUPPOSING = tags("if said")


class Clause(NamedTuple):
    text: str
    words: Sequence[Word]
    sentence: str
    asks: bool
    supposed: bool  # A condition, or someone else's words.
    tags: frozenset[str]


def words_of(text: str, people: Mapping[str, str]) -> list[Word]:
    """`people` maps folded names to ids. A name is a word of the class "person", with the id as its base."""
    return [
        word._replace(base=who, tag="person") if word.tag == "noun" and (who := people.get(fold(word.text))) else word
        for word in read(text)
    ]


def clauses_of(text: str, words: Sequence[Word]) -> Iterator[Clause]:
    quoted = _speech_in(text)
    for sentence, asks in _sentences(words):
        parts, supposed, whole = list(_split(sentence)), False, _trimmed(sentence)
        for part in parts:
            if kept := _trimmed(part) or [word for word in part if word.tag in ("yes", "no")][:1]:
                supposed = supposed or any(word.tag in _SUPPOSING or word.start in quoted for word in kept)
                found = frozenset([word.tag for word in kept])
                is_question = (asks and part is parts[-1]) or _opens_a_question(kept, 0)
                said = span(text, kept)
                sentence_said = span(text, whole) if whole and len(parts) > 1 else said
                yield Clause(said, kept, sentence_said, is_question, supposed, found)


def span(text: str, words: Sequence[Word]) -> str:
    # A quotation mark inside a note could close the quotation, and let chat go on as someone else.
    said = _QUOTES.sub("", " ".join(text[words[0].start : words[-1].end].split()))
    unclosed = said.count("(") - said.count(")")
    return "(" * (unclosed < 0) + said + ")" * (unclosed > 0)


_QUOTATION = re.compile(r'["“«]([^"“”«»]*)["”»]?')
_QUOTES = re.compile('["“”„«»＂]')


def _speech_in(text: str) -> set[int]:
    """Where the line quotes somebody. A few words in quotation marks are only a name."""
    places: set[int] = set()
    for quotation in _QUOTATION.finditer(text):
        inside = read(quotation[1])
        if len(inside) > 4 or any(word.tag in SELF for word in inside):
            places.update(range(*quotation.span()))
    return places


def _sentences(words: Sequence[Word]) -> Iterator[tuple[Sequence[Word], bool]]:
    start = 0
    for at, word in enumerate(words):
        if word.tag in (".", "?"):
            if at > start:
                yield words[start:at], word.tag == "?"
            start = at + 1
    if start < len(words):
        yield words[start:], False


def _split(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start, has_verb = 0, words[0].tag in VERBS
    for at, (before, word) in enumerate(pairwise(words), 1):
        may_open = word.tag in _OPENERS or before.tag == "," or word.base in _BREAKS
        if may_open and word.start != before.start and _starts_a_clause(words, start, at, has_verb):
            yield words[start:at]
            start, has_verb = at, False
        has_verb = has_verb or word.tag in VERBS or (before.tag == "i" and word.tag != "and")
    yield words[start:]


def _starts_a_clause(words: Sequence[Word], start: int, at: int, has_verb: bool) -> bool:
    tag, before = words[at].tag, words[at - 1].tag
    if before == "," and has_verb and _turns_to_the_listener(words[at:]):
        return True
    if words[at].base in _BREAKS:
        return has_verb and (before in _ENDS_A_CLAUSE or before in _TRAILING)
    after = [word.tag for word in words[at + 1 : at + 5]] + [""]
    joined = before in _JOINERS or before == "filler"
    if tag in ("but", "because") or words[at].base.endswith("_why") or (tag == "mine" and after[0] == "be"):
        return True
    if tag in ("i", "you") and not joined and words[start].tag != "you" and _opens_a_question(words, start):
        return False
    if tag in ("i", "my") and at - start <= 4 and words[at - 1 - (before == ",")].tag in ("day", "ages", "always"):
        return has_verb and tag == "i" and words[at - 1].base not in ("since", "ever")  # "last week i won"
    if tag == "i":
        if before == "and" and words[at - 2].tag in ("kin", "person") and at - start <= 4 and not has_verb:
            return False  # "my dad and i"
        if before in CONTENT | {"vague"} and not has_verb and words[start].tag in ("the", "all", "favorite", "best"):
            return False  # "the only set i wear"
        if before in THINGS and _lacks_an_object(words[at + 1 :]):
            return False  # "a stray i found in the barn"
        if words[at].base != words[at].text.lower()[: len(words[at].base)] and not (joined and has_verb):
            return False  # Other languages put the subject in many places.
        return before not in _SUBORDINATING or (before in _AUXILIARIES and words[at].text.lower() in ("im", "i'm"))
    if _opens_a_question(words, at):
        if not joined and any(word.tag == "wh" for word in words[max(start, at - 5) : at]):
            return False  # "which guild do you belong to"
        return before not in ("talk", "said", "wh", "like", "be") and (joined or tag != "wh" or _is_direct(after))
    if tag == "you":
        return joined or (before in CONTENT and after[0] in VERBS | {"must"})
    if tag == "order":
        return joined or after[0] == "me"
    if tag in ("my", "his"):
        return (joined or before in THINGS) and has_verb and after[0] != "to" and not VERBS.isdisjoint(after)
    if tag in ("he", "it", "this"):
        return (joined or (before in THINGS and tag != "this")) and after[0] in VERBS and has_verb
    return before == "," and tag in ("yes", "no", "praise", "nowadays")


def _turns_to_the_listener(words: Sequence[Word]) -> bool:
    return any(word.tag in ("you", "your") for word in takewhile(lambda word: word.tag != ",", words))


def _lacks_an_object(words: Sequence[Word]) -> bool:
    verb, after, *_ = [word for word in words[:4] if word.tag not in ("degree", "just", "always")] + [None, None]
    takes_one = verb is not None and verb.tag in _TRANSITIVE and verb.base not in ("started", "graduate", "retire")
    return takes_one and (after is None or after.tag in _AFTER_AN_OBJECT)


def _is_direct(after: Sequence[str]) -> bool:
    return after[0] == "about" or (after[0] in _AUXILIARIES and after[1] in ("you", "your", "it", "this", "his"))


def _opens_a_question(words: Sequence[Word], at: int) -> bool:
    after = words[at + 1].tag if at + 1 < len(words) else ""
    if words[at].tag == "you":  # "u ever seen a kraken"
        return at == 0 and len(words) > 2 and words[1].base in ("ever", "know", "heard", "seen")
    if words[at].tag == "wh":
        return at == 0 or after in _AUXILIARIES or after == "about"
    if words[at].tag not in _AUXILIARIES or (at and words[at - 1].tag in ("i", "wh", "not", "he", "it", "this")):
        return False
    if words[at].text.lower() in ("done", "doing", "be", "being", "been", "own", "owner"):
        return False
    if after in ("you", "your"):
        return True
    subject = words[at + 1].text.lower() if after else ""
    anyone = after == "vague" and subject.startswith(("any", "some"))
    first = at == 0 or words[at - 1].tag == ","
    if first and words[at].text.lower() == "is" and after in ("this", "it", "he"):
        return True
    if first and words[at].tag == "do" and after in THINGS and any(word.tag == "have" for word in words[2:4]):
        return True  # "do bees have ears"
    if first and (words[at].tag, after) == ("can", "my"):
        return True
    return first and (anyone or (subject in ("i", "we", "there") and words[at].tag != "have"))


def _trimmed(words: Sequence[Word]) -> Sequence[Word]:
    """Without the greetings, laughter and names of listeners around it."""
    start, end = 0, len(words)
    while start < end and (words[start].tag in _LEADING or _addresses(words, start)):
        if words[start].text.lower() == "no" and start + 1 < end and words[start + 1].tag in _CAN_BE_NONE:
            break  # Without it, "no pets" would say the opposite.
        start += 1
    while start < end and (
        words[end - 1].tag in _TRAILING
        or (words[end - 1].tag == "person" and end - 2 > start and words[end - 2].tag in (",", "filler"))
    ):
        end -= 1
    return words[start:end]


def _addresses(words: Sequence[Word], at: int) -> bool:
    after = words[at + 1].tag if at + 1 < len(words) else ""
    return words[at].tag == "person" and (
        after in (",", "i", "my", "wh", "you", "do", "filler") or (not after and at > 0)
    )
