import pytest


def test_an_npcs_own_setting_beats_the_games_default_until_it_is_unset(service):
    service.configure(discretion="open", persona="Mends nets.")
    service.ok("PATCH", "/v1/admin/defaults", {"discretion": "strict"})
    assert service.ok("GET", "/v1/admin/npcs/goldie")["discretion"] == "open"
    assert service.ok("GET", "/v1/admin/npcs/pete")["discretion"] == "strict"
    settings = service.configure(discretion=None)
    assert (settings["discretion"], settings["persona"]) == ("strict", "Mends nets.")


def test_settings_can_be_sent_back_as_they_were_read(service):
    settings = service.configure(grace_s=3)
    assert service.configure(**settings) == settings


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("npcs/goldie", {"discression": "strict"}),
        ("npcs/goldie", {"discretion": "loose"}),
        ("npcs/goldie", {"compact_every": -1}),
        ("defaults", {"letta": {"agent_id": "one-for-all"}}),
    ],
)
def test_a_bad_setting_is_named_and_nothing_changes(service, path, change):
    answer = service.send("PATCH", f"/v1/admin/{path}", {"grace_s": 3} | change)
    assert answer.status_code == 400
    assert next(iter(change)) in answer.json()["error"]["message"]
    assert service.ok("GET", f"/v1/admin/{path}")["grace_s"] == 10
