"""`talk: session`: an all-ages game's NPC is given no talk from an earlier play session."""

import json

import pytest

from regulars.memory.groups.servers import MOST_QUITS
from tests.replies.steps import link, reply, sync
from tests.screening.support import visit
from tests.support.client import DAY, MIRA, OTTO, chat, event, roster
from tests.support.letta_app_server import MODEL

FERRET, BOAT = "my ferret is called Tuppence", "my boat is called Marigold"
ASKED = "what are my ferret and my boat called? did i ring the bell?"


def told(service, server, talk="session"):
    asked = {"server_id": server, "line": chat(MIRA, ASKED, 40 * DAY), "talk": talk}
    read = [service.context(server, talk=talk), service.context(server, query=ASKED, talk=talk)]
    read += [service.recall(server, ASKED, talk=talk), service.ok("POST", "/v1/npcs/goldie/prompt", asked)]
    return [json.dumps(each) for each in read]


@pytest.mark.parametrize("discretion", ["witnessed", "open"])
@pytest.mark.parametrize("server", ["day0", "day1"])
def test_only_this_sessions_talk_is_used_with_all_records_and_deeds(service, server, discretion):
    service.configure(discretion=discretion)
    service.post("day0", event("action", MIRA, text="rang the old bell", set={"guild": "Owls"}))
    visit(service, FERRET)
    service.post("day0", event("quit", MIRA, 200))
    service.post(server, chat(MIRA, BOAT, DAY), *(chat(MIRA, "lol", DAY + n) for n in range(1, 9)))
    service.compact()
    greeting, context, found, prompt = everything = told(service, server)
    assert "Tuppence" not in "".join(everything)
    assert all("Marigold" in each and "rang the old bell" in each for each in everything)
    assert "Owls" in greeting and "Owls" in context and "Owls" in prompt and "Owls" not in found
    assert all("Tuppence" in each for each in told(service, server, "lasting"))


def test_walking_away_ends_no_session_and_a_shutdown_does(service):
    visit(service, FERRET)
    service.post("day0", event("enter", MIRA, 3600))
    assert "Tuppence" in service.context("day0", talk="session")["text"]
    service.post("day0", event("shutdown", at=4000), event("enter", MIRA, 5000))
    assert "Tuppence" not in "".join(told(service, "day0"))


def test_a_friend_who_stayed_is_told_the_talk_until_the_one_who_quit_is_back(service):
    service.post("a", roster(MIRA, OTTO), chat(MIRA, FERRET, 1), event("quit", MIRA, 2))
    assert "Tuppence" in service.context("a", talk="session")["text"]
    service.post("a", event("enter", MIRA, 3))
    assert "Tuppence" not in "".join(told(service, "a"))


def test_a_quit_counts_however_many_have_quit_since(service):
    service.post("a", chat(MIRA, FERRET), event("quit", MIRA, 1))
    service.post("a", *(event("quit", (3000 + n, "Sam"), 2 + n) for n in range(MOST_QUITS + 5)))
    service.post("a", event("enter", MIRA, 900))
    assert "Tuppence" not in "".join(told(service, "a"))
    service.post("a", event("shutdown", at=50 * DAY))
    assert service.sql("select from regulars.quits") == []


def test_earlier_talk_does_not_crowd_this_sessions_out_of_a_search(service):
    service.post("day0", *(chat(MIRA, f"my boat is called boat number {n}", n) for n in range(100)))
    service.post("day1", chat(MIRA, "i painted the boat", DAY))
    found = service.recall("day1", "what is my boat called", limit=3, talk="session")
    assert [each["text"] for each in found] == ["i painted the boat"]


def test_the_groups_document_follows_it_too(service):
    visit(service, FERRET)
    service.post("day0", event("quit", MIRA, 200), chat(MIRA, BOAT, 300))
    document = str(service.ok("GET", "/v1/npcs/goldie/memory", params={"server_id": "day0", "talk": "session"}))
    assert "Marigold" in document and "Tuppence" not in document and "Tuppence" in str(service.memory("day0"))


def test_a_misspelt_talk_is_refused(service):
    assert service.send("POST", "/v1/npcs/goldie/context", {"server_id": "a", "talk": "sesion"}).status_code == 400


@pytest.mark.parametrize(("first_talk", "restricted"), [("session", False), ("lasting", False), ("lasting", True)])
@pytest.mark.parametrize("form", ["api", "app_server"])
def test_a_letta_agent_gets_no_earlier_talk_by_its_history_or_blocks(request, form, first_talk, restricted):
    seen = request.getfixturevalue("letta_api" if form == "api" else "model")
    service = request.getfixturevalue(f"with_{form}")()
    link(service, model=MODEL, restricted=restricted)
    reply(service, "a", chat(MIRA, FERRET), talk=first_talk)
    service.compact()
    sync(service)
    service.post("a", event("quit", MIRA, 10))
    for at, text in ((100, BOAT), (110, ASKED)):
        assert reply(service, "a", chat(MIRA, text, at), talk="session")["text"] == "Fair winds."
        assert "Tuppence" not in json.dumps(seen.prompts[-1]) and "Marigold" in json.dumps(seen.prompts[-1])
    assert len(service.sql("select from regulars.letta_conversations")) == 2


@pytest.mark.parametrize("restricted", [False, True])
def test_blocks_hold_earlier_talk_only_in_a_restricted_game(with_api, letta_api, restricted):
    service = with_api()
    link(service, model=MODEL, restricted=restricted)
    reply(service, "a", chat(MIRA, FERRET), talk="lasting")
    service.compact()
    service.post("a", event("quit", MIRA, 10), chat(MIRA, BOAT, 100))
    sync(service)
    assert "Marigold" in str(letta_api.blocks) and ("Tuppence" in str(letta_api.blocks)) == restricted
