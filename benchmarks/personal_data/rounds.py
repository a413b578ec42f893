"""Varies the training text for each round, so that the tagger learns wordings and not the names in them."""

import random
import re
import tomllib
from functools import cache
from importlib import import_module

from benchmarks.personal_data.examples import MARKED, SLOT, TRAINING, Example, Said, marked, ordinary, templates
from regulars.memory import languages
from regulars.memory.personal_data import lexicon
from regulars.memory.personal_data.tagger import LINES_BEFORE
from regulars.memory.text import asks, fold

_SWAPPED = {"name": "{name}", "town": "{town}", "handle": "{handle}", "password": "{pw}"}
_OPENERS = ("btw", "ok", "hey goldie", "lol", "so", "um", "guess what", "psst", "yo", "also", "bro", "hi", "oh and")
_CLOSERS = ("lol", "btw", "ok", "haha", ":)", "fr", "!!", "tho", "wbu", "xd", "💀", "just so u know", "goldie", "?")
_STALLS = (
    "why",
    "umm",
    "uh",
    "ok",
    "hold on",
    "yea",
    "sure",
    "lol",
    "hmm",
    "wait",
    "brb",
    "fine",
    "idk if i should",
    "ya",
)
_ORDINARY_A_ROUND = 26_000
_PROPER_NOUN = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b(?! [A-Z])")


@cache
def _fillers() -> dict[str, list[str]]:
    """Return each slot's choices. Some names and towns are on none of the guard's lists, as many real ones are not."""
    written = tomllib.loads((TRAINING / "fillers.toml").read_text("utf-8"))
    locales = ("nl_NL", "sv_SE", "cs_CZ", "tr_TR", "ro_RO")
    unlisted = [
        name for each in locales for name in import_module(f"faker.providers.person.{each}").Provider.last_names
    ]
    people = import_module("faker.providers.person.en_US").Provider
    towns = [town for town, size in sorted(lexicon.towns().items()) if size > 5 and town.isascii() and len(town) < 15]
    listed = languages.tables(lexicon.TOPIC)["en"]["towns"].replace("_", "-").split()
    return {slot: choices.split(" | ") for slot, choices in written.items()} | {
        "any": sorted(word for word, rank in lexicon.ranks().items() if 1500 < rank < 15000 and word.isalpha()),
        "#": list("0123456789"),
        "first": [*people.first_names] * 4 + lexicon.people("first_names")[::6],
        "last": [*people.last_names] * 3 + lexicon.people("last_names")[::4] + unlisted[::4],
        "town": towns[::3] + [town.replace("-", " ") for town in listed] * 8,
    }


