import json

import pytest

from regulars.services.admin import rebuild as rebuilds
from regulars.services.notes.compact import Compactor
from tests.notes.support import NOTES, facts, notes, pending, visit
from tests.support.client import DAY, MIRA, chat, event


def rebuild(service):
    return json.loads(service.cli("rebuild", "goldie", "--yes", "--json").stdout)


def as_an_older_summarizer_left_them(service):
    for (id,) in service.sql("select id from regulars.notes"):
        change = "text = $2, matter = $2, details = details - 'thread'"
        service.sql(f"update regulars.notes set {change} where id = $1", id, f"old {id}")


def test_lines_get_the_notes_of_todays_summarizer(service):
    visit(service, "i have a cat", "her name is mochi", "I live in Thornby")
    visit(service, "I moved to Eastwick", day=1)
    today = facts(service)
    as_an_older_summarizer_left_them(service)
    assert json.loads(service.cli("rebuild", "goldie", "--dry-run", "--json").stdout)["lines"] == 4
    assert "mochi" not in facts(service)
    assert (rebuild(service)["lines"], facts(service), pending(service)) == (4, today, 0)


def test_the_notes_that_a_worker_makes_meanwhile_are_counted(service, monkeypatch):
    async def after_a_worker(compactor, game, npc):
        await compact(compactor, game, npc)
        return await compact(compactor, game, npc)

    visit(service, "I love kites", "I breed owls")
    compact = Compactor.compact
    monkeypatch.setattr(Compactor, "compact", after_a_worker)
    done = service.call(lambda runtime: rebuilds.rebuild(runtime, "default", "goldie"))
    assert done.notes_added == done.notes_removed == len(notes(service)) > 0


def test_admins_edits_stay(service):
    visit(service, "I love kites", "I live in Thornby", "I breed owls", "I hate soup")
    as_an_older_summarizer_left_them(service)
    kites, home, owls, _ = sorted(note["id"] for note in notes(service, kind="participant"))
    service.ok("PATCH", f"{NOTES}/{kites}", {"pinned": True})
    service.ok("PATCH", f"{NOTES}/{home}", {"text": "lives in Thornwyke"})
    service.ok("DELETE", f"{NOTES}/{owls}")
    service.ok("POST", NOTES, {"participant": MIRA[0], "text": "is a moderator"})
    assert rebuild(service)["lines_kept"] == 3
    assert facts(service).splitlines() == [f"old {kites}", "lives in Thornwyke", '"I hate soup"', "is a moderator"]


def test_counts_kept_promises_and_the_notes_of_pruned_lines_stay(service):
    visit(service, "I love kites", "I promise to bring you two pears")
    for day in (1, 2):
        service.post("b", event("action", MIRA, day * DAY, text="gave Goldie two pears"))
        service.compact()
    service.sql("delete from regulars.entries where body ->> 'text' = 'I love kites'")
    before = facts(service)
    rebuild(service)
    assert facts(service) == before
    assert all(words in before for words in ("kites", "(kept)", "2 times"))


def test_an_interrupted_rebuild_goes_on_where_it_was(service, monkeypatch):
    service.post("a", *(chat(MIRA, f"My boat is called star{n}", 1000 * n) for n in range(10)))
    service.compact()
    today = facts(service)
    as_an_older_summarizer_left_them(service)
    monkeypatch.setattr(rebuilds, "LINES_A_STEP", 4)

    def interrupt(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        service.call(lambda runtime: rebuilds.rebuild(runtime, "default", "goldie", interrupt))
    assert (facts(service).count("star"), facts(service).count("old")) == (4, 6)
    rest = rebuild(service)
    assert (rest["resumed"], rest["lines"], facts(service)) == (True, 6, today)
    assert rebuild(service)["resumed"] is False
