from pathlib import Path

import pytest

from regulars.memory.context.memory_questions import Asked, memory_question
from tests.support.client import DAY, MIRA, OTTO, ZOE, chat, event, roster

GOLDIE = ("npc:goldie", "Goldie")
WORDINGS = [
    row.split("\t") for row in Path(__file__).with_name("memory_questions.tsv").read_text("utf-8").splitlines()[1:]
]


@pytest.mark.parametrize("kind", Asked.__members__)
def test_each_kind_is_known_as_players_spell_it(kind):
    found = {text: memory_question(text, ["Goldie"]).asked for label, text in WORDINGS if label == kind}
    assert found and not [
        text for text, asked in found.items() if Asked[kind] not in asked or (asked and not Asked[kind])
    ]


def test_a_topic_in_a_memory_question_is_still_searched_for():
    assert memory_question("what did i say about the bridge last time") == (Asked.LAST_TALK, True)
    assert memory_question("what did i say last time").has_topic is False


def test_a_word_of_the_question_may_also_be_in_the_npcs_name():
    assert Asked.COMPANY in memory_question("who was with me?", ["Doctor Who"]).asked


def test_the_whole_kind_is_answered_from_a_long_history(service):
    def visit(day, *said, company=(), place="Inn"):
        lines = [chat(who, text, day * DAY + turn) for turn, (who, text) in enumerate(said, 1)]
        where = event("status", at=day * DAY, status={"location": place})
        service.post(f"day{day}", where, roster(MIRA, *company, at=day * DAY), *lines, roster(at=day * DAY + 900))

    def answer(query):
        text = service.context("now", query=query)["text"]
        return text.partition("## What you are asked to recall\n")[2].partition("\n## ")[0], text

    visit(0, (MIRA, "is this the harbour office"), (GOLDIE, "It is the tavern, dear."), company=[ZOE], place="Pier")
    for day in range(1, 20):
        visit(day, (MIRA, f"we talked about turnips {day} times with my first cousin"))
    visit(20, (MIRA, "is the ferry running?"), (GOLDIE, "Not until the fog lifts."), company=[OTTO])
    service.compact()
    service.post("elsewhere", event("enter", (OTTO[0], "Ottokar"), 21 * DAY))
    service.post("now", event("enter", MIRA, 23 * DAY))

    said, page = answer("wat did we talk abt last time")
    assert said == "- You talked with Mira on 5 Jul 2025, at Inn, 2 days ago."
    assert "Mira: is the ferry running?\nYou: Not until the fog lifts." in page
    assert answer("who was w me")[0].startswith("- On 5 Jul 2025, at Inn, Mira was with Ottokar.")
    assert answer("who was with me the first time")[0].endswith("- On 15 Jun 2025, at Pier, Mira was with Zoë.")
    said, page = answer("wen did we first meet")
    assert said.startswith("- You first met Mira on 15 Jun 2025, 23 days ago. This is visit 22.") and "tavern" in page
    assert "This is visit 22" in answer("u remember me?")[0]
    assert "no open promise" in answer("what did u promise me")[0]
    assert "20 Jun 2025" in answer("what did we talk about on 20 june")[0]

    service.post("stranger", event("enter", (77, "Nox"), 23 * DAY))
    assert "You had not met Nox before" in service.context("stranger", query="remember me?")["text"]
