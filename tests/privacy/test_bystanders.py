"""Erasing one player costs nobody else anything."""

from dataclasses import replace

import pytest

from regulars.memory.audience import Hearing
from regulars.memory.notes.note import Note
from regulars.postgres.notes.changes import Change
from tests.privacy.support import (
    GOLDIE,
    OF_QUILL,
    QUILL,
    erase,
    everyone_leaves,
    note_with,
    notes,
    prune,
    purge,
    settle,
    texts,
    traces,
)
from tests.support.client import DAY, MIRA, OTTO, T0, chat, event

NOTES = "/v1/admin/npcs/goldie/notes"
KEVLAR = (918273650, "Kevlar99")


def facts(service, who=MIRA):
    return service.participant(who)["notes"]


@pytest.mark.parametrize("compact_every", [0, 5])
@pytest.mark.parametrize("pruned", [False, True])
def test_others_notes_stay_without_a_gap(service, compact_every, pruned):
    service.configure(compact_every=compact_every)
    strangers = [(5000 + n, f"Guest{n}") for n in range(8)]
    for n, who in enumerate(strangers):
        service.post(
            f"s{n}", chat(QUILL, "hello", 1), chat(who, f"My boat is called Gull{n}", 2), event("shutdown", at=3)
        )
    settle(service)
    if pruned:
        prune(service)
    before = [facts(service, who) for who in strangers]
    receipt = erase(service)
    assert [facts(service, who) for who in strangers] == before and all("Gull" in each for each in before)
    assert (receipt["lines_to_compact"], receipt["pruned_lines_affected"]) == (0, 0)
    assert traces(service, *QUILL) == []


@pytest.mark.parametrize("edit", [{"text": "lives in Eastwick"}, {"pinned": True}, None])
def test_an_admins_correction_pin_or_retirement_stays(service, edit):
    service.post("a", chat(QUILL, "hi", 1), chat(MIRA, "I live in Thornby", 2))
    settle(service)
    service.ok("PATCH" if edit else "DELETE", f"{NOTES}/{note_with(service, 'Thornby')['id']}", edit)
    before = [(note["id"], note["text"], note["pinned"]) for note in notes(service)]
    erase(service)
    settle(service)
    assert [(note["id"], note["text"], note["pinned"]) for note in notes(service)] == before


def test_a_quest_that_an_admin_closed_stays_done(service):
    service.post("a", chat(QUILL, "hi", 1), event("enter", MIRA, 2))
    quest = {"text": "will bring Quillonar five pelts", "participant": MIRA[0], "kind": "quest"}
    service.ok("PATCH", f"{NOTES}/{service.ok('POST', NOTES, quest)['id']}", {"state": "done"})
    erase(service)
    assert [(note["text"], note["state"]) for note in notes(service)] == [("will bring [someone] five pelts", "done")]
    assert traces(service, *QUILL) == []


def test_a_name_that_is_also_a_word_leaves_a_relationships_quote(service):
    wren = (918273651, "Wren")
    service.post("a", chat(wren, "hi", 1), chat(MIRA, "Wren is my brother", 2))
    settle(service)
    assert [note["kind"] for note in notes(service)] == ["relationship"]
    service.ok("DELETE", f"/v1/admin/players/{wren[0]}")
    assert traces(service, *wren) == []


def test_a_summary_loses_the_name_though_its_scene_was_masked_first(service):
    service.post("a", chat(QUILL, "hi", 1), chat(MIRA, "the mill is shut, Quillonar says", 2))
    settle(service)
    heard, line = Hearing(frozenset(["2001", str(QUILL[0])])), service.lines()[1]
    scene = Note("scene", "The mill is shut, Quillonar says", T0, "scene", sources=(line["ref"],), hearings=(heard,))

    async def store(runtime):
        async with runtime.database.transaction() as connection:
            await (await Change.begin(connection, "default", "goldie", 1)).add([scene])
            id = await connection.fetchval("select id from regulars.notes where matter = 'scene'")
            only_miras = (Hearing(frozenset(["2001"])),)
            summary = replace(scene, kind="summary", matter="summary", hearings=only_miras, inherits=(id,))
            await (await Change.begin(connection, "default", "goldie", 1)).add([summary])
            await connection.execute("update regulars.notes set run = $1 + (kind = 'summary')::int", line["run"])

    service.call(store)
    service.configure(memory_span="session")
    service.post("a", event("quit", QUILL, 9, None))
    purge(service)
    told = {note["kind"]: note["text"] for note in notes(service)}
    assert told["scene"] == told["summary"] == "The mill is shut, [someone] says"


