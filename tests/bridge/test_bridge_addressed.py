"""Which lines are meant for an NPC."""

import pytest


@pytest.fixture
def alone(game):
    game.record("addressed")
    game.run("goldie = npc('g1', 0, 0, { NpcName = 'Old Goldie' }) kai = join(101, 'Kaiden', 5)")
    game.run("sam = join(102, 'SamTheBold_7', 500) task.wait(3)")
    return game


@pytest.fixture
def in_company(alone):
    alone.run("move(sam, 5) task.wait(3)")
    return alone


def addressed(game, script=""):
    return game.run(f"""
        {script} task.wait(10)
        local lines = {{}}
        for _, line in addressed do table.insert(lines, `{{line.npcId}}: {{line.text}}`) end
        return lines
    """)


@pytest.mark.parametrize("text", ["hi", "yes", "do u have apples", "i like sam", "привет", "你好", "12"])
def test_a_player_alone_with_an_npc_is_talking_to_it(alone, text):
    assert addressed(alone, f"chat(kai, '{text}')") == [f"g1: {text}"]


@pytest.mark.parametrize(
    "text",
    [
        "lol",
        "LOOOL xD",
        "hahaha",
        "jajaja",
        "kkkk",
        "wkwkwk",
        "brb",
        "darn",
        "😂😂",
        "...",
        "sam wanna trade",
        "hey @Sam",
    ],
)
def test_but_not_with_a_laugh_or_a_call_to_another_player(alone, text):
    assert addressed(alone, f"chat(kai, '{text}')") == []


@pytest.mark.parametrize(
    ("name", "text"),
    [("WhatTheDog", "what do you sell"), ("i", "i need rope"), ("can_opener9", "hi can u help"), ("Hello", "hi hello")],
)
def test_a_name_with_a_common_word_in_it_does_not_silence_the_npc_for_others(alone, name, text):
    assert addressed(alone, f"join(103, '{name}', 500) chat(kai, '{text}')") == [f"g1: {text}"]


@pytest.mark.parametrize(
    ("text", "is_meant"),
    [
        ("GOLDIE, hi!", True),
        ("is that goldie's boat", True),
        ("sam stole my hat goldie", True),
        ("wanna trade", False),
        ("the old goldies are best", False),
    ],
)
def test_in_company_it_takes_the_npcs_name(in_company, text, is_meant):
    assert addressed(in_company, f"chat(kai, [[{text}]])") == [f"g1: {text}"] * is_meant


@pytest.mark.parametrize(("name", "text"), [("Борис", "борис привет"), ("Émile", "salut émile"), ("小美", "小美你好")])
def test_the_named_npc_is_meant_and_not_the_nearest(in_company, name, text):
    script = f"npc('far', -9, 0, {{ NpcName = '{name}' }}) task.wait(2) chat(kai, '{text}')"
    assert addressed(in_company, script) == [f"far: {text}"]


@pytest.mark.parametrize(
    ("between", "goes_on"),
    [("", True), ("chat(sam, 'lol')", True), ("task.wait(30)", False), ("chat(sam, 'u there')", False)],
)
def test_a_talk_goes_on_until_it_lapses_or_the_players_turn_to_each_other(in_company, between, goes_on):
    script = f"Regulars.say(goldie, 'Apples?', {{ to = kai }}) task.wait(3) {between} task.wait(1) chat(kai, 'yes')"
    assert addressed(in_company, script) == ["g1: yes"] * goes_on


def test_a_private_channel_is_always_meant_for_its_npc(in_company):
    script = (
        "local own = channel('Own') own:SetAttribute('NpcId', 'g1') Regulars.installChat(own) chat(kai, 'psst', own)"
    )
    assert addressed(in_company, script) == ["g1: psst"]


def test_a_burst_is_one_line_in_the_order_in_which_it_was_typed(in_company):
    script = """
        engine.filterDelay = function(text) return if text == 'i have' then 1.8 else 0.1 end
        for _, text in { 'goldie', 'i have', 'a cat', 'lol' } do chat(kai, text) task.wait(1) end
    """
    assert addressed(in_company, script) == ["g1: goldie i have a cat"]


def test_endless_typing_still_gets_answers(alone):
    assert len(addressed(alone, "for n = 1, 20 do chat(kai, `line {n}`) task.wait(1) end")) == 3


def test_a_question_is_not_kept_waiting(alone):
    assert alone.run("chat(kai, 'apples?') task.wait(0.9) return #addressed") == 1
