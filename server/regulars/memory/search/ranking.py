"""Which lines and notes bear on a question."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regulars.memory.journal import Line
from regulars.memory.notes.note import Note
from regulars.memory.search.query import Query, Vocabulary
from regulars.memory.search.signals import NEAR_FORM, Evidence, of_one_text, stands_out, word_weights
from regulars.memory.search.transcript import Numbers, Transcript
from regulars.memory.text import terms
from regulars.memory.vectors import unpack

# Fitted by `python -m benchmarks.recall.weights`. The weighted sum is the log of a line's odds of being needed.
WEIGHTS = {
    "words": 1.34,  # It holds the question's terms.
    "words_in_long": 0.97,  # ...and is long.
    "words_before": 1.36,  # The lines just before it hold those that it lacks.
    "scene_words": 0.79,  # The talk around it holds them.
    "meaning": 3.78,  # Its vector is close to the question's.
    "hint": 1.76,  # ...and the question is only a remark.
    "meaning_before": 0.34,  # It or the lines just before it are close.
    "scene_meaning": 0.51,  # The talk around it is.
    "answer": 2.28,  # It follows a question that is.
    "usual": -4.17,  # It is like most lines, and so a little like any question.
    "speaker": 1.61,  # Its speaker is the one asked about.
    "main_speaker": 2.85,  # ...and does much of the talking. In a crowd, others often tell of them.
    "speaker_of_who": -1.08,  # ...but the question asks who else.
    "own_account": 0.74,  # Someone asked about speaks of themselves.
    "names": 1.16,  # It names someone asked about.
    "company": 1.57,  # They speak or are named in the lines beside it...
    "cast": 1.95,  # ...or in the talk around it.
    "date": 2.58,  # It was said at the time asked about...
    "near_date": 2.07,  # ...or within a few days of it.
    "when": 1.47,  # It names a time, and the question asks for one.
    "question": -1.90,  # It is only a question.
    "news": 2.09,  # It brings words that are new to its scene.
    "length": 0.74,
}
ROOM_TAKEN = 0.75  # Taken off the weight of `length`, since a long line keeps shorter ones off a page.
ROW_FRAME = 12  # Characters that a page adds to a line: a name, and its part of a heading.

_REASONS = {
    "words": ("words", "words_in_long"),
    "meaning": ("meaning", "hint"),
    "answer": ("answer",),
    "nearby": ("words_before", "meaning_before"),
    "scene": ("scene_words", "scene_meaning"),
    "speaker": ("speaker", "main_speaker", "speaker_of_who", "own_account"),
    "names": ("names",),
    "company": ("company", "cast"),
    "date": ("date", "near_date", "when"),
}


class Guesses(NamedTuple):
    """What is only faintly like a question is rationed, so that an unrelated question does not fill a page."""

    most: int
    least_cosine: float


LINE_GUESSES, NOTE_GUESSES = Guesses(5, 0.15), Guesses(2, 0.25)


class Ranked(NamedTuple):
    server: str
    turn: int
    score: float  # 1 for the best.
    signals: tuple[float, ...]  # In the order of WEIGHTS.


@dataclass(slots=True)
class Hit:
    line: Line
    score: float
    signals: tuple[float, ...] = ()
    outdated: bool = False  # A fact that it told has been superseded.

    @property
    def rounded_score(self) -> float:
        return float(f"{self.score:.3g}")

    @property
    def matches(self) -> bool:
        """Tell whether the line itself has a word of the query or answers a like question, unlike its neighbours."""
        signals = dict(zip(WEIGHTS, self.signals, strict=False))
        return not signals or signals["words"] > 0 or signals["answer"] >= LINE_GUESSES.least_cosine

    def reasons(self) -> list[str]:
        """Return what ties it to the question, strongest first."""
        gains = {name: WEIGHTS[name] * value for name, value in zip(WEIGHTS, self.signals, strict=False)}
        totals = {reason: sum(gains.get(name, 0) for name in names) for reason, names in _REASONS.items()}
        return sorted((reason for reason in totals if totals[reason] > 0), key=lambda reason: -totals[reason])


def order(
    evidence: Evidence, guesses: Guesses, weights: Mapping[str, float] = WEIGHTS
) -> tuple[NDArray[np.intp], Numbers]:
    """Return the positions that bear on the question and their scores, best first. Of equals, the later is first."""
    weights = {**weights, "length": weights["length"] - ROOM_TAKEN}
    scores = np.sum([weights[name] * signal for name, signal in evidence.signals.items()], axis=0).round(5)
    best = np.lexsort((evidence.times, scores))[::-1]
    guessed = ((evidence.cosines >= guesses.least_cosine) & ~evidence.on_the_subject)[best]
    best = best[evidence.on_the_subject[best] | guessed & (np.cumsum(guessed) <= guesses.most)]
    return best, np.exp(scores[best] - scores[best[:1]].sum())


def rank_lines(text: Transcript, evidence: Evidence, limit: int, room: int | None = None) -> list[Ranked]:
    """Return the lines that bear on the question, best first. With `room`, those that fit so many characters."""
    best, scores = order(evidence, LINE_GUESSES)
    best, scores = best[:limit], scores[:limit]
    signals = np.array([evidence.signals[name][best] for name in WEIGHTS]).T.tolist()
    ranked, left = [], room or math.inf
    longest = left / 4  # A longer line is shortened.
    for at, score, own in zip(best.tolist(), scores.tolist(), signals, strict=True):
        if (size := min(text.sizes[at], longest) + ROW_FRAME) <= left:
            left -= size
            ranked.append(Ranked(text.passages[text.passage_of[at]].server, int(text.turns[at]), score, tuple(own)))
    return ranked


def rank_notes(query: Query, notes: Sequence[Note]) -> list[tuple[Note, float]]:
    """Return the notes that bear on the question, best first, each with its score as a share of the best."""
    if not notes:
        return []
    texts, named = [_terms(note.text) for note in notes], query.named_here
    sought = [each for each in query.sought if each.term not in named.get(query.npc or "", ())]
    vocabulary, held = Vocabulary(texts, sought), np.zeros((len(sought), len(notes)))
    for row, each in zip(held, sought, strict=True):
        forms = each.near_forms(vocabulary, quick=True)
        row[:] = [1 if each.term in text else 0 if text.isdisjoint(forms) else NEAR_FORM for text in texts]
    weights, scale = word_weights(sought, held.sum(axis=1), len(notes))
    words, subject = scale * weights @ held, query.subject(named)
    meaning = 0 * words if query.vector is None else np.vecdot(unpack([note.vector for note in notes]), query.vector)
    of_someone_named = np.array([note.subject in named and note.subject != query.npc for note in notes])
    signals = {
        **of_one_text(query, words, meaning, np.array([len(note.text) for note in notes], float)),
        "scene_words": words / 2,  # As for a line that is alone in its scene.
        "speaker": np.array([subject is not None and note.subject == subject for note in notes]),
    }
    has_word = held[[not each.frames for each in sought]].any(axis=0)
    on_the_subject = has_word | of_someone_named | stands_out(meaning)
    best, scores = order(
        Evidence(signals, on_the_subject, meaning, np.array([note.at for note in notes])), NOTE_GUESSES
    )
    return [(notes[at], score) for at, score in zip(best.tolist(), scores.tolist(), strict=True)]


@lru_cache(maxsize=2048)  # Each question reads all the lore, and all the notes of those present.
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
