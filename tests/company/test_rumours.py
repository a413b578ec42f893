"""Circles, and how a rumour travels."""

import pytest

from regulars.memory.company.rumours import Circles, Hop
from regulars.memory.npcs import NpcSettings
from regulars.postgres.company.rumours import drop_faded
from tests.company.support import company, deed, enter, gossip, greeting, rows
from tests.privacy.support import QUILL, traces
from tests.support.client import DAY, MIRA, OTTO, chat, event


def steal(service, *doers, **fields):
    answer = service.post("a", deed("stole the goose", *doers or [QUILL], npc="brom", **{"rumour": True} | fields))
    gossip(service)
    return answer


def meet(service, visitor, host, at):
    service.post("b", event("enter", (f"npc:{visitor}", visitor.title()), at, host))
    gossip(service)


def told(service, npc, player=MIRA, **fields):
    return rows(greeting(service, player, npc=npc, **fields), "goose")


@pytest.fixture
def town(service):
    service.configure("brom", name="Brom", circles=["town"])
    service.configure("guard", name="Hilda", circles=["town", "watch"])
    service.configure("captain", circles=["watch"])
    return service


def test_a_circle_hears_after_the_delay_with_the_source_and_then_it_fades(town):
    town.post("a", chat(QUILL, "my goose is under the quarry", 5, "brom"))
    steal(town, standing=-30)
    assert told(town, "guard", day=0) == [] and told(town, "hermit") == []
    assert told(town, "brom", day=0.001) == ["- You saw for yourself that Quillonar stole the goose (15 Jun 2025)"]
    assert told(town, "guard") == ["- Brom says that Quillonar stole the goose (15 Jun 2025)"]
    assert told(town, "captain") == ["- Hilda has heard that Quillonar stole the goose (15 Jun 2025)"]
    assert told(town, "guard", day=15) == []
    assert told(town, "guard", QUILL) and town.participant(QUILL, "guard")["records"]["standing"]["score"] == 0
    assert town.participant(QUILL, "guard")["rumours"][0]["from"] == {"npc_id": "brom", "name": "Brom"}


def test_the_rows_of_a_rumour_are_deleted_only_once_they_expire(town):
    steal(town)
    town.sql("update regulars.rumours set expires = now() + interval '1 minute'")
    town.sql("update regulars.rumours set expires = now() where npc = 'captain'")
    town.call(lambda runtime: runtime.database.atomically(drop_faded))
    assert sorted(npc for (npc,) in town.sql("select npc from regulars.rumours")) == ["brom", "guard"]


def test_it_goes_either_way_at_a_meeting_for_three_steps_and_its_path_shows(service):
    meet(service, "brom", "early", 1)
    steal(service)
    for at, (visitor, host) in enumerate([("brom", "one"), ("two", "one"), ("two", "three"), ("three", "four")], 20):
        meet(service, visitor, host, at)
    assert [bool(told(service, npc)) for npc in ("early", "one", "two", "three", "four")] == [
        False,
        True,
        True,
        True,
        False,
    ]
    (rumour,) = service.ok("GET", "/v1/admin/rumours")["rumours"]
    path = service.ok("GET", f"/v1/admin/rumours/{rumour['id']}")["path"]
    assert [(each["npc_id"], each["from"], each["by"]) for each in path] == [
        ("brom", None, "witness"),
        ("one", "brom", "meeting"),
        ("two", "one", "meeting"),
        ("three", "two", "meeting"),
    ]
    assert rumour["heard_by"] == 3 and "three" in service.cli("rumours", str(rumour["id"])).stdout
    assert service.send("GET", "/v1/admin/rumours/999999").json()["error"]["code"] == "unknown_rumour"


def test_a_meeting_is_quicker_than_a_circle_and_so_is_standing_by(town):
    town.post("a", *enter(("npc:cook", "Cook"), npc="brom"))
    steal(town)
    meet(town, "brom", "guard", 20)
    assert told(town, "guard", day=0.001) and told(town, "cook", day=0.001)


