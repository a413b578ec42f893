import json

import pytest

from regulars.errors import Problem
from regulars.files.names import read_names
from regulars.files.text import TextFile
from regulars.memory.events import Who
from regulars.memory.groups.imported_logs import LogStep, as_events
from regulars.services.transfer.importing import ImportOptions, import_file
from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, event, roster
from tests.transfer.samples import FILES
from tests.transfer.state import everything_held, lasting_rows

CHAT = FILES["chat.csv"]


def bring(service, text, names=FILES["names.csv"], **options):
    options = ImportOptions(**{"npc": "goldie"} | options, names=read_names(TextFile.of(names.encode(), "names")))
    return service.call(
        lambda runtime: import_file(runtime.database, "default", TextFile.of(text.encode(), "file"), options)
    )


def meet(service, *people):
    server = "-".join(name for _, name in people)
    service.post(server, roster(*people, at=30 * DAY))
    return server


def recalled(service, query, *people):
    return {hit["text"] for hit in service.recall(meet(service, *people), query)}


@pytest.mark.parametrize("name", ["group_memory.json", "human_blocks.json", "members.json"])
def test_earlier_notes_show_in_the_context_of_their_player_alone(service, name):
    assert bring(service, FILES[name]).notes == 2
    assert service.sql("select from regulars.groups where members > 0") == []
    before = lasting_rows(service)
    again = bring(service, FILES[name])
    assert (again.lines, again.notes, lasting_rows(service)) == (0, 0, before)

    (arrival,) = service.post("live", event("enter", MIRA, DAY))["arrivals"]
    assert (arrival["first_meeting"], arrival["visits"]) == (False, 2)
    context = service.context("live")["text"]
    assert "Keeps bees on the ridge" in context
    assert "frogs" not in context
    assert service.participant(MIRA)["first_met"] == T0
    assert "Lost a wager on frogs" in service.participant(ZOE)["notes"]


def test_a_journal_says_who_heard_its_lines(service):
    bring(service, FILES["group_memory.json"])
    assert recalled(service, "haunted well", ZOE) == {"The well is haunted"}
    assert recalled(service, "haunted well", OTTO) == set()


def test_a_log_is_told_only_to_those_it_proves_to_have_heard(service):
    assert bring(service, CHAT).lines == 5
    assert service.sql("select from regulars.servers where alive") == []
    assert "Green suits the meadow" in recalled(service, "green", MIRA)
    assert not any("reen" in text for text in recalled(service, "green", OTTO))
    assert {"The key is under the anvil", "The anvil will keep your secret"} <= recalled(service, "anvil", OTTO)
    assert not any("anvil" in text for text in recalled(service, "anvil", OTTO, MIRA))


def test_imported_lines_are_compacted_like_any_others(service):
    bring(service, CHAT)
    service.compact()
    mira = service.participant(MIRA)
    assert (mira["visits"], mira["interactions"], "green" in mira["notes"]) == (2, 2, True)


def test_a_log_that_has_grown_adds_only_its_new_lines_even_days_later(service):
    bring(service, CHAT)
    service.sql("delete from regulars.receipts where expires < now() + interval '100 years'")
    done = bring(service, CHAT + "2025-06-16 08:00:00,Mira,Good morning,\n")
    assert (done.lines, done.known) == (1, 5)
    assert [line["text"] for line in service.lines()].count("Good morning") == 2
    assert service.sql("select from regulars.groups where members > 0") == []


def test_a_name_with_no_id_is_reported_and_can_follow_later(service):
    done = bring(service, CHAT, names="Mira,2001")
    assert (done.lines, done.unknown_names) == (3, ["otto_77"])
    assert "anvil" not in everything_held(service)
    assert (bring(service, CHAT).lines, len(service.lines())) == (2, 5)
    assert "The key is under the anvil" in recalled(service, "anvil", OTTO)


def test_a_file_with_no_known_player_is_refused(service):
    with pytest.raises(Problem, match="No UserId is known for Mira, otto_77"):
        bring(service, CHAT, names="Nobody,1")
    assert service.journal() == []


def test_a_bad_file_and_a_dry_run_import_nothing(service):
    before = lasting_rows(service)
    with pytest.raises(Problem, match="Line 7 of file"):
        bring(service, CHAT + "someday,Mira,Hello,\n")
    assert bring(service, CHAT, dry_run=True).lines == 5
    assert lasting_rows(service) == before


def test_a_failure_half_way_leaves_nothing(service):
    service.sql("alter table regulars.entries add check (body ->> 'text' <> 'Good morning')")
    with pytest.raises(Exception, match="check constraint"):
        bring(service, CHAT)
    assert service.journal() == []


def test_an_import_does_not_bring_back_an_erased_player(service):
    service.ok("DELETE", f"/v1/admin/players/{OTTO[0]}")
    service.ok("DELETE", f"/v1/admin/players/{ZOE[0]}")
    assert bring(service, CHAT, overheard=True).erased_players == 1
    assert bring(service, FILES["group_memory.json"]).erased_players == 2
    held = everything_held(service)
    assert [trace for trace in ("otto_77", "anvil", "Zoë", "frogs") if trace in held] == []
    assert {
        each for (audience,) in service.sql("select audience from regulars.entries") for each in audience or ()
    } == {
        "2001",
        "npc:goldie",
    }


