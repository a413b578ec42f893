"""The adapter against Letta's real App Server, and against small fakes for what the real one never does."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.server import serve

from regulars.adapters.letta.app_server import AGENT_TOKENS, TESTED_VERSION, AppServer
from regulars.memory.voice.interfaces import Gone, Skipped
from tests.support.letta_app_server import MODEL, TOKEN

pytestmark = pytest.mark.anyio


@pytest.fixture
def letta(app_server):
    return AppServer(app_server.url, TOKEN)


async def talk_to_new_agent(letta):
    agent = await letta.create_agent("Goldie", MODEL, "You mend nets.")
    return agent, await letta.open_conversation(agent, "A test")


async def test_the_answer_streams_and_is_kept_short(letta, model):
    pieces = []
    assert (await letta.say(*await talk_to_new_agent(letta), "Hello", pieces.append)).text == "Fair winds."
    assert pieces == ["Fair", " winds."]
    assert "You mend nets." in model.last
    assert model.prompts[-1]["max_completion_tokens"] == AGENT_TOKENS


async def test_the_installed_server_is_the_tested_version(letta):
    found = await letta.inspect()
    assert TESTED_VERSION in found.name
    assert not found.warnings


async def test_a_wrong_token_names_the_setting(app_server):
    with pytest.raises(Skipped, match="LETTA_API_KEY"):
        await AppServer(app_server.url, "another-dummy").inspect()


async def test_what_the_server_lacks_is_told_apart(letta):
    agent, conversation = await talk_to_new_agent(letta)
    other, _ = await talk_to_new_agent(letta)
    for pair, what in [
        (("agent-none", conversation), "agent"),
        ((agent, "local-conv-0"), "conversation"),
        ((other, conversation), "conversation"),
    ]:
        with pytest.raises(Gone) as gone:
            await letta.say(*pair, "Hello", print)
        assert gone.value.what == what


async def test_an_adopted_agent_gets_no_tools_and_never_reflects(letta, model):
    """An agent made Letta's own way has a shell, and a subagent with one reads its transcript. Here, at every turn."""
    async with letta._socket() as socket:
        agent = (await socket.command("agent_create", body={"name": "Theirs", "model": MODEL}))["agent"]["id"]
        runtime = (await socket.command("runtime_start", agent_id=agent))["runtime"]
        eager = {"trigger": "step-count", "step_count": 1}
        await socket.command("set_reflection_settings", runtime=runtime, settings=eager)
    conversation = await letta.open_conversation(agent, "A test")
    for _ in range(3):
        await letta.say(agent, conversation, "Hello", print)
    async with letta._socket() as socket:
        settings = (await socket.command("get_reflection_settings", runtime=runtime))["reflection_settings"]
    assert settings["trigger"] == "off"
    assert [prompt.get("tools") for prompt in model.prompts] == [None] * 3
    assert "skill" not in model.last.lower()


async def test_a_tool_call_made_up_by_the_model_runs_nothing_and_ends_the_turn(letta, model, app_server):
    model.says, model.calls = "", [("Bash", {"command": "echo ran > ran.txt"})]
    with pytest.raises(Skipped) as skipped:
        await letta.say(*await talk_to_new_agent(letta), "Hello", print)
    await asyncio.sleep(1)  # Left alone, the server asks the model again some twenty times a second.
    assert skipped.value.reason == "no_answer"
    assert len(model.prompts) <= 3
    assert not (app_server.home / "ran.txt").exists()


async def test_a_model_that_the_server_lacks_is_a_named_failure(letta):
    agent = await letta.create_agent("Goldie", "nobody/nothing", "You mend nets.")
    with pytest.raises(Skipped, match="agent's model"):
        await letta.say(agent, await letta.open_conversation(agent, "A test"), "Hello", print)


@asynccontextmanager
async def fake(**answers):
    """Gives the adapter, and the commands that a server which knows only `answers` has received."""
    answers = {"app_server_info": {"letta_code_version": TESTED_VERSION, "protocol_version": 1}} | answers
    received = []

    async def handle(connection):
        async for frame in connection:
            command = json.loads(frame)
            received.append(command["type"])
            if command["type"] in answers:
                await connection.send(json.dumps({"request_id": command["request_id"]} | answers[command["type"]]))

    async with serve(handle, "127.0.0.1", 0) as server:
        yield AppServer(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws", None, timeout_s=1), received


async def test_a_command_that_gets_no_answer_times_out():
    async with fake() as (letta, _):
        with pytest.raises(Skipped, match="did not answer agent_retrieve"):
            await letta.inspect_agent("agent-1")


async def test_an_untested_version_is_warned_of_once(caplog):
    async with fake(app_server_info={"letta_code_version": "9.0.0", "protocol_version": 1}) as (letta, _):
        await letta.inspect()
        assert "not been tested" in (await letta.inspect()).warnings[0]
    assert caplog.text.count("9.0.0 has not been tested") == 1


STARTED = {"agent": {"id": "agent-1", "tools": []}, "runtime": {}}
REFLECTING = {"reflection_settings": {"trigger": "step-count", "step_count": 25}}


@pytest.mark.parametrize(
    ("answers", "complaint"),
    [
        ({"app_server_info": {"letta_code_version": "9.0.0", "protocol_version": 2}}, "another protocol"),
        ({"runtime_start": STARTED | {"agent": {"id": "agent-1", "tools": [{"name": "run_code"}]}}}, "has tools"),
        (
            {"runtime_start": STARTED, "get_reflection_settings": REFLECTING, "set_reflection_settings": REFLECTING},
            "did not turn reflection off",
        ),
        ({"runtime_start": STARTED, "get_reflection_settings": {}}, "unknown shape"),
    ],
)
async def test_no_chat_is_sent_to_a_server_that_cannot_be_disarmed(answers, complaint):
    async with fake(**answers) as (letta, received):
        with pytest.raises(Skipped, match=complaint):
            await letta.say("agent-1", "conv-1", "Hello", print)
    assert "input" not in received
