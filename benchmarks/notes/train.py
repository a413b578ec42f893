"""Trains the heads of the built-in summarizer on `training/`, and writes their weights into the package.

uv run --group train python -m benchmarks.notes.train [HEAD ...] [--validate]

With --validate it writes nothing, and prints each label's precision and recall by cross-validation.
"""

import argparse
from functools import cache
from pathlib import Path

from benchmarks.notes.examples import Example, Examples
from benchmarks.support.training import cross_validated, fit
from regulars.bootstrap.encoder import shared_encoder
from regulars.memory.notes import judging
from regulars.memory.notes.judging import HeadName, Said
from regulars.memory.vectors import pack, unpack

WEIGHTS = Path(judging.__file__).with_name("weights")
STRENGTHS: dict[HeadName, float] = {
    "kind": 6,
    "link": 5,
    "answer": 5,
    "worth": 3,
    "matter": 3,
    "change": 8,
    "promise": 8,
}
UNITS = 96


@cache
def encode(text: str) -> Said:
    return Said(text, unpack(pack(shared_encoder().encode([text])))[0])


def validate(name: HeadName, examples: list[Example]) -> None:
    features, labels, groups = zip(*examples, strict=True)
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    judged = cross_validated(features, labels, [numbers[group] for group in groups], STRENGTHS[name], units=UNITS)
    for label in sorted(set(labels)):
        figures = []
        for least in (0.3, 0.5, 0.7, 0.9):
            picked = [truth for truth, chances in zip(labels, judged, strict=True) if chances[label] >= least]
            right = picked.count(label)
            figures.append(f"from {least}: {right / max(len(picked), 1):.2f}, {right / labels.count(label):.2f}")
        print(f"{name} {label} ({labels.count(label)})", *figures, sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("heads", nargs="*", help=", ".join(STRENGTHS))
    parser.add_argument("--validate", action="store_true")
    given = parser.parse_args()
    for name in given.heads or STRENGTHS:
        examples = Examples(encode).of(name)
        if given.validate:
            validate(name, examples)
        else:
            head = fit([each.features for each in examples], [each.label for each in examples], STRENGTHS[name], UNITS)
            (WEIGHTS / f"{name}.npz").write_bytes(head.to_bytes())


if __name__ == "__main__":
    main()