def test_an_imported_player_can_be_erased_and_stays_so(service):
    def bring_all():
        for name in ("chat.csv", "group_memory.json", "human_blocks.json", "members.json"):
            bring(service, FILES[name])
        service.compact()

    def traces():
        held = everything_held(service)
        return [word for word in ("Mira", "bees", "honey", "Straw hat", "green", '"2001"') if word in held]

    bring_all()
    assert len(traces()) == 6
    service.ok("DELETE", f"/v1/admin/players/{MIRA[0]}")
    assert traces() == []
    bring_all()
    assert traces() == []


def test_an_npc_that_must_forget_takes_no_import(service):
    service.configure(memory_span="session")
    with pytest.raises(Problem, match="memory_span session"):
        bring(service, CHAT)


def test_a_note_with_no_time_does_not_count_as_a_visit_of_a_known_player(service):
    service.post("live", event("enter", (2003, "Zoe the Bold")))
    bring(service, FILES["members.json"])
    zoe = service.participant(ZOE)
    assert (zoe["name"], zoe["visits"], zoe["last_seen"], "frogs" in zoe["notes"]) == ("Zoe the Bold", 1, T0, True)


def test_a_log_of_roles_keeps_each_conversation_to_its_player(service):
    rows = [(2001, "user", "I hid a pearl"), (2002, "user", "Hello"), (2001, "assistant", "A pearl, Mira!")]
    log = "\n".join(json.dumps({"user_id": id, "role": role, "content": text}) for id, role, text in rows)
    assert "dated now" in bring(service, log).notices[0]
    assert service.lines()[2]["participant"] == "npc:goldie"
    assert "A pearl, Mira!" in recalled(service, "pearl", MIRA)
    assert not any("pearl" in text for text in recalled(service, "pearl", OTTO))


NPC = "npc:goldie"


def audiences(*lines, overheard=False):
    steps = [
        LogStep(kind, "goldie", Who(who), T0 + at, "Hi") for at, who, kind in ((*line, "chat")[:3] for line in lines)
    ]
    events = [event for each in as_events(steps, T0 + DAY, overheard, ()).values() for event in each if event.is_line]
    return ["".join(sorted({*event.audience, event.who.id} - {NPC})) for event in events]


def test_an_answer_goes_to_a_player_only_if_no_other_can_be_meant():
    assert audiences((0, "1"), (1, NPC), (2, "2"), (3, NPC), (500, NPC), (600, "2"), (601, NPC)) == [
        *("1", "1", "2", "", "", "2", "2")
    ]


def test_public_chat_is_heard_by_those_who_have_just_spoken():
    assert audiences((0, "1"), (10, "2"), (20, NPC), (305, "3"), overheard=True) == ["1", "12", "12", "23"]


def test_a_log_of_comings_and_goings_is_believed_until_a_long_silence():
    log = (0, "1", "enter"), (1, "2"), (2, "3"), (3, "2", "leave"), (4, "3"), (4000, "3")
    assert audiences(*log) == ["12", "123", "13", "3"]


def test_the_ids_of_imported_lines_are_the_same_in_every_release():
    step = LogStep("chat", "goldie", Who("2001"), T0, "Hi", conversation="pier")
    ((server, (line, _)),) = as_events([step], 0, False, ()).items()
    assert (server, line.id) == ("import-2025-06-15-b1dff158050a", "import-69fedb80a387c0c75da9c31b-1")


@pytest.mark.slow
def test_the_command_says_what_it_did(service, tmp_path):
    (tmp_path / "chat.csv").write_bytes(CHAT.replace(",", ";").replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "names.csv").write_text("Mira,2001")
    assert "with --npc" in service.cli("import", "chat.csv").stderr
    done = service.cli("import", "chat.csv", "--npc", "goldie", "--names", "names.csv")
    assert done.returncode == 0
    assert "Imported 3 lines and 0 notes of 1 player for goldie." in done.stdout
    assert "having no UserId or more than one: otto_77." in done.stdout


def test_a_script_on_another_machine_can_import(service):
    form = {"npc_id": "goldie", "text": CHAT, "names": {"Mira": 2001}, "timezone": "+02:00"}
    assert service.send("POST", "/v1/admin/import", form, key=service.game_key).status_code == 403
    answer = service.ok("POST", "/v1/admin/import", form)
    assert (answer["lines"], answer["unknown_names"]) == (3, ["otto_77"])
    assert service.lines()[0]["timestamp"] == 1_749_974_400
    refused = service.send("POST", "/v1/admin/import", form | {"text": CHAT + "x,Mira,Hi,"})
    assert (refused.status_code, refused.json()["error"]["message"][:15]) == (400, "Line 7 of text:")


def test_a_log_without_times_does_not_overrule_what_was_said_in_play(service):
    service.post("live", event("chat", MIRA, DAY, text="My dog is called Rex"), event("leave", MIRA, DAY + 9))
    service.compact()
    log = "user_id,text\n2001,My dog is called Bo\n2001,My favourite colour is green\n"
    for text in (log, log + "2001,My favourite colour is red\n"):
        bring(service, text)
        service.compact()
    known = service.participant(MIRA)
    assert "Rex" in known["facts"][-1]["text"] and known["notes"].find("green") < known["notes"].index("is red")
    assert known["last_seen"] == T0 + DAY + 9
