"""The command as a user runs it, on an embedded database of its own."""

import socket
from contextlib import closing

import asyncpg
import pytest

from regulars.postgres.embedded import Embedded
from tests.support.client import MIRA, chat, eventually
from tests.support.databases import query
from tests.support.processes import Process, ServeProcess, free_port, run_command


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "Zoë's games"
    folder.mkdir(mode=0o700)
    return folder


@pytest.mark.slow
def test_what_was_acknowledged_survives_a_kill_and_ctrl_c_stops_everything(home, cleanup):
    service, embedded = cleanup.enter_context(closing(ServeProcess(home))), Embedded(home / "data")
    assert service.url in eventually(lambda: service.output)
    service.post("a", chat(MIRA, "before the crash"))
    orphan = embedded.postmaster()
    service.kill()
    service.start()
    assert embedded.postmaster() == orphan
    assert [line["text"] for line in service.lines()] == ["before the crash"]

    url = run_command(home, "db", "url").stdout.strip()
    assert query(url, "select current_setting('fsync'), current_setting('listen_addresses')") == [("on", "127.0.0.1")]
    with pytest.raises(asyncpg.InvalidPasswordError):
        query(url.replace("regulars:", "regulars:wrong"), "select 1")

    assert service.interrupt() == 0
    assert embedded.postmaster() is None
    assert "Traceback" not in service.output


def test_the_database_runs_until_its_last_user_stops(home, cleanup):
    worker = cleanup.enter_context(closing(Process(home, "worker")))
    service, embedded = cleanup.enter_context(closing(ServeProcess(home, "--no-worker"))), Embedded(home / "data")
    eventually(lambda: "running" in worker.output)
    service.interrupt()
    assert embedded.postmaster() is not None
    worker.interrupt()
    assert embedded.postmaster() is None


def test_a_restart_takes_another_port_if_the_old_one_is_gone(home):
    embedded = Embedded(home)
    old = embedded.acquire()
    embedded.release()
    with socket.create_server(("127.0.0.1", int(old.rpartition(":")[2].partition("/")[0]))):
        try:
            assert query(embedded.acquire(), "select 1") == [(1,)]
        finally:
            embedded.release()


def one_sentence(done):
    assert done.returncode == 1
    (sentence,) = done.stderr.splitlines()
    return sentence


def test_a_port_in_use_gets_one_sentence(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in one_sentence(run_command(home, "serve", "--port", taken.getsockname()[1]))


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("REGULARS_DATABASE_URL", "mysql://me:secret@127.0.0.1/games", "should look like postgresql://"),
        ("REGULARS_DATABASE_URL", "postgresql://me:secret@127.0.0.1:{port}/games", "nothing answers"),
        ("REGULARS_DATABASE_URL", "postgresql://me:secret@127.0.0.1:port/games", "malformed"),
        ("REGULARS_SERVER_TTL_S", "soon", "should be a valid number"),
        ("REGULARS_GAME_KEY", "secret", "16 or more"),
    ],
)
def test_a_bad_setting_gets_one_sentence_that_names_it_and_keeps_its_secret(home, name, value, said):
    sentence = one_sentence(run_command(home, "serve", "--port", 0, **{name: value.format(port=free_port())}))
    assert name in sentence
    assert said in sentence
    assert "secret" not in sentence


def test_a_data_folder_that_is_a_file_gets_one_sentence(home):
    (home / "data").touch()
    assert "--data-dir" in one_sentence(run_command(home, "serve", "--port", 0))


def test_the_environment_beats_a_dot_env_file(home):
    (home / ".env").write_text('$env:REGULARS_DATABASE_URL="postgresql://127.0.0.1/from_file"\r\n', "utf-16")
    assert run_command(home, "db", "url").stdout == "postgresql://127.0.0.1/from_file\n"
    assert "from_env" in run_command(home, "db", "url", REGULARS_DATABASE_URL="postgresql://127.0.0.1/from_env").stdout
