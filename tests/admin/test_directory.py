from tests.support.client import MIRA, OTTO, T0, ZOE, chat, event


def populate(service):
    service.configure("goldie", name="Goldie")
    service.post("a", chat(MIRA, "hello"), chat(OTTO, "hi", 1), event("status", at=2, status={"location": "Dock"}))
    service.post("b", chat(ZOE, "hey", 3), event("leave", ZOE, 4), chat((MIRA[0], "Mirabel"), "yo", 5, npc="pete"))
    service.post("b", event("enter", ("npc:goldie", "Goldie"), 6, npc="pete"))


def pages(service, path, field, **params):
    found, after = [], ""
    while after is not None:
        page = service.ok("GET", path, params={"limit": 1, "after": after, **params})
        found, after = found + page[field], page["next"]
    return found


def test_npcs_are_listed_with_their_counts(service):
    populate(service)
    goldie, pete = pages(service, "/v1/admin/npcs", "npcs")
    counts = {"id": "goldie", "name": "Goldie", "live_groups": 1, "present": 2, "known": 3, "turns": 3}
    assert goldie.items() >= counts.items()
    assert (pete["id"], pete["pending_turns"]) == ("pete", 1)


def test_empty_groups_are_listed_only_on_request(service):
    populate(service)
    path = "/v1/admin/npcs/goldie/groups"
    (live,) = pages(service, path, "groups")
    assert [each["name"] for each in live["members"]] == ["Mira", "otto_77"]
    assert live["status"] == {"location": "Dock"}
    assert [each["server_id"] for each in pages(service, path, "groups", all=True)] == ["a", "b"]
    assert [each["server_id"] for each in pages(service, path, "groups", all=True, recent=True)] == ["b"]


def test_a_player_is_listed_once_under_their_latest_name(service):
    populate(service)
    mira, otto, zoe = pages(service, "/v1/admin/players", "players")
    assert (otto["id"], zoe["id"]) == ("2002", "2003")
    assert mira == {
        **{"id": "2001", "name": "Mirabel", "npcs": ["goldie", "pete"]},
        **{"first_met": T0, "last_seen": T0 + 5, "visits": 2, "interactions": 2},
    }


def test_players_are_found_by_npc_name_id_or_time(service):
    populate(service)

    def ids(**params):
        return [each["id"] for each in service.ok("GET", "/v1/admin/players", params=params)["players"]]

    assert ids(npc_id="pete") == ["2001"]
    assert ids(search="OTTO") == ids(search="2002") == ["2002"]
    assert ids(search="zoë") == ids(search="zoe") == ids(search="ZOË") == ["2003"]
    assert ids(search="%") == []
    assert ids(recent=True) == ["2001", "2003", "2002"]


def test_a_name_is_found_whatever_its_case_accents_and_punctuation(service):
    searches = {"Zoe\u0308y": "zoey", "ДАША": "даш", "Strauß": "auss", "Ægir": "aeg", "Łucja": "luc", "Rene": "RENÉ"}
    searches |= {"a[b]^c\\d-e": "[b]^c\\d-", "ミラ": "ミ", "x.y": ".", "🐟 fan": "🐟 F"}
    service.post("a", *(event("enter", who) for who in enumerate(searches, 1)))
    for name, search in searches.items():
        found = service.ok("GET", "/v1/admin/players", params={"search": search})["players"]
        assert [each["name"] for each in found] == [name]


def test_after_a_rollback_only_its_own_lines_are_pending(service):
    for start in (0, 4, 8):
        service.post("a", *(chat(MIRA, "ok", start + each) for each in range(4)))
        service.compact()
    first = service.ok("GET", "/v1/admin/runs")["runs"][-1]
    assert service.ok("POST", f"/v1/admin/runs/{first['id']}/rollback")["lines_pending"] == 4
    assert service.ok("GET", "/v1/admin/npcs")["npcs"][0]["pending_turns"] == 4
    assert service.ok("GET", "/v1/admin/npcs/goldie/groups")["groups"][0]["pending_turns"] == 4