@pytest.mark.parametrize("pruned", [False, True])
def test_anothers_promise_and_kinship_stay_although_they_point_at_the_player(service, pruned):
    service.post(
        "a",
        chat(QUILL, "hi", 1),
        chat(MIRA, "I promise to bring five pelts", 2, to=QUILL[0]),
        event("action", MIRA, 3, text="brought five pelts"),
        chat(MIRA, "Quillonar is my brother", 4),
    )
    settle(service)
    if pruned:
        prune(service)
    erase(service)
    assert {(note["kind"], note["text"], note["state"]) for note in notes(service)} >= {
        ("quest", '"I promise to bring five pelts"', "done"),
        ("relationship", '"[someone] is my brother"', None),
    }
    assert "Mira kept a promise to Someone" in service.context("a")["text"]
    assert traces(service, *QUILL) == []


def test_what_another_told_them_of_themselves_stays_and_becomes_a_note(service):
    said = ["My boat is called Marigold", "I like your Zorblatt", "Zorblatt is cute", "me gusta tu Zorblatt"]
    service.post("a", event("enter", QUILL), *(chat(MIRA, text, 1, to=QUILL[0]) for text in said))
    erase(service)
    settle(service)
    assert texts(service) == said[:1] and "Marigold" in facts(service)
    assert traces(service, *OF_QUILL) == []


@pytest.mark.parametrize("pruned", [False, True])
def test_a_deed_of_the_npcs_stays_where_it_was_for_others_too(service, pruned):
    sales = (event("action", GOLDIE, n, text="sold a sword", to=who[0]) for n, who in enumerate([MIRA, QUILL], 1))
    service.post("a", event("enter", MIRA), event("enter", QUILL), *sales)
    settle(service)
    if pruned:
        prune(service)
    erase(service)
    assert [note["text"] for note in notes(service)] == ["sold a sword"]
    assert traces(service, *QUILL) == []


@pytest.mark.parametrize("pruned", [False, True])
@pytest.mark.parametrize("name", ["the", "I", "love", "fish", "Marigold", "Harbour"])
def test_a_silent_visitors_name_takes_no_word_from_anyone(service, name, pruned):
    service.post(
        "a",
        event("status", status={"location": "Harbour", "current_action": "selling the fish"}),
        chat(MIRA, "I love fish", 1),
        event("enter", (QUILL[0], name), 2),
        chat(MIRA, "my boat is called Marigold", 3),
        event("action", MIRA, 4, text="caught the gold fish", milestone=True, data={"fish": "gold"}),
    )
    settle(service)
    if pruned:
        prune(service)

    def memory():
        lines = [(line["text"], line["place"], line.get("data")) for line in service.lines()]
        status = service.memory("a")["status"]
        return lines, [note["text"] for note in notes(service)], status["location"], status["current_action"]

    before = memory()
    erase(service)
    assert memory() == before and len(before[1]) >= 3
    assert traces(service, QUILL[0]) == []


@pytest.mark.parametrize(
    ("name", "written", "left"),
    [
        ("Dragon", "owes 40 gold for the dragon egg", "owes 40 gold for the dragon egg"),
        ("Dragon", "owes Dragon 40 gold", "owes [someone] 40 gold"),
        ("Kevlar99", "was banned for scamming kevlar99", "was banned for scamming [someone]"),
        ("Мира", "дружит с МИРА", "дружит с [someone]"),
    ],
)
def test_an_admins_note_on_another_stays_with_the_name_masked(service, name, written, left):
    service.post("a", event("enter", OTTO))
    service.ok("POST", NOTES, {"participant": OTTO[0], "text": written})
    service.post("b", event("enter", (QUILL[0], name)))
    erase(service)
    assert facts(service, OTTO) == left


@pytest.mark.parametrize("pruned", [False, True])
def test_the_games_word_on_another_stays_with_the_name_masked(service, pruned):
    attack = {"text": "attacked Quillonar", "to": QUILL[0], "standing": -20, "set": {"rival": "Quillonar"}}
    service.post("a", event("enter", QUILL), *(event("action", MIRA, n, **attack) for n in (1, 2)))
    service.post("a", event("action", MIRA, 3, text="saved Quillonar", milestone=True))
    service.post(
        "a", event("news", at=4, text="Mira beat Quillonar"), event("news", at=4, text="Zorblatt", about=[QUILL[0]])
    )
    settle(service)
    if pruned:
        prune(service)
    receipt = erase(service)
    mira = service.participant(MIRA)
    assert "attacked [someone]" in mira["notes"] and "saved [someone]" in mira["notes"]
    assert (mira["records"]["values"], mira["records"]["standing"]["score"]) == ({"rival": "[someone]"}, -40)
    assert "Mira beat [someone]" in service.context("a")["text"]
    assert (receipt["removed"]["news"], receipt["edited"]["news"], receipt["edited"]["records"]) == (1, 1, 1)
    assert traces(service, *OF_QUILL) == []


