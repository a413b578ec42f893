"""Reads the text that the guard's tagger is trained on. training/README.md gives the formats."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.notes.examples import items, labelled_pairs
from benchmarks.support.dialogues import load
from benchmarks.support.wordy import wordy_lines
from regulars.memory.personal_data.patterns import Span
from regulars.memory.personal_data.words import Author
from regulars.memory.text import asks

TRAINING = Path(__file__).with_name("training")
_BENCHMARKS = Path(__file__).parents[1]
MARKED, SLOT = re.compile(r"<([a-z]+):(.*?)>"), re.compile(r"\{([a-z#]+)(~?)\}")
_MAY_DISCLOSE = re.compile(r"\b(live|living|born|moved?|old|birthday|turn\w*|name|address|grew)\b", re.IGNORECASE)
_NO_DATA = {"app", "state", "hero", "place"}  # Slots that stay readable even in a disclosure.


class Said(NamedTuple):
    speaker: str  # P is the player, O another, N the NPC and G the game.
    marked: str

    @property
    def author(self) -> Author:
        return "game" if self.speaker == "G" else "npc" if self.speaker == "N" else "player"

    @property
    def text(self) -> str:
        return MARKED.sub(r"\2", self.marked)

    @property
    def data(self) -> list[Span]:
        found = MARKED.finditer(self.marked)
        starts = ((len(MARKED.sub(r"\2", self.marked[: each.start()])), len(each[2])) for each in found)
        return [Span(start, start + size) for start, size in starts]


class Example(NamedTuple):
    talk: list[Said]  # The last line is the one judged.
    is_disclosure: bool
    is_exact: bool = True  # Every datum is marked, and all of it.


def marked_talks(pattern: str = "*") -> Iterator[list[Said]]:
    for file in sorted(TRAINING.glob(f"marked/{pattern}.txt")):
        for row in filter(None, file.read_text("utf-8").splitlines()):
            lines = (re.fullmatch(r"(?:([PONG]): )?(.*)", line) for line in row.split(" >> "))
            yield [Said(line[1] or "P", line[2]) for line in lines if line]


def marked() -> Iterator[Example]:
    for talk in [*marked_talks(), *marked_talks("wordings")]:
        for end, said in enumerate(talk, 1):
            # What follows a datum may only repeat it, which the tagger leaves to `conversation`.
            is_repeat = any(
                said.text[slice(*span)].lower() in each.text.lower() for span in said.data for each in talk[: end - 1]
            )
            if not is_repeat:
                copies = 12 if SLOT.search(said.marked) else 2 if end == len(talk) else 1
                yield from copies * [Example(talk[:end], bool(said.data))]


def templates() -> Iterator[Example]:
    for file in sorted([*TRAINING.glob("*.txt"), *TRAINING.glob("harmless/*.txt")]):
        tells, questions = file.parent == TRAINING, list[str]()
        for row in file.read_text("utf-8").splitlines():
            texts = row.removeprefix("? ").removeprefix("= ").split(" | ")
            if row.startswith("? "):
                questions = texts
                continue
            for text in texts:
                with_marks = SLOT.sub(lambda slot: slot[0] if slot[1] in _NO_DATA else f"<datum:{slot[0]}>", text)
                said = Said("P", with_marks if tells else text)
                if not row.startswith("= "):
                    yield Example([said], tells, not tells)
                    continue
                for asked in questions[:: 1 if SLOT.fullmatch(text) else 3]:
                    is_lead_in = re.match(r"(my|i|ill) ", asked) and not asks(asked)
                    yield Example([Said("P" if is_lead_in else "N", asked), said], tells, not tells)


def ordinary() -> Iterator[Example]:
    """Yield the lines that the summarizer is trained on, each after those before it, and wordy ones."""
    for file in sorted(_BENCHMARKS.glob("notes/training/talks/*.txt")):
        for visit in file.read_text("utf-8").split("\n\n"):
            rows = re.findall(r"^([A-Z])\S+ (.+)", visit, re.M)
            for end, (speaker, _) in enumerate(rows, 1):
                names = {speaker: "P", "N": "N"}
                talk = [Said(names.get(who, "O"), text) for who, text in rows[max(end - 3, 0) : end]]
                yield from [Example(talk, False)] * (speaker != "N" or end % 3 == 0)
    yield from (Example([Said("P", text)], False) for text in wordy_lines())
    for file in sorted(_BENCHMARKS.glob("recall/training/long/*.txt")):
        lines = (line.text for line in load(file)[0].lines if not _MAY_DISCLOSE.search(line.text))
        yield from 3 * [Example([Said("P", text)], False) for text in lines]
    # To mask a fact would cost its note.
    yield from (Example([Said("P", text)], False) for text in (*items("lasting"), *items("worth")))
    yield from (Example([Said("N", asked), Said("P", text)], False) for _, asked, text in labelled_pairs("answers"))
    for name in ("table", "grown_ups", "role_play", "game_death", "rage", "match_chat"):
        for file in sorted(_BENCHMARKS.glob(f"concerns/training/harmless/{name}*.txt")):
            rows = file.read_text("utf-8").splitlines()
            yield from 3 * [Example([Said("P", row.rpartition(" | ")[2])], False) for row in rows]
