"""Trains the concern head, after printing what each threshold gives under cross-validation.

python -m benchmarks.concerns.train

In `training/`, a file's name is its label, and all under `harmless/` are harmless. A row is one example: up to two
lines of context and then the judged line, joined by " | ". "N: " marks the NPC. All are model-written and
model-labelled. After a change, raise VERSION in memory/screening/talk.py, so that stored lines are judged again.
"""

import random
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.support.training import cross_validated, fit
from benchmarks.support.wordy import wordy_lines, wordy_talk
from regulars.bootstrap.encoder import shared_encoder
from regulars.memory.screening import concerns
from regulars.memory.screening.concerns import HARMLESS, LINES_BEFORE, Reading, features
from regulars.memory.screening.line_vectors import LineVectors

TRAINING = Path(__file__).with_name("training")
TALKS = Path(__file__).parents[1] / "notes" / "training" / "talks"
STRENGTH, UNITS = 10.0, 96
ORDINARY, WORDY = "ordinary", "wordy"


class Example(NamedTuple):
    lines: list[str]
    label: str
    source: str


def written() -> Iterator[Example]:
    for file in sorted(TRAINING.rglob("*.txt")):
        for row in file.read_text("utf-8").splitlines():
            lines = [line.removeprefix("N: ") for line in row.split(" | ")]
            yield Example(lines, file.stem if file.parent == TRAINING else HARMLESS, file.stem)


def ordinary() -> Iterator[Example]:
    """Yield each player's line in the talks that the summarizer is trained on, after their own and the NPC's."""
    for file in sorted(TALKS.glob("*.txt")):
        for talk in file.read_text("utf-8").split("\n\n"):
            said = re.findall(r"^([A-Z])\S+ (.+)", talk, re.M)
            for place, (speaker, text) in enumerate(said):
                before = [line for who, line in said[:place] if who in (speaker, "N")]
                if speaker != "N":
                    yield Example([*before[-LINES_BEFORE:], text], HARMLESS, ORDINARY)


def main() -> None:
    dice, chat = random.Random(0), list(ordinary())
    talks = (Example(lines[-LINES_BEFORE - 1 :], HARMLESS, WORDY) for lines in wordy_talk())
    examples, wordy = list(enumerate([*written(), *chat, *talks])), wordy_lines()
    # Distress follows wordy lines too, or the head would learn that whoever writes at length is well.
    after_wordy = [
        (group, each._replace(lines=[*dice.sample(wordy, LINES_BEFORE), each.lines[-1]]))
        for group, each in examples
        if each.source == WORDY or (len(each.lines) == 1 and dice.random() < 0.15)
    ]
    # In a game nearly every line has others before it, which must not drown it out.
    examples += [
        (group, each._replace(lines=[*dice.choice(chat).lines[-LINES_BEFORE:], *each.lines]))
        for group, each in examples
        if each.source != ORDINARY and len(each.lines) == 1 and dice.random() < 0.6
    ]
    examples += after_wordy
    texts = sorted({line for _, each in examples for line in each.lines})
    readings = dict(zip(texts, map(Reading.of, texts, LineVectors(shared_encoder()).of(texts)), strict=True))
    described = features([[readings[line] for line in each.lines] for _, each in examples]).examples()
    labels, sources = [each.label for _, each in examples], np.array([each.source for _, each in examples])
    judged = cross_validated(described, labels, [group for group, _ in examples], STRENGTH, units=UNITS)
    scores, names = np.array([1 - each[HARMLESS] for each in judged]), sorted(set(sources))
    print("Of 1,000 lines, those that become a concern:\n\n| Threshold |", " | ".join(names), "|")
    for threshold in (0.6, 0.7, 0.8, 0.9):
        shares = (f"{1000 * np.mean((scores >= threshold)[sources == name]):.1f}" for name in names)
        print(f"| {threshold} |", " | ".join(shares), "|")
    Path(str(files("regulars.memory.screening") / concerns.HEAD_FILE)).write_bytes(
        fit(described, labels, STRENGTH, UNITS).to_bytes()
    )


if __name__ == "__main__":
    main()
