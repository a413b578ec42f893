"""Fits the search weights to the dialogues in `training/`, and scores them on dialogues that a fit has not seen.

The fit is a conditional logit: which of a history's lines is the question's evidence. Dialogues of one kind are joined
into a long history with one cast, so that the same people come back to the same subjects.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

import numpy as np
from scipy.optimize import minimize

from benchmarks.recall.cues import cued_chat
from benchmarks.support.dialogues import NPC, Dialogue, Question, joined, load
from benchmarks.support.ranked import Searchable, vectors_of
from regulars.memory.notes.note import Note
from regulars.memory.search import ranking
from regulars.memory.search.query import Query
from regulars.memory.search.signals import Evidence
from regulars.memory.search.transcript import Flags, Numbers
from regulars.memory.vectors import unpack

TRAINING = Path(__file__).with_name("training")
# Each history's dialogues, and its cast.
HISTORIES = {
    "scenes": ("hotel roommates station stage diner houseshare office", "Dinah Hugo Felix Cleo Anton Pia"),
    "letters": ("neighbours cousins letters mentors runners voicenotes", "Rosalind Emeka"),
    "messages": ("messages nightshift texts flatmates", "Bex Nico"),
    "parties": ("party guildhall campaign raid innkeeper pets market colony table", "mossy Jax luna Pebble Kai Suki"),
    "alone": ("asides blurted chatty daily abroad", "Juno"),
}
FIRST, ROOM = 5, 2500  # Lines and characters: about what a context has for older lines.
WITHOUT_MEANING = 6  # Every so many questions are also asked by words alone, as in a language that the encoder lacks.
QUOTED = 15  # Every so many long lines are asked for by their own words.
FOLDS = 3
PULL = 5.0  # Towards zero, on signals that are scaled to the same spread.


@dataclass(frozen=True)
class Case:
    history: str
    fold: int
    evidence: Evidence
    wanted: Flags
    sizes: Numbers

    def found(self, weights: dict[str, float]) -> tuple[float, float]:
        """Return the share of the evidence among the first lines, and within the room."""
        best, _ = ranking.order(self.evidence, ranking.LINE_GUESSES, weights)
        fitting = best[np.cumsum(self.sizes[best] + ranking.ROW_FRAME) <= ROOM]
        return self.wanted[best[:FIRST]].sum() / self.wanted.sum(), self.wanted[fitting].sum() / self.wanted.sum()


def dialogue(name: str) -> Dialogue:
    return load(next(TRAINING.rglob(f"{name}.txt")))[0]


def recast(talk: Dialogue, cast: Sequence[str]) -> Dialogue:
    """Give the cast's names to those who speak most, also where a line or a question names them."""
    speakers = Counter(line.speaker for line in talk.lines if line.speaker not in (NPC, "Narrator"))
    names = {old: new for (old, _), new in zip(speakers.most_common(), cast, strict=False)}
    called = {part.lower(): new for old, new in names.items() for part in (old, *re.findall(r"[^\W\d_]{3,}", old))}
    mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, called))})(?=s?\b)", re.IGNORECASE)

    def renamed(text: str) -> str:
        return mention.sub(lambda found: called[found[0].lower()], text)

    return Dialogue(
        [replace(each, speaker=names.get(each.speaker, each.speaker), text=renamed(each.text)) for each in talk.lines],
        [replace(each, query=renamed(each.query), speaker=names.get(each.speaker or "")) for each in talk.questions],
    )


def histories() -> Iterator[tuple[str, Dialogue, list[int]]]:
    """Yield each history with its questions' folds. The questions of one dialogue are all in one fold."""
    for name, (dialogues, cast) in HISTORIES.items():
        parts = [recast(dialogue(each), cast.split()) for each in dialogues.split()]
        for part in parts:
            long = [line for line in part.lines if len(line.text) > 50]
            part.questions.extend(Question(line.text, [line.id]) for line in long[::QUOTED])
        yield name, joined(parts), [place % FOLDS for place, part in enumerate(parts) for _ in part.questions]
    chatter = [line.text for name in HISTORIES["parties"][0].split() for line in dialogue(name).lines]
    hints = _rows("hints.tsv")
    yield "hints", cued_chat(hints, chatter), [place % FOLDS for place in range(len(hints))]


