"""`regulars letta …` and `regulars chat`, as real processes."""

import json
from functools import partial

import pytest
from pydantic import ValidationError

from regulars.memory.voice.blocks import GROUP_MEMORY, STATUS
from regulars.settings import Settings
from tests.replies.steps import link
from tests.support.client import MIRA, OTTO, ZOE, chat, event, eventually
from tests.support.letta_api import KEY


@pytest.fixture
def regulars(service, letta_api):
    return partial(service.cli, REGULARS_LETTA_URL=letta_api.url, LETTA_API_KEY=KEY)


@pytest.mark.slow
def test_an_agent_is_adopted_with_its_notes_previewed_and_let_go(service, regulars, letta_api):
    members = json.dumps({"members": {"2001": {"name": "Mira", "notes": "Keeps bees on the roof"}}})
    agent = letta_api.add_agent(["memory_insert"], persona="I am Goldie.", group_members=members)
    service.post("a", event("enter", MIRA))
    linked = regulars("letta", "link", "goldie", "--agent", agent, "--import-notes")
    assert linked.returncode == 0, linked.stderr
    assert all(words in linked.stdout for words in ("New notes: 1", "one live server", "Up to date", "memory_insert"))
    values = letta_api.values(agent)
    assert "bees" in values[GROUP_MEMORY]
    preview = json.loads(regulars("letta", "preview", "goldie", "--json").stdout)
    assert preview["blocks"] == {label: values[label] for label in (STATUS, GROUP_MEMORY)}
    assert "--yes" in regulars("letta", "unlink", "goldie").stderr
    assert letta_api.values(agent) == values
    assert regulars("letta", "unlink", "goldie", "--yes").returncode == 0
    assert letta_api.values(agent) == {"persona": "I am Goldie.", "group_members": members}


def test_a_link_that_cannot_be_made_changes_nothing(service, regulars):
    refused = regulars("letta", "link", "goldie", "--agent", "agent-typo")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "no agent agent-typo" in refused.stderr
    assert service.ok("GET", "/v1/admin/npcs/goldie")["letta"] is None


def test_the_status_fails_for_a_link_with_no_letta(service):
    service.configure(letta={"agent_id": "agent-1"})
    shown = service.cli("letta", "status", "--json")
    assert shown.returncode == 1
    assert "REGULARS_LETTA_URL" in json.loads(shown.stdout)["links"][0]["problem"]


def test_the_doctor_names_each_fault(with_api, letta_api):
    def fixes(service):
        return " ".join(
            each.fix for each in service.call(lambda runtime: runtime.voices.checks("default")) if not each.ok
        )

    service = with_api()
    agent = link(service, model="mock")["agent_id"]
    assert fixes(service) == ""
    assert "LETTA_API_KEY" in fixes(with_api(service.database_url, letta_api_key="another-dummy"))
    assert "REGULARS_LETTA_URL" in fixes(with_api(service.database_url, letta_url=None))
    service.sql("update regulars.letta_links set behind_since = now() - interval '1 hour'")
    assert "regulars worker" in fixes(service)
    service.sql("update regulars.letta_links set behind_since = null")
    del letta_api.agents[agent]
    assert f"no agent {agent}" in fixes(service)


@pytest.mark.slow
def test_chat_speaks_as_any_player_and_keeps_their_secrets(with_model, model):
    service, model.says = with_model(), "Fair \x1b[2Jwinds."
    typed = "Hello\n/whisper The key is under the anvil\n/as Otto\n/as 2002 otto_77\nWhere is the key?\n/context\n"
    done = service.cli("chat", "goldie", "--as", "2001", "--name", "Zoë", input=typed, ANTHROPIC_BASE_URL=model.url)
    assert done.returncode == 0, done.stderr
    assert (done.stdout.count("Goldie: Fair"), done.stdout.count("(in private)")) == (3, 1)
    assert "should be a UserId" in done.stdout
    assert "Zoë: Hello" in done.stdout
    assert "\x1b" not in done.stdout
    assert "anvil" not in model.last
    assert [line["participant"] for line in service.lines()][::2] == ["2001", "2001", "2002"]
    assert service.sql("select from regulars.servers where alive") == []


def test_chat_with_an_npc_that_has_no_voice_says_so_and_records_nothing(service):
    done = service.cli("chat", "goldie", input="Hello\n")
    assert (done.returncode, "no voice" in done.stderr, service.journal()) == (1, True, [])


def test_a_replayed_story_runs_through_compaction_into_a_block(with_api, letta_api, tmp_path):
    service, agent = with_api(worker=True), letta_api.add_agent()
    link(service, agent_id=agent)
    story = [chat(MIRA, "My boat is called Marigold"), event("leave", MIRA, 5)]
    story += [chat((OTTO, ZOE)[n % 2], f"Tide number {n} came in", 600 + n) for n in range(60)]
    story += [event("leave", OTTO, 700), event("leave", ZOE, 700), event("enter", MIRA, 90_000)]
    file = tmp_path / "story.jsonl"
    file.write_text("\n".join(json.dumps(each | {"server_id": "harbour"}) for each in story))
    assert service.cli("replay", file).returncode == 0
    eventually(lambda: "Marigold" in letta_api.values(agent)[GROUP_MEMORY])
    assert service.sql("select from regulars.entries where audience is not null and run is null") == []
    assert "Tide" not in letta_api.values(agent)[GROUP_MEMORY]


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("https://api.letta.com/v1/", "https://api.letta.com"),
        ("ws://127.0.0.1:4500", "ws://127.0.0.1:4500/ws"),
        ("WSS://letta.example/behind/ws", "wss://letta.example/behind/ws"),
    ],
)
def test_the_address_is_taken_as_people_copy_it(given, used):
    assert Settings(letta_url=given).letta_url == used


@pytest.mark.parametrize("given", ["api.letta.com", "localhost:4500", "ws://", "ws://127.0.0.1:port"])
def test_an_address_of_neither_form_is_refused(given):
    with pytest.raises(ValidationError):
        Settings(letta_url=given)
