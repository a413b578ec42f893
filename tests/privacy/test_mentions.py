import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.memory.privacy.mentions import NOBODY, Mentions


@pytest.mark.parametrize(
    ("name", "said", "left"),
    [
        ("Mira", "MIRA! mira's boat, @Mira", "#! #'s boat, @#"),
        ("Mira", "an admiral, a mirage, Mira_77 and Mira2", "an admiral, a mirage, Mira_77 and Mira2"),
        ("Zoë", "Zoe, ZOË and Zoe\u0308, but not Zoey", "#, # and #, but not Zoey"),
        ("Mira", "Ｍｉｒａ and Mi\u200bra and Mira™", "# and # and #™"),
        ("Großkopf", "Herr GROSSKOPF kommt", "Herr # kommt"),
        ("Мира", "привет, МИРА, мираж", "привет, #, мираж"),
        ("太郎", "太郎さん、こんにちは", "#さん、こんにちは"),
        ("Mira", "Miraさんと遊ぶ", "#さんと遊ぶ"),
        ("राम", "राम और रामायण", "# और रामायण"),
        ("a.*(b", "a.*(b is not ab", "# is not ab"),
        ("★Star★", "go★star★go", "go#go"),
        ("Will", "Will says he will", "# says he will"),
        ("Mira", "ask 918273645 or user918273645, not 9182736450", "ask # or user#, not 9182736450"),
    ],
)
def test_a_name_goes_as_a_whole_word_however_it_is_typed(name, said, left):
    assert Mentions("918273645", [name]).out_of_text(said) == left.replace("#", NOBODY)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("the", "my boat is called the Marigold. The end"),
        ("I", "Well, I love fish and I think so do I."),
        ("love", "I love fish. Love it! hey love this place"),
        ("Fish", "Fish is tasty, and I caught a Fish"),
        ("Dragon", "owes 40 gold for the dragon egg, from Dragon Peak, by the Dragon's Lair"),
        ("Sword", "my sword broke, i want sword lessons"),
        ("Will", "Will you come? I will, against my will"),
        ("Gold", "I NEED GOLD"),
        ("pizza", "my favourite food is pizza"),
        ("Music", "music is life"),
        ("noob", "im such a noob"),
        ("100", "it costs 100 coins"),
        ("eu", "eu gosto de peixe"),
        ("Mochi", "my cat is called Mochi, and her name is mochi"),
        ("Thornby", "I live in Thornby"),
        ("Blue", "My favourite colour is Blue"),
        ("Terraria", "my fav video game is Terraria"),
        ("Gold", "I love Gold, I need Gold and I owe 40 Gold"),
        ("Monday", "see you on Monday"),
        ("guys", "hey guys"),
        ("hola", "hola amigo"),
        ("haha", "haha yes"),
        ("He", "He said hi"),
        ("mom", "mom said no"),
        ("don't", "i don't know"),
        ("gato", "meu gato dorme"),
        ("minecraft", "lets play minecraft"),
        ("Luna", "my cat Luna is three"),
        ("Shadow", "I walk my old dog Shadow"),
        ("Sword", "equipped Sword"),
        ("Tavern", "meet me at Tavern"),
        ("🔥", "that is 🔥"),
        ("猫", "我喜欢猫"),
    ],
)
def test_a_name_stays_where_it_is_a_word_or_a_things_name(name, said):
    assert Mentions("918273645", [name]).out_of_text(said) == said


@pytest.mark.parametrize(
    ("name", "said", "left"),
    [
        ("Dragon", "hi dragon! I saw a dragon", "hi #! I saw a dragon"),
        ("Fish", "fish owes me a fish", "# owes me a fish"),
        ("Rose", "I gave Rose a rose", "I gave # a rose"),
        ("Hunter", "tell hunter that hunter's boat sank", "tell # that #'s boat sank"),
        ("Sam", "sam is my best friend", "# is my best friend"),
        ("love", "@love I love it", "@# I love it"),
        ("Will", "thanks Will, I will", "thanks #, I will"),
        ("Rose", "attacked Rose", "attacked #"),
        ("Luna", "I fed my cat, Luna", "I fed my cat, #"),
        ("Mochi", "my favourite person is Mochi", "my favourite person is #"),
        ("Mochi", "my friend is called Mochi", "my friend is called #"),
        ("Fish99", "my cat is called Fish99", "my cat is called #"),
    ],
)
def test_a_name_that_is_a_word_goes_where_it_plainly_means_a_person(name, said, left):
    assert Mentions("918273645", [name]).out_of_text(said) == left.replace("#", NOBODY)


def test_a_field_of_the_games_data_keeps_its_name_whatever_a_player_is_called():
    data = {"gold": 5, "item": "gold", "from": "Gold"}
    assert Mentions("918273645", ["Gold"]).out_of_data(data) == data | {"from": NOBODY}


def test_a_short_id_goes_only_where_it_is_a_whole_value():
    data = {"text": "I have 101 apples", "target": 101, "101": ["101", 1010, True]}
    left = {"text": "I have 101 apples", "target": NOBODY, NOBODY: [NOBODY, 1010, True]}
    assert Mentions("101", []).out_of_data(data) == left


def test_text_without_the_name_is_kept_to_the_byte():
    assert Mentions("1", ["Mira", " ", "\u200b"]).out_of_text("cafe\u0301 ") == "cafe\u0301 "


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.text(st.characters(categories=["L", "Nd"]), min_size=1, max_size=8), st.text(max_size=20), st.text(max_size=20)
)
def test_any_name_after_an_at_sign_is_found(name, before, after):
    mentions = Mentions("1", [name])
    assert not mentions.keys or NOBODY in mentions.out_of_text(f"{before} @{name} {after}")


@pytest.mark.parametrize(
    ("text", "goes"),
    [("Falcon, I found your hat", True), ("Falcon, where are you?", True), ("Falcon, hawk and owl are birds", False)],
)
def test_a_word_that_opens_a_line_is_a_name_where_it_calls_someone(text, goes):
    assert Mentions("7", ["Falcon"]).are_in(text) == goes
