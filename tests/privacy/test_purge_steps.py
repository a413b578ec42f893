from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.memory.privacy.purge import SPANS_A_STEP, Span, in_steps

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
