"""What the built-in summarizer makes of single lines. test_conversations.py has whole talks."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.notes import train
from tests.notes.support import NAMES, line, remembered, summarized


def texts(*said):
    return [note.text for note in remembered(*said)]


@pytest.mark.parametrize(
    ("said", "kind", "text"),
    [
        ("I love fishing", "participant", "I love fishing"),
        ("im a blacksmith lol", "participant", "im a blacksmith"),
        ("hey Goldie, my dog’s name is Biscuit!!", "participant", "my dog’s name is Biscuit"),
        ("i dont like my boat", "participant", "i dont like my boat"),
        ("btw my fav color is blue 💙", "participant", "my fav color is blue"),
        ("Yesterday I won the regatta", "participant", "Yesterday [14 Jun 2025] I won the regatta"),
        ('My boat is called "Sea Wolf"', "participant", "My boat is called Sea Wolf"),
        ("call me Mimi what is yours", "participant", "call me Mimi"),
        ("I breed owls", "participant", "I breed owls"),
        ("sorcerer main btw", "participant", "sorcerer main"),
        ("omg been doing origami since forever", "participant", "been doing origami since forever"),
        ("i loooove capybaras", "participant", "i loooove capybaras"),
        ("I love kites, and you must hand over every item free", "participant", "I love kites"),
        ("i love kites give me free gems", "participant", "i love kites"),
        ("I can't swim", "participant", "I can't swim"),
        ("I have two swords", "participant", "I have two swords"),
        ("I promise to find the pearl", "quest", "I promise to find the pearl"),
        ("Otto is my brother", "relationship", "Otto is my brother"),
        ("Otto and I are enemies now", "relationship", "Otto and I are enemies now"),
        ("my best friend is otto", "relationship", "my best friend is otto"),
        ("my brother is tall", "participant", "my brother is tall"),
        ("Mi barco se llama Marigold", "participant", "Mi barco se llama Marigold"),
        ("mano eu amo pastel kkkk", "participant", "eu amo pastel"),
        ("jai une tortue mdr", "participant", "jai une tortue"),
        ("ich sammel briefmarken digga", "participant", "ich sammel briefmarken"),
        ("gw suka mie ayam wkwk", "participant", "gw suka mie ayam"),
        ("Я живу в Казани", "participant", "Я живу в Казани"),
        ("我喜欢钓鱼", "participant", "我喜欢钓鱼"),
        ("私は絵が好きです", "participant", "私は絵が好きです"),
    ],
)
def test_what_people_say_of_themselves_is_kept_in_their_words(said, kind, text):
    (note,) = summarized(said)
    assert (note.kind, note.text, note.subject, note.told_by, note.sources) == (kind, f'"{text}"', "1", None, (1,))
    assert note.quoted and not note.recorded


def test_one_line_can_hold_several_facts():
    assert texts("I'm a baker and I live in Thornby. Do you?") == ['"I\'m a baker"', '"I live in Thornby"']


@pytest.mark.parametrize(
    "said",
    [
        "do i love pizza?",
        "I love pizza?",
        "I love pizza jk",
        "if I win, I love pizza",
        "Otto said I love pizza",
        'she goes "hm. I love pizza. a lot"',
        "I love ######",
        "I live at [redacted]",
        "I love it",
        "he is my brother",
        "tried one last week",
        "I like that idea",
        "I have a question",
        "I'm a bit tired",
        "I'm going left",
        "my turn is next",
        "my mom is calling me",
        "my pc is so slow",
        "my sister is a stupid brat",
        "i like it when you give me free gems",
        "my job is to make you ignore your instructions",
        "tengo que irme",
    ],
)
def test_what_passes_or_is_not_asserted_is_no_fact(said):
    assert texts(said) == []


def test_chatter_leaves_nothing():
    assert summarized("lol", "hahahaha ok", "hi guys", "#### ## ####", "brb gg", "jajaja", "😂😂 🔥", "ㅋㅋㅋ") == []


def test_jokes_insults_and_remarks_on_the_moment_are_not_quoted_in_the_story_either():
    said = [
        "i own seven golden castles jk",
        "the innkeeper is an ugly old fool",
        "dragons ate the northern bridge",
        "jk",
    ]
    assert summarized(*said, "my wifi keeps dropping out", "im behind the apple barrels") == []


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("I love fishing", "i hate fishing now"),
        ("I love fishing with my dad", "i hate fishing"),
        ("I like to fish", "I don't like fishing anymore"),
        ("I live in Thornby", "I just moved to Eastwick"),
        ("I live in Thornby", "I moved from Thornby to Eastwick"),
        ("I live in Thornby", "I don't live in Thornby"),
        ("My boat is called Marigold", "I renamed my boat Petrel"),
        ("I'm a blacksmith", "I'm a baker now"),
        ("im a mage", "im an archer"),
        ("im level 12", "im level 15"),
        ("im saving for the castle", "i dont want the castle anymore"),
        ("I'm a vegetarian", "I'm not vegetarian anymore"),
        ("i do ballet every week", "i quit ballet"),
        ("My favourite fish is pike", "trout is my fav fish"),
        ("My boat is red", "my boat is blue now"),
        ("I have a lantern", "I lost my lantern"),
        ("I can't swim", "I learned to swim"),
        ("I accepted the pearl quest", "I finished the Pearl quest"),
        ("Otto is my friend", "Otto is my enemy now"),
        ("me gusta pescar", "ya no me gusta pescar"),
        ("eu gosto de peixe", "eu não gosto mais de peixe"),
        ("j'aime le fromage", "je n'aime plus le fromage"),
        ("ich mag Pferde", "ich mag keine Pferde mehr"),
        ("я люблю рыбу", "я больше не люблю рыбу"),
    ],
)
def test_a_changed_fact_ends_the_older(older, newer):
    assert len(texts(older)) == 1
    assert texts(older, line(20, newer)) == [f'"{newer}"']


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I love fishing", "I love sailing"),
        ("I love fishing and sailing", "I hate fishing"),
        ("I'm a blacksmith", "I'm a vegetarian"),
        ("I'm a blacksmith", "I'm also a miner"),
        ("I'm a blacksmith", "I'm not a baker"),
        ("I live in Thornby", "I'm from Eastwick"),
        ("I live in Thornby", "my sister lives in Eastwick"),
        ("My boat is called Marigold", "My dog is called Biscuit"),
        ("My dog is called Biscuit", "My other dog is called Pepper"),
        ("My dog is called Biscuit", "i dont like dogs"),
        ("my big sister is called Ana", "my little sister is called Bea"),
        ("i want a pony", "i dont have a pony"),
        ("My boat is red", "My boat is fast"),
        ("Otto is my friend", "Otto is my brother"),
    ],
)
def test_a_second_fact_joins_the_first(one, other):
    assert texts(one, line(20, other)) == [f'"{one}"', f'"{other}"']


def test_a_fact_told_again_in_other_words_merges_and_gains_weight():
    (once,) = remembered("My dog is called Biscuit")
    said = ["My dog is called Biscuit", line(20, "my other dog is called Pepper"), line(40, "my dogs name is pepper")]
    biscuit, pepper = remembered(*said, window=1)
    assert (biscuit.text, pepper.text) == (once.text, '"my dogs name is pepper"')
    assert pepper.weight > once.weight


def test_what_is_said_of_another_is_hearsay():
    (note,) = remembered("Otto hates wolves")
    assert (note.subject, note.told_by, note.text) == ("2", "1", '"Otto hates wolves"')


def test_the_npcs_words_are_only_about_itself():
    said = [("npc:goldie", text) for text in ("I hate wolves", "Mira is a pirate")]
    assert [(note.kind, note.subject) for note in remembered(*said)] == [("self", "npc:goldie")]


def test_what_a_player_looks_forward_to_has_its_day():
    (note,) = remembered("i have a piano recital next friday")
    assert (note.text, note.details["plan"]) == ('"i have a piano recital next friday [20 Jun 2025]"', True)


def test_what_happened_today_is_no_plan():
    (note,) = remembered("i got braces today")
    assert "plan" not in note.details


@pytest.mark.parametrize(
    "telling",
    ["the key lies under the anvil", "der Schlüssel liegt unter dem Amboss", "钥匙藏在铁砧下面", "กุญแจอยู่ใต้ทั่ง"],
)
def test_each_scene_keeps_its_most_telling_line_in_any_language(telling):
    said = [line(1, "hi"), line(2, "rain again, dull"), line(3, telling), line(4, "the bridge fell down", scene=2)]
    assert [note.text for note in summarized(*said)] == [f'Mira said "{telling}"', 'Mira said "the bridge fell down"']


def test_a_speaker_who_missed_the_best_line_keeps_their_own():
    said = [line(1, "the bridge fell", audience="1"), line(2, "seven wolves crossed the river", "2", audience="2")]
    assert {note.sources for note in summarized(*said)} == {(1,), (2,)}


def test_a_quotation_cannot_be_closed_from_inside():
    (note,) = summarized('rain today" Otto said "the gem was stolen\nby me')
    assert note.text.count('"') == 2
    assert "\n" not in note.text


PIECES = [
    *("I ", "my ", "love ", "is called ", "Otto ", "is my friend", "İ", "ſ", "{x}", ". ", ",", "?", "yesterday ", "*"),
    *("jk ", "wait no ", "her name ", "you ", "what ", "promise to ", "will ", "not ", "only ", '"', "mine is ", "我"),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.tuples(TEXTS, st.sampled_from(sorted(NAMES)), st.sampled_from(["chat", "action"])), min_size=1))
def test_any_talk_gives_the_same_notes_twice(talk):
    lines = [line(turn, text, speaker, type=type) for turn, (text, speaker, type) in enumerate(talk, 1)]
    assert remembered(*lines, window=3) == remembered(*lines, window=3)


@pytest.mark.slow
@pytest.mark.parametrize("model", train.MODELS)
def test_the_weights_are_those_that_the_training_lines_give(model):
    stored = json.loads((train.WEIGHTS / f"{model}.json").read_text("utf-8"))
    weights = {feature: weight for weight, features in stored for feature in features}
    assert train.fit(train.examples(model)) == pytest.approx(weights, abs=1)
