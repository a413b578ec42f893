"""Reads the training text in `training/` as examples for each head. Its README gives the formats."""

import random
import re
from collections.abc import Callable, Iterator
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regulars.memory.heads import Features
from regulars.memory.notes import judging
from regulars.memory.notes.judging import Between, HeadName, Said
from regulars.memory.notes.quotes import sentences
from regulars.memory.screening.line_vectors import is_small_talk
from regulars.memory.small_talk import content
from regulars.memory.text import asks, terms
from regulars.memory.vectors import DIMENSIONS

FOLDER = Path(__file__).with_name("training")

_KINDS = {".": "passing", "+": "fact", "~": "hearsay", "^": "piece", "$": "promise", "@": "request", "!": "passing"}
_KINDS |= {"&": "part", "?": "part"}
_LINKS = {"&": "adds", "*": "corrects", "!": "retracts"}
_LISTS = {"lasting": "fact", "passing": "passing", "asks_lasting": "question", "asks_passing": "passing"}
_LISTS |= {"hearsay": "hearsay", "orders": "order", "pledges": "promise", "requests": "request", "pieces": "piece"}
_LISTS |= {"jokes": "joke", "supposing": "supposing"}
_PAIRS = {"adds": "adds", "corrects": "corrects", "retracts": "retracts", "unrelated": "none"}
_REACH, _RUN_ONS, _MISSPELT = 6, 2000, 20_000
_SOUNDS = (
    "ck>k ph>f ea>ee ie>e ou>u ough>uf igh>i tion>shun ing>in er>a ll>l ss>s tt>t ce>se ca>ka wh>w ve>v ot>ut ed>d"
)
_BY_EAR = [each.split(">") for each in _SOUNDS.split()]
_JOINTS = (" ", " ", " ", ", ", " lol ", " btw ", " and ", " but ", " anyway ", " also ")
_DOUBTS = ("?", " jk", " jk", " lol jk", " sike", " just kidding", ", jk")
_TELLERS = ("Nia", "jo", "Bram", "kai", "Lena", "this guy", "my friend", "she", "he", "some kid", "Pip", "zed", "Rosa")
_REPORTS = ("was like,", "was like", "said", "goes", "told me", "was all", "just said", "keeps saying", "says,")
_VERBS = frozenset(("is", "are", "was", "has"))
_MID_SENTENCE = _VERBS | frozenset(
    ("called", "named", "a", "an", "the", "in", "on", "at", "of", "for", "with", "every")
)
_CLOSED = re.compile(r"(?!.* or )(do|are|r|can|have|is|were|did) ", re.IGNORECASE)  # A yes answers it.
_NO_VECTOR = np.zeros(DIMENSIONS, np.float32)

Encode = Callable[[str], Said]


class Example(NamedTuple):
    features: Features
    label: str
    group: str  # Examples of one group stay on one side of a split.


class Turn(NamedTuple):
    speaker: str
    label: str
    text: str


def rows(path: Path) -> list[list[str]]:
    lines = path.read_text("utf-8").splitlines()
    return [[part.strip() for part in line.split(" | ")] for line in lines if line and not line.startswith("# ")]


def items(name: str) -> list[str]:
    return [item for path in sorted(FOLDER.glob(f"{name}*.txt")) for row in rows(path) for item in row]


def labelled_pairs(name: str) -> list[list[str]]:
    return [row for path in sorted(FOLDER.glob(f"{name}*.txt")) for row in rows(path)]


def framed() -> list[str]:
    halves = (" | ".join(row).split(" > ") for row in rows(FOLDER / "frames.txt"))
    return [
        frame.replace("_", thing)
        for frames, things in halves
        for frame in frames.split(" | ")
        for thing in things.split(" | ")
    ]


def talks() -> list[list[Turn]]:
    texts = (path.read_text("utf-8") for path in sorted(FOLDER.glob("talks/*.txt")))
    visits = (visit.strip().splitlines() for text in texts for visit in text.split("\n\n"))
    return [[Turn(line[0], line[1], line[3:]) for line in visit] for visit in visits if visit]


def _is_unfinished(start: str) -> bool:
    return not content(start.split()[-1])


def _goes_on(rest: str) -> bool:
    return rest.split()[0] in _MID_SENTENCE


