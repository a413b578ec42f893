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
        ("Strauß", "Herr STRAUSS kommt", "Herr # kommt"),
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
def test_any_name_between_spaces_is_found(name, before, after):
    mentions = Mentions("1", [name])
    assert not mentions.keys or NOBODY in mentions.out_of_text(f"{before} {name} {after}")
