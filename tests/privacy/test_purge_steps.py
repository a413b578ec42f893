import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.memory.privacy.purge import SPANS_A_STEP, Span, in_steps
from regulars.postgres.privacy import journal
from tests.privacy.support import purge
from tests.support.client import MIRA, OTTO, ZOE, chat, event, roster

spans = st.builds(
    lambda server, first, length: Span(server, first, first + length - 1),
    st.sampled_from("abc"),
    st.integers(0, 3000),
    st.integers(0, 1500),
)


def turns(some):
    return [(server, turn) for server, first, last in some for turn in range(first, last + 1)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(spans, max_size=30))
def test_steps_cover_each_turn_once_and_stay_small(stays):
    steps = list(in_steps(stays))
    assert turns(span for step in steps for span in step) == sorted(set(turns(stays)))
    assert all(len(step) <= SPANS_A_STEP and len(turns(step)) <= 2000 for step in steps)


def test_a_visit_in_which_nothing_was_said_still_has_a_step():
    assert list(in_steps([Span("a", 8, 7)])) == [[Span("a", 8, 7)]]


def two_of_three_quit(service):
    service.configure("goldie", memory_span="session")
    service.post("a", roster(MIRA, OTTO, ZOE), chat(MIRA, "hello there", 1), chat(OTTO, "good day", 2))
    service.post("a", event("action", ZOE, 3, text="won", add={"wins": 1}))
    service.post("a", event("quit", MIRA, 4), event("quit", OTTO, 5))


def test_purges_that_end_together_each_take_their_player_out_of_the_same_record(service):
    two_of_three_quit(service)
    assert service.sql("select witnesses from regulars.records")[0][0] == ["2001", "2002"]
    purge(service)
    assert [tuple(row) for row in service.sql("select participant, witnesses from regulars.records")] == [("2003", [])]
    assert service.sql("select from regulars.purges") == []


def test_a_purge_that_fails_holds_up_no_other(service, monkeypatch):
    two_of_three_quit(service)
    names = journal.names
    monkeypatch.setattr(journal, "names", lambda *given: 1 / 0 if given[-1] == "2001" else names(*given))
    with pytest.raises(ZeroDivisionError):
        purge(service)
    assert [row[0] for row in service.sql("select participant from regulars.purges")] == ["2001"]
