"""The adapter, and so the real SDK, against the stand-in for the Letta API."""

import time

import pytest

from regulars.adapters.letta.api import LettaApi
from regulars.memory.voice.interfaces import Declined, Gone, Skipped
from tests.support.letta_api import KEY, LettaStandIn
from tests.support.loopback import Response

pytestmark = pytest.mark.anyio


@pytest.fixture
async def letta(letta_api):
    adapter = LettaApi(letta_api.url, KEY, timeout_s=2)
    yield adapter
    await adapter.close()


async def test_blocks_are_read_through_every_page(letta, letta_api):
    agent = letta_api.add_agent(a="1", b="2", c="3", d="4", e="5")
    assert [block.value for block in await letta.read_blocks(agent)] == list("12345")


async def test_the_answer_streams_without_the_agents_reasoning(letta, letta_api):
    agent, pieces = letta_api.add_agent(), []
    said = await letta.say(agent, await letta.open_conversation(agent, "A test"), "Hi", pieces.append)
    assert (said.text, said.cut_short) == ("Fair winds.", False)
    assert pieces == ["Fair", " winds."]


@pytest.mark.parametrize("stop_reason", ["llm_api_error", "insufficient_credits", "requires_approval", None])
async def test_half_an_answer_is_no_answer(letta, letta_api, stop_reason):
    agent, letta_api.stop_reason = letta_api.add_agent(), stop_reason
    with pytest.raises(Skipped) as skipped:
        await letta.say(agent, await letta.open_conversation(agent, "A test"), "Hi", print)
    assert skipped.value.reason == "unavailable"


@pytest.mark.parametrize(
    ("status", "reason", "certainly_undone"),
    [
        (401, "misconfigured", True),
        (402, "misconfigured", True),
        (404, "misconfigured", True),
        (409, "unavailable", True),
        (422, "misconfigured", True),
        (429, "unavailable", True),
        (500, "unavailable", False),
        (504, "unavailable", False),
    ],
)
async def test_an_error_says_whether_the_write_may_have_happened(letta, letta_api, status, reason, certainly_undone):
    letta_api.before("update_block", lambda: Response({"detail": "Bad value: my secret"}, status))
    with pytest.raises(Skipped) as skipped:
        await letta.write_block("block-1", "my secret", 100)
    assert (skipped.value.reason, isinstance(skipped.value, Declined)) == (reason, certainly_undone)
    assert "secret" not in str(skipped.value)
    assert letta_api.requests == ["update_block"]


async def test_a_slow_call_times_out(letta, letta_api):
    letta_api.before("list_agents", lambda: time.sleep(3))
    with pytest.raises(Skipped) as skipped:
        await letta.inspect()
    assert skipped.value.reason == "timeout"


async def test_a_closed_port_is_named():
    with LettaStandIn() as closed:
        letta = LettaApi(closed.url, KEY)
    with pytest.raises(Declined, match="REGULARS_LETTA_URL"):
        await letta.inspect()
    await letta.close()


async def test_a_web_page_in_place_of_letta_is_named(letta, letta_api):
    letta_api.before("retrieve_agent", lambda: Response(b"<html></html>", headers={"Content-Type": "text/html"}))
    with pytest.raises(Skipped, match="not the Letta API"):
        await letta.inspect_agent("agent-1")


async def test_a_block_that_cannot_be_attached_is_not_left_behind(letta, letta_api):
    with pytest.raises(Gone):
        await letta.add_block("agent-none", "label", "What it is.", 100)
    assert letta_api.blocks == {}


async def test_an_agent_of_ours_has_no_tools_and_one_that_has_is_warned_of(letta, letta_api):
    assert not (await letta.inspect_agent(await letta.create_agent("Goldie", "mock", "You mend nets."))).warnings
    assert (
        "conversation_search" in (await letta.inspect_agent(letta_api.add_agent(["conversation_search"]))).warnings[0]
    )