class Examples:
    def __init__(self, encode: Encode) -> None:
        self._encode, self._random, self._talks = encode, random.Random(0), talks()
        after_facts = (pair for talk in self._talks for pair in pairwise(talk) if pair[0].label == "+")
        self._reactions = [
            [("npc" if then.speaker == "N" else "player", then.text)]
            for fact, then in after_facts
            if then.speaker != fact.speaker and not asks(then.text)
        ]

    def of(self, head: HeadName) -> list[Example]:
        return list(getattr(self, f"_{head}")())

    def _said(self, text: str) -> Said:
        """As the service would have it: small talk has no vector."""
        return Said(text, _NO_VECTOR) if is_small_talk(text) else self._encode(text)

    def _kind(self) -> Iterator[Example]:
        found = [(text, label) for name, label in _LISTS.items() for text in items(name)]
        # Most lines are easy cases, so the hard ones count several times.
        found += 3 * [(text, "passing") for text in items("passing_lookalikes")]
        found += [(text, "fact") for text in items("lasting_typos") + items("lasting_plain")]
        # So do the rare kinds, which all the passing remarks would drown.
        found += 3 * [(text, _LISTS[name]) for name in ("pledges", "requests", "orders") for text in items(name)]
        promised, *_, things = rows(FOLDER / "errands.txt")
        found += ((frame.replace("_", thing), "promise") for frame in promised[:-1] for thing in things)
        found += [(text, "passing") for text in items("passing_messy")]
        found += ((later, "fact") for label, _, later in labelled_pairs("matters") if label == "replaces")
        for label, promise, later in labelled_pairs("promises"):
            found += [(promise, "promise"), *[(later, "calls_off")] * (label == "withdraws")]
        found += ((asked, "question") for label, asked, _ in labelled_pairs("answers") if label == "lasting")
        found += ((text, label) for talk in self._talks for text, label in self._kinds_in(talk))
        # Players run thoughts together. A fact stays one beside a passing remark, but not beside its own "jk".
        facts, chatter, pick = items("lasting"), items("passing"), self._random.choice
        plain, fillers = framed(), items("fillers")
        found += 3 * [(text, "fact") for text in plain]  # To miss one of these is the worst mistake.
        found += ((f"{pick(_TELLERS)} {pick(_REPORTS)} {pick(facts + plain)}", "hearsay") for _ in range(_RUN_ONS))
        for label, some in (("fact", facts + plain), ("passing", chatter)):
            for _ in range(_RUN_ONS):
                found.append((pick(_JOINTS).join(self._random.sample([pick(some), pick(chatter)], 2)), label))
            for _ in range(2 * _RUN_ONS if label == "fact" else _RUN_ONS // 2):
                found.append((" ".join(self._random.sample([pick(some), pick(fillers)], 2)), label))
        jokes = [then for item in items("retracts") if len(then := item.partition(" > ")[2]) < 16]
        found += ((f"{pick(facts)} {pick(jokes)}", "joke") for _ in range(_RUN_ONS // 4))
        found += ((pick(facts + plain) + pick(_DOUBTS), "joke") for _ in range(_RUN_ONS // 4))
        found += ((f"{pick(chatter)} cuz {pick(facts)} so {pick(chatter)}", "fact") for _ in range(_RUN_ONS // 4))
        found += ((f"{pick(chatter)} cuz {pick(chatter)} so {pick(chatter)}", "passing") for _ in range(_RUN_ONS // 4))
        for start, rest in self._cut(facts + plain, 2 * _RUN_ONS):
            lacks_its_verb = rest.split()[0] in _VERBS and start.lower().startswith(("my ", "our "))
            found += [(start, "piece")] * (_is_unfinished(start) or lacks_its_verb or start.count(" ") == 1)
            found += [(rest, "part")] * lacks_its_verb
        for text, label in self._random.sample([each for each in found if each[1] in ("fact", "passing")], _MISSPELT):
            found.append((self._misspelt(text), label))
        for text, label in found:
            yield Example(judging.kind_features(self._said(text)), label, text)

    def _kinds_in(self, talk: list[Turn]) -> Iterator[tuple[str, str]]:
        pieces: dict[str, str] = {}  # What each speaker has typed of an unfinished fact.
        for turn, following in zip_longest(talk, talk[1:]):
            if turn.label == "." and following and following.label == "?":
                yield sentences(turn.text)[-1], "question"
            elif turn.label == ".":  # An NPC's small talk is plentiful and easy.
                share = 0.3 if turn.speaker == "N" else 1
                yield from ((each, "passing") for each in sentences(turn.text) if self._random.random() < share)
            elif turn.label in "^&" and (so_far := pieces.pop(turn.speaker, None)):
                yield turn.text, "part"
                yield f"{so_far} {turn.text}", "piece" if turn.label == "^" else "fact"
                if turn.label == "^":
                    pieces[turn.speaker] = f"{so_far} {turn.text}"
            elif turn.label in _KINDS:
                yield turn.text, _KINDS[turn.label]
                if turn.label == "^":
                    pieces[turn.speaker] = turn.text

    def _misspelt(self, text: str) -> str:
        """Spell some words as a young child does: by ear, or with a letter missing."""

        def respell(word: re.Match[str]) -> str:
            at = self._random.randrange(1, len(word[0]) - 1)
            slips = [word[0][:at] + word[0][at + 1 :], word[0][:at] + word[0][at + 1] + word[0][at] + word[0][at + 2 :]]
            by_ear = [word[0].replace(right, wrong, 1) for right, wrong in _BY_EAR if right in word[0]]
            return self._random.choice(slips + 2 * by_ear) if self._random.random() < 0.6 else word[0]

        return re.sub(r"[a-z]{4,}", respell, text.lower())

    def _cut(self, facts: list[str], count: int) -> list[tuple[str, str]]:
        """Split facts as a player does who sends a line too soon: "i wanna be a", and then "vet"."""
        halves = (
            (" ".join(said[:at]), " ".join(said[at:])) for said in map(str.split, facts) for at in range(2, len(said))
        )
        fitting = [(a, b) for a, b in halves if b.count(" ") < 5 and content(b) and (_is_unfinished(a) or _goes_on(b))]
        return self._random.sample(fitting, count)

    def _anything_between(self) -> Between:
        return Between.of(self._random.choice(self._reactions) if self._random.random() < 0.4 else [])

    def _link(self) -> Iterator[Example]:
        for start, rest in self._cut(items("lasting") + framed(), _RUN_ONS):
            features = judging.link_features(self._said(start), self._said(rest), self._anything_between())
            yield Example(features, "adds", rest)
        for start, then in zip(items("pieces") * 3, self._random.sample(items("passing"), _RUN_ONS), strict=False):
            features = judging.link_features(self._said(start), self._said(then), self._anything_between())
            yield Example(features, "none", then)
        for name, label in _PAIRS.items():
            for first, _, then in (item.partition(" > ") for item in items(name)):
                between = self._anything_between()
                yield Example(judging.link_features(self._said(first), self._said(then), between), label, then)
        # Most of what follows a fact has nothing to do with it, and to take it for a "jk" would lose the fact.
        facts, pick = items("lasting") + items("pledges") + framed(), self._random.choice
        for others in (
            items("reactions"),
            items("passing"),
            items("passing_messy"),
            items("passing_events"),
            facts,
            items("hearsay"),
        ):
            drawn = self._random.choices(others, k=2000)
            for then in [*drawn[600:], *map(self._misspelt, drawn[:600])]:
                between = self._anything_between()
                yield Example(judging.link_features(self._said(pick(facts)), self._said(then), between), "none", then)
        # A "jk" can follow any fact.
        jokes = [then for item in items("retracts") if len(then := item.partition(" > ")[2]) < 18]
        for then in 2 * jokes + 40 * [each.strip(", ") for each in _DOUBTS[1:]]:
            features = judging.link_features(self._said(pick(facts)), self._said(then), self._anything_between())
            yield Example(features, "retracts", then)
        # A passing remark may be taken for a piece, but what follows it completes nothing.
        pairs = (pair for talk in self._talks for pair in pairwise(talk))
        remarks = [(a.text, b.text) for a, b in pairs if a[:2] == b[:2] and a.label == "." and a.speaker != "N"]
        for first, then in self._random.sample(remarks, _RUN_ONS):
            yield Example(judging.link_features(self._said(first), self._said(then), Between.of([])), "none", then)
        for talk in self._talks:
            open_: dict[str, list[int]] = {}  # The turns of each speaker's latest statement.
            for at, turn in enumerate(talk):
                turns = open_.get(turn.speaker)
                label = "&" if turns and turn.label == talk[turns[-1]].label == "^" else turn.label
                if turns and at - turns[-1] <= _REACH and turn.label != "?":
                    earlier = Said.joined([self._said(talk[each].text) for each in turns])
                    who = {turn.speaker: "own", "N": "npc"}
                    passed = [(who.get(each.speaker, "player"), each.text) for each in talk[turns[-1] + 1 : at]]
                    features = judging.link_features(earlier, self._said(turn.text), Between.of(passed))
                    yield Example(features, _LINKS.get(label, "none"), talk[0].text + talk[-1].text)
                if label in "+^$?~":
                    open_[turn.speaker] = [at]
                elif turns and label in "&*":
                    turns.append(at)
                elif turn.label == "!":
                    open_.pop(turn.speaker, None)

    def _answer(self) -> Iterator[Example]:
        found = [(question, text, label) for label, question, text in labelled_pairs("answers")]
        for talk in self._talks:
            for at, turn in enumerate(talk):
                others = [each.text for each in talk[max(at - 3, 0) : at] if each.speaker != turn.speaker]
                asked = [each for text in others for each in sentences(text) if asks(each)]
                if turn.label == "?" and others:
                    found.append(((asked or others)[-1], turn.text, "lasting"))
                elif turn.label in ".@" and asked and turn.speaker != "N":
                    found.append((asked[-1], turn.text, "passing"))
        answers, pick = [text for _, text, label in found if label == "lasting"], self._random.choice
        chatter, yes = items("passing"), items("yes")
        found += ((question, pick(answers), "passing") for question in items("asks_passing"))
        found += ((question, pick(answers), "lasting") for question in items("asks_lasting"))
        found += ((question, pick(chatter), "passing") for question in items("asks_lasting"))
        found += ((question, pick(items("reactions")), "passing") for question in items("asks_lasting")[::2])
        # A yes, in any spelling, lasts if its question does.
        closed = {(question, label) for question, text, label in found if text.lower() in yes}
        for label in ("lasting", "passing"):
            closed |= {(question, label) for question in items(f"asks_{label}") if _CLOSED.match(question)}
        found += ((question, pick(yes), label) for question, label in 2 * sorted(closed))
        for question, text, label in found:
            yield Example(judging.answer_features(self._said(question), self._said(text)), label, question)

    def _worth(self) -> Iterator[Example]:
        for label in ("much", "little"):
            yield from (
                Example(judging.kind_features(self._said(text)), label, text) for text in items(f"worth_{label}")
            )

    def _matter(self) -> Iterator[Example]:
        found = [(older, newer, label != "other") for label, older, newer in labelled_pairs("matters")]
        # A new fact is compared with all of a player's others, so most pairs have nothing in common.
        facts = [turn.text for talk in self._talks for turn in talk if turn.label == "+"] + [new for _, new, _ in found]
        facts += items("lasting_m")
        drawn = [self._random.sample(facts, 2) for _ in range(len(found))]
        found += ((a, b, False) for a, b in drawn if len(set(terms(a)) & set(terms(b))) < 2)
        for fact, *others in (map(self._encode, self._random.sample(facts, 40)) for _ in range(len(drawn))):
            closest = max(others, key=lambda each: float(each.vector @ fact.vector))
            found += [(closest.text, fact.text, False)] * content(closest.text).isdisjoint(content(fact.text))
        for older, newer, alike in found:
            features = judging.matter_features(self._encode(older), self._encode(newer))
            yield Example(features, "same" if alike else "other", older)

    def _change(self) -> Iterator[Example]:
        for label, older, newer in labelled_pairs("matters"):
            features = judging.change_features(self._encode(older), self._encode(newer))
            yield Example(features, "related" if label == "other" else label, older)
            if label == "same":
                yield Example(judging.change_features(self._encode(newer), self._encode(older)), label, older)
        # Two facts of one shape, such as two pets, may both be true.
        for fact, other in self._neighbours(self._random.sample(items("lasting"), 5000), 1200, skip=1):
            yield Example(judging.change_features(fact, other), "related", fact.text)

    def _neighbours(self, texts: list[str], count: int, skip: int) -> Iterator[tuple[Said, Said]]:
        """Pair facts with others that are close in meaning and share no term."""
        facts = [self._encode(text) for text in texts]
        vectors = np.stack([each.vector for each in facts])
        for fact in self._random.sample(facts, count):
            nearest = (facts[at] for at in np.argsort(-vectors @ fact.vector)[skip : skip + 11])
            if other := next((each for each in nearest if content(each.text).isdisjoint(content(fact.text))), None):
                yield fact, other

    def _promise(self) -> Iterator[Example]:
        found = labelled_pairs("promises")
        pick, (promised, kept, near, things) = self._random.choice, rows(FOLDER / "errands.txt")
        for _ in range(400):
            thing, other = self._random.sample(things, 2)
            done = [("keeps", pick(kept), thing), ("no", pick(near), thing), ("no", pick(kept), other)]
            found += (
                [label, pick(promised).replace("_", thing), deed.replace("_", what)] for label, deed, what in done
            )
        deeds = [later for label, _, later in found if label in ("keeps", "no")]
        for label, promise, later in [*found, *(["no", row[1], self._random.choice(deeds)] for row in found)]:
            features = judging.promise_features(self._said(promise), self._said(later))
            yield Example(features, "no" if label == "chat" else label, promise)
