"""A reply needs only the agent: not its blocks, which may fail, or not exist under MemFS."""

import threading

import pytest

from regulars.adapters.letta.api import MEMFS_TAG
from tests.replies.steps import link, reply, status, sync
from tests.support.client import MIRA, OTTO, chat
from tests.support.letta_app_server import MODEL
from tests.support.loopback import Response, event_stream


@pytest.mark.parametrize("request_name", ["list_blocks", "create_block", "attach", "update_block", "recompile_agent"])
def test_a_failing_block_does_not_stop_even_the_first_reply(with_api, letta_api, request_name):
    service = with_api()
    service.configure(voice="letta", letta={"model": MODEL})
    for _ in range(5):
        letta_api.before(request_name, lambda: Response({}, 500))
    assert reply(service, "a", chat(MIRA, "My boat is called Marigold"))["text"] == "Fair winds."
    assert "500" in status(service)["problem"]


def test_a_conversation_that_cannot_be_recompiled_is_replaced(with_api, letta_api):
    service = with_api()
    link(service, model=MODEL)
    reply(service, "a", chat(MIRA, "Hello"))
    letta_api.before("recompile_conversation", lambda: Response({}, 409))
    assert reply(service, "a", chat(MIRA, "Hello", 1))["text"]
    assert len(letta_api.conversations) == 2


def test_a_block_that_hangs_is_not_waited_for(with_api, letta_api, monkeypatch):
    monkeypatch.setattr("regulars.services.letta.sync.BLOCKS_WAIT_S", 0.2)
    service, go_on = with_api(), threading.Event()
    service.post("a", chat(MIRA, "The key is under the anvil"))
    link(service, model=MODEL)
    letta_api.before("list_blocks", lambda: go_on.wait(30))
    assert reply(service, "b", chat(OTTO, "Where is the key?", 1))["text"]
    go_on.set()
    assert "anvil" not in letta_api.prompts[0]


def test_an_agent_with_memfs_gets_no_blocks_and_its_context_in_the_message(with_api, letta_api):
    service, agent = with_api(), letta_api.add_agent()
    letta_api.agents[agent]["tags"] = [MEMFS_TAG]
    service.post("a", chat(MIRA, "My boat is called Marigold"))
    assert link(service, agent_id=agent)["mode"] == "no_blocks"
    assert reply(service, "a", chat(MIRA, "What is my boat called?", 1))["text"]
    assert letta_api.prompts[0].startswith("Their own prompt.")
    assert ("Marigold" in letta_api.prompts[0], letta_api.blocks) == (True, {})


def test_an_agent_that_moves_to_memfs_loses_our_blocks(with_api, letta_api):
    service, agent = with_api(), letta_api.add_agent()
    service.post("a", chat(MIRA, "My boat is called Marigold"))
    link(service, agent_id=agent)
    letta_api.agents[agent]["tags"] = [MEMFS_TAG]
    sync(service)
    assert (letta_api.blocks, status(service)["mode"]) == ({}, "no_blocks")
    assert "Marigold" not in letta_api.agents[agent]["compiled"]


def test_an_error_in_mid_stream_is_an_outage_and_counts_against_the_day(with_api, letta_api):
    service = with_api(replies_per_day=1)
    link(service, model=MODEL)
    letta_api.before("send_message", lambda: event_stream([("error", {"error": "The model failed."})]))
    said = reply(service, "a", chat(MIRA, "Hello"))
    assert (said["skipped"], said["detail"]) == ("unavailable", "The Letta API broke off its answer.")
    assert reply(service, "a", chat(MIRA, "Hello"))["skipped"] == "over_budget"
