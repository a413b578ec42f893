from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.privacy.support import OF_QUILL, QUILL, everyone_leaves, settle, texts, traces, visit
from tests.support.client import OTTO, chat, event, eventually


@pytest.fixture
def service(service):
    service.configure(memory_span="session")
    return service


def remembered(service):
    return "My dragon is called Zorblatt" in texts(service)


def test_a_player_is_a_stranger_from_the_moment_that_they_quit(service):
    visit(service)
    settle(service)
    answer = service.post("a", event("quit", QUILL, 60), event("enter", QUILL, 61))
    assert [each["first_meeting"] for each in answer["arrivals"]] == [True]
    assert traces(service, "Zorblatt") == []
    assert texts(service) == ["My favourite fish is the pike", "Hi [someone]!"]


def test_walking_away_does_not_end_a_session(service):
    visit(service)
    service.post("a", event("leave", QUILL, 20))
    assert not service.post("a", event("enter", QUILL, 90))["arrivals"][0]["first_meeting"]
    assert remembered(service)


def test_a_shutdown_forgets_everyone_also_those_who_had_walked_away(service):
    visit(service)
    service.post("a", event("leave", QUILL, 20), event("quit", OTTO, 21), event("leave", (918273999, "Ghost"), 22))
    settle(service)
    everyone_leaves(service)
    assert traces(service, *OF_QUILL, OTTO[1], "pike", 918273999) == []


def test_a_dead_servers_players_are_forgotten(start_service):
    service = start_service(worker=True, server_ttl_s=1)
    service.ok("PATCH", "/v1/admin/defaults", {"memory_span": "session"})
    visit(service)
    eventually(lambda: not traces(service, *OF_QUILL))


def test_an_npc_with_lasting_memory_keeps_it(service):
    visit(service), visit(service, npc="pete")
    service.post("a", event("quit", QUILL, 60))
    assert not remembered(service)
    assert "Hi Quillonar!" in texts(service, "pete")


@pytest.mark.parametrize("npc", ["goldie", "pete"])
@pytest.mark.parametrize("ending", ["quit", "shutdown"])
def test_one_who_has_moved_to_another_server_is_forgotten_when_that_session_ends(service, npc, ending):
    visit(service)
    service.post("b", event("enter", QUILL, 61, npc))
    service.post("a", event("quit", QUILL, 60))
    everyone_leaves(service, "a")
    assert remembered(service)
    service.post("b", event(ending, QUILL if ending == "quit" else None, 200))
    assert traces(service, "Zorblatt") == service.sql("select from regulars.sessions_to_end") == []


def test_an_entry_on_a_server_that_they_have_left_keeps_no_session_open(service):
    service.post("b", event("enter", QUILL, 70, "pete"), event("quit", QUILL, 80))
    visit(service)
    service.post("a", event("quit", QUILL, 60))
    assert not remembered(service)


def test_a_late_or_resent_quit_does_not_end_a_newer_session(service):
    first = event("quit", QUILL, 0)
    service.post("a", first)
    visit(service)
    service.post("a", first, event("quit", QUILL, 1), event("quit", QUILL, 4), event("shutdown", at=4))
    assert remembered(service)


def test_a_line_that_arrives_after_its_speakers_quit_goes_when_the_server_closes(service):
    service.post("a", event("enter", QUILL), event("quit", QUILL, 60), chat(QUILL, "Zorblatt", 59))
    everyone_leaves(service)
    assert traces(service, *OF_QUILL) == []


def test_a_visitors_name_takes_no_admins_note_along(service):
    service.ok("POST", "/v1/admin/npcs/goldie/notes", {"text": "wants a sword", "participant": OTTO[0]})
    service.post("a", chat((QUILL[0], "Sword"), "hi"), event("quit", QUILL, 1), event("enter", OTTO, 2))
    assert service.participant(OTTO)["notes"] == "wants a sword"


def test_quits_on_many_servers_beside_the_compactor_all_take_effect(start_service):
    service = start_service(worker=True)
    service.configure(memory_span="session", compact_every=1)

    def play(server):
        for n in range(10):
            who = (918273000 + 100 * server + n, f"Guest{server}x{n}")
            service.post(str(server), chat(who, "My dragon is called Zorblatt", n))
            service.post(str(server), chat(who, "I love Zorblatt", n), event("quit", who, n + 0.5))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(4)))
    assert traces(service, "Zorblatt", "Guest") == []