def test_the_quickest_way_through_circles_wins():
    delays = {"a": (["x"], 5), "slow": (["x", "y"], 100), "quick": (["x", "y"], 1), "z": (["y"], 0)}
    circles = Circles({npc: NpcSettings(circles=names, rumour_delay_s=delay) for npc, (names, delay) in delays.items()})
    assert circles.spread(Hop(0, 0, "a"))[-1] == Hop(6, 2, "z", "quick", by_circle=True)


def test_a_question_finds_an_older_rumour_and_a_doer_meets_their_own(town):
    steal(town)
    town.post("a", *(deed(f"broke window {n}", OTTO, at=20 + n, npc="brom", rumour=True) for n in range(12)))
    gossip(town)
    assert told(town, "guard") == []
    assert told(town, "guard", day=6, query="who took the goose?") and told(town, "guard", QUILL)


@pytest.mark.parametrize("fields", [{"private_to": QUILL[0]}, {"type": "chat"}])
def test_chat_and_secrets_never_travel(town, fields):
    line = deed("stole the goose", QUILL, npc="brom", rumour=True) | fields
    assert "rumour was ignored" in town.post("a", line)["warnings"][0]["message"]
    gossip(town)
    assert told(town, "guard") == told(town, "guard", QUILL) == told(town, "brom") == []


def test_one_who_was_left_out_is_not_told(town):
    steal(town, left_out=[MIRA[0]])
    assert told(town, "guard") == [] and told(town, "guard", OTTO)


@pytest.mark.parametrize("doers", [[QUILL], [QUILL, OTTO], [OTTO, QUILL]])
def test_erasing_any_doer_ends_the_rumour_everywhere(town, doers):
    steal(town, *doers)
    assert told(town, "captain") and len(town.ok("GET", f"/v1/admin/players/{QUILL[0]}")["rumours"]) == 1
    town.ok("DELETE", f"/v1/admin/players/{QUILL[0]}")
    assert told(town, "captain", day=6) == traces(town, *QUILL) == town.sql("select from regulars.rumours") == []


def test_news_for_a_circle_reaches_its_npcs_alone(town):
    town.post("a", event("news", at=5 * DAY, npc=None, text="The goose fair is on", circle="watch"))
    assert [bool(told(town, npc)) for npc in ("brom", "guard", "captain")] == [False, True, True]
    town.ok("POST", "/v1/admin/news", {"text": "Curfew", "circle": "town"})
    assert [len(town.ok("GET", f"/v1/npcs/{npc}/news")["news"]) for npc in ("brom", "captain")] == [1, 0]
    both = town.send("POST", "/v1/admin/news", {"text": "Curfew", "circle": "town", "npc_id": "brom"})
    assert "not both" in both.json()["error"]["message"]


def test_a_hidden_deed_is_told_nowhere_until_it_is_shown_again(town):
    steal(town, QUILL, OTTO)
    town.compact("brom")
    (line,) = town.lines("brom")
    for day, hidden in enumerate((True, False), 5):
        town.ok("PATCH", f"/v1/admin/npcs/brom/journal/{line['ref']}", {"hidden": hidden})
        town.compact("brom")
        found = told(town, "guard", day=day), told(town, "brom", OTTO, day=day), company(town, OTTO, "brom")["deeds"]
        assert list(map(bool, found)) == [not hidden] * 3


def test_personal_data_in_a_deed_does_not_travel(town):
    town.post("a", deed("stole the goose and mailed it to mira@example.com", QUILL, npc="brom", rumour=True))
    gossip(town)
    assert [row for row in told(town, "guard") if "example.com" not in row]


def test_no_trace_of_a_doer_is_left_where_the_witness_was_deleted(town):
    steal(town)
    town.ok("DELETE", "/v1/admin/npcs/brom")
    town.ok("DELETE", f"/v1/admin/players/{QUILL[0]}")
    assert told(town, "guard") == traces(town, *QUILL) == []
