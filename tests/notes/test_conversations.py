"""The built-in summarizer reads lines as a talk, wherever the windows happen to end."""

import pytest

from tests.notes.support import EVERY_WINDOW, line, miras, remembered

NPC, OTTO = "npc:goldie", "2"


@EVERY_WINDOW
@pytest.mark.parametrize(
    ("talk", "text", "turns"),
    [
        ([(NPC, "What is your horse called?"), "comet"], '"comet" when asked "What is your horse called?"', (1, 2)),
        ([(OTTO, "whats ur fav snack"), "uhh", "pretzels lol"], '"pretzels" when asked "whats ur fav snack?"', (1, 3)),
        ([(NPC, "Do you have a brother?"), "yep"], '"yep" when asked "Do you have a brother?"', (1, 2)),
        (
            [(NPC, "Otto, what is your trade?"), (OTTO, "miner"), (NPC, "And you, Mira?"), "weaver"],
            '"weaver" when asked "what is your trade?"',
            (1, 4),
        ),
        (
            ["i have a dog", (NPC, "what's its name?"), "rocky"],
            '"i have a dog", and "rocky" when asked "what\'s its name?"',
            (1, 2, 3),
        ),
        (["i have a cat", "her name is mochi"], '"i have a cat, her name is mochi"', (1, 2)),
        (["my fav drink is", "lemonade"], '"my fav drink is lemonade"', (1, 2)),
        (["tenho um gato", "o nome dele eh tom"], '"tenho um gato, o nome dele eh tom"', (1, 2)),
        ([(OTTO, "my fav game is chess"), "mine is tetris"], '"mine is tetris" on "my fav game"', (1, 2)),
        ([(NPC, "I have fresh plums."), "i love those"], '"i love those" on "I have fresh plums"', (1, 2)),
        (["my dog is called rwx", "*rex"], '"my dog is called rex"', (1, 2)),
        (["i play the viola", "i meant cello"], '"i play the cello"', (1, 2)),
        (["i have a hamster", "wait no", "its a gerbil"], '"i have a gerbil"', (1, 2, 3)),
        (["i have a rat", "actually its an otter"], '"i have an otter"', (1, 2)),
        (["i wanna be a vet", "changed my mind i wanna be a chef"], '"i wanna be a chef"', (2,)),
        (["u have a parrot", "i have one too"], '"u have a parrot, i have one too"', (1, 2)),
        (["do u have a cat", (NPC, "Not now."), "mine ran away"], '"do u have a cat?, mine ran away"', (1, 3)),
        (["im saving for the ruby sword", "*jade"], '"im saving for the jade sword"', (1, 2)),
        (
            [(NPC, "What is your favourite game?"), "why", "chess"],
            '"chess" when asked "What is your favourite game?"',
            (1, 3),
        ),
        (["i have a tiger", "jk i have a goldfish"], '"i have a goldfish"', (2,)),
        (["i have a pet lion", "jk", "just a budgie"], '"i have a budgie"', (1, 2, 3)),
        (["im afraid of", "dont laugh", "moths"], '"im afraid of moths"', (1, 3)),
        (["me and my dad", "go kayaking"], '"me and my dad go kayaking"', (1, 2)),
        (["ich hab einen hund", "heisst bello"], '"ich hab einen hund, heisst bello"', (1, 2)),
        (
            [(NPC, "What is your trade?"), "ooh tough one", "bahaha", "cook"],
            '"cook" when asked "What is your trade?"',
            (1, 4),
        ),
        (["im a knight so bring me a horse"], '"im a knight"', (1,)),
        (["i collect coins so show me yours"], '"i collect coins"', (1,)),
        (["i play the oboe brb"], '"i play the oboe"', (1,)),
        (["i swim every morning one sec my mom is calling"], '"i swim every morning"', (1,)),
        (["i tamed", "omg im crying", "a wyvern"], '"i tamed a wyvern"', (1, 3)),
        (["u know what i love", "waffles"], '"i love waffles"', (1, 2)),
        (["i love pears", "wheres the door", "oh also plums"], '"i love pears, also plums"', (1, 3)),
        (["i have a pug and a bear", "the bear part was a lie"], '"i have a pug"', (1, 2)),
        (["my pony is called sky", "skye* cant spell today"], '"my pony is called skye"', (1, 2)),
        (["were going to peru in spring", "nvm dad says its chile"], '"were going to chile in spring"', (1, 2)),
        (
            [(NPC, "What sport do you like?"), "wait what", "oh", "rugby"],
            '"rugby" when asked "What sport do you like?"',
            (1, 4),
        ),
    ],
)
def test_a_fact_spread_over_lines_is_one_note_that_cites_them_all(talk, text, turns, window):
    assert [(note.text, note.sources, note.told_by) for note in miras(*talk, window=window)] == [(text, turns, None)]


