from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.memory.notes.note import Note
from regulars.memory.notes.superseding import MOST_TELLINGS, settle
from tests.notes.support import heard


def told(id, text, *audience, at=None, run=1, kind="participant", private_to=None, **fields):
    hearings = (heard(*audience or "1", private_to=private_to),)
    return Note(kind, text, id if at is None else at, "matter", "1", hearings=hearings, id=id, run=run, **fields)


def current(*arrivals):
    stored = {}
    for note in arrivals:
        settled = settle(list(stored.values()), [note])
        stored |= {each.id: each for each in (*settled.new, *settled.ended)}
    return {id for id, note in stored.items() if note.ended is None}


def test_the_newer_fact_supersedes_even_if_it_was_whispered():
    (older,) = settle([told(1, "loves fishing")], [told(2, "hates fishing", private_to="1")]).ended
    assert (older.id, older.ended, older.superseded_by) == (1, "superseded", 2)


def test_a_fact_that_arrives_late_does_not_win():
    assert current(told(1, "hates fishing", at=9), told(2, "loves fishing", at=3)) == {1}


def test_hearsay_never_supersedes_a_players_own_word():
    assert current(told(1, "loves fishing"), told(2, "hates fishing", told_by="2")) == {1, 2}


def test_a_repeat_merges_unless_it_reached_other_ears():
    assert current(told(1, "sails", "1"), told(2, "Sails!", "1", "2")) == {2}
    assert current(told(1, "sails", "1", "3"), told(2, "sails", "1", "2")) == {1, 2}
    assert current(told(1, "sails"), told(2, "sails", private_to="1")) == {1, 2}


def test_tellings_are_bounded():
    assert len(current(*(told(id, "sails", "1", f"9{id}") for id in range(1, 40)))) == MOST_TELLINGS


def test_a_pinned_note_outlasts_newer_facts():
    assert current(told(1, "loves fishing", pinned=True), told(2, "hates fishing")) == {1}


def test_a_quest_changes_with_its_state():
    assert current(told(1, "the pearl", "1", "2", state="open"), told(2, "the pearl", state="done")) == {2}


def test_a_retired_fact_returns_only_if_it_is_said_again():
    marker = told(1, "Retired.", at=5, run=None, ended="retired")
    assert current(marker, told(2, "sails", at=5)) == set()
    assert current(marker, told(2, "sails", at=6)) == {2}


def test_the_better_account_of_a_scene_wins_only_among_those_who_heard_it():
    best = told(1, "a dragon", "1", "2", kind="scene", weight=0.4)
    assert current(best, told(2, "rain", "1", kind="scene", weight=0.1)) == {1}
    assert current(best, told(2, "rain", "1", "3", kind="scene", weight=0.1)) == {1, 2}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["loves", "hates"]), st.sampled_from("123")), min_size=1), st.randoms())
def test_in_any_order_the_latest_fact_holds_and_nothing_contradicts_it(sayings, dice):
    arrivals = [told(at, text, "1", other) for at, (text, other) in enumerate(sayings, 1)]
    latest = arrivals[-1]
    dice.shuffle(arrivals)
    arrivals = [replace(note, id=id) for id, note in enumerate(arrivals, 1)]
    kept = [arrivals[id - 1] for id in current(*arrivals)]
    assert {note.text for note in kept} == {latest.text}
    assert max(note.at for note in kept) == latest.at
