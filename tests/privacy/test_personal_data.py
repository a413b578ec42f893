import json
from contextlib import closing

import pytest

from regulars.memory.audience import Hearing
from regulars.memory.notes.note import Note
from regulars.memory.personal_data import MARK
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.shelves import current_notes
from tests.replies.steps import reply
from tests.support.client import DAY, MIRA, OTTO, T0, chat, event, roster
from tests.support.scripted_model import Scripted, fact, finishing


def everything_told(service, server, query):
    told = [service.context(server, query=query), service.memory(server), service.recall(server, query)]
    return json.dumps([*told, service.participant(MIRA)]).lower()


def test_only_the_journal_keeps_it(service):
    said = "i live at 42 maple street and i love dinosaurs"
    service.post("a", chat(MIRA, said), event("action", MIRA, 1, text="wrote a sign", data={"on": "text 937 555 0142"}))
    told = everything_told(service, "a", said)
    service.post("a", roster(at=9))
    service.compact()
    service.post("b", roster(MIRA, at=DAY))
    told += everything_told(service, "b", said)
    assert "maple" not in told and "555 0142" not in told
    assert service.recall("b", "dinosaurs")[0]["text"] == f"i live at {MARK} and i love dinosaurs"
    assert "maple" not in json.dumps(service.ok("GET", "/v1/admin/npcs/goldie/notes"))
    assert service.lines()[0]["text"] == said


def test_an_answer_is_masked_where_it_is_read_without_its_question(service):
    service.post("a", roster(MIRA, OTTO), chat(OTTO, "what school do u go to", 1), chat(OTTO, "lol", 2))
    service.compact()
    service.post("a", chat(MIRA, "westbrook oaks and i hate the lunches", 3), roster(at=9))
    service.compact()
    service.post("b", roster(MIRA, at=DAY))
    assert [hit["text"] for hit in service.recall("b", "lunches", limit=1)] == [f"{MARK} and i hate the lunches"]
    assert "westbrook" not in everything_told(service, "b", "westbrook lunches")


def test_the_setting_decides_also_for_what_is_stored_already(service):
    service.configure(personal_data="keep")
    service.post("a", chat(MIRA, "I live at 42 Maple Street"), chat(MIRA, "My boat is called Marigold", 1))
    service.compact()
    assert "Maple" in service.participant(MIRA)["notes"]
    assert "Maple" in service.context("a")["text"]
    service.configure(personal_data="mask")
    assert "maple" not in everything_told(service, "a", "where do i live")
    assert "Marigold" in service.participant(MIRA)["notes"]


def test_a_voice_sees_neither_the_datum_nor_the_npc_repeating_it(with_model, model):
    service = with_model()
    service.post("a", chat(MIRA, "my last name is okafor"), chat(("npc:goldie", "Goldie"), "Okafor! And your age?", 1))
    reply(service, "a", chat(MIRA, "eleven and i love dinosaurs", 2))
    assert f"{MARK} and i love dinosaurs" in model.last
    assert "okafor" not in model.last.lower() and "eleven" not in model.last


def test_the_summarizing_agent_is_not_shown_it_and_cannot_note_it(start_service, cleanup):
    agent = cleanup.enter_context(closing(Scripted()))
    written = {"age": "is 12 years old", "home": f"lives at {MARK}", "dinosaurs": "loves dinosaurs"}
    agent.script = [finishing(*(fact(text, 1, topic=topic) for topic, text in written.items()))]
    service = start_service(summarizer="model", anthropic_base_url=agent.url, anthropic_api_key="dummy")
    service.post("a", chat(MIRA, "i live at 42 maple street and i love dinosaurs"))
    service.compact()
    assert "maple" not in json.dumps(agent.requests)
    assert [note["text"] for note in service.ok("GET", "/v1/admin/npcs/goldie/notes")["notes"]] == ["loves dinosaurs"]


@pytest.mark.parametrize(("asked", "is_told"), [("wheres ur school", False), ("wheres the chest", True)])
def test_a_note_that_an_earlier_release_made_of_a_bare_answer_goes_by_its_question(service, asked, is_told):
    service.post("a", roster(MIRA, OTTO), chat(OTTO, asked, 1), chat(MIRA, "oak park", 2), roster(at=9))
    service.compact()
    heard, line = Hearing(frozenset(["2001", "2002"])), service.lines()[1]
    scene = Note("scene", 'Mira said "oak park"', T0, "old", sources=(line["ref"],), hearings=(heard,))
    service.sql("update regulars.entries set body = body - 'masked'")
    service.sql("update regulars.groups set screened_version = 0, caught_up_version = 0")

    async def store_and_read(runtime):
        async with runtime.database.transaction() as connection:
            await (await Change.begin(connection, "default", "goldie", 1)).add([scene])
            await connection.execute("update regulars.notes set run = $1", line["run"])
        await runtime.screening.step(live=False)
        async with runtime.database.connection() as connection:
            return await current_notes(connection, "default", "goldie", ["2001"])

    assert (scene.text in [note.text for note in service.call(store_and_read)]) == is_told