@pytest.mark.parametrize(
    ("name", "state"),
    [
        *[("Kevlar99", "live"), ("Kevlar99", "closed"), ("Ysolde", "indexed"), ("xX_Tam_Xx", "indexed")],
        *[("Zoë77", "pruned"), ("Жаворонок", "indexed"), ("太郎丸", "pruned")],
    ],
)
def test_a_distinctive_name_goes_from_scenes_that_they_missed(service, name, state):
    service.post("a", chat((KEVLAR[0], name), "hi", 1), event("shutdown", at=2))
    service.post(
        "b",
        event("status", at=DAY, npc="pete", status={"location": f"{name}'s statue"}),
        chat(MIRA, f"have you seen {name.lower()}? he owes me forty coins", DAY, "pete"),
        chat(MIRA, f"{name} is my enemy", DAY + 1, "pete"),
        event("action", MIRA, DAY + 2, "pete", text=f"cursed {name}", milestone=True),
    )
    service.post("c", event("enter", OTTO, DAY, text=f"came looking for {name}"))
    service.post("d", event("action", OTTO, DAY, text="posted a letter", data={"for": KEVLAR[0]}))
    if state != "live":
        for server in "bcd":
            everyone_leaves(service, server, DAY + 9)
    if state in ("indexed", "pruned"):
        settle(service), settle(service, "pete")
    if state == "pruned":
        prune(service)
    erase(service, KEVLAR)
    assert traces(service, KEVLAR[0], name) == []
    assert "cursed [someone]" in texts(service, "pete")


@pytest.mark.parametrize("name", ["Kevlar99", "Жаворонок", "太郎丸"])
def test_their_name_goes_from_lines_that_the_index_holds_masked_or_not_at_all(service, name):
    service.post("a", chat((KEVLAR[0], name), "hi", 1))
    service.post("b", chat(MIRA, f"write to {name} at {name}@example.com", 2, "pete"), event("shutdown", at=9))
    service.post("c", chat(MIRA, f"write to {name}@example.com", 2, "pete"), event("shutdown", at=9))
    service.post("d", chat(OTTO, f"{name} smells", 2, "pete"), event("shutdown", at=9))
    service.ok("PATCH", f"/v1/admin/players/{OTTO[0]}", {"muted": True})
    settle(service, "pete")
    erase(service, KEVLAR)
    assert traces(service, KEVLAR[0], name) == []


@pytest.mark.parametrize(
    ("name", "said"), [("ゆきで", "それはゆきです"), ("まど", "まどこにいる"), ("小明", "小明在哪里")]
)
def test_their_name_goes_from_a_line_without_spaces_where_it_runs_into_a_common_phrase(service, name, said):
    service.post("a", chat((KEVLAR[0], name), "hi", 1))
    service.post("b", chat(MIRA, said, 2, "pete"), event("shutdown", at=9))
    settle(service, "pete")
    erase(service, KEVLAR)
    assert traces(service, KEVLAR[0], name) == []


@pytest.mark.parametrize("name", ["Kevlar99", "Жаворонок"])
def test_their_name_goes_from_whatever_the_game_sent_in_scenes_that_they_missed(service, name):
    service.post("a", chat((KEVLAR[0], name), "hi", 1))
    fan = {"id": OTTO[0], "name": OTTO[1], "appearance": f"a shirt with {name} on it"}
    for server, events in {
        "b": [event("enter", npc="pete") | {"who": fan}],
        "c": [event("action", MIRA, n, "pete", text="chose", set={"rival": x}) for n, x in enumerate([name, "none"])],
        "d": [
            event("action", MIRA, 2, "pete", text="set out", quest={"id": "q", "state": "open", "title": name + "!"})
        ],
        "e": [event("status", npc="pete", status={"target": name, "target_id": KEVLAR[0]})],
    }.items():
        service.post(server, *events, event("shutdown", at=9))
    settle(service, "pete")
    erase(service, KEVLAR)
    assert traces(service, KEVLAR[0], name) == []
    service.post("f", event("enter", OTTO, 99, "pete"))
    assert "a shirt with [someone] on it" in service.context("f", "pete")["text"]


