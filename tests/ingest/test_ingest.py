"""The hot-swap, through HTTP and the database."""

import random
from concurrent.futures import ThreadPoolExecutor

from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, chat, event, roster


def types(service, **filters):
    return [entry["type"] for entry in service.journal(**filters)]


def audiences(service):
    return {line["text"]: set(line["audience"]) for line in service.lines()}


def seconds_until_due(service):
    return service.sql("select extract(epoch from due - now())::float8 from regulars.groups")[0][0]


def test_a_roster_swaps_everyone_at_once_and_the_group_lives_on(service):
    service.post("a", roster(MIRA, OTTO), roster(ZOE, at=60))
    group = service.memory("a")["group_memory"]
    assert types(service) == ["group_formed", "member_left", "member_left", "member_joined"]
    assert group["participant_notes"]["active"] == {"2003": {"name": "Zoë", "notes": ""}}
    assert group["participant_notes"]["archived"]["2001"] == {"name": "Mira", "left_at": T0 + 60}


def test_a_player_is_known_on_another_server_under_a_new_name(service):
    service.post("a", chat(MIRA, "hello"), event("leave", MIRA, 60))
    (arrival,) = service.post("b", event("enter", (2001, "MiraTheBold"), DAY + 60))["arrivals"]
    assert (arrival["first_meeting"], arrival["visits"], arrival["away_s"], arrival["greet"]) == (False, 2, DAY, True)
    known = service.participant(MIRA)
    assert (known["name"], known["first_met"], known["interactions"]) == ("MiraTheBold", T0, 1)
    assert service.present("a") == set()


def test_an_old_event_does_not_bring_back_an_old_name(service):
    service.post("a", event("enter", (2001, "NewName"), DAY))
    service.post("b", event("enter", MIRA, 0))
    service.post("c", event("enter", (2001, None), 2 * DAY))
    assert service.participant(MIRA)["name"] == "NewName"
    assert service.memory("c")["status"]["nearby_people"] == ["NewName"]


def test_greetings_wait_for_their_cooldown_which_is_longer_for_an_npc(service):
    def greetings(who):
        answers = [service.post(f"s{at}", event("enter", who, at)) for at in (0, 20, 45, 61)]
        return [answer["arrivals"][0]["greet"] for answer in answers]

    assert greetings(MIRA) == [True, False, True, False]
    assert greetings(("npc:pete", "Pete")) == [True, False, False, True]


def test_a_resent_batch_changes_nothing_and_repeats_its_arrivals(service):
    batch = [event("enter", MIRA), chat(OTTO, "hi", 1), event("quit", OTTO, 2)]
    first = service.post("a", *batch)
    service.post("a", event("enter", OTTO, 2))
    before = service.journal()
    again = service.post("a", *batch, batch[0])
    assert (again["accepted"], again["duplicates"], again["arrivals"]) == (0, 4, first["arrivals"])
    assert service.journal() == before


def test_an_id_counts_for_one_server_and_npc_and_no_id_never_counts(service):
    line = chat(MIRA, "hi")
    assert service.post("a", line, line | {"npc_id": "pete"})["accepted"] == 2
    assert service.post("b", line, line | {"id": None}, line | {"id": None})["accepted"] == 3
    assert len({each["id"] for each in service.lines()}) == 3


def test_a_line_in_a_gap_was_not_heard_though_the_visit_goes_on(service):
    service.post("a", roster(MIRA, OTTO), event("leave", MIRA, 10), chat(OTTO, "gap", 12))
    assert service.post("a", event("enter", MIRA, 15), chat(OTTO, "back", 16))["arrivals"] == []
    assert audiences(service) == {"gap": {"2002"}, "back": {"2001", "2002"}}


def test_a_late_line_is_heard_by_those_who_were_there_at_its_time(service):
    service.post("a", roster(MIRA, OTTO), event("leave", OTTO, 20), event("enter", ZOE, 30), chat(MIRA, "late", 10))
    service.post("a", chat(OTTO, "last words", 19))
    assert audiences(service) == {"late": {"2001", "2002"}, "last words": {"2001", "2002"}}
    assert service.present("a") == {"2001", "2003"}


def test_a_late_enter_does_not_undo_a_quit_or_a_shutdown(service):
    service.post("a", event("quit", MIRA, 10))
    service.post("a", event("enter", MIRA, 5), event("enter", OTTO, 5))
    assert service.present("a") == {"2002"}
    service.post("a", event("shutdown", at=20))
    service.post("a", event("enter", ZOE, 15, npc="pete"))
    assert service.present("a") == service.present("a", "pete") == set()


def test_an_npc_is_never_on_its_own_roster(service):
    service.configure(name="Goldie")
    service.post("a", roster(MIRA, ("npc:goldie", "G")), chat(("npc:goldie", None), "Welcome", 1))
    assert service.present("a") == {"2001"}
    assert service.lines()[0]["name"] == "Goldie"


