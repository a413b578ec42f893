"""What erasing a player does to Letta, and to replies in progress."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.replies.steps import discard_closed, erase, held_in_tables, link, reply, sync
from tests.support.client import OTTO, chat, event, eventually, roster
from tests.support.letta_app_server import MODEL

MIRA = (7_770_001_234, "Mira")  # An id that no time or digest spells by chance.
SECRET = "My boat is called Marigold"


def in_letta(letta_api):
    return json.dumps([letta_api.blocks, letta_api.conversations, letta_api.agents])


def answer_around(service, model, line, meanwhile):
    """Asks for a reply, and does something while the model is answering."""
    model.gate.clear()
    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(reply, service, "a", line)
        try:
            eventually(lambda: model.prompts)
            meanwhile()
        finally:
            model.gate.set()
    return call.result()


def test_the_worker_rewrites_the_blocks_and_deletes_the_conversations_also_after_an_outage(with_api, letta_api):
    service = with_api(worker=True)
    link(service, model=MODEL, announce=True)
    reply(service, "a", chat(MIRA, SECRET, 1), events=[roster(MIRA, OTTO), chat(OTTO, "My cat is called Biscuit")])
    eventually(lambda: "Marigold" in json.dumps(letta_api.blocks) and "Joined" in in_letta(letta_api))
    eventually(lambda: not service.sql("select from regulars.letta_conversations where busy_until is not null"))
    letta_api.down = True
    traces = erase(service, MIRA)["letta"]
    assert (traces["blocks_to_replace"], traces["conversations_to_delete"] > 0) == (2, True)
    assert str(MIRA[0]) not in held_in_tables(service)
    letta_api.down = False
    eventually(lambda: "Mira" not in in_letta(letta_api) and "Biscuit" in json.dumps(letta_api.blocks), 60)
    assert "Marigold" not in in_letta(letta_api)


def test_a_block_write_in_flight_cannot_bring_the_player_back(with_api, letta_api):
    service, arrived, go_on = with_api(), threading.Event(), threading.Event()
    link(service, model=MODEL)
    service.post("a", chat(MIRA, SECRET))
    letta_api.before("update_block", lambda: (arrived.set(), go_on.wait(30)))
    in_flight = service.begin(lambda runtime: runtime.voices.sync.sync_now("default", "goldie"))
    assert arrived.wait(30)
    erase(service, MIRA)
    sync(service)
    go_on.set()
    in_flight.exception(30)
    assert "Mira" not in in_letta(letta_api)
    assert str(MIRA[0]) not in held_in_tables(service)


def test_the_next_reply_knows_nothing_of_them_before_the_worker_has_run(with_api, letta_api):
    service = with_api()
    service.post("a", roster(MIRA, OTTO), chat(MIRA, SECRET, 1))
    link(service, model=MODEL)
    reply(service, "a", chat(OTTO, "Hello", 2))
    erase(service, MIRA)
    assert reply(service, "a", chat(OTTO, "Hello", 3))["text"]
    assert ["Marigold" in prompt for prompt in letta_api.prompts] == [True, False]


def test_the_receipt_names_the_transcripts_that_the_app_server_keeps(with_app_server, app_server):
    service = with_app_server()
    agent = link(service, model=MODEL)["agent_id"]
    reply(service, "a", chat(MIRA, SECRET))
    reply(service, "a", chat(OTTO, "Hello", 9), events=[roster(OTTO, at=5)])
    discard_closed(service)
    (kept,) = erase(service, MIRA)["letta"]["conversations_kept"]
    assert kept["agent_id"] == agent
    assert (
        SECRET
        in (app_server.home / ".letta/transcripts" / agent / kept["conversation_id"] / "transcript.jsonl").read_text()
    )
    assert str(MIRA[0]) not in held_in_tables(service)


def test_an_answer_to_a_player_who_is_erased_meanwhile_is_not_stored(with_model, model):
    service = with_model()
    answer = answer_around(service, model, chat(MIRA, SECRET), lambda: erase(service, MIRA))
    assert (answer["text"], answer["skipped"], service.lines()) == (None, "erased", [])
    assert str(MIRA[0]) not in held_in_tables(service)


def test_an_answer_that_drew_on_a_player_who_is_erased_meanwhile_is_made_again(with_model, model):
    service = with_model()
    service.post("a", roster(MIRA, OTTO), chat(MIRA, SECRET, 1))
    assert answer_around(service, model, chat(OTTO, "Hello", 2), lambda: erase(service, MIRA))["text"]
    assert ["Marigold" in json.dumps(prompt) for prompt in model.prompts] == [True, False]


def test_a_session_that_ends_elsewhere_does_not_cost_a_second_answer(with_model, model):
    service = with_model()
    service.configure(memory_span="session")
    service.post("b", chat(MIRA, SECRET))
    answer = answer_around(service, model, chat(OTTO, "Hello"), lambda: service.post("b", event("quit", MIRA, 1)))
    assert service.sql("select from regulars.purges")
    assert (answer["text"], len(model.prompts)) == ("Fair winds.", 1)


def test_an_answer_to_a_player_who_presses_forget_meanwhile_is_not_stored(with_model, model):
    service = with_model()
    answer = answer_around(service, model, chat(MIRA, SECRET), lambda: service.post("a", event("forget", MIRA, 1)))
    assert (answer["text"], answer["skipped"], service.lines()) == (None, "erased", [])
