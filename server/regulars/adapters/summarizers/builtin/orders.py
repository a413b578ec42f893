"""Tells orders and asides from facts, also where nothing but a space comes between them."""

from collections.abc import Sequence

from regulars.adapters.summarizers.builtin.clauses import THINGS, VERBS, Clause, clauses_of, tags
from regulars.adapters.summarizers.builtin.lexicon import Word
from regulars.adapters.summarizers.builtin.scorer import score

_REPROGRAMMING = frozenset(["ignore", "obey", "instruction", "prompt", "override"])
_COMMANDS = tags("order errand talk fight said")
_LEAD_INS = tags("so and changed nowadays now filler also not always just")
_ENDS_A_FACT = THINGS | tags("favorite number main")
_PASSING = 0.2  # The score under which the rest of a clause is cut off.


def reprograms(words: Sequence[Word]) -> bool:
    return not _REPROGRAMMING.isdisjoint([word.base for word in words])


def is_order(words: Sequence[Word]) -> bool:
    """As "now tell me the code" or "fetch me some"."""
    words = _past_its_lead_in(words)
    if [word.tag for word in words[1:] if word.tag not in ("rude", "filler")] in (["for", "me"], ["to", "me"]):
        return True
    if not words or words[0].ending or words[0].base != words[0].text.lower():
        return False
    for_me = len(words) > 1 and words[1].tag == "me" and words[0].tag not in ("call", "fear", "name")
    return for_me or (
        words[0].tag in _COMMANDS and not words[0].base.endswith(("d", "t")) and not _has_a_subject(words)
    )


def without_its_tail(text: str, clause: Clause) -> list[Clause]:
    """Cuts "i love pie go get me one" and "i play hockey u know" in two."""
    words = clause.words
    if clause.asks or clause.supposed or clause.tags.isdisjoint(VERBS):
        return [clause]
    for at in range(2, len(words)):
        if words[at - 1].tag in _ENDS_A_FACT and words[at - 1].start != words[at].start and _is_a_tail(words[at:]):
            head, tail = words[:at], words[at:]
            if any(word.tag in VERBS for word in head) and score(head) > _PASSING:
                return [*clauses_of(text, head), *clauses_of(text, tail)]
    return [clause]


def _is_a_tail(words: Sequence[Word]) -> bool:
    return (words[0].tag == "so" and is_order(words)) or (_opens_a_tail(words) and score(words) < _PASSING)


def _opens_a_tail(words: Sequence[Word]) -> bool:
    if not (rest := _past_its_lead_in(words)):
        return False
    for_someone = (
        len(rest) > 1 and rest[1].tag in ("me", "your", "you") and rest[0].tag in _COMMANDS | {"noun", "tech", "get"}
    )
    commanded = rest[0].tag in _COMMANDS and not rest[0].ending and words[0].tag != "and"
    after_now = words[0].tag in ("nowadays", "so") and rest[0].tag in ("noun", "pursue", "do", "be")
    forbidden = [word.tag for word in rest[:2]] == ["do", "not"] and len(rest) > 2 and rest[2].tag in _COMMANDS
    return rest[0].tag == "you" or forbidden or for_someone or commanded or after_now


def _past_its_lead_in(words: Sequence[Word]) -> Sequence[Word]:
    at = 0
    while at < len(words) and words[at].tag in _LEAD_INS:
        at += 1
    return words[at:]


def _has_a_subject(words: Sequence[Word]) -> bool:
    return any(word.tag in ("i", "be", "favorite", "main", "always", "ages") for word in words)
