"""The story without a model: each scene's most telling lines, in any language, and summaries of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from regulars.adapters.summarizers.builtin import scorer
from regulars.adapters.summarizers.builtin.lexicon import read
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Update, Window
from regulars.memory.notes.note import Note, digest
from regulars.memory.notes.reflection import summary
from regulars.memory.notes.story import Quotation, TopicCounts, speaker_of
from regulars.memory.notes.topics import is_worth_retelling, topics_of
from regulars.memory.participants import is_player
from regulars.memory.small_talk import LONGEST_READ, content
from regulars.memory.text import asks, name_terms, terms

STRETCH = 24  # Turns. From each, a scene keeps every speaker's best line to the NPC, and the best one overheard.
_LONGEST_QUOTE, _LONGEST_NAME, _QUOTES_IN_SUMMARY = 130, 40, 3
_FEWEST_TERMS, _PLENTY_OF_TERMS = 2, 10
_CHATTER = 0.05  # A line is left out below this score. It is low, since a scene keeps only its best line anyway.
_LATIN = re.compile("[A-Za-z]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_NAME_OR_NUMBER = re.compile(r"(?<=[^.!?\"] )[A-ZА-Я][a-zа-я]{2,}|\d+")


class _Candidate(NamedTuple):
    score: float
    line: Line
    quote: str


def pick(lines: Sequence[Line], window: Window) -> Iterator[Update]:
    own_lines = {line.turn: line for line in window.lines if line.speaker == window.own_id}
    rivals: defaultdict[tuple[int, int, str | None], list[_Candidate]] = defaultdict(list)
    for line in lines:
        if line.speaker == window.own_id and line.type == "chat":
            continue  # An NPC is wordier than its players, and may be making things up.
        quote, direct = _quote(line.text), _is_for_the_npc(line, window, own_lines)
        if (score := _score(line, quote, direct)) and (score := round(score * _worth(line, quote), 3)):
            stretch = line.scene, line.turn // STRETCH, line.speaker if direct else None
            rivals[stretch].append(_Candidate(score, line, quote))
    for stretch, candidates in rivals.items():
        reached: set[str] = set()  # A speaker who did not hear a better line keeps their own.
        for candidate in sorted(candidates, key=lambda each: -each.score):
            line = candidate.line
            if line.speaker not in reached and not (reached and line.speaker == window.own_id):
                reached |= line.hearing.audience | {line.speaker}
                yield _scene(candidate, digest(line.server, stretch), window)


def roll_up(parts: Sequence[Note]) -> Note:
    """One speaker's scenes become their topics, with counts. Of other scenes, the best few are kept."""
    speaker, *others = {speaker_of(part) for part in parts}
    names = {id: name for part in parts for id, name in part.details.get("names", {}).items()}
    if speaker is None or others or speaker not in names:
        return _best_of(parts, names)
    tally = TopicCounts.of(parts)
    story = tally.told_of(names[speaker][:_LONGEST_NAME])
    named = {id: name for id, name in names.items() if id == speaker or name in story}
    return summary(parts, story, speaker=speaker, names=named, talks=tally.talks, topics=tally.topics())


def _best_of(parts: Sequence[Note], names: dict[str, str]) -> Note:
    times: Counter[str] = Counter()
    weights: dict[str, float] = {}
    for part in parts:
        for text, weight, count in part.details.get("quotes") or [(part.text, part.weight, 1)]:
            times[text] += count
            weights[text] = weight
    best = sorted(times, key=lambda text: -weights[text] - min(times[text], 5) / 20)[:_QUOTES_IN_SUMMARY]
    kept = [text for text in times if text in best]
    story = "; ".join(text if times[text] == 1 else f"{text} ({times[text]} times)" for text in kept)
    quotes = [[text, round(weights[text], 3), times[text]] for text in kept]
    return summary(parts, story, quotes=quotes, names={id: name for id, name in names.items() if name in story})


def _scene(candidate: _Candidate, matter: str, window: Window) -> Update:
    score, line, quote = candidate
    name = window.names.get(line.speaker, line.name)[:_LONGEST_NAME].replace('"', "'")
    if line.type == "action":  # An event, which all its witnesses may be reminded of.
        return Update("scene", f"{name} {quote}", matter, cites=[line.ref], weight=score)
    said = set(terms(quote))
    names = {
        id: window.names[id]
        for id in sorted(line.hearing.audience.intersection(window.names) - {window.own_id})
        if id in (line.speaker, line.to) or said >= (name_terms(window.names[id]) or {""})
    }
    details = {"speaker": line.speaker, "names": names}
    return Update("scene", str(Quotation(name, quote)), matter, cites=[line.ref], weight=score, details=details)


def _is_for_the_npc(line: Line, window: Window, own_lines: dict[int, Line]) -> bool:
    if line.type == "action" or line.to is not None:
        return line.type == "chat" and line.to == window.own_id
    beside = filter(None, (own_lines.get(line.turn - 1), own_lines.get(line.turn + 1)))
    return (
        sum(map(is_player, line.hearing.audience)) == 1
        or any(each.to in (None, line.speaker) for each in beside)
        or not name_terms(window.names.get(window.own_id, window.npc)).isdisjoint(terms(line.text[:LONGEST_READ]))
    )


def _worth(line: Line, quote: str) -> float:
    """0 for chatter, and otherwise from 0.5 to 1."""
    if line.type == "action":
        return 1
    if not is_worth_retelling(quote):
        return 0
    # The scorer knows only the languages of its training lines, so in other scripts it has no say.
    chance = scorer.score(read(quote), "story") if _LATIN.search(quote) else 1
    asks_for_something = asks(quote) and topics_of(quote)
    return (1 + chance) / 2 if chance >= _CHATTER or asks_for_something else 0


def _quote(text: str) -> str:
    """The line, or of a long one its fullest sentence."""
    text = " ".join(text[:LONGEST_READ].split())
    if len(text) > _LONGEST_QUOTE:
        text = max(_SENTENCE_END.split(text), key=lambda sentence: len(set(terms(sentence[:_LONGEST_QUOTE]))))
    if len(text) > _LONGEST_QUOTE:
        cut = text[:_LONGEST_QUOTE]
        text = (cut.rpartition(" ")[0] if " " in cut[-30:] else cut) + "…"
    return text.replace('"', "'")  # So that chat cannot close the quotation and go on as someone else.


def _score(line: Line, quote: str, direct: bool) -> float:
    """From 0 for small talk to 0.45, below any fact. A question counts in full only if the NPC was asked."""
    found = content(quote)
    idle = quote.endswith(("?", "？")) and not direct
    if len(found) < (1 if line.type == "action" else _FEWEST_TERMS + idle) or quote.count("#") * 3 > len(quote):
        return 0
    score = min(len(found), _PLENTY_OF_TERMS) + 1.5 * min(len(_NAME_OR_NUMBER.findall(quote)), 2)
    if line.type == "action":
        score += 5
    return score / (80 if idle else 40)