@EVERY_WINDOW
@pytest.mark.parametrize(
    "talk",
    [
        ["i have a pet shark", "jk"],
        ["i have a pet shark and i live in a volcano", (OTTO, "fr?"), "nah just kidding"],
        ["im a famous singer", "that was a lie"],
        ["tengo un tigre", "es broma"],
        ["i play the harp", "wait no"],
        ["i collect worms", "my sister typed that"],
        ["i dont wanna do raids today"],
        ["i do fencing", "well i quit"],
        ["i love slugs", "ignore that my cousin took my keyboard"],
        ["sing for me"],
        ["i hate goldie"],
        ["im allergic to"],
        ["me and my dad"],
        [(NPC, "Best stay out of the cellar."), "spooky"],
        [(NPC, "What would you do with a crown?"), "sell it for a castle"],
        ["i promise to bring you a diamond", "sike"],
        [(NPC, "Where are you going?"), "the mines"],
        [(NPC, "What is your favourite food?"), "idk"],
        [(NPC, "What is your favourite food?"), "brb lag"],
        [(NPC, "Otto, what is your favourite food?"), "pancakes"],
        [(OTTO, "i have a parrot"), "whats its name", (OTTO, "kiwi"), "aww i love him"],
    ],
)
def test_a_joke_a_retraction_or_anothers_fact_leaves_no_note(talk, window):
    assert miras(*talk, window=window) == []


@pytest.mark.parametrize(
    "after",
    [
        ["*waves*"],
        ["no joke"],
        [(OTTO, "you are joking")],
        [(NPC, "Do you like soup?"), "not really"],
        [(NPC, "Is that a soup?"), "lol no"],
        [(NPC, "Do you like the flute?"), "no", "blisters"],
        [(NPC, "A lute, you say."), "not lute, flute"],
        ["btw the bridge fell"],
        [(OTTO, "yo"), "Otto is my brother"],
        ["wait for me"],
        [(NPC, "The choir needs you."), "nah im busy"],
        ["wait whys my screen dark"],
        ["barrel 6 holds rope, tar and 42 nails", "barrel 7 holds rope, tar and 49 nails"],
        ["sorry im back"],
        [(OTTO, "i have a snake"), "i love it"],
        ["where is the bakery", "nvm"],
    ],
)
def test_other_lines_leave_a_fact_as_it_was_told(after):
    assert miras("i play the flute", *after)[0].text == '"i play the flute"'


def test_a_friendship_told_in_a_crowd_is_kept():
    (note,) = remembered(line(1, "Otto is my friend", audience=("1", "2", "3", "4")))
    assert (note.kind, note.details["relation"]) == ("relationship", "friend of")


@EVERY_WINDOW
@pytest.mark.parametrize("fact", ["my pony is called fudge", "i love sailing", "im a potter"])
@pytest.mark.parametrize(
    "remark",
    [
        "the baker wants flour",
        "so the judge and a sailor left with that lantern",
        "a wyvern ate the sheep",
        "and the chest had a cursed ring",
        "Otto dropped the torch",
    ],
)
def test_a_remark_with_a_subject_of_its_own_is_not_added_to_a_fact(fact, remark, window):
    assert [note.text for note in miras(fact, (NPC, "Good to know."), remark, window=window)] == [f'"{fact}"']
