import json
import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.personal_data import guard
from benchmarks.personal_data.examples import marked_talks
from regulars.memory import languages
from regulars.memory.personal_data import MARK, Screener, lexicon, mask, tagger, without

TALKS = list(marked_talks("wordings"))  # The tagger is trained on these too. A wording that it gets wrong goes there.
SPEAKERS = {"N": "npc:goldie", "O": "2002", "P": "2001"}
PIECES = sorted({word for talk in TALKS for said in talk for word in said.text.split()})


def test_the_datum_is_masked_and_nothing_else():
    wrong = {}
    for talk in TALKS:
        screener = Screener()
        for turn, said in enumerate(talk):
            got = without(said.text, screener.read(turn, SPEAKERS[said.speaker], said.text))
            if got != without(said.text, said.data):
                wrong[" >> ".join(each.marked for each in talk)] = got
    assert wrong == {}


def test_most_wordings_that_it_was_not_trained_on_come_out_right():
    shares = guard.shares(map(json.loads, guard.HELD_OUT.with_name("tuning.jsonl").read_text("utf-8").splitlines()))
    assert shares["masked"][0] >= 0.95 and shares["readable"][0] >= 0.92


def test_a_plain_disclosure_in_which_no_word_stands_out_is_withheld(monkeypatch):
    monkeypatch.setattr(tagger, "DATUM", 2)
    assert mask("psst my password is tigerlily", about=["uncached"]) == MARK


@pytest.mark.parametrize("datum", ["mira.b@example.com", "937-555-0142", "+44 20 7946 0018", "4242 4242 4242 4242"])
@pytest.mark.parametrize("speaker", ["2001", "npc:goldie"])
def test_a_fixed_shape_is_masked_in_any_context(datum, speaker):
    text = f"the dragon code in this game is {datum} gold"
    assert not set(re.findall(r"\w+", datum)) & set(
        re.findall(r"\w+", without(text, Screener().read(0, speaker, text)))
    )


@pytest.mark.parametrize(("asked", "told"), [("what school do u go to", MARK), ("whats ur horse called", "fernleigh")])
def test_a_bare_answer_goes_by_its_question_though_others_speak_between(asked, told):
    screener = Screener()
    screener.read(0, "2002", asked)
    screener.read(1, "2003", "look at my boat")
    assert without("fernleigh", screener.read(2, "2001", "fernleigh")) == told


@pytest.mark.parametrize("text", [f"i live at {MARK} and i love dinosaurs", f"my password is {MARK}"])
def test_masked_text_is_not_withheld(text):
    assert mask(text) == text


@pytest.mark.parametrize("text", ["Tom Baker", "defeated Marcus Bell", "delivered a pizza to Maple Street", "1500000"])
def test_the_games_own_names_and_numbers_stay(text):
    assert mask(text, "game") == text


@pytest.mark.parametrize(
    "note",
    [
        "Is «12» years old",
        "Lives at «42 maple street in dayton»",
        "Their phone number is «937 555 0142»",
        "Goes to «Lincoln Middle School»",
        "Mira said she is «12» and loves dinosaurs.",
        "Mira is «12» years old.",
        "Mira's password is «hunter2»",
        'Mira said "«12» years old btw"',
        "Their dog Biscuit is 5 years old",
        "Is level 15",
        "Mira told that the lighthouse opens today [16 Jun 2025]",
    ],
)
def test_a_note_tells_it_in_the_third_person(note):
    assert mask(re.sub("[«»]", "", note), about=["Mira"]) == re.sub("«.*?»", MARK, note)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=9), max_size=4), st.sampled_from(" ._")
)
def test_any_talk_gives_spans_within_its_lines(talk, gap):
    screener = Screener()
    for turn, text in enumerate(map(gap.join, talk)):
        assert all(0 <= start < end <= len(text) for start, end in screener.read(turn, str(2001 + turn // 2), text))


def calls_to_read(text):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    screener = Screener()
    sys.setprofile(count)
    try:
        screener.read(0, "2001", text)
        screener.read(1, "2002", text)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("unit", ["1 ", "im 12 ", "a_1", "my password is ", "at gmail dot ", "5 maple street ", "我"])
def test_the_work_grows_in_step_with_the_line(unit):
    calls_to_read(unit * 3)
    assert calls_to_read(unit * 200) < 2.4 * calls_to_read(unit * 100)


def test_no_language_misspells_a_label():
    keys = {code: set(table) for code, table in languages.tables(lexicon.TOPIC).items()}
    assert set().union(*keys.values()) - keys["en"] == {"town_type"}


@pytest.mark.parametrize("laugh", ["ha" * 9, "lo" * 12 + "l", "ja" * 15])
def test_a_long_laugh_is_no_password(laugh):
    assert mask(laugh) == laugh
