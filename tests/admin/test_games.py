import pytest

from regulars.services import keys
from tests.privacy.support import SECRET, notify, traces, visit
from tests.support.client import MIRA, chat


def faults(service):
    found = service.ok("GET", "/v1/admin/doctor")
    failed = {check["name"]: check["fix"] for check in found["checks"] if not check["ok"]}
    assert found["ok"] == (not failed)
    return failed


def test_a_new_game_has_working_keys_and_sees_only_itself(service):
    made = service.ok("POST", "/v1/admin/games", {"id": "harbour", "place_ids": [1818, "1818"]})
    (listed,) = service.ok("GET", "/v1/admin/games", key=made["admin_key"])["games"]
    assert (listed["id"], listed["place_ids"]) == ("harbour", ["1818"])
    assert service.send("GET", "/v1/admin/game", key=made["game_key"]).status_code == 403
    assert [game["id"] for game in service.ok("GET", "/v1/admin/games")["games"]] == ["default", "harbour"]
    assert traces(service, made["game_key"], made["admin_key"]) == []


@pytest.mark.parametrize(
    ("form", "status"), [({"id": "default"}, 409), ({"id": "a/b"}, 400), ({"id": "x", "place_ids": ["one"]}, 400)]
)
def test_a_game_that_exists_or_is_misdescribed_is_not_created(service, form, status):
    assert service.send("POST", "/v1/admin/games", form).status_code == status
    assert len(service.ok("GET", "/v1/admin/keys")["keys"]) == 2


def test_a_revoked_key_stops_working_and_the_others_go_on(service, monkeypatch):
    monkeypatch.setattr(keys, "TRUSTED_FOR_S", 0)
    made = service.ok("POST", "/v1/admin/keys", {"label": "staging"})

    def works():
        return service.send("POST", "/v1/events", {"server_id": "a"}, key=made["key"]).is_success

    assert service.ok("DELETE", f"/v1/admin/keys/{made['id']}", params={"dry_run": True})["revoked"] is None
    assert works()
    assert service.ok("DELETE", f"/v1/admin/keys/{made['id']}")["revoked"]
    assert not works()
    assert service.post("a", chat(MIRA, "hi"))["accepted"] == 1


def test_the_last_admin_key_cannot_be_revoked(service):
    (admin,) = [key["id"] for key in service.ok("GET", "/v1/admin/keys")["keys"] if key["role"] == "admin"]
    assert service.send("DELETE", f"/v1/admin/keys/{admin}").json()["error"]["code"] == "last_admin_key"
    service.ok("POST", "/v1/admin/keys", {"role": "admin"})
    assert service.ok("DELETE", f"/v1/admin/keys/{admin}")["revoked"]


def test_the_doctor_names_the_fix_for_each_fault(start_service):
    service = start_service(webhook_secret=SECRET)
    visit(service)
    notify(service)
    syncs = service.sql("show fsync")[0][0] == "on"
    assert faults(service) == ({} if syncs else {"database": "Set fsync = on."})
    service.sql("update regulars.groups set due = now() - interval '1 hour'")
    service.sql("update regulars.erasure_notices set received = now() - interval '1 hour'")
    service.sql("update regulars.keys set revoked = now() where role = 'game'")
    service.sql("update regulars.migrations set checksum = 'changed' where version = 1")
    service.configure(letta={"agent_id": "agent-1"})
    found = faults(service)
    assert "regulars worker" in found["worker"] and "regulars worker" in found["erasure"]
    assert "regulars keys create --role game" in found["keys"]
    assert "Reinstall" in found["migrations"]
    assert "REGULARS_LETTA_URL" in found["Letta"]
