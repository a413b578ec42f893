"""Runs the manual's Luau, against the real service."""

import re
import time
from pathlib import Path

import pytest

from tests.bridge.game import Game
from tests.bridge.steps import meet

ROOT = Path(__file__).parents[2]
# What the examples take for granted.
GIVEN = """
    local npc, player, channel = goldie, kai, general
    local function isInRange() return true end
"""


def examples_of(page):
    return re.findall(r"```lua\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def example_with(page, words):
    (example,) = (each for each in examples_of(page) if words in each)
    return example


@pytest.mark.parametrize("page", ["README.md", "docs/howto/first-npc.md"])
def test_the_five_lines_greet_and_answer_what_is_meant_for_the_npc_with_no_model_key(connect, service, page):
    five_lines = examples_of(page)[0]
    assert five_lines.count("\n") == 5
    game = connect(job_id="")
    game.run(five_lines.replace("http://localhost:8080", service.url))
    game.run("""
        npc('goldie') kai = join(101, 'Kaiden', 5) join(102, 'Sam', 500) task.wait(5)
        for _, text in { 'lol', 'sam wanna trade' } do chat(kai, text) task.wait(5) end
        for _, text in { 'hi', 'i have a boat', 'its called Marigold' } do chat(kai, text) task.wait(1.5) end
        task.wait(6)
    """)
    assert game.bubbles == [(101, "Well met.")] * 2 and game.warnings == []
    asked = game.run("return engine.generations[2].UserPrompt")
    assert asked.endswith("Kaiden says: hi i have a boat its called Marigold")


def test_the_first_guide_ends_with_a_party_that_is_greeted_once_and_missed_next_time(connect, service):
    def greeting_of(seconds_ago, *numbers):
        game = connect(job_id="", now=time.time() - seconds_ago)
        game.run("".join(examples_of("docs/howto/first-npc.md")).replace("http://localhost:8080", service.url))
        joins = ", ".join(f"join(-{number}, 'Player{number}', 40)" for number in numbers)
        game.run(f"""
            npc('goldie') local friends = {{ {joins} }} task.wait(3)
            for _, each in friends do move(each, 5) task.wait(1) end
            task.wait(20) close()
        """)
        service.compact()
        assert game.warnings == []
        (generation,) = game.run("return engine.generations")
        return generation["UserPrompt"]

    assert re.search("Player1, Player2 and Player3 .*party", greeting_of(300, 1, 2, 3))
    assert re.search("Player3 .* is not here", greeting_of(100, 1, 2))


@pytest.fixture
def voiced(with_model):
    return meet(lambda: Game.connected_to(with_model()))


def test_every_other_example_runs_without_a_warning(voiced):
    pages = [path.relative_to(ROOT) for path in ROOT.glob("docs/**/*.md")]
    examples = [each for page in pages for each in examples_of(page) if "Regulars.start" not in each]
    assert len(examples) > 4
    for example in examples:
        voiced.run(f"do {GIVEN} {example} end chat(kai, 'Hello') join(math.random(1e6), 'Ivy', 5) task.wait(3)")
        assert voiced.warnings == [], example


@pytest.mark.parametrize(("count", "gold"), [(2, 4), (4, 10), (-5, 10)])
def test_the_apples_are_sold_only_at_their_price(voiced, model, count, gold):
    model.calls = [("sell_apples", {"count": count})]
    voiced.run(f"kai:SetAttribute('Gold', 10) {GIVEN} {example_with('docs/howto/voice.md', 'setActions')}")
    assert voiced.run("Regulars.reply(ask('Apples, please')) return kai:GetAttribute('Gold')") == gold
    assert "Kaiden has 10 gold" in model.last
