import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.memory.audience import Listeners
from regulars.memory.search.passages import TURNS, digest, members, passages_of
from regulars.memory.search.query import Query
from regulars.memory.search.ranking import rank_lines, rank_notes
from regulars.memory.search.signals import Unread, gather, people_named
from regulars.memory.search.transcript import Transcript
from tests.recall.support import DAY, GOLDIE, MIRA, NOW, OTTO, ZOE, line, lore, note


def ranked(query, *lines, speaker=None, present=(MIRA, OTTO), names=None):
    question = Query(query, NOW, speaker, GOLDIE, names or {})
    text = Transcript(passages_of(lines), Listeners.of(present, "witnessed"))
    evidence = gather(question, text, people_named(question, text), None, Unread())
    by_turn = {each.turn: each for each in lines}
    return [by_turn[each.turn] for each in rank_lines(text, evidence, 100)]


def chatter(count=12, **fields):
    return [line(("lol", "brb", "nice hat", "gg")[number % 4], OTTO, **fields) for number in range(count)]


def test_the_line_with_the_words_comes_before_the_chatter_around_it():
    before, boat, after = chatter(), line("my boat is Marigold"), chatter()
    assert ranked("boat?", *before, boat, *after)[0] is boat


def test_a_question_that_nothing_bears_on_finds_nothing():
    assert ranked("where is my boat?", *chatter(), speaker=OTTO) == []


@pytest.mark.parametrize("turn", [20, TURNS - 1])
def test_an_answer_is_found_by_the_question_before_it_also_across_passages(turn):
    lines = chatter(2 * TURNS - 1)
    for number, each in enumerate(lines, 1):
        each.turn = number
    lines[turn - 1].text, lines[turn].text = "What do you call your boat?", "Marigold"
    assert lines[turn] in ranked("what is the boat called", *lines)[:2]


def test_a_match_lends_nothing_to_another_scene():
    boat, other = line("my boat leaks", scene=1), line("Marigold", scene=2)
    assert ranked("boat", boat, other) == [boat]


@pytest.mark.parametrize(
    ("query", "speaker", "first"),
    [
        ("what is my horse called", MIRA, MIRA),
        ("what is my horse called", OTTO, OTTO),
        ("goldie, what is my horse called", MIRA, MIRA),
        ("what is otto's horse called", MIRA, OTTO),
        ("what is my horse called, I mean Mira's", OTTO, MIRA),
        ("what did you say about a horse", MIRA, GOLDIE),
    ],
)
def test_the_one_asked_about_comes_first(query, speaker, first):
    lines = [line(f"my horse is called Ash{n}", who, scene=n) for n, who in enumerate((MIRA, GOLDIE, OTTO, ZOE))]
    assert ranked(query, *lines, speaker=speaker)[0].speaker == first


def test_a_player_is_found_by_the_name_that_they_have_now():
    hers, his = line("a horse kicked", MIRA, scene=1), line("a horse kicked", OTTO, scene=2, at=NOW + 1)
    assert ranked("what about Starling and a horse", hers, his, names={MIRA: "Starling"})[0] is hers


@pytest.mark.parametrize(("when", "days"), [("yesterday", 1), ("last week", 8), ("on 6 May", 40)])
def test_a_named_time_picks_among_equal_lines(when, days):
    lines = [line("i caught a fish", scene=ago, at=NOW - ago * DAY) for ago in (40, 8, 1, 0)]
    assert ranked(f"what did i catch {when}", *lines)[0].at == NOW - days * DAY


def test_a_question_of_when_prefers_the_line_that_says_when():
    dated, later = line("i got my boat friday", scene=1, at=NOW - DAY), line("i got my boat mended", scene=2)
    assert ranked("when did i get my boat", dated, later) == [dated, later]
    assert ranked("did i get my boat", dated, later) == [later, dated]


