"""One long line takes neither the page nor the processor."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.memory.context.briefing import Ask, Material, build_context
from regulars.memory.search.excerpts import CUT, even_cap, shortened
from regulars.memory.search.passages import MOST_CHARACTERS, digest
from regulars.memory.search.query import LONGEST_READ, Query
from regulars.memory.search.ranking import Hit
from regulars.memory.text import fold, opening
from tests.recall.support import MIRA, NOW, line, situation

FILLER = "and so it went on. " * 100
LIGATURE = "\ufdfa"  # It folds to eighteen characters.


def brief(talk=(), hits=(), **ask):
    return build_context(situation(MIRA), Material(talk=talk, hits=[Hit(each, 1) for each in hits]), Ask(**ask))


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("ab .\n語", min_size=1, max_size=900), st.integers(20, 300), st.sets(st.sampled_from(["b", "語"])))
def test_a_shortened_text_fits_and_shows_that_it_is(text, size, wanted):
    short = shortened(text, size, wanted)
    assert len(short) <= size and (short == text if len(text) <= size else CUT in short)


@pytest.mark.parametrize(("sizes", "total", "cap"), [([10, 20], 100, 20), ([10, 500, 900], 110, 50), ([], 5, 0)])
def test_the_longest_are_cut_first(sizes, total, cap):
    assert even_cap(sizes, total) == cap


def test_long_recent_lines_leave_the_page_to_the_question():
    talk, hits = [line(FILLER) for _ in range(5)], [line(f"the boat, part {n}", server="old") for n in range(300)]
    context = brief(talk, hits, query="where is my boat?")
    assert context.text.count(CUT) == 5 and context.text.count("the boat") > 120
    assert not {each.id for each in talk} & set(context.sources)


def test_a_long_line_is_whole_where_there_is_room_or_the_question_needs_it():
    recent, hits = line(FILLER[:900] + "my boat"), [line(f"a boat, part {n}", server="old") for n in range(300)]
    assert recent.id in brief([recent], query="boat?").sources
    context = brief([recent], [recent, *hits], query="boat?")
    assert context.sources.count(recent.id) == 1 and recent.text in context.text and len(context.text) <= 4000


def test_of_a_found_line_too_long_to_quote_the_part_that_matches_is_shown():
    context = brief(hits=[line(f"{FILLER}The boat is at the pier. {FILLER}", server="old")], query="where is the boat?")
    assert "The boat is at the pier." in context.text and context.text.count(CUT) == 2 and context.sources == []


@pytest.mark.parametrize("text", [LIGATURE * 8000, "㌀" * 8000, "word " * 1600, "é" * 8000], ids=range(4))
def test_what_is_read_of_a_text_is_bounded_after_folding(text):
    assert 900 <= len(fold(opening(text, 1000))) <= 1300
    assert len(fold(Query(text, NOW).text)) <= 1.3 * LONGEST_READ


def test_a_flood_of_long_lines_is_indexed_only_so_far_but_one_alone_is_indexed_whole():
    def long_line(number):
        return line(" ".join(f"w{number}{n:04}" for n in range(1000)))

    short = line("the diamonds are in the cellar")
    flood = digest(("a", 0), [*map(long_line, range(10, 72)), short])
    assert len(flood.terms) < MOST_CHARACTERS / 7 and {"cellar", "w100000", "w710000"} <= flood.terms.keys()
    assert "w100999" in digest(("a", 0), [long_line(10), short]).terms
