from tests.support.client import event


def status(at=0, **fields):
    return event("status", at=at, status=fields)


def test_free_fields_merge_like_the_others_and_odd_ones_get_a_warning(service):
    answer = service.post("a", status(5, location="Forge", health=0, mood="sour", bag={"ore": 2}, nearby_people=["x"]))
    assert [each["message"] for each in answer["warnings"]] == [
        "status.bag was ignored: it should be text, a number or a boolean."
    ]
    service.post("a", status(1, health=100), status(6, mood=""))
    shown = service.memory("a")["status"]
    assert shown == {"region": None, "location": "Forge", "current_action": None, "health": 0, "nearby_people": []}


def test_a_group_keeps_its_sixteen_newest_free_fields(service):
    service.post("a", status(location="Forge"), *(status(n, **{f"field{n}": n}) for n in range(20)))
    shown = service.memory("a")["status"]
    assert [name for name in shown if "field" in name] == [f"field{n}" for n in range(4, 20)]
    assert shown["location"] == "Forge"


def test_a_snapshot_with_no_events_gets_a_warning_and_a_heartbeat_none(service):
    (warning,) = service.ok("POST", "/v1/events", {"server_id": "a", "players": [], "npcs": {}})["warnings"]
    assert warning["code"] == "no_events" and "players, npcs" in warning["message"]
    for body in ({}, {"events": [], "version": 2}):
        assert service.ok("POST", "/v1/events", {"server_id": "a", **body})["warnings"] == []
