import json

import pytest

from regulars.backoff import Backoff
from regulars.cli import remote
from regulars.errors import Problem
from regulars.files.replays import replay_batches
from regulars.files.text import TextFile
from regulars.services.admin.replay import play
from tests.support.client import MIRA, OTTO, chat, event
from tests.support.databases import wait_for
from tests.support.processes import free_port


def evening():
    return [
        event("enter", MIRA) | {"server_id": "a"},
        chat(MIRA, "I collect blue shells", 1) | {"server_id": "a"},
        chat(OTTO, "My boat is called Puffin", 2) | {"server_id": "b"},
        event("leave", MIRA, 3) | {"server_id": "a"},
    ]


def json_lines(events):
    return "".join(json.dumps(each) + "\n" for each in events)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "evening.jsonl"
    path.write_text(json_lines(evening()))
    return path


def pending(service):
    return service.sql("select count(*) from regulars.entries where audience is not null and run is null")[0][0]


def test_a_replay_that_compacts_nothing_says_so(service, file):
    service.configure(compact_every=0)
    assert "compacted no lines" in service.cli("replay", file).stdout


def test_a_file_is_played_in_order_and_compacted_and_a_second_time_changes_nothing(service, file):
    first = service.cli("replay", file)
    assert first.returncode == 0, first.stderr
    assert "Played 4 events for 1 NPC on 2 servers" in first.stdout
    assert [line["text"] for line in service.lines()] == ["I collect blue shells", "My boat is called Puffin"]
    assert (service.present("a"), service.present("b"), pending(service)) == (set(), {"2002"}, 0)

    journal = service.journal()
    again = json.loads(service.cli("replay", file, "--json").stdout)
    assert (again["accepted"], again["duplicates"], service.journal()) == (0, 4, journal)


@pytest.mark.parametrize("how", ["flag", "setting"])
def test_compaction_can_be_left_out(service, file, how):
    if how == "setting":
        service.configure(compact_every=0)
    assert service.cli("replay", file, *["--no-compact"] * (how == "flag")).returncode == 0
    assert pending(service) == 2


def test_a_fault_on_the_last_line_plays_nothing_and_names_the_line(service, file):
    file.write_text(json_lines([*evening(), {"server_id": "a", "type": "chat", "npc_id": "goldie", "text": "hi"}]))
    done = service.cli("replay", file)
    assert (done.returncode, done.stderr) == (1, f"Line 5 of {file}: who is required.\n")
    assert service.journal() == []


def test_a_file_can_be_posted_to_another_machine(service, file):
    refused = service.cli("replay", file, "--url", service.url, "--key", "not-the-key")
    assert refused.returncode == 1
    assert "Stopped at line 1. The service says" in refused.stderr

    done = service.cli("replay", file, "--url", service.url, REGULARS_GAME_KEY=service.game_key)
    assert "4 new" in done.stdout
    assert len(service.lines()) == 2


def post_all(url, key, events, advance=lambda _: None):
    async def post():
        async with remote.remote_post(url, key) as sender:
            return await play(TextFile.of(json_lines(events).encode(), "file"), sender, advance)

    return wait_for(post())


def test_a_lost_answer_doubles_no_event_even_one_without_an_id(service, monkeypatch):
    monkeypatch.setattr(remote, "BACKOFF", Backoff(0.01, 0.01))
    real, answers = remote.httpx.AsyncClient.post, []

    async def lose_every_other(*arguments, **options):
        answers.append(await real(*arguments, **options))
        if len(answers) % 2:
            raise remote.httpx.ReadError("lost")
        return answers[-1]

    monkeypatch.setattr(remote.httpx.AsyncClient, "post", lose_every_other)
    post_all(service.url, service.game_key, [each | {"id": None} for each in evening()])
    assert (len(answers), len(service.lines())) == (6, 2)


def test_a_wrong_address_is_named(monkeypatch):
    monkeypatch.setattr(remote, "BACKOFF", Backoff(0.01, 0.01))
    with pytest.raises(Problem, match="does not answer"):
        post_all(f"http://127.0.0.1:{free_port()}", "dummy", evening())
    with pytest.raises(Problem, match="should look like"):
        post_all("127.0.0.1:8080", "dummy", evening())


def test_batches_keep_the_order_and_fit_a_request():
    events = [chat(MIRA, "é" * 8000, at) | {"server_id": "a"} for at in range(200)]
    events += [chat(MIRA, "hi", at) | {"server_id": "b"} for at in range(1500)]
    batches = list(replay_batches(TextFile.of(json_lines(events).encode(), "file")))
    assert [each.event.id for batch in batches for each in batch] == [each["id"] for each in events]
    for batch in batches:
        assert len({each.server for each in batch}) == 1
        assert len(batch) <= 1000
        assert len(json.dumps([each.raw for each in batch], ensure_ascii=False).encode()) < 2 * 1024 * 1024
