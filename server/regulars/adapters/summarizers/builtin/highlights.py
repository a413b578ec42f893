"""Each scene's most telling lines, in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from regulars.adapters.summarizers.builtin.chatter import LONGEST_READ, content
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Update, Window, digest
from regulars.memory.notes.note import Note
from regulars.memory.notes.reflection import summary
from regulars.memory.text import terms

STRETCH = 24  # Turns. A scene keeps one line from each, for each audience that heard no better one.
_LONGEST_QUOTE, _LONGEST_NAME, _QUOTES_IN_SUMMARY = 130, 40, 3
_FEWEST_TERMS, _PLENTY_OF_TERMS = 2, 10
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_NAME_OR_NUMBER = re.compile(r"(?<=[^.!?\"] )[A-ZА-Я][a-zа-я]{2,}|\d+")


def pick(lines: Sequence[Line], window: Window) -> Iterator[Update]:
    stretches: defaultdict[tuple[int, int], list[tuple[float, Line, str]]] = defaultdict(list)
    for line in lines:
        if line.speaker == window.own_id and line.type == "chat":
            continue  # An NPC is wordier than its players, and may be making things up.
        quote = _quote(line.text)
        if score := _score(line, quote):
            stretches[line.scene, line.turn // STRETCH].append((score, line, quote))
    for stretch, candidates in stretches.items():
        reached: set[str] = set()
        for score, line, quote in sorted(candidates, key=lambda each: -each[0]):
            if line.speaker in reached or (reached and line.speaker == window.own_id):
                continue
            reached |= line.hearing.audience | {line.speaker}
            name = line.name[:_LONGEST_NAME]
            text = f"{name} {quote}" if line.type == "action" else f'{name} said "{quote}"'
            yield Update("scene", text, digest(line.server, stretch), cites=[line.ref], weight=score)


def roll_up(parts: Sequence[Note]) -> Note:
    """Keeps the best few quotations, and counts what was said again and again."""
    times: Counter[str] = Counter()
    weights: dict[str, float] = {}
    for part in parts:
        for text, weight, count in part.details.get("quotes") or [(part.text, part.weight, 1)]:
            times[text] += count
            weights[text] = weight
    best = sorted(times, key=lambda text: -weights[text] - min(times[text], 5) / 20)[:_QUOTES_IN_SUMMARY]
    kept = [text for text in times if text in best]
    story = "; ".join(text if times[text] == 1 else f"{text} ({times[text]} times)" for text in kept)
    return summary(parts, story, quotes=[[text, round(weights[text], 3), times[text]] for text in kept])


def _quote(text: str) -> str:
    """The line, or of a long one its fullest sentence."""
    text = " ".join(text[:LONGEST_READ].split())
    if len(text) > _LONGEST_QUOTE:
        text = max(_SENTENCE_END.split(text), key=lambda sentence: len(set(terms(sentence[:_LONGEST_QUOTE]))))
    if len(text) > _LONGEST_QUOTE:
        cut = text[:_LONGEST_QUOTE]
        text = (cut.rpartition(" ")[0] if " " in cut[-30:] else cut) + "…"
    return text.replace('"', "'")  # So that chat cannot close the quotation and go on as someone else.


def _score(line: Line, quote: str) -> float:
    """From 0 for chatter to 0.45, below any fact."""
    found = content(quote)
    asks = quote.endswith(("?", "？"))
    if len(found) < (1 if line.type == "action" else _FEWEST_TERMS + asks) or quote.count("#") * 3 > len(quote):
        return 0
    score = min(len(found), _PLENTY_OF_TERMS) + 1.5 * min(len(_NAME_OR_NUMBER.findall(quote)), 2)
    if line.type == "action":
        score += 5
    return round(score / (80 if asks else 40), 3)
