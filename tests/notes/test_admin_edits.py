"""What an admin sees after correcting or retiring a note."""

import time

import pytest

from regulars.memory.notes.relabelling import relabelled
from tests.notes.support import NOTES, notes, runs, visit
from tests.support.client import MIRA, OTTO, T0, roster


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Otto is their cousin", "cousin of"),
        ("Otto is their best friend", "best friend of"),
        ("otto is their Brother!", "brother of"),
        ("Otto is not their brother", "Otto is not their brother"),
        ("Otto only pretends", "Otto only pretends"),
        ("Otto is their", "Otto is their"),
    ],
)
def test_a_label_follows_its_text(text, label):
    assert relabelled("brother of", "Otto is their brother", text) == label


def test_a_corrected_relationship_has_its_new_label_and_is_listed_for_both(service):
    service.post("a", roster(MIRA, OTTO))
    ends = {"source": "2002", "relation": "brother of", "target": "2001"}
    note = service.ok("POST", NOTES, {"kind": "relationship", "text": "is Mira's brother", "relationship": ends})
    for change, label in (({"text": "is Mira's cousin"}, "cousin of"), ({"relation": "kin of"}, "kin of")):
        note = service.ok("PATCH", f"{NOTES}/{note['id']}", change)
        (edge,) = service.ok("GET", "/v1/admin/npcs/goldie/relationships")["relationships"]
        assert (edge["source"]["name"], edge["relation"], edge["target"]["name"]) == ("otto_77", label, "Mira")
        assert notes(service, participant=MIRA[0]) == notes(service, participant=OTTO[0]) == [edge["note"]]
    assert notes(service, participant=MIRA[0], kind="quest") == notes(service, participant=2003) == []
    lore = service.ok("POST", NOTES, {"kind": "lore", "text": "The pier is old."})
    assert "for relationships" in service.send("PATCH", f"{NOTES}/{lore['id']}", {"relation": "near"}).text


def test_edits_have_their_own_time(service):
    visit(service, "I live in Thornby")
    (said,) = notes(service, kind="participant")
    began = time.time()
    corrected = service.ok("PATCH", f"{NOTES}/{said['id']}", {"text": "lives in Thornbury"})
    retired = service.ok("DELETE", f"{NOTES}/{corrected['id']}")
    assert said["edited"] is None
    assert began <= corrected["edited"] < retired["edited"] <= time.time()
    assert said["at"] == corrected["at"] == retired["at"] == T0 + 1


def test_retiring_adds_no_note_and_still_outlasts_a_rollback(service):
    visit(service, "I live in Thornby", "I love fishing")
    before = notes(service, history=True)
    for note in before:
        service.ok("DELETE", f"{NOTES}/{note['id']}")
    ids = [note["id"] for note in before]
    assert [note["id"] for note in notes(service, history=True)] == ids
    first = service.ok("GET", NOTES, params={"history": True, "limit": 1})
    assert ([note["id"] for note in first["notes"]], first["next"]) == (ids[:1], ids[0])
    assert service.ok("GET", f"{NOTES}/{ids[0]}")["history"] == []
    assert "Retired." not in service.send("GET", "/v1/admin/players/2001").text
    tombstone = service.sql("select max(id) from regulars.notes")[0][0]
    assert service.send("GET", f"{NOTES}/{tombstone}").status_code == 404

    service.ok("POST", f"/v1/admin/runs/{runs(service)[-1]['id']}/rollback")
    service.compact()
    assert notes(service) == []


def test_an_admins_own_note_that_says_retired_stays_in_the_history(service):
    note = service.ok("POST", NOTES, {"participant": MIRA[0], "text": "Retired."})
    service.ok("DELETE", f"{NOTES}/{note['id']}")
    assert [(each["id"], each["ended"]) for each in notes(service, history=True)] == [(note["id"], "retired")]


def test_the_tombstone_that_version_0_1_stored_is_hidden_too(service):
    service.configure(name="Goldie")
    service.sql(
        "insert into regulars.notes (game, npc, kind, subject, matter, text, at, sources, hearings, inherits, weight,"
        " pinned, details, ended) values ('default', 'goldie', 'participant', '2001', 'home', 'Retired.', 1750000001,"
        " '{}', '[]', '{}', 0.5, false, '{}', 'retired')"
    )
    assert notes(service, history=True) == notes(service, history=True, participant=MIRA[0]) == []
