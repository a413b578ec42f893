"""A context's search takes shortcuts, which may change its cost and nothing else."""

import pytest

from regulars.memory.search.passages import TURNS
from regulars.memory.search.shortlist import MOST_PASSAGES
from regulars.postgres.recall.lines import Latest
from regulars.services.recall import context
from tests.support.client import DAY, MIRA, OTTO, chat, event

NEEDLE = "the diamonds are in the cellar"
QUESTION = {"query": "where are the diamonds", "speaker_id": MIRA[0]}


@pytest.fixture
def with_and_without(monkeypatch):
    """Runs each search of a context both ways, and keeps the two lists of hits."""
    pairs, find = [], context.find

    async def both(indexer, wanted):
        hits = await find(indexer, wanted)
        plain = wanted._replace(at_hand=Latest())
        pairs.append((hits, await find(indexer, plain)))
        return hits

    monkeypatch.setattr(context, "find", both)
    return pairs


@pytest.mark.parametrize("turns", [20, TURNS - 1, TURNS, TURNS + 9, 2 * TURNS - 1])
@pytest.mark.parametrize("compacted", [False, True])
def test_lines_that_were_read_for_the_talk_give_the_same_hits(service, with_and_without, turns, compacted):
    said = {
        2: chat(MIRA, NEEDLE, 2),
        turns - 10: chat(OTTO, "my diamonds are fake", turns - 10, private_to=OTTO[0]),
        turns - 9: chat(OTTO, "how old are you, and any diamonds?", turns - 9),
        turns - 8: chat(MIRA, "12", turns - 8),
        turns - 7: chat(MIRA, "sold two diamonds", turns - 7),
    }
    service.post("a", *(said.get(n) or chat(MIRA, f"remark w{n}", n) for n in range(1, turns + 1)))
    if compacted:
        service.compact()
    for size in (400, 4000):
        service.context("a", max_chars=size, **QUESTION)
        hits, plain = with_and_without.pop()
        assert hits == plain
        texts = {hit.line.text for hit in hits}
        assert {NEEDLE, "sold two diamonds"} <= texts and not texts & {"12", "my diamonds are fake"}


def test_a_line_at_hand_is_known_to_be_outdated(service, with_and_without):
    service.post("a", chat(MIRA, "i live in Thornby"))
    service.compact()
    service.post("a", chat(MIRA, "i dont live in Thornby anymore", 900))
    service.post("a", *(chat(MIRA, f"w{n}", n) for n in range(2, 12)))
    service.compact()
    service.context("a", query="tell me of thornby", speaker_id=MIRA[0])
    [(hits, plain)] = with_and_without
    assert hits == plain and [hit.line.text for hit in hits if hit.outdated] == ["i live in Thornby"]


def test_a_long_history_is_searched_to_its_start(service, with_and_without):
    service.post("first", chat(MIRA, NEEDLE), event("leave", MIRA, 9))
    for day in range(1, MOST_PASSAGES + 20):
        service.post(f"day{day}", chat(MIRA, f"the weather of day{day}", day * DAY))
    assert NEEDLE in service.context(f"day{day}", **QUESTION)["text"]
    [(hits, plain)] = with_and_without
    assert hits == plain


def test_a_survey_misses_no_server(service, with_and_without):
    said = {day: f"i hid diamonds at w{day}" for day in range(1, 13)}
    for day, text in said.items():
        service.post(f"day{day}", chat(MIRA, text, day * DAY), event("leave", MIRA, day * DAY + 9))
    service.post("today", event("enter", MIRA, 20 * DAY))
    for _ in ("before the passages are stored", "after"):
        service.context("today", **QUESTION)
        hits, plain = with_and_without.pop()
        assert hits == plain and sorted(hit.line.text for hit in hits) == sorted(said.values())


def test_a_passage_that_is_built_again_is_decoded_again(service):
    for day in range(1, 5):
        service.post(f"day{day}", chat(MIRA, f"the weather of w{day}", day * DAY))
    service.post("today", event("enter", MIRA, 20 * DAY))
    assert NEEDLE not in service.context("today", **QUESTION)["text"]
    for day in range(1, 5):
        service.post(f"day{day}", chat(MIRA, NEEDLE if day == 1 else f"more w{day}", day * DAY + 1))
    assert NEEDLE in service.context("today", **QUESTION)["text"]