@pytest.mark.parametrize(
    ("lines", "filler"), [(6, "la " * 2500), (1, "\ufdfa" * 7000), (1, "")], ids=["long", "folds long", "many terms"]
)
def test_their_name_goes_from_the_end_of_a_line_that_the_index_holds_only_in_part(service, monkeypatch, lines, filler):
    if not filler:
        monkeypatch.setattr("regulars.memory.search.passages.MOST_TERMS", 2)
    service.post("a", chat(KEVLAR, "hi", 1))
    said = f"{filler} apples, pears and Kevlar99"
    service.post("b", *(chat(MIRA, said, n, "pete") for n in range(lines)), event("shutdown", at=9))
    settle(service, "pete")
    erase(service, KEVLAR)
    assert [text[-13:] for text in texts(service, "pete")] == ["and [someone]"] * lines
    assert traces(service, *KEVLAR) == []


def test_a_key_that_scripts_go_by_stays_and_is_listed_in_the_receipt(service):
    service.post("a", chat(KEVLAR, "hi"))
    service.post("b", event("action", MIRA, 1, "pete", text="lent gold", add={f"lent_to_{KEVLAR[0]}": 5}))
    assert erase(service, KEVLAR)["still_named"] == [{"npc_id": "pete", "kind": "record", "id": str(MIRA[0])}]
    assert service.participant(MIRA, "pete")["records"]["values"] == {f"lent_to_{KEVLAR[0]}": 5}


def test_a_name_that_another_player_has_stays_in_scenes_that_they_missed(service):
    service.post("a", chat(KEVLAR, "hi"))
    service.post("b", event("enter", (7, "kevlar99")), chat(MIRA, "Kevlar99 is here", 1))
    assert any("same name" in each for each in erase(service, KEVLAR)["remains"])
    assert texts(service) == ["Kevlar99 is here"]


def test_the_receipt_lists_what_still_names_them(service):
    service.post("a", chat(QUILL, "hi", 1), chat(MIRA, "my cat is called Quillonar", 2))
    service.ok("POST", "/v1/admin/npcs/goldie/teach", {"text": "Quillonar founded the town.", "title": "town"})
    service.ok("POST", "/v1/admin/teach", {"text": "A statue of Quillonar stands here.", "title": "statues"})
    service.configure("pete", persona="You admire Quillonar.")
    receipt = erase(service)
    assert [(each["npc_id"], each["kind"]) for each in receipt["still_named"]] == [
        *[("", "lore"), ("goldie", "lore"), ("pete", "persona"), ("goldie", "entry")]
    ]
    assert receipt["still_named"][1]["id"] == str(note_with(service, "Quillonar founded")["id"])
    assert any("may repeat what this player said" in each for each in receipt["remains"])


@pytest.mark.parametrize("pruned", [False, True])
def test_what_quotes_them_goes_also_once_its_lines_are_pruned(service, pruned):
    service.post(
        "a",
        chat(QUILL, "what is the name of your Zorblatt dog?", 1),
        chat(MIRA, "rocky", 2),
        chat(QUILL, "The Zorblatt caravan crossed the northern desert before dawn", 3),
        chat(GOLDIE, "I love Zorblatt too", 4, to=QUILL[0]),
        chat(MIRA, "My boat is called Marigold", 5, to=QUILL[0]),
    )
    settle(service)
    if pruned:
        prune(service)
    erase(service)
    settle(service)
    assert traces(service, *OF_QUILL) == []
    assert "Marigold" in facts(service)


def test_one_who_was_left_out_of_a_line_is_not_told_it_after_their_erasure(service):
    service.post("a", event("enter", QUILL), chat(MIRA, "My boat is called Marigold", 1, left_out=[QUILL[0]]))
    settle(service)
    erase(service)
    assert traces(service, *QUILL) == []
    assert "Marigold" in service.context("a")["text"]
    service.post("a", event("enter", QUILL, 50))
    assert "Marigold" not in service.context("a", query="boat")["text"]


def test_a_run_can_still_be_rolled_back_after_an_erasure_took_some_of_its_lines(service):
    service.post("a", chat(QUILL, "hi", 1), chat(MIRA, "I live in Thornby", 2))
    settle(service)
    erase(service)
    (run,) = service.ok("GET", "/v1/admin/runs")["runs"]
    assert service.ok("POST", f"/v1/admin/runs/{run['id']}/rollback", {})["lines_pending"] == 1
