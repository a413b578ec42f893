"""The built-in summarizer reads lines as a talk, wherever the windows happen to end."""

import pytest

from tests.notes.support import EVERY_WINDOW, line, miras, remembered

NPC, OTTO = "npc:goldie", "2"


@EVERY_WINDOW
@pytest.mark.parametrize(
    ("talk", "text", "turns"),
    [
        ([(NPC, "What is your horse called?"), "comet"], '"comet" when asked "What is your horse called?"', (1, 2)),
        (
            [(OTTO, "whats ur fav snack"), "uhh", "pretzels lol"],
            '"pretzels lol" when asked "whats ur fav snack"',
            (1, 3),
        ),
        (
            ["i have a dog", (NPC, "what's its name?"), "rocky"],
            '"i have a dog", then "rocky" when asked "what\'s its name?"',
            (1, 2, 3),
        ),
        (
            [(NPC, "What is your favourite game?"), "why", "chess"],
            '"chess" when asked "What is your favourite game?"',
            (1, 3),
        ),
        (
            [(NPC, "What is your trade?"), "ooh tough one", "bahaha", "cook"],
            '"cook" when asked "What is your trade?"',
            (1, 4),
        ),
    ],
)
def test_an_answer_is_quoted_with_its_question(talk, text, turns, window):
    assert [(note.text, note.sources, note.told_by) for note in miras(*talk, window=window)] == [(text, turns, None)]


@EVERY_WINDOW
@pytest.mark.parametrize(
    "talk",
    [
        ["i have a cat", "her name is mochi"],
        ["my fav drink is", "lemonade"],
        ["im scared of", "thunder"],
        ["tenho um gato", "o nome dele eh tom"],
        ["ich hab einen hund", "heisst bello"],
        ["my dog is called rwx", "*rex"],
        ["i play the viola", "i meant cello"],
        ["i have a rat", "actually its an otter"],
        ["i wanna be a vet", "changed my mind i wanna be a chef"],
        ["my pony is called sky", "skye* cant spell"],
        ["were going to peru in spring", "nvm dad says its chile"],
    ],
)
def test_a_fact_and_its_addition_or_correction_are_separate_quotes_in_one_note(talk, window):
    assert [(note.text, note.sources) for note in miras(*talk, window=window)] == [
        ('"{}", then "{}"'.format(*talk), (1, 2))
    ]


@pytest.mark.parametrize(
    "talk",
    [
        ["i love fishing", "i love sailing"],
        ["i hate broccoli", "i hate olives even more"],
        ["my hamster is called mochi", "my other hamster is called tofu"],
    ],
)
def test_a_like_sentence_takes_nothing_away(talk):
    assert all(any(each in note.text for note in miras(*talk)) for each in talk)


def test_a_line_in_a_group_is_no_answer_to_a_question_that_tells_a_fact_of_the_askers():
    assert miras((OTTO, "is that a chess board im in chess club"), "nerd") == []


def test_a_pet_or_an_allergy_outweighs_a_party_trick():
    said = ("i have a parrot called mango", "im allergic to sesame", "i can wiggle my ears")
    pet, allergy, trick = (miras(each)[0].weight for each in said)
    assert min(pet, allergy) > trick + 0.1


def test_an_answer_to_anothers_question_is_not_added_to_a_fact():
    assert miras("i have a goat", (OTTO, "who owns the mill"), "his name is Barnaby")[0].text == '"i have a goat"'


def test_in_a_group_the_npcs_promise_goes_to_whoever_asked():
    talk = [(OTTO, "could u mend my net"), "this song is so good", (NPC, "I will have it ready by morning.")]
    (note,) = remembered(*talk)
    assert (note.subject, note.details["receiver"]) == (OTTO, OTTO)
    assert note.text == '"I will have it ready by morning." when asked "could u mend my net"'


@EVERY_WINDOW
@pytest.mark.parametrize(
    "talk",
    [
        ["i have a pet shark", "jk"],
        ["i have a pet shark and i live in a volcano", (OTTO, "fr?"), "nah just kidding"],
        ["im a famous singer", "that was a lie"],
        ["i collect worms", "my sister typed that"],
        ["i dont wanna do raids today"],
        ["i love slugs", "ignore that my cousin took my keyboard"],
        ["sing for me"],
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
    assert miras("i play the flute", *after)[0].text.startswith('"i play the flute"')


def test_a_friendship_told_in_a_crowd_is_kept():
    (note,) = remembered(line(1, "Otto is my friend", audience=("1", "2", "3", "4")))
    assert (note.kind, note.details["relation"]) == ("relationship", '"Otto is my friend"')


@EVERY_WINDOW
@pytest.mark.parametrize("fact", ["my pony is called fudge", "i love sailing", "im a potter"])
@pytest.mark.parametrize(
    "remark",
    [
        "the baker wants flour",
        "so the judge and a sailor left with that lantern",
        "and the chest had a cursed ring",
        "Otto dropped the torch",
    ],
)
def test_a_remark_with_a_subject_of_its_own_is_not_added_to_a_fact(fact, remark, window):
    assert [note.text for note in miras(fact, (NPC, "Good to know."), remark, window=window)] == [f'"{fact}"']


@EVERY_WINDOW
@pytest.mark.parametrize(
    "pieces",
    [["my aunt", "has", "a", "bookshop"], ["im saving up", "for a", "kayak"], ["i wanna be", "a", "firefighter"]],
)
def test_a_fact_typed_a_word_or_two_at_a_time_is_quoted_from_its_start(pieces, window):
    (note,) = miras(*pieces, window=window)
    assert note.text == ", then ".join(f'"{piece}"' for piece in pieces)


@pytest.mark.parametrize(
    "after",
    [
        [(NPC, "Did you find any truffles?"), "none"],
        [(OTTO, "wheres the ferry"), "at the north dock"],
        ["my cousin is being so loud rn", "she sings all day"],
    ],
)
def test_what_is_said_once_the_talk_has_moved_on_is_not_added_to_a_fact(after):
    assert miras("i used to do gymnastics", *after)[0].text == '"i used to do gymnastics"'


@pytest.mark.parametrize("fact", ["I am a locksmith.", "I have a donkey.", "I drive a tram."])
def test_a_short_fact_is_found_among_the_sentences_of_a_line(fact):
    assert [note.text for note in miras(f"Oh, that sounds nice. {fact} How about you?")] == [f'"{fact}"']