def cases() -> Iterator[Case]:
    for name, history, folds in histories():
        searchable, ids = Searchable(history), np.array([line.id for line in history.lines])
        for number, (question, fold) in enumerate(zip(history.questions, folds, strict=True)):
            wanted = np.isin(ids, question.evidence)
            case = Case(name, fold, searchable.evidence(question), wanted, searchable.transcript.sizes)
            yield case
            if number % WITHOUT_MEANING == 0:
                yield replace(case, history="by words", evidence=searchable.evidence(question, by_meaning=False))


def fit(cases: Sequence[Case], names: Sequence[str]) -> dict[str, float]:
    tables = [np.array([case.evidence.signals[name] for name in names], np.float32).T for case in cases]
    spread = np.sqrt(np.mean([each.var(axis=0) for each in tables], axis=0))
    wanted = sum(table[case.wanted].mean(axis=0, dtype=float) for table, case in zip(tables, cases, strict=True))

    def loss(scaled: Numbers) -> tuple[float, Numbers]:
        weights = (scaled / spread).astype(np.float32)
        total, slope = -wanted @ weights, -wanted
        for table in tables:
            odds = np.exp((scores := table @ weights) - scores.max())
            total += float(np.log(odds.sum()) + scores.max())
            slope = slope + odds @ table / odds.sum()
        return total + PULL * scaled @ scaled, slope / spread + 2 * PULL * scaled

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return dict(zip(names, (best.x / spread).tolist(), strict=True))


def unrelated_hits() -> list[int]:
    """Count the lines found for each question that the history has nothing on."""
    return [
        len(ranking.order(searchable.evidence(Question(query, [])), ranking.LINE_GUESSES)[0])
        for searchable in (Searchable(history) for _, history, _ in histories())
        for query in _unrelated()
    ]


def lore_found() -> tuple[float, float]:
    """Return how often lore is found for a question that it answers in other words, and for an unrelated one."""
    rows = _rows("lore.tsv")
    lore = [Note("lore", text, 0, text, vector=vectors_of([text])[0]) for text, _ in rows]

    def found(query: str) -> list[str]:
        return [
            note.text for note, _ in ranking.rank_notes(Query(query, 0, vector=unpack(vectors_of([query]))[0]), lore)
        ]

    return mean(text in found(query) for text, query in rows), mean(bool(found(query)) for query in _unrelated())


def _unrelated() -> list[str]:
    return [query for [query] in _rows("unrelated.txt")]


def _rows(file: str) -> list[list[str]]:
    return [row.split("\t") for row in (TRAINING / file).read_text("utf-8").splitlines()]


def main() -> None:
    every, names = list(cases()), list(ranking.WEIGHTS)
    fits = [fit([case for case in every if case.fold != fold], names) for fold in range(FOLDS)]
    print(f"Evidence among the first {FIRST}, and in {ROOM:,} characters:")
    for history in dict.fromkeys(case.history for case in every):
        found = [case.found(fits[case.fold]) for case in every if case.history == history]
        print(f"    {history}, {len(found)} questions:", *np.mean(found, axis=0).round(3))
    print("Lines found for an unrelated question, median and ninth decile:", *np.percentile(unrelated_hits(), [50, 90]))
    print("Lore found, and found for an unrelated question:", *np.round(lore_found(), 2))
    ranked = [(case.wanted, *ranking.order(case.evidence, ranking.LINE_GUESSES)) for case in every]
    scores = np.concatenate([scores[wanted[best]] for wanted, best, scores in ranked])
    print("The scores that 99%, 95% and 80% of the evidence reach:", *np.percentile(scores, [1, 5, 20]).round(4))
    for name, weight in fit(every, names).items():
        print(f'    "{name}": {weight:.2f},  # In use: {ranking.WEIGHTS[name]}')


if __name__ == "__main__":
    main()
