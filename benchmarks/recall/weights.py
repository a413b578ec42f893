"""Fits the ranking's weights to dialogues, and scores them by cross-validation. Needs the `semantic` extra for numpy.

The fit is a conditional logit: which of a question's candidates is its evidence. Each file is cut into runs of
consecutive questions, so a fold is judged on dialogues or scenes that its weights have hardly seen.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
from numpy.typing import NDArray

from benchmarks.support.dialogues import Dialogue, Said, load_part, share_found
from benchmarks.support.ranked import Searchable, embedder_for
from regulars.memory.search.ranking import WEIGHTS, candidates
from regulars.memory.search.signals import Signals
from regulars.services.recall.meaning import Embedder

FOLDS, STEPS, STEP, CASES_A_SET = 5, 12, 0.6, 500
# A full page calls for the odds per character, which would be 1. Less does better, since evidence is often long.
PER_CHARACTER = 0.75
LENGTH = Signals._fields.index("length")

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Case:
    signals: Numbers  # A row for each candidate.
    lines: list[Said]
    evidence: list[str]
    wanted: Numbers  # Each candidate's share of the evidence.

    def found(self, weights: Numbers) -> float:
        best = np.argsort(-self.signals @ weights)[:200]
        return share_found((self.lines[each] for each in best), self.evidence)


def cases_of(dialogue: Dialogue, embedder: Embedder | None) -> Iterator[Case]:
    searchable = Searchable(dialogue, embedder)
    for question in dialogue.questions:
        scored, echoes = candidates(searchable.matches(question))
        found = {position: (*signals, echoes.get(position, 0)) for _, _, position, signals in scored}
        lines = [dialogue.lines[position] for position in found]
        wanted = np.array([line.id in question.evidence for line in lines]) / len(question.evidence)
        yield Case(np.array(list(found.values())).reshape(-1, len(WEIGHTS)), lines, question.evidence, wanted)


def fit(sets: Sequence[Sequence[Case]]) -> Numbers:
    """Newton's method from zero, with a little pull towards zero. Each set counts the same, whatever its size."""
    cases = [(case, CASES_A_SET / len(each)) for each in sets for case in each]
    weights = np.zeros(len(WEIGHTS))
    for _ in range(STEPS):
        slope, curve = weights.copy(), np.eye(len(weights))
        for case, worth in cases:
            if share := worth * case.wanted.sum():
                scores = case.signals @ weights
                odds = np.exp(scores - scores.max())
                chances = odds / odds.sum()
                centred = case.signals - chances @ case.signals
                slope -= worth * case.wanted @ centred
                curve += share * (centred.T * chances) @ centred
        change = np.linalg.solve(curve, slope)
        weights -= STEP * change / max(1, np.abs(change).max() / 2)
    weights[LENGTH] -= PER_CHARACTER
    return weights


def fold_of(cases: Sequence[Case], fold: int, inside: bool) -> list[Case]:
    return [case for number, case in enumerate(cases) if (number * FOLDS // len(cases) == fold) == inside]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", help="Files of dialogues. PATH@0-4 takes some of a file's.")
    parser.add_argument("--model", help="An embedding model, to fit the weight of meaning too.")
    arguments = parser.parse_args()
    embedder = embedder_for(arguments.model)
    sets = {path: [case for each in load_part(path) for case in cases_of(each, embedder)] for path in arguments.paths}
    folds = [fit([fold_of(cases, fold, False) for cases in sets.values()]) for fold in range(FOLDS)]
    for path, cases in sets.items():
        crossed = mean(case.found(weights) for fold, weights in enumerate(folds) for case in fold_of(cases, fold, True))
        in_use = mean(case.found(np.array(WEIGHTS)) for case in cases)
        print(f"{Path(path).name}: {crossed:.3f} cross-validated, {in_use:.3f} with the weights in use")
    for name, in_use, fitted in zip(Signals._fields, WEIGHTS, np.array(folds).T, strict=True):
        print(f"{name:13} in use {in_use:5.2f}, fitted {fitted.mean():5.2f} ({fitted.min():.2f} to {fitted.max():.2f})")


if __name__ == "__main__":
    main()
