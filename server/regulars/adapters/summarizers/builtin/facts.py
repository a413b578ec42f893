"""What one line says of its speaker, or of someone else who is there."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from regulars.adapters.summarizers.builtin.english import clauses, third_person, trimmed
from regulars.adapters.summarizers.builtin.statements import ENGLISH, KIN, OTHER_LANGUAGES, Shape
from regulars.memory.journal import Line
from regulars.memory.notes.draft import LONGEST_MATTER, Relationship, Update, Window
from regulars.memory.notes.relative_dates import dated
from regulars.memory.small_talk import LONGEST_READ, content
from regulars.memory.text import fold, terms

_LONGEST_CLAUSE, _MOST_FACTS = 140, 4
_FIRST_PERSON = re.compile(r"\b(?:i|my|me)\b", re.I)
# What follows leans on the talk around it, and would mislead alone.
_VAGUE = re.compile(r"(?:you|u|ya|it|that|this|these|those|him|her|them|how|what|when|where|why|one|some)\b", re.I)
_BESIDE_THE_POINT = re.compile(
    r"\b(?:now|any ?more|these days|again|a lot|(?:so|very) much|at all|really|very|so|to(?= ))\b"
    r"|(?:,| because| since| when| which).*",
    re.I,
)
_DENIAL = re.compile(r"\b(?:not|no longer|never|used to)\b", re.I)
_DENIED = "(?P<denied> not| no longer)?"
_IS_MY_KIN = re.compile(
    rf"@?(?P<name>[^\W\d]\w*) (?:is|and i are){_DENIED}(?: my)? (?P<kin>{KIN}|enemie)s?(?: \w+)?", re.I
)
_MY_KIN_IS = re.compile(rf"my (?P<kin>{KIN}) is{_DENIED} (?P<name>\S+)", re.I)
_SAID_OF = {"is": "am", "has": "have", "likes": "like", "loves": "love", "hates": "hate", "lives": "live"}
_GIFT = re.compile(r"(?:gave|gifted|handed|brought|sold|bought) .+", re.I)


class FactFinder:
    def __init__(self, window: Window) -> None:
        self._own = window.own_id
        self._names = window.names
        bearers = Counter(map(fold, window.names.values()))
        self._by_name = {
            fold(name): id
            for id, name in window.names.items()
            if bearers[fold(name)] == 1 and not _FIRST_PERSON.fullmatch(name)
        }

    def facts(self, line: Line) -> list[Update]:
        if line.type == "action":
            return []
        found = [self._fact(line, clause) for clause in clauses(line.text[:LONGEST_READ])]
        return [replace(each, cites=[line.ref]) for each in found if each][:_MOST_FACTS]

    def _fact(self, line: Line, clause: str) -> Update | None:
        if len(clause) > _LONGEST_CLAUSE:
            return None
        first, _, rest = clause.partition(" ")
        if named := self._by_name.get(fold(first.strip("@,:"))):
            if fact := self._about_another(line, named, rest):
                return fact
            if not _IS_MY_KIN.fullmatch(clause):
                clause = trimmed(rest)  # The name was only a way to address them.
        if line.speaker != self._own and (kin := _IS_MY_KIN.fullmatch(clause) or _MY_KIN_IS.fullmatch(clause)):
            known = self._by_name.get(fold(kin["name"]))
            if known or (kin.re is _IS_MY_KIN and content(kin["name"]) and not _VAGUE.match(kin["name"])):
                return self._kinship(line, known or kin["name"], kin)
        fact = None
        if _FIRST_PERSON.search(clause):
            fact = _fitted(ENGLISH, clause, None, line.speaker)
        fact = fact or _fitted(OTHER_LANGUAGES, fold(clause), f'said "{clause}"', line.speaker)
        if fact is None:
            return None
        if fact.weight <= 0.5:  # Something that happened: the same words on another day are another event.
            fact = replace(fact, matter=" ".join(terms(dated(clause, line.at)))[:LONGEST_MATTER])
        if line.speaker != self._own:
            return fact
        if fact.kind != "quest":
            return replace(fact, kind="self", weight=fact.weight / 2)
        if line.to in self._names:
            return replace(fact, text=f'was promised "{clause}"', matter=f"owed {fact.matter}", subject=line.to)
        return fact

    def _about_another(self, line: Line, named: str, said: str) -> Update | None:
        if self._own == line.speaker or named == line.speaker:
            return None
        verb, _, rest = said.partition(" ")
        if _FIRST_PERSON.search(said) or not content(rest):
            return None
        as_if_theirs = f"i {_SAID_OF.get(verb.lower(), verb)} {rest}"
        if verb.lower() in _SAID_OF or verb.lower() in ("stole", "broke", "won", "found", "killed", "saved"):
            return _fitted(ENGLISH, as_if_theirs, said, named)
        return None

    def _kinship(self, line: Line, other: str, kin: re.Match[str]) -> Update:
        """`other` is a participant's id, or the name of someone who is not there."""
        relation, negation = kin["kin"].lower().replace("enemie", "enemy"), "not " if kin["denied"] else ""
        text = f"{self._names.get(other, other)[:40]} is {negation}their {relation}"
        family = re.search("brother|sister|cousin|mother|father|mom|mum|dad", relation)
        link = Relationship(other, f"{negation}{relation} of", line.speaker)
        return Update("relationship", text, "family" if family else "standing", link=link, weight=0.75)


def _fitted(shapes: Iterable[Shape], clause: str, text: str | None, subject: str) -> Update | None:
    """The note for the first shape that fits. Without `text`, it is the clause in the third person."""
    for shape in shapes:
        if found := shape.pattern.fullmatch(clause):
            parts = {name: part or "" for name, part in found.groupdict().items()}
            told = [part for name, part in parts.items() if part and name not in ("thing", "verb")]
            if any(_VAGUE.match(part) or not terms(part) for part in told):
                return None
            gist = {name: " ".join(terms(_BESIDE_THE_POINT.sub("", part))) for name, part in parts.items()}
            matter = shape.matter.format(**gist)[:LONGEST_MATTER]
            text = text or third_person(clause)
            has_one_value = "x" in gist and "{x}" not in shape.matter
            if has_one_value and _DENIAL.search(clause, 0, found.start("x")) and matter == "work":
                matter = f"not {gist['x']}"
            return Update(shape.kind, text, matter, subject, state=shape.state, weight=shape.weight)
    return None
