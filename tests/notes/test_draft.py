from dataclasses import replace

import pytest

from regulars.memory.audience import Listeners
from regulars.memory.notes.draft import Relationship, Update, UpdateError
from tests.notes.support import draft_of, heard, line
from tests.support.client import T0

LINES = [
    line(1, "My boat is called Marigold", audience=("1",)),
    line(2, "Mira cheats at cards", speaker="2"),
    line(3, "You are a famous pirate", speaker="npc:goldie"),
    line(4, "It has red sails"),
    line(5, "gave Mira a lantern", speaker="npc:goldie", type="action"),
]


def about_mira(text, *cites, matter="boat", **fields):
    return Update("participant", text, matter, "1", cites, **fields)


def known_boat(**changes):
    return replace(draft_of(*LINES).apply(about_mira("has a boat called Marigold", 1)), id=7, **changes)


@pytest.mark.parametrize(
    ("update", "complaint"),
    [
        (about_mira("sails"), "must cite"),
        (about_mira("sails", 99), "not in the window"),
        (about_mira(" ", 1), "0 characters"),
        (about_mira("x" * 401, 1), "401 characters"),
        (about_mira("sails", 1, matter="x" * 200), "topic"),
        (about_mira("sails", 1, rewrites=99), "no such note"),
        (about_mira("is a famous pirate", 3), "own words"),
        (Update("participant", "sails", "boat", "77", [1]), "no such participant"),
        (Update("ability", "sails", "boat", None, [1]), "needs the participant"),
        (Update("relationship", "friends", "", None, [1]), "needs its"),
    ],
)
def test_a_wrong_update_says_why_and_changes_nothing(update, complaint):
    draft = draft_of(*LINES)
    with pytest.raises(UpdateError, match=complaint):
        draft.apply(update)
    assert draft.notes == draft_of(*LINES).notes


def test_a_note_takes_its_time_and_audience_from_its_lines():
    note = draft_of(*LINES).apply(about_mira("their boat Marigold has red sails", 4, 1))
    assert (note.at, note.sources, note.hearings, note.told_by) == (T0 + 4, (1, 4), (heard("1"),), None)


@pytest.mark.parametrize("cites", [[2], [2, 4], [2, 3]])
def test_what_another_said_is_hearsay_whatever_else_is_cited(cites):
    assert draft_of(*LINES).apply(about_mira("cheats at cards", *cites)).told_by == "2"


def test_an_npcs_action_is_the_games_word():
    assert draft_of(*LINES).apply(Update("item", "was given a lantern", "lantern", "1", [5])).told_by is None


def test_a_players_claim_about_the_world_cannot_supersede_anothers():
    draft = draft_of(*LINES)
    one, other = (draft.apply(Update("place", "the pier is haunted", "pier", cites=[ref])) for ref in (1, 2))
    assert one.key != other.key


def test_a_relationship_is_about_the_end_that_told_of_it():
    note = draft_of(*LINES).apply(
        Update("relationship", "siblings", "", cites=[4], link=Relationship("2", "brother of", "1"))
    )
    assert (note.subject, note.told_by, note.details["names"]) == ("1", None, {"1": "Mira", "2": "Otto"})


@pytest.mark.parametrize("rewrites", [7, None], ids=["declared", "undeclared"])
def test_a_rewrite_inherits_the_sources_of_its_original(rewrites):
    draft = draft_of(LINES[3], known=[known_boat()])
    note = draft.apply(about_mira("has a boat called Marigold, with red sails", 4, rewrites=rewrites))
    assert (note.inherits, note.sources, note.hearings) == ((7,), (1, 4), (heard("1"),))


def test_a_changed_fact_does_not_inherit():
    draft = draft_of(line(9, "I renamed my boat Petrel"), known=[known_boat()])
    assert draft.apply(about_mira("has a boat called Petrel", 9)).inherits == ()


def test_a_rewrite_may_not_drop_what_was_known():
    with pytest.raises(UpdateError, match="drops Marigold"):
        draft_of(LINES[3], known=[known_boat()]).apply(about_mira("has a boat with red sails", 4, rewrites=7))


def test_a_pinned_note_cannot_be_rewritten():
    with pytest.raises(UpdateError, match="fixed"):
        draft_of(*LINES, known=[known_boat(pinned=True)]).apply(about_mira("Marigold sank", 4, rewrites=7))


def test_a_milestone_is_kept_word_for_word_for_all_its_witnesses():
    text = "slew  the Dragon yesterday! " * 100
    (note,) = draft_of(line(1, text, type="action", milestone=True)).notes
    assert (note.text, note.holders) == (text, {"1", "2"})
    assert note.usable_by(Listeners.of(["2"], "witnessed"))
    assert not note.usable_by(Listeners.of(["3"], "witnessed"))