def test_the_document_shows_only_what_those_present_heard(service):
    def shown():
        return [entry["text"] for entry in service.memory("a")["group_memory"]["journal"] if "text" in entry]

    service.post("a", chat(MIRA, "open"), chat(MIRA, "whisper", 1, private_to="npc:goldie"))
    assert shown() == ["open", "whisper"]
    service.post("a", event("enter", OTTO, 2))
    assert shown() == ["open"]
    service.post("a", event("leave", MIRA, 3))
    assert shown() == []


def test_the_document_is_bounded(service):
    visits = [(chat((n, f"P{n}"), f"line {n}", n), event("leave", (n, f"P{n}"), n)) for n in range(1, 61)]
    service.post("a", event("enter", MIRA), *(each for visit in visits for each in visit))
    group = service.memory("a")["group_memory"]
    assert [entry["ref"] for entry in group["journal"]] == [entry["ref"] for entry in service.journal()[-50:]]
    assert set(group["participant_notes"]["archived"]) == {str(n) for n in range(41, 61)}


def test_the_journal_pages_and_filters_by_participant(service):
    service.post("a", roster(MIRA, OTTO), chat(MIRA, "one", 1), chat(OTTO, "two", 2), event("leave", MIRA, 3))
    service.post("b", event("enter", OTTO, 50), chat(MIRA, "three", 60))
    assert service.journal(limit=2) == service.journal()
    assert types(service, participant=2001, limit=2) == ["group_formed", "chat", "member_left", "member_joined", "chat"]


def test_compaction_is_due_every_fifth_turn_and_soon_after_a_leave(service):
    service.post("a", event("enter", MIRA), event("leave", MIRA, 1))
    assert seconds_until_due(service) is None
    service.post("a", chat(MIRA, "one", 2), chat(OTTO, "two", 3))
    assert seconds_until_due(service) > 300
    service.post("a", event("leave", OTTO, 4))
    assert seconds_until_due(service) <= 3
    service.sql("update regulars.groups set due = null")
    service.post("a", *(chat(MIRA, "more", 5) for _ in range(3)))
    assert seconds_until_due(service) <= 0


def test_compaction_waits_for_the_end_of_combat(service):
    service.post("a", event("status", status={"in_combat": True}), *(chat(MIRA, "hit", 1) for _ in range(6)))
    assert 30 < seconds_until_due(service) <= 120
    service.post("a", event("status", at=2, status={"in_combat": False}))
    assert seconds_until_due(service) <= 0


def test_compaction_can_be_switched_off_for_all_and_on_again(service):
    service.ok("PATCH", "/v1/admin/defaults", {"compact_every": 0})
    service.post("a", *(chat(MIRA, "hi") for _ in range(6)), event("leave", MIRA, 1))
    assert seconds_until_due(service) is None
    service.configure(compact_every=5)
    assert seconds_until_due(service) <= 0


def test_two_processes_given_the_same_batches_at_once_store_each_line_once(service, start_service):
    services = [service, start_service(service.database_url)]
    batches = [
        [chat((n, "P"), f"{n}/{k}", k, npc) for k in range(3) for npc in ("goldie", "pete")] for n in range(1, 21)
    ]
    with ThreadPoolExecutor(8) as threads:
        posts = [threads.submit(each.post, "a", *batch) for batch in batches for each in services]
    assert sum(post.result()["accepted"] for post in posts) == 120
    assert [line["turn"] for line in service.lines()] == list(range(1, 61))
    assert len(service.present("a")) == 20


def test_servers_with_players_in_common_neither_deadlock_nor_lose_counts(service):
    def visit(server):
        order = range(1, 11) if server % 2 else range(10, 0, -1)
        service.post(f"s{server}", *(chat((n, "P"), "hi", server * 100, f"npc{k}") for k in order for n in order))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(visit, range(16)))
    assert service.sql("select distinct visits, interactions from regulars.people") == [(16, 16)]


def test_it_is_all_one_which_process_gets_each_batch(service, start_service):
    """A process keeps the groups that it last wrote, and must notice when another has written since."""
    other, dice = start_service(service.database_url), random.Random(7)
    answers = {"steady": [], "mixed": []}
    for number in range(60):
        steps = [(dice.choice(["enter", "leave", "chat"]), dice.choice([MIRA, OTTO, ZOE])) for _ in range(3)]
        for npc, taker in (("steady", service), ("mixed", dice.choice([service, other]))):
            batch = [event(kind, who, number * 20 + 6 * n, npc, text="hi") for n, (kind, who) in enumerate(steps)]
            arrivals = taker.post(npc, *batch)["arrivals"]
            answers[npc] += [(each["id"], each["visits"], each["away_s"], each["greet"]) for each in arrivals]
    assert answers["steady"] == answers["mixed"]
    assert len(answers["steady"]) > 20
    assert [line["audience"] for line in service.lines("steady")] == [line["audience"] for line in other.lines("mixed")]


def test_an_id_makes_a_duplicate_whatever_its_time_says(service, caplog):
    line = chat(MIRA, "hi")
    first = service.post("a", line)
    for at in (None, T0 + DAY):
        again = service.post("a", line | {"at": at}, chat(OTTO, f"new {at}", 2 * DAY))
        assert (again["accepted"], again["duplicates"], again["arrivals"][0]) == (1, 1, first["arrivals"][0])
    assert (len(service.lines()), caplog.records) == (3, [])