class Rounds:
    """Gives all the text again for each round of training, with other names, typos, and lines around it."""

    def __init__(self) -> None:
        self._dice = random.Random(0)
        self._written, self._ordinary = [*marked(), *templates()], list(ordinary())
        self._chat = [each.talk[-1] for each in self._ordinary if len(each.talk[-1].marked) < 60]
        answered = (each.talk for each in self._written if each.is_disclosure and len(each.talk) == 2)
        self._questions = [talk[0] for talk in answered if not talk[0].data]
        self._told = [each.talk[-1] for each in self._written if each.is_disclosure and each.talk[-1].speaker == "P"]

    def round(self) -> list[Example]:
        chosen = [*self._written, *self._dice.sample(self._ordinary, min(_ORDINARY_A_ROUND, len(self._ordinary)))]
        self._dice.shuffle(chosen)
        return chosen

    def others(self) -> list[Said]:
        """Draw lines to put before a batch's examples. They share these, so that few more lines are read."""
        stalls = [Said("P", each) for each in self._dice.sample(_STALLS, 4)]
        kinds = ((self._questions, 8), (self._told, 4), (self._chat, 20))
        return stalls + [self._filled(each) for lines, count in kinds for each in self._dice.sample(lines, count)]

    def varied(self, example: Example, others: list[Said]) -> Example:
        dice, (*before, said) = self._dice, map(self._filled, example.talk)
        stalls, questions, told, chat = others[:4], others[4:12], others[12:16], others[16:]
        is_sentence = said.text.count(" ") > 2
        if said.speaker == "P" and not before and dice.random() < 0.08 and re.search(r"\b(my|i|im) ", said.text):
            # A game may quote a player, but an NPC's own age and address are fiction.
            if dice.random() < 0.3 and re.search("<(age|name|street|town|school):", said.marked):
                return Example([self._retyped(Said("N", said.text))], False)
            return example._replace(talk=[self._retyped(said._replace(speaker="G"))])
        if said.speaker in "GN":
            return example._replace(talk=[self._retyped(said)])
        if len(before) == 1 and dice.random() < 0.3:  # Others speak before the answer comes.
            between = (dice.choice(stalls), *(each._replace(speaker="O") for each in chat if not asks(each.text)))
            before += dice.sample([*between[:3], dice.choice(stalls)], dice.choice((1, 1, 2, 3)))
        elif not before and is_sentence and dice.random() < 0.15:  # Not all that follows a question answers it.
            before = [dice.choice(questions)]
        elif not before and dice.random() < 0.1 and (is_sentence or not example.is_disclosure):
            before = [dice.choice(told)._replace(speaker=dice.choice("PO"))] * (is_sentence or said.text.isalpha())
        # An older question no longer counts once there is a newer one, or an answer.
        older = chat + questions * bool(before and asks(before[-1].text))
        for _ in range(dice.choice((0, 0, 1, 2, 3, 4, 5))):
            before.insert(0, dice.choice(older)._replace(speaker=dice.choice("PON")))
        if dice.random() < 0.3 and said.marked.isascii() and "§" not in said.marked:
            said = self._among_more(said, is_answer=len(example.talk) > 1 or not is_sentence)
        return example._replace(talk=[*before[-LINES_BEFORE:], self._retyped(said)])

    def _among_more(self, said: Said, is_answer: bool) -> Said:
        pick, text = self._dice.choice, said.marked
        more, joint = pick(self._chat).marked, pick((" and ", ", ", " ", " but ", ". ", " lol "))
        wordy = " ".join(pick(self._ordinary).talk[-1].marked for _ in range(3))
        longer = (text + joint + more, more + joint + text) * 2 + (f"{wordy}. {text}. {more}",)
        # An answer comes first in its line, but more may follow it.
        forms = (f"{pick(_OPENERS)} {text}", f"{text} {pick(_CLOSERS)}", *(longer[::2][:2] if is_answer else longer))
        return said._replace(marked=pick(forms))

    def _filled(self, said: Said) -> Said:
        def swap(mark: re.Match[str]) -> str:
            kind, text = mark.groups()
            is_swapped = kind in _SWAPPED and text.isascii() and (kind != "name" or " " in text)
            if is_swapped and self._dice.random() < 0.5:
                text = _SWAPPED[kind]
            elif kind in ("phone", "card", "street") and "{" not in text:
                text = re.sub(r"(?<=\d)\d", "{#}", text)
            return f"<{kind}:{text}>"

        text = re.sub(r"\b1[0-6]\b", "{a}", MARKED.sub(swap, said.marked))
        if not said.data and self._dice.random() < 0.5:  # A name or a rare word is not a datum just for being new.
            text = _PROPER_NOUN.sub(lambda _: self._dice.choice(("{first}", "{first}", "{last}", "{any}")), text)
        return said._replace(marked=self._fill(text, said.marked[:1].isupper()))

    def _fill(self, text: str, is_titled: bool) -> str:
        def fill(slot: re.Match[str]) -> str:
            if slot[1] not in _fillers():
                return slot[0]
            choice = self._fill(self._dice.choice(_fillers()[slot[1]]), False)
            choice = choice.title() if self._dice.random() < (0.7 if is_titled else 0.1) else choice.lower()
            return self._dice.choice("  .-").join(re.sub(r"\W", "", choice)) if slot[2] else choice

        return SLOT.sub(fill, text)

    def _retyped(self, said: Said) -> Said:
        """Change case and accents, and make a typo. Splitting at the marks keeps their kinds as they are."""
        dice, parts = self._dice, re.split(r"(<[a-z]+:|>)", said.marked)
        (change,) = dice.choices([str, str.lower, fold, str.upper, str.title], (70, 18, 9, 2, 1))
        parts[::2] = map(change, parts[::2])
        if dice.random() < 0.1:
            parts[0] = parts[0][:1].upper() + parts[0][1:]
            parts[-1] += dice.choice((".", "!", ""))
        if dice.random() < 0.15 and (typed := list(re.finditer(r"[a-z]{4,}", parts[0]))):
            at = dice.randrange((word := dice.choice(typed)).start() + 1, word.end() - 1)
            a, b = parts[0][at], parts[0][at + 1]
            leet = a.translate(str.maketrans("oieas", "01345"))
            parts[0] = parts[0][:at] + dice.choice((b, b + a, a + a + b, leet + b)) + parts[0][at + 2 :]
        return said._replace(marked="".join(parts))
