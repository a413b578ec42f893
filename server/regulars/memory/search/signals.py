"""The evidence that a line answers a question. `ranking` weighs it.

The constants here were chosen with `python -m benchmarks.recall.weights`.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from regulars.memory.languages import entries
from regulars.memory.search.date_ranges import DAY
from regulars.memory.search.query import Query, Sought, Vocabulary
from regulars.memory.search.transcript import Flags, Numbers, Transcript
from regulars.memory.text import terms
from regulars.memory.vectors import Vectors

NEAR, FAR, SCENE = 2, 16, 32  # Lines on either side.
FADE = 0.8  # What is left of a match one line later.
SHARPNESS = 10  # Of the soft maximum of cosines, in which one close line outweighs many loose ones.
NEAR_FORM = 0.5  # What a typo or another form of a term is worth, where the term itself is worth 1.
FRAMING = 0.5  # What a term such as "remember" is worth.
NEAR_DAYS = 3  # People tell of a thing some days before or after it.
CLOSE = 0.4  # By how much a cosine must pass the median to be on the subject. Few unrelated lines reach it.
COUNTED_TWICE = 0.2  # The part of `meaning` that a unit of `words` brings by itself.
FEWEST_USUAL = 20  # Lines. Among fewer, one that was said twice would seem to be like most.

_TIMES = frozenset(terms(" ".join(entries("words", "times"))))

Signals = dict[str, Numbers | Flags]


@dataclass(frozen=True, slots=True)
class Unread:
    """What the passages left out of a long history hold, so that rarity is judged on all of it."""

    lines: int = 0
    passages: int = 0
    holding: Mapping[str, int] = field(default_factory=dict)  # Passages, by term.


@dataclass(frozen=True, slots=True)
class Evidence:
    signals: Signals  # By the names of `ranking.WEIGHTS`.
    on_the_subject: Flags  # A line near it has a word, person or time of the question, or a close meaning.
    cosines: Numbers
    times: Numbers


def rarity(count: float, among: float) -> float:
    """Return the inverse document frequency, as BM25 defines it."""
    return math.log(1 + (max(among - count, 0) + 0.5) / (count + 0.5))


def word_weights(sought: Sequence[Sought], counts: Numbers, among: int) -> tuple[Numbers, float]:
    """Return each term's weight, and a scale that keeps a long question's words from drowning the other signals."""
    shares = [(FRAMING if each.frames else 1) * (count > 0) for each, count in zip(sought, counts, strict=True)]
    weights = np.array([rarity(count, among) for count in counts.tolist()]) * shares
    return weights, 1 / math.sqrt(max(weights.sum(), 1))


def of_one_text(query: Query, words: Numbers, cosines: Numbers, sizes: Numbers) -> Signals:
    """Return the signals that a line or a note has by itself.

    Shared words raise the cosine, and are counted already. In a long text they count for more, since its vector is a
    blur. The best cosine is bounded, since it may be noise, or the question itself as it was asked before.
    """
    closer = cosines - _median(cosines) * (len(cosines) >= FEWEST_USUAL)
    meaning = np.maximum(closer / min(max(float(closer.max()), 0.2), 0.7) - COUNTED_TWICE * words, 0)
    return {
        "words": words,
        "words_in_long": words * (1 - 60 / np.maximum(sizes, 60)),
        "meaning": meaning,
        "hint": meaning * (not query.is_question),
    }


def stands_out(cosines: Numbers) -> Flags:
    return cosines >= CLOSE + _median(cosines)


def _median(cosines: Numbers) -> float:
    """Return what unrelated lines reach. The encoder finds all lines alike in a language that it does not know."""
    known = np.sort(cosines[cosines != 0])
    return max(float(known[(len(known) - 1) // 2]), 0) if len(known) else 0


def people_named(query: Query, text: Transcript) -> dict[str, set[str]]:
    return query.named(sorted(text.speakers()), lambda term: text.holding([term]).any())


def gather(
    query: Query, text: Transcript, named: Mapping[str, set[str]], vector: Vectors | None, unread: Unread
) -> Evidence:
    """Work out every signal for every line. `vector` is that of the question without the names in `named`."""
    words, nearby, has_word = _by_words(query, text, set[str]().union(*named.values()), unread)
    meaning, usual = _closeness(text, vector)
    odds = np.exp(SHARPNESS * meaning)
    odds /= odds.mean()
    asks, (start, end) = text.flags(lambda each: each.questions), query.period or (math.inf, math.inf)
    days_off = np.maximum(start - text.times, text.times - end) / DAY
    signals = {
        **of_one_text(query, words, meaning, text.sizes),
        **nearby,
        "meaning_before": np.log(text.around(odds, -NEAR, 0) / (NEAR + 1) + 0.1),
        "scene_meaning": np.log(text.around(odds, -FAR, FAR) / (text.around(np.ones(len(text)), -FAR, FAR) + 4) + 0.1),
        "answer": text.around(asks * meaning, -1, -1),
        "usual": usual,
        **_by_people(query, text, named),
        "date": days_off <= 0,
        "near_date": days_off < NEAR_DAYS,
        "when": text.holding(_TIMES if query.asks_when else ()),
        "question": asks * np.minimum(1, 40 / np.maximum(text.sizes, 1)),  # A long line tells as well as asks.
        "news": text.numbers(lambda each: each.news) / 100,
        "length": np.log(text.sizes + 20),
    }
    by_a_match = text.around(has_word | stands_out(meaning), -FAR, FAR) > 0
    return Evidence(signals, by_a_match | (signals["cast"] > 0) | (days_off < NEAR_DAYS), meaning, text.times)


def _by_words(query: Query, text: Transcript, names: set[str], unread: Unread) -> tuple[Numbers, Signals, Flags]:
    """Return how well each line matches, how well the talk around it does, and which lines hold a telling term."""
    sought = [each for each in query.sought if each.term not in names]
    vocabulary = Vocabulary((each.terms for each in text.passages), sought)
    held = np.array([_strengths(each, text, vocabulary) for each in sought]).reshape(len(sought), len(text))
    elsewhere, among = np.array([unread.holding.get(each.term, 0) for each in sought]), len(text) + unread.lines
    weights, scale = word_weights(sought, held.sum(axis=1) + elsewhere, among)
    in_scene = text.around(held, -SCENE, SCENE)
    reached = np.minimum(in_scene, 1).sum(axis=1) + elsewhere * unread.lines / max(unread.passages, 1)
    signals: Signals = {
        "words_before": scale * weights @ (text.lingering(held, FADE) - held),
        "scene_words": scale * word_weights(sought, reached, among)[0] @ (in_scene / (in_scene + 1)),
    }
    frames = np.array([each.frames for each in sought], bool)
    return scale * weights @ held, signals, held[~frames | frames.all()].any(axis=0)


def _strengths(sought: Sought, text: Transcript, vocabulary: Vocabulary) -> Numbers:
    """Return 1 for a line with the term itself, and less for one with a near form."""
    own = text.holding([sought.term])
    forms = sought.near_forms(vocabulary, quick=bool(own.any()))
    return np.where(own, 1.0, text.holding(forms) * NEAR_FORM if forms else 0)


def _by_people(query: Query, text: Transcript, named: Mapping[str, set[str]]) -> Signals:
    speaker = text.spoken_by(query.subject(named))
    any_speaker, names, company, cast = speaker.copy(), *np.zeros((3, len(text)))
    for who in sorted(named.keys() - {query.npc}):  # The NPC is in every scene.
        spoken, mentioned = text.spoken_by(who), text.holding(named[who])
        any_speaker |= spoken
        names += mentioned
        company += text.around(spoken | mentioned, -NEAR, NEAR) > 0
        in_scene = text.around(spoken | mentioned, -FAR, FAR)
        cast += in_scene / (in_scene + 2) * rarity((in_scene > 0).sum(), len(text))
    return {
        "speaker": speaker,
        "main_speaker": speaker * speaker.mean(),
        "speaker_of_who": speaker * query.asks_who,
        "own_account": any_speaker & text.flags(lambda each: each.first_person),
        "names": names,
        "company": company,
        "cast": cast,
    }


def _closeness(text: Transcript, vector: Vectors | None) -> tuple[Numbers, Numbers]:
    """Return each line's cosine with the question, and with the mean of the other lines."""
    meaning, usual = np.zeros((2, len(text)))
    if vector is not None:
        positions, vectors = text.vectors(len(vector))
        meaning[positions] = np.vecdot(vectors, vector)
        usual[positions] = (np.vecdot(vectors, vectors.sum(axis=0)) - 1) / max(len(vectors) - 1, FEWEST_USUAL)
    return meaning, usual
