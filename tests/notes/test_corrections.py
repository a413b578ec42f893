"""A correction rewrites a player's words, so one that is misread makes a false memory."""

import pytest

from tests.notes.support import EVERY_WINDOW, miras

NPC, OTTO = "npc:goldie", "2"
FACTS = ["i have a newt", "my goat is called pip", "i live in saltmere", "im a potter", "i love plums"]


def texts(*said, window=100):
    return [note.text for note in miras(*said, window=window)]


@EVERY_WINDOW
@pytest.mark.parametrize("fact", FACTS)
@pytest.mark.parametrize(
    "after",
    [
        ["its night now"],
        ["oh wait its dark"],
        ["its tuesday now"],
        ["actually two"],
        ["7*"],
        ["*shrugs"],
        ["oops caps"],
        ["sorry mom"],
        ["sorry spanish bad"],
        ["i meant to bow"],
        ["i switched to console"],
        ["no really"],
        ["oops dropped it"],
        ["the boss was a joke"],
        ["Lenny wont let me have a newt"],
        ["can u sell me a sheild", "*shield"],
        ["how much is the rope", "i meant ladder"],
        ["give me your boots", "jk"],
        ["ur ugly", "just kidding"],
        [(NPC, "Is the ferry still late?"), "no its docked now"],
        [(OTTO, "she stole the mayors horse"), "none of that is true"],
        [(OTTO, "the baker gives free gems"), "thats not true"],
        [(OTTO, "is the queue here"), "no its past the stables"],
        [(OTTO, "what did u want to swap"), "nvm someone gave me one"],
    ],
)
def test_a_line_that_only_looks_like_a_correction_changes_no_word_of_a_fact(fact, after, window):
    assert texts(fact, *after, window=window)[0].startswith(f'"{fact}')


@EVERY_WINDOW
@pytest.mark.parametrize(
    ("talk", "text"),
    [
        (["i have a cat", "shes luna now"], "i have a cat, shes luna now"),
        (["i have a brother", "wait hes 12"], "i have a brother, hes 12"),
        (["i have a parrot", "wait no", "hes green"], "i have a parrot, hes green"),
        (["i have a hamster", "actually hes a gerbil"], "i have a gerbil"),
        (["my dog is called bob", "hes rex now"], "my dog is called rex"),
        (["my fav color is maroon", "its blue now"], "my fav color is blue"),
        (["my fav season is fall", "i mean winter"], "my fav season is winter"),
        (["i have 2 brothers", "i mean 3 sisters"], "i have 3 sisters"),
        (["i love kiwis", "i meant limes lol typo"], "i love limes"),
        (["my hut is in oakvale", "oops wrong town its in elmford"], "my hut is in elmford"),
        (["я люблю пиццу", "ой то есть суши"], "я люблю суши"),
        (["i have a hamster", "do u sell seeds", "i mean gerbil"], "i have a gerbil"),
        (["my dog is called rwx", "wheres the inn", "*rex"], "my dog is called rex"),
        (["i play tennis", "actually golf too"], "i play tennis, actually golf too"),
    ],
)
def test_a_correction_replaces_only_what_it_can_stand_for(talk, text, window):
    assert texts(*talk, window=window) == [f'"{text}"']


@EVERY_WINDOW
@pytest.mark.parametrize(
    ("retraction", "left"),
    [
        ("none of that is true btw", []),
        ("both of those r lies", []),
        ("i made it all up", []),
        ("the first one was a joke", ['"i own a yacht"']),
        ("the ferret part was a lie", ['"i own a yacht"']),
        ("the second one was a joke", ['"i have a ferret"']),
        ("the yacht was a lie", ['"i have a ferret"']),
        ("the yacht was a lie i own a canoe", ['"i have a ferret"', '"i own a canoe"']),
        ("no my sister wrote that", ['"i have a ferret"']),
        ("nah im messing with u", ['"i have a ferret"']),
    ],
)
def test_a_retraction_takes_back_the_facts_that_it_names(retraction, left, window):
    assert texts("i have a ferret", "i own a yacht", (NPC, "Goodness."), retraction, window=window) == left
