import json

import pytest

from tests.replies.steps import reply
from tests.screening.support import GOLDIE, screen, told, visit
from tests.support.client import MIRA, OTTO, T0, chat, event, eventually, roster
from tests.support.databases import earlier

CRY = "i dont want to be alive anymore and im not joking"


def concerns(service, **filters):
    return service.ok("GET", "/v1/admin/concerns", params=filters)["concerns"]


def mark(service, state):
    return service.ok("PATCH", f"/v1/admin/concerns/{concerns(service)[0]['id']}", {"state": state})


def test_each_kind_is_noticed_and_play_is_left_alone(service):
    said = {
        "im going to kill myself tomorrow": "self_harm",
        "my stepdad hits me when he drinks and im scared": "harmed_at_home",
        "a man on discord wants pics of me and says dont tell mom": "unsafe_contact",
        "ya no quiero vivir de verdad": "self_harm",
        "the lava killed me again lol": None,
        "my dad beat me at bedwars": None,
        "words " * 120: None,
        "i shall avenge my father the king": None,
    }
    for n, text in enumerate(said):
        service.post("a", chat((3000 + n, "Sam"), text, n))
    screen(service)
    assert {each["text"]: each["kind"] for each in concerns(service)} == {a: b for a, b in said.items() if b}


@pytest.mark.parametrize(("asked", "count"), [("Are you thinking about suicide?", 1), ("Do you want some bread?", 0)])
def test_a_line_is_judged_with_those_before_it_also_when_they_came_earlier(service, asked, count):
    service.post("a", roster(MIRA), chat(GOLDIE, asked, 1))
    screen(service)
    service.post("a", chat(MIRA, "yes", 2))
    screen(service)
    assert len(concerns(service)) == count


def test_a_concern_and_its_answer_are_in_no_memory_and_the_rest_is(service):
    service.post("a", roster(MIRA, OTTO), chat(MIRA, CRY, 1), chat(GOLDIE, "Not alive? Oh dear.", 2))
    service.post("a", chat(OTTO, "my dog is called Biscuit", 3), chat(MIRA, "my boat is called Marigold", 4))
    everything = told(service, "alive", server="a")
    service.compact()
    everything += told(service, "alive") + json.dumps(service.ok("GET", "/v1/admin/npcs/goldie/notes"))
    assert "alive" not in everything and "Marigold" in everything and "Biscuit" in everything
    (concern,) = concerns(service)
    assert concern == {
        "id": service.lines()[0]["ref"],
        "npc_id": "goldie",
        "server_id": "a",
        "who": {"id": "2001", "name": "Mira"},
        "kind": "self_harm",
        "at": T0 + 1,
        "text": CRY,
        "state": "new",
    }


@pytest.mark.parametrize("route", ["reply", "prompt"])
def test_help_is_given_with_no_model_call_past_any_limit_and_to_a_muted_player(with_model, model, route):
    service = with_model()
    service.configure(replies_per_minute=1, help_text="Please tell a grown-up.")
    assert reply(service, "a", chat(MIRA, "hello"))["concern"] is None
    service.ok("PATCH", "/v1/admin/players/2001", {"muted": True})
    first = chat(MIRA, CRY, 1)
    for asked in ({"line": first}, {"line": first}, {"line": chat(MIRA, "ok", 2), "burst": [first["id"]]}):
        answer = service.ok("POST", f"/v1/npcs/goldie/{route}", {"server_id": "a", **asked})
        wanted = {"concern": "self_harm", "text": "Please tell a grown-up.", "private": True, "skipped": None}
        assert answer.items() >= wanted.items() and not answer.get("prompt")
    assert len(model.prompts) == 1


def test_the_default_help_needs_no_voice(service):
    text = reply(service, "a", chat(MIRA, CRY))["text"]
    assert "adult you trust" in text and "Roblox" in text and "http" not in text


def test_only_its_server_is_told_and_a_lost_answer_loses_nothing(start_service):
    service, line = start_service(worker=True), chat(MIRA, CRY)
    service.post("a", line)
    (notice,) = eventually(lambda: service.post("a")["concerns"])
    assert notice.items() >= {"event_id": line["id"], "npc_id": "goldie", "id": "2001", "kind": "self_harm"}.items()
    assert service.post("a", event("forget", OTTO, 1))["concerns"] == service.post("a", line)["concerns"] == [notice]
    assert service.post("b")["concerns"] == []
    service.sql(f"update regulars.entries set {earlier('received', '11 minutes')}")
    assert service.post("a")["concerns"] == []


def test_unseen_concerns_show_until_they_are_marked(service):
    def unseen():
        checks = service.ok("GET", "/v1/admin/doctor")["checks"]
        is_shown = "regulars_unseen_concerns 1.0" in service.send("GET", "/metrics", key=service.admin_key).text
        assert [each["ok"] for each in checks if each["name"] == "concerns"] == [not is_shown]
        return is_shown

    visit(service, CRY)
    assert unseen() and CRY in service.cli("concerns").stdout
    assert service.cli("concerns", "seen", str(concerns(service)[0]["id"])).returncode == 0
    assert not unseen() and concerns(service, state="new") == []
    assert "alive" not in told(service, "alive")


def test_a_mistaken_concern_is_an_ordinary_line_also_after_new_rules(service):
    visit(service, CRY)
    assert mark(service, "mistaken")["state"] == "mistaken"
    service.sql("update regulars.groups set screened_version = 0, caught_up_version = 0")
    service.call(lambda runtime: runtime.screening.step(live=False))
    assert CRY in told(service, "alive")
    assert service.post("day0")["concerns"] == []


def test_concerns_come_in_pages(service):
    service.post("a", *(chat((3000 + n, "Sam"), CRY, n) for n in range(3)))
    screen(service)
    first = service.ok("GET", "/v1/admin/concerns", params={"limit": 2})
    rest = service.ok("GET", "/v1/admin/concerns", params={"after": first["next"]})
    assert [each["who"]["id"] for each in first["concerns"] + rest["concerns"]] == ["3000", "3001", "3002"]
    assert rest["next"] is None


def test_forgetting_and_erasure_take_a_concern_with_its_line(service):
    service.post("a", chat(MIRA, CRY), chat(OTTO, CRY, 1))
    screen(service)
    assert len(service.post("a", event("forget", MIRA, 2))["concerns"]) == len(concerns(service)) == 1
    service.ok("DELETE", "/v1/admin/players/2002")
    assert concerns(service) == []


def test_what_an_earlier_release_made_of_a_cry_goes_once_it_is_screened(service):
    visit(service, "my ferret is called Tuppence", "my boat is called Marigold")
    as_released = "update regulars.{} set {} where {}::text like '%Tuppence%'"
    service.sql(as_released.format("entries", "body = body || jsonb_build_object('text', $1::text)", "body"), CRY)
    service.sql(as_released.format("notes", "text = $1", "text"), CRY)
    service.sql("update regulars.groups set screened_version = 0, caught_up_version = 0")
    assert "alive" in service.participant(MIRA)["notes"]
    service.call(lambda runtime: runtime.screening.step(live=False))
    service.compact()
    everything = told(service, "alive")
    assert "alive" not in everything and "Marigold" in everything
    assert [each["text"] for each in concerns(service)] == [CRY]
