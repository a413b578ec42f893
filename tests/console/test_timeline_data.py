"""The routes behind the timeline: its pages, its search and its jump to a time."""

from regulars.postgres.admin import line_search
from regulars.services.admin.line_search import PAGE_LINES
from regulars.services.admin.timeline import LEAD_IN, PAGE_ENTRIES
from tests.support.client import MIRA, OTTO, T0, ZOE, chat, event

NPC = "/v1/admin/console/npcs/goldie"


def timeline(service, **query):
    return service.ok("GET", f"{NPC}/timeline", params={"server_id": "a", **query})


def beside(service, side, entry):
    return timeline(service, side=side, turn=entry["turn"], ref=entry["ref"])


def search(service, **query):
    """The texts on all the pages."""
    texts = []
    while True:
        page = service.ok("GET", f"{NPC}/lines", params=query)
        texts += [line["text"] for line in page["lines"]]
        if page["next"] is None:
            return texts
        query["before"] = page["next"]


def test_pages_hold_each_entry_once_in_order_in_both_directions(service):
    service.post("a", *(chat(MIRA, f"line {index}", index) for index in range(PAGE_ENTRIES + 10)))
    # More comings and goings in one turn than a page holds.
    service.post("a", *(event(("enter", "leave")[index % 2], OTTO, 200 + index) for index in range(PAGE_ENTRIES + 30)))
    service.post("a", chat(MIRA, "last", 500))
    service.post("b", chat(OTTO, "elsewhere"))
    journal = [entry for entry in service.journal() if entry["server_id"] == "a"]

    entries = (page := timeline(service))["entries"]
    assert not page["has_later"]
    while page["has_earlier"]:
        page = beside(service, "before", entries[0])
        entries = page["entries"] + entries
    assert entries == journal

    entries = page["entries"]
    while page["has_later"]:
        page = beside(service, "after", entries[-1])
        entries = entries + page["entries"]
    assert entries == journal

    assert timeline(service, side="around", turn=50)["entries"][LEAD_IN]["text"] == "line 49"


def test_a_page_names_its_people_and_marks_the_notes_from_a_whisper(service):
    whisper = chat(MIRA, "I am afraid of deep water", 2, private_to=MIRA[0])
    service.post("a", event("enter", OTTO), chat(MIRA, "I love fishing", 1), whisper)
    service.compact()
    page = timeline(service)
    assert page["names"] == {"2001": "Mira", "2002": "otto_77", "npc:goldie": "goldie"}
    assert {run["id"] for run in page["runs"]} == {entry["run"] for entry in page["entries"] if "run" in entry}
    notes = [note for run in page["runs"] for note in run["notes"] if note["subject"] == "2001"]
    assert [("fishing" in note["wording"], note["private"]) for note in notes] == [(True, False), (False, True)]


def test_lines_are_found_by_their_words_and_their_speaker_on_every_server(service):
    service.post("a", chat(MIRA, "The CAFÉ is shut"), chat(OTTO, "shut up about the cafe", 1), chat(ZOE, "100%", 2))
    service.post("b", chat(MIRA, "cafes again", 3, private_to=MIRA[0]), chat(("npc:goldie", "Goldie"), "No cafe.", 4))
    assert search(service, text="shut café") == ["shut up about the cafe", "The CAFÉ is shut"]
    assert search(service, text="cafe", participant=MIRA[0]) == ["cafes again", "The CAFÉ is shut"]
    assert search(service, participant="npc:goldie") == ["No cafe."]
    assert search(service, text="%") == ["100%"]
    assert search(service, text="Mira") == search(service, text=".*") == []


def test_a_search_reads_a_long_journal_in_bounded_steps_and_misses_nothing(service, monkeypatch):
    monkeypatch.setattr(line_search, "MOST_SCANNED", PAGE_LINES + 20)
    texts = [f"{'pearl' if index % 60 == 0 else 'shell'} {index}" for index in range(3 * PAGE_LINES)]
    service.post("a", *(chat(MIRA, text, index) for index, text in enumerate(texts)))
    assert service.ok("GET", f"{NPC}/lines?text=pearl")["searched_to"] > T0
    assert search(service, text="pearl") == ["pearl 120", "pearl 60", "pearl 0"]
    assert search(service, text="l") == search(service, participant=MIRA[0]) == texts[::-1]


def test_a_jump_finds_the_nearest_line_and_stays_on_its_server_if_that_was_running(service):
    assert service.send("GET", f"{NPC}/moment?at={T0}").status_code == 404
    for server, times in {"a": (0, 599, 630, 1200), "b": (500, 700), "c": (9000,)}.items():
        service.post(server, *(chat(MIRA, "hello", at) for at in times))

    def jump(at, server):
        found = service.ok("GET", f"{NPC}/moment", params={"at": T0 + at, "server_id": server})
        return found["server_id"], found["at"] - T0

    assert [jump(600, "a"), jump(660, "b"), jump(8000, "a"), jump(-500, "c")] == [
        ("a", 630),
        ("b", 700),
        ("c", 9000),
        ("a", 0),
    ]
