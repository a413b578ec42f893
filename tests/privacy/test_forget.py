"""The `forget` event, and `memory_span: records`, under which a quit is one."""

import pytest

from tests.privacy.support import QUILL, erase, everyone_leaves, prune, purge, settle, texts, traces, visit
from tests.support.client import OTTO, chat, event


def forget(at=50, **fields):
    return event("forget", QUILL, at, **{"npc": None} | fields)


def deed(npc="goldie"):
    quest = {"id": "pelts", "title": "Five wolf pelts", "state": "open"}
    return event("action", QUILL, 0, npc, text="stole a helmet", set={"debt": 120}, standing=-40, quest=quest)


def told(service, server="a", npc="goldie"):
    context, recalled = service.context(server, npc, query="dragon"), service.recall(server, "dragon", npc)
    return str([context, recalled, service.memory(server, npc), service.participant(QUILL, npc)])


@pytest.mark.parametrize("pruned", [False, True])
def test_what_they_said_goes_at_once_and_their_debt_and_grudge_stay(service, pruned):
    service.post("a", deed())
    visit(service)
    settle(service)
    if pruned:
        prune(service)
    records = service.participant(QUILL)["records"]
    service.post("a", forget())
    assert "Zorblatt" not in told(service)
    purge(service)
    assert traces(service, "Zorblatt") == []
    assert service.participant(QUILL).items() >= {"records": records, "notes": "", "interactions": 0}.items()
    assert all(word in service.context("a")["text"] for word in ("120", "wary", "helmet", "wolf pelts"))
    assert "pike" in service.participant(OTTO)["notes"]
    assert texts(service) == ([] if pruned else ["My favourite fish is the pike", "Hi Quillonar!"])


def test_the_records_go_only_when_the_game_says_so(service):
    service.post("a", deed(), deed("pete"), forget(records=True, npc="pete"))
    assert [service.participant(QUILL, npc)["records"]["values"] for npc in ("goldie", "pete")] == [{"debt": 120}, {}]
    service.post("b", forget(records=True))
    purge(service)
    assert traces(service, "helmet", "debt") == []


@pytest.mark.parametrize(("npc", "remembering"), [("pete", ["goldie"]), (None, []), ("nobody", ["goldie", "pete"])])
def test_one_npc_forgets_or_all_do(service, npc, remembering):
    visit(service), visit(service, "b", "pete")
    service.post("c", forget(npc=npc))
    groups = {"goldie": "a", "pete": "b"}
    assert [each for each, server in groups.items() if "Zorblatt" in told(service, server, each)] == remembering


def test_they_stay_in_the_group_and_what_they_say_next_is_remembered(service):
    visit(service)
    pressed = forget()
    service.post("a", pressed, chat(QUILL, "My boat is called Marigold", 51))
    assert service.post("a", pressed)["duplicates"] == 1
    settle(service)
    assert str(QUILL[0]) in service.present("a")
    assert "Marigold" in service.participant(QUILL)["notes"] and traces(service, "Zorblatt") == []
    everyone_leaves(service)
    erase(service)
    assert traces(service, *QUILL, "Marigold") == []


def test_a_kept_record_is_still_told_only_where_its_action_may_be(service):
    service.post("a", event("action", QUILL, text="joined", set={"order": "Nightshade"}, private_to=QUILL[0]), forget())
    purge(service)
    assert texts(service) == [] and "Nightshade" in service.context("a")["text"]
    service.post("a", event("enter", OTTO, 60))
    assert "Nightshade" not in service.context("a")["text"]


def test_news_about_them_is_the_games_word_and_stays(service):
    service.post("a", chat(QUILL, "hi"), event("news", text="Quillonar won the race", about=[QUILL[0]]), forget())
    purge(service)
    assert "won the race" in service.context("a")["text"]


@pytest.mark.parametrize("who", [None, {"id": "npc:pete"}])
def test_only_a_player_can_ask_to_be_forgotten(service, who):
    answer = service.ok("POST", "/v1/events", {"server_id": "a", "events": [{"type": "forget", "who": who}]})
    assert "who" in answer["rejected"][0]["error"]["message"]


@pytest.mark.parametrize("ending", ["quit", "shutdown"])
def test_with_the_span_records_a_session_leaves_only_what_the_game_wrote(service, ending):
    service.ok("PATCH", "/v1/admin/defaults", {"memory_span": "records"})
    service.post("a", deed())
    visit(service)
    settle(service)
    service.post("a", event(ending, QUILL if ending == "quit" else None, 60))
    (arrival,) = service.post("b", event("enter", QUILL, 900))["arrivals"]
    assert (arrival["first_meeting"], arrival["records"]["values"]) == (False, {"debt": 120})
    assert "Zorblatt" not in told(service, "b") and "pike" not in told(service, "b")
    purge(service)
    assert traces(service, "Zorblatt") == [] and "helmet" in service.context("b")["text"]
    erase(service)
    assert traces(service, *QUILL, "helmet") == []