def test_a_match_lends_less_to_each_later_line_and_nothing_past_its_scene():
    lines = [line("hi", scene=scene) for scene in (1, 1, 1, 1, 2)]
    text = Transcript(passages_of(lines), Listeners.of([MIRA], "witnessed"))
    assert text.lingering(np.array([[0, 1.0, 0, 0, 0]]), 0.5).tolist() == [[0, 1, 0.5, 0.25, 0]]


def test_a_time_alone_finds_what_was_said_then():
    then, now = line("we sailed far", scene=1, at=NOW - DAY), line("hello again", scene=2, at=NOW - 20 * DAY)
    assert ranked("what did we do yesterday", then, now) == [then]


def test_a_place_finds_what_was_said_there():
    there, elsewhere = line("it was raining", scene=1, place="Old Pier"), line("so sunny", scene=2, place="Inn")
    assert ranked("what happened at the pier", there, elsewhere) == [there]


def test_the_newer_of_two_equal_lines_comes_first():
    old, new = line("i love fishing", scene=1, at=NOW - DAY), line("i hate fishing", scene=2)
    assert ranked("fishing", old, new) == [new, old]


def test_the_word_itself_beats_a_word_one_slip_away():
    exact, near = line("the wizard left", scene=1), line("the wizzard left", scene=2, at=NOW + 1)
    assert ranked("wizard", exact, near) == [exact, near]


@pytest.mark.parametrize("hidden", [{"heard": [ZOE]}, {"heard": [MIRA], "private_to": MIRA}])
def test_a_line_that_may_not_be_told_does_not_draw_in_its_neighbours(hidden):
    assert ranked("cake", line("hello"), line("the cake is for Otto", **hidden), line("so anyway")) == []


PEOPLE = st.sampled_from([MIRA, OTTO, ZOE, "npc:baker"])


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    hearings=st.lists(st.tuples(st.sets(PEOPLE), st.none() | PEOPLE), min_size=1, max_size=8),
    present=st.sets(PEOPLE),
    discretion=st.sampled_from(["witnessed", "strict", "open"]),
)
def test_a_passage_narrows_exactly_as_the_audience_rule_does(hearings, present, discretion):
    lines = [line("hi", heard=heard, private_to=private_to) for heard, private_to in hearings]
    listeners = Listeners.of(present, discretion)
    allowed = [position for position, each in enumerate(lines) if listeners.may_hear(each.hearing)]
    assert list(members(digest(("a", 0), lines).usable(listeners))) == allowed


def test_notes_rank_by_their_words_and_by_whom_they_are_about():
    hers, his = note("their boat is Marigold"), note("their boat is Gull", subject=OTTO)
    tides = lore("Boats may not leave at low tide.")
    found = rank_notes(Query("what is my boat", NOW, OTTO), [hers, his, tides, note("likes tea")])
    assert found[0] == (his, 1) and {each.id for each, _ in found} == {hers.id, his.id, tides.id}


@pytest.mark.parametrize("when", ["on 6.5.2025", "on 05/06/2025", "on 2025-05-06"])
def test_a_date_in_figures_is_a_date(when):
    lines = [line("i caught a fish", scene=ago, at=NOW - ago * DAY) for ago in (60, 40, 1)]
    assert ranked(f"what did i catch {when}", *lines)[0].at == NOW - 40 * DAY


@pytest.mark.parametrize("spelt", ["Kathrin", "catharine", "Katheryn"])
def test_a_name_is_known_by_its_sound(spelt):
    hers, his = line("a horse kicked", MIRA, scene=1), line("a horse kicked", OTTO, scene=2, at=NOW + 1)
    assert ranked(f"what about {spelt} and a horse", hers, his, names={MIRA: "Catherine"})[0] is hers


def test_a_word_that_the_lines_use_is_not_taken_for_a_name():
    hers, his = line("the mirror broke", MIRA, scene=1), line("the mirror broke", OTTO, scene=2, at=NOW + 1)
    assert ranked("what about the mirror", hers, his, names={MIRA: "Mararo"})[0] is his
