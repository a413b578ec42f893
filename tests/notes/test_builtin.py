import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.notes.support import line, summarized


def facts(*lines):
    return [note for note in summarized(*lines) if note.kind != "scene"]


@pytest.mark.parametrize(
    ("said", "kind", "text"),
    [
        ("I love fishing", "participant", "loves fishing"),
        ("im a blacksmith lol", "participant", "is a blacksmith"),
        ("hey Goldie, my dog’s name is Biscuit!!", "participant", "their dog's name is Biscuit"),
        ("i dont like my boat", "participant", "does not like their boat"),
        ("btw my fav color is blue 💙", "participant", "their fav color is blue"),
        ("Yesterday I won the regatta", "participant", "won the regatta yesterday [14 Jun 2025]"),
        ('My boat is called "Sea Wolf"', "participant", "their boat is called Sea Wolf"),
        ("call me Mimi", "participant", "likes to be called Mimi"),
        ("I breed owls", "participant", "breeds owls"),
        ("I can't swim", "ability", "cannot swim"),
        ("I have two swords", "item", "has two swords"),
        ("I promise to find the pearl", "quest", "promises to find the pearl"),
        ("Otto is my brother", "relationship", "Otto is their brother"),
        ("Pip and I are enemies now", "relationship", "Pip is their enemy"),
        ("my best friend is otto", "relationship", "Otto is their best friend"),
        ("my brother is tall", "participant", "their brother is tall"),
        ("Mi barco se llama Marigold", "participant", 'said "Mi barco se llama Marigold"'),
        ("Я живу в Казани", "participant", 'said "Я живу в Казани"'),
        ("我喜欢钓鱼", "participant", 'said "我喜欢钓鱼"'),
    ],
)
def test_what_people_say_of_themselves_is_kept(said, kind, text):
    (note,) = summarized(said)
    assert (note.kind, note.text, note.subject, note.told_by, note.sources) == (kind, text, "1", None, (1,))


def test_one_line_can_hold_several_facts():
    assert [note.text for note in facts("I'm a baker and I live in Thornby. Do you?")] == [
        "is a baker",
        "lives in Thornby",
    ]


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
        "I love it",
        "he is my brother",
        "I like that idea",
        "I have a question",
        "I'm a bit tired",
        "I'm going left",
        "my turn is next",
    ],
)
def test_what_is_not_asserted_is_no_fact(said):
    assert facts(said) == []


def test_chatter_leaves_nothing():
    assert summarized("lol", "hahahaha ok", "hi guys", "#### ## ####", "brb gg", "jajaja", "😂😂 🔥", "ㅋㅋㅋ") == []


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("I love fishing", "i hate fishing now"),
        ("I like to fish", "I don't like fishing anymore"),
        ("I live in Thornby", "I just moved to Eastwick"),
        ("My boat is called Marigold", "I renamed my boat Petrel"),
        ("I'm a blacksmith", "I'm a baker now"),
        ("I'm a vegetarian", "I'm not vegetarian anymore"),
        ("My favourite fish is pike", "trout is my fav fish"),
        ("My boat is red", "my boat is blue now"),
        ("I have a lantern", "I lost my lantern"),
        ("I can't swim", "I learned to swim"),
        ("I accepted the pearl quest", "I finished the Pearl quest"),
        ("Otto is my friend", "Otto is my enemy now"),
        ("me gusta pescar", "ya no me gusta pescar"),
    ],
)
def test_a_changed_fact_is_on_the_same_matter(older, newer):
    first, second = facts(older, newer)
    assert first.key == second.key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I love fishing", "I love sailing"),
        ("I'm a blacksmith", "I'm a vegetarian"),
        ("I live in Thornby", "I'm from Eastwick"),
        ("My boat is called Marigold", "My dog is called Biscuit"),
        ("My boat is red", "My boat is fast"),
        ("Otto is my friend", "Otto is my brother"),
    ],
)
def test_unrelated_facts_are_on_different_matters(one, other):
    first, second = facts(one, other)
    assert first.key != second.key


def test_what_is_said_of_another_is_hearsay():
    (note,) = facts("Otto hates wolves")
    assert (note.subject, note.told_by, note.text) == ("2", "1", "hates wolves")


def test_the_npcs_words_are_only_about_itself():
    said = [line(turn, text, "npc:goldie") for turn, text in enumerate(["I hate wolves", "Mira is a pirate"], 1)]
    assert [(note.kind, note.subject) for note in summarized(*said)] == [("self", "npc:goldie")]


def test_an_npcs_promise_is_kept_for_the_player_who_got_it():
    (note,) = facts(line(1, "I promise to mend your net", "npc:goldie", to="1"))
    assert (note.kind, note.subject, note.state) == ("quest", "1", "open")


def test_a_milestone_can_finish_a_quest():
    deed = line(1, "finished the drowned bell quest", type="action", milestone=True)
    assert [(note.kind, note.state) for note in summarized(deed)] == [("milestone", None), ("quest", "done")]


def test_actions_move_quests_and_items():
    deeds = [line(1, "completed the Pearl quest", type="action"), line(2, "gave Goldie an apple", type="action")]
    assert [(note.kind, note.state) for note in facts(*deeds)] == [("quest", "done"), ("deed", None)]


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


PIECES = ["I ", "my ", "love ", "is called ", "Otto ", "is my friend", "İ", "ſ", "{x}", ". ", ",", "?", "yesterday "]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join), st.booleans())
def test_any_text_gives_the_same_notes_twice(text, is_action):
    said = line(1, text, type="action" if is_action else "chat")
    assert summarized(said) == summarized(said)
