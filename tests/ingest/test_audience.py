import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.memory.audience import MOST_HEARINGS, Hearing, Listeners, narrowest

OPEN_TALK, WHISPER = Hearing(frozenset({"1", "2", "npc:pete"})), Hearing(frozenset({"1"}), "1")


@pytest.mark.parametrize(
    ("hearing", "present", "allowed_under"),
    [
        (OPEN_TALK, {"1", "2"}, {"open", "witnessed", "strict"}),
        (OPEN_TALK, {"1", "3"}, {"open", "witnessed"}),
        (OPEN_TALK, {"3", "npc:pete"}, {"open"}),
        (OPEN_TALK, {"npc:pete"}, {"open", "witnessed", "strict"}),
        (OPEN_TALK, set(), {"open"}),
        (WHISPER, {"1", "npc:pete"}, {"open", "witnessed", "strict"}),
        (WHISPER, {"1", "2"}, set()),
        (WHISPER, {"2"}, set()),
        (WHISPER, set(), set()),
    ],
)
def test_who_may_be_told_a_line(hearing, present, allowed_under):
    rules = ("open", "witnessed", "strict")
    assert {rule for rule in rules if Listeners.of(present, rule).may_hear(hearing)} == allowed_under


def test_a_note_about_a_player_needs_them_present_even_with_no_sources():
    assert Listeners.of({"1"}, "open").may_know([], "1")
    assert not Listeners.of({"2"}, "open").may_know([], "1")


people = st.frozensets(st.sampled_from("12345678"), min_size=1)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.builds(Hearing, people, st.none() | st.just("1")), max_size=40),
    people,
    st.sampled_from(["witnessed", "strict"]),
)
def test_narrowing_a_notes_hearings_never_allows_more(hearings, present, rule):
    listeners, narrowed = Listeners.of(present, rule), narrowest(hearings)
    assert listeners.may_know(narrowed) <= listeners.may_know(hearings)
    if len(hearings) <= MOST_HEARINGS:
        assert listeners.may_know(narrowed) == listeners.may_know(hearings)
