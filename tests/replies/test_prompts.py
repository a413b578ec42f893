"""A reply in two steps, for a game that calls its own model."""

import json

import pytest
from jsonschema import validate

from regulars.services.replies.limits import NPC_ANSWERS
from tests.replies.steps import OFFER, ROPE, erase, reply
from tests.support.client import DAY, MIRA, OTTO, ZOE, chat, event, roster


@pytest.fixture
def service(start_service):
    service = start_service(replies_per_day=1)
    service.configure(name="Goldie", persona="You mend nets.")
    return service


def prompt(service, line=None, **fields):
    return service.ok("POST", "/v1/npcs/goldie/prompt", {"server_id": "a", "line": line, **fields})


def answer(service, asked, text="Fair winds.", **fields):
    body = {"server_id": "a", "ticket": asked["prompt"]["ticket"], "text": text, **fields}
    return service.ok("POST", "/v1/npcs/goldie/answer", body)


def test_the_prompt_has_the_memory_and_the_rules_and_its_answer_is_recorded_once(service):
    service.post("b", chat(MIRA, "My boat is called Marigold"), event("leave", MIRA, 9))
    line = chat(MIRA, "What is my boat called?", DAY)
    asked = prompt(service, line, situation="It is raining")
    assert all(words in asked["prompt"]["system"] for words in ("You are Goldie", "You mend nets.", "crisis"))
    assert all(words in asked["prompt"]["message"] for words in ("Marigold", "raining", "Mira says: What is my"))
    assert (asked["prompt"]["schema"], asked["arrivals"][0]["visits"]) == (None, 2)
    assert answer(service, asked, 'Goldie: "The\nMarigold!"')["text"] == "The Marigold!"
    again = [answer(service, asked, "Something else."), prompt(service, line), reply(service, "a", line)]
    assert ([each["text"] for each in again], again[1]["prompt"]) == (["The Marigold!"] * 3, None)
    assert [(each["text"], each.get("to")) for each in service.lines()[2:]] == [("The Marigold!", "2001")]


def test_actions_are_written_to_a_schema_and_checked(service):
    asked = prompt(service, chat(MIRA, "rope please"), actions=OFFER)
    validate({"say": "Here.", "actions": [ROPE]}, json.loads(asked["prompt"]["schema"]))
    generated = json.dumps({"say": "Here.", "actions": [ROPE, {"name": "sell", "arguments": {"item": "crown"}}]})
    said = answer(service, asked, generated, actions=OFFER)
    assert (said["text"], said["actions"]) == ("Here.", [ROPE])


def test_the_answer_has_the_audience_and_privacy_of_its_prompt(service):
    service.post("a", chat(MIRA, "The key is under the anvil", private_to=MIRA[0]))
    secret = prompt(service, chat(MIRA, "Where is the key?", 1))
    public = prompt(service, chat(MIRA, "Hello", 3, left_out=[ZOE[0]]), events=[roster(MIRA, ZOE, at=2)])
    service.post("a", event("enter", OTTO, 4))
    assert answer(service, secret, "Under the anvil.")["private"]
    said = answer(service, public)
    assert (said["private"], said["audience"], said["left_out"]) == (False, ["2001"], ["2003"])
    assert "anvil" not in service.context("a")["text"]


def test_the_limits_for_players_and_npcs_hold_but_the_day_is_not_used_up(service):
    service.configure(replies_per_minute=2)
    assert [prompt(service, chat(MIRA, "Hi"))["skipped"] for _ in range(3)] == [None, None, "rate_limited"]
    skips = [prompt(service, chat(("npc:pip", "Pip"), "Hi"))["skipped"] for _ in range(NPC_ANSWERS + 1)]
    assert skips == [None] * NPC_ANSWERS + ["npc_loop"]


def test_an_answer_that_may_draw_on_an_erased_player_is_not_recorded(service):
    asked = prompt(service, chat(MIRA, "What did Otto say?", 1), events=[roster(MIRA, OTTO), chat(OTTO, "I keep bees")])
    erase(service, OTTO)
    assert answer(service, asked, "He keeps bees.")["skipped"] == "erased"
    assert "bees" not in json.dumps(service.journal())


def test_an_empty_answer_can_be_tried_again_and_a_wrong_ticket_is_refused(service):
    asked = prompt(service, greet={"id": "g", "who": {"id": MIRA[0]}}, events=[roster(MIRA)])
    assert answer(service, asked, " ")["skipped"] == "no_answer"
    ticket = asked["prompt"]["ticket"]
    for npc, server, sent in [
        ("pip", "a", ticket),
        ("goldie", "b", ticket),
        ("goldie", "a", ticket[9:]),
        ("goldie", "a", 5),
    ]:
        response = service.send("POST", f"/v1/npcs/{npc}/answer", {"server_id": server, "ticket": sent, "text": "Hi"})
        assert (response.status_code, "ticket" in response.json()["error"]["message"]) == (400, True)
    assert answer(service, asked)["text"] == "Fair winds."
