import gzip
import hashlib
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from regulars.bootstrap import database as bootstrap_database
from regulars.files.exports import ExportWriter
from regulars.postgres.migrate import Migration, read_migrations
from regulars.postgres.tables import SEQUENCES
from regulars.services.admin.backup import export_game
from regulars.settings import Settings
from tests.support.client import DAY, MIRA, OTTO, ZOE, Client, chat, eventually
from tests.support.databases import wait_for
from tests.support.pgbouncer import pgbouncer
from tests.support.processes import run_command
from tests.transfer import story
from tests.transfer.state import everything_held, lasting_rows

RESTORE = "/v1/admin/restore"


@pytest.fixture
def told(service):
    story.tell(service)
    return service


def exported(service):
    response = service.send("GET", "/v1/admin/export")
    assert response.status_code == 200
    return response.content


def resealed(raw, old, new):
    """As a release that writes something else would seal it."""
    *lines, trailer = gzip.decompress(raw).replace(old, new).splitlines(keepends=True)
    body = b"".join(lines)
    return body + json.dumps(json.loads(trailer) | {"sha256": hashlib.sha256(body).hexdigest()}).encode()


def test_a_restored_game_has_the_same_rows_and_tells_the_npc_the_same(told, start_service):
    told.sql("update regulars.games set webhook_secret = 'dummy', place_ids = '{1818}', created = '2025-06-01'")
    told.sql("insert into regulars.aliases values ('default', 'goldie', '2002', 'Otto of old')")
    told.sql("insert into regulars.sessions_to_end values ('default', 'live', '2001')")
    purge = "'default', 'goldie', '8', 1, 1, 'session', '{Tam}', '[[\"live\", 1, 1]]', now(), now()"
    told.sql(f"insert into regulars.purges values ({purge})")
    told.sql("insert into regulars.erasure_notices values ('default', '7', 'webhook', now(), now(), '{Wren}')")
    told.sql("insert into regulars.summarizer_spending values ('default', 'goldie', '2025-06-15', 9)")
    told.sql("insert into regulars.letta_links (game, npc, agent, made_as) values ('default', 'gone', 'agent-1', 'x')")
    conversation = "'default', 'gone', 'agent-1', 'c', 'api', 'live', 'x', '{}', '{5}', 2"
    told.sql(f"insert into regulars.letta_conversations values ({conversation})")
    told.sql("insert into regulars.company_backfill values ('default', 'goldie', 'live', 0, 0)")
    told.sql("insert into regulars.gossip values ('default', 'goldie', 'live', 0, 'npc:brom', 1)")
    rumour = "'default', 'goldie', 1, 'goldie', '{2001}', 1, null, false, 0, 1, 'infinity'"
    told.sql(f"insert into regulars.rumours values ({rumour})")
    told.sql("insert into regulars.quits values ('default', 'live', '9', 1)")
    told.sql("insert into regulars.mutes (game, participant) values ('default', '9')")
    told.ok("POST", "/v1/npcs/goldie/prompt", {"server_id": "live", "greet": {"id": "g", "who": {"id": 2001}}})
    before = lasting_rows(told, but=["keys"])
    assert [name for name, rows in before.items() if not rows] == []

    other = start_service()
    assert other.ok("POST", RESTORE, content=exported(told))["rows"]["entries"] == len(before["entries"])
    assert lasting_rows(other, but=["keys"]) == before
    assert other.sql("select from regulars.letta_conversations where exposure is not null") == []
    assert story.records(other) == story.records(told)
    assert story.contexts(other) == story.contexts(told)


@pytest.mark.parametrize("start", [1, 5_000_000])
def test_new_entries_notes_and_runs_come_after_the_restored_ones(service, start_service, start):
    for sequence in SEQUENCES:
        service.sql(f"select setval('regulars.{sequence}', {start})")
    story.tell(service)
    other = start_service()
    other.ok("POST", RESTORE, content=exported(service))
    other.post("live", chat(ZOE, "I live in Eastwick", 3 * DAY))
    other.compact()
    for table, id in (("entries", "ref"), ("notes", "id"), ("runs", "id")):
        ((rows, highest),) = service.sql(f"select count(*), max({id}) from regulars.{table}")
        ((old, new),) = other.sql(f"select count(*) filter (where {id} <= {highest}), count(*) from regulars.{table}")
        assert rows == old < new


@pytest.mark.slow
def test_the_commands_move_a_game_with_its_keys(told, start_service, new_database, cleanup, tmp_path):
    key = json.loads(told.cli("keys", "create", "--role", "admin", "--json").stdout)["key"]
    assert "Exported 2 NPCs" in told.cli("export", tmp_path).stdout
    (file,) = tmp_path.glob("default-*.jsonl.gz")
    assert "--yes" in told.cli("export", file).stderr

    url = new_database()
    done = run_command(tmp_path, "import", file, REGULARS_DATABASE_URL=url)
    assert "Restored 2 NPCs" in done.stdout, done.stderr
    client = Client(start_service(url).url, key, key)
    cleanup.callback(client.http.close)
    assert story.records(client) == story.records(told)


def test_a_game_moves_through_a_pooler(told, start_service, new_database, cleanup):
    pooled = start_service(cleanup.enter_context(pgbouncer(new_database())))
    pooled.ok("POST", RESTORE, content=exported(told))
    pooled.ok("POST", f"{RESTORE}?replace=true", content=exported(pooled))
    assert story.records(pooled) == story.records(told)


def test_a_game_with_data_is_replaced_only_on_request(told):
    raw, before = exported(told), story.records(told)
    told.post("later", chat(OTTO, "I sold the dog", 9 * DAY), chat(OTTO, "Hello", 9 * DAY, npc="newcomer"))
    told.compact()
    changed = lasting_rows(told)
    assert told.send("POST", RESTORE, content=raw).status_code == 409
    assert told.ok("POST", f"{RESTORE}?replace=true&dry_run=true", content=raw)["replaced"]
    assert lasting_rows(told) == changed

    told.ok("POST", f"{RESTORE}?replace=true", content=raw)
    assert story.records(told) == before
    assert [word for word in ("sold the dog", "newcomer") if word in everything_held(told)] == []
    assert told.post("later", chat(OTTO, "I am back", 10 * DAY))["arrivals"][0]["visits"] == 2


def test_a_game_can_be_replaced_while_its_servers_post_and_the_worker_compacts(start_service):
    service = start_service(worker=True)
    story.tell(service)
    service.configure(compact_every=2)
    raw, stop = exported(service), threading.Event()

    def post(server):
        while not stop.is_set():
            service.post(server, chat(MIRA, f"I like the number {time.monotonic_ns()}", 5 * DAY))

    with ThreadPoolExecutor() as pool:
        servers = [pool.submit(post, server) for server in ("live", "new")]
        try:
            for _ in range(4):
                service.ok("POST", f"{RESTORE}?replace=true", content=raw)
        finally:
            stop.set()
        for server in servers:
            server.result()
    service.compact()
    turns = service.sql(
        "select g.turn, count(e.ref) from regulars.groups g join regulars.entries e using (game, npc, server)"
        " where server in ('live', 'new') and audience is not null group by server, g.turn"
    )
    assert turns
    assert [turn for turn, _ in turns] == [lines for _, lines in turns]
    cited = "select unnest(sources) from regulars.notes except select ref from regulars.entries"
    assert service.sql(cited) == []


def test_a_restore_brings_back_no_player_key_or_secret_that_has_gone_since(told):
    key = json.loads(told.cli("keys", "create", "--role", "game", "--json").stdout)["key"]
    told.sql("update regulars.games set webhook_secret = 'dummy-secret'")
    told.post("live", chat((story.ERASED[0], "Fresh"), "A new start", 2 * DAY + 5))
    raw = exported(told)
    told.ok("DELETE", f"/v1/admin/players/{OTTO[0]}")
    told.sql("update regulars.keys set revoked = now() where origin = 'created'")
    told.sql("update regulars.games set webhook_secret = null")

    assert told.ok("POST", f"{RESTORE}?replace=true", content=raw)["erased_players"] == 1
    held = everything_held(told)
    assert [word for word in ("otto_77", "anvil", "Biscuit", "dummy-secret") if word in held] == []
    assert "A new start" in held
    assert told.send("POST", "/v1/events", {"server_id": "a"}, key=key).status_code == 401


def test_a_player_can_be_erased_from_what_a_format_1_file_restored(service):
    """The first release listed who had quit a closed server, and kept no stay for one who only left."""
    raw = gzip.compress((Path(__file__).parents[1] / "fixtures" / "0.1.0" / "export.jsonl").read_bytes())
    for old, new in [
        (b'"closed_at":1750000060,"quits":{}', b'"closed_at":1750000060,"quits":{"918273645": 1750000050.0}'),
        (b'"leavers": {"2003":', b'"leavers": {"918273645": [null, 9.0, 9.0, 0, 9.0, null], "2003":'),
    ]:
        raw = gzip.compress(resealed(raw, old, new))
    assert gzip.decompress(raw).count(b"918273645") == 2
    service.ok("POST", RESTORE, content=raw)
    service.ok("DELETE", "/v1/admin/players/918273645")
    assert "918273645" not in everything_held(service)


def test_a_copy_under_another_name_leaves_the_original_alone_and_honours_its_erasures(told, tmp_path):
    (tmp_path / "backup.gz").write_bytes(exported(told))
    told.ok("DELETE", f"/v1/admin/players/{OTTO[0]}")
    before = lasting_rows(told)
    done = json.loads(told.cli("import", "backup.gz", "--game", "copy", "--json").stdout)
    assert (done["game"], done["erased_players"], done["keys"]) == ("copy", 1, 0)
    assert lasting_rows(told) == before
    assert len(lasting_rows(told, "copy")["entries"]) == len(before["entries"])
    assert "anvil" not in everything_held(told)

    told.sql("update regulars.people set name = 'Only in the copy' where game = 'copy'")
    assert b"Only in the copy" not in gzip.decompress(exported(told))


def test_an_export_is_of_one_moment(told):
    async def export_while_the_game_goes_on(runtime):
        chunks = export_game(runtime.database, "default", ExportWriter())
        first = await anext(chunks)
        async with runtime.database.connection() as connection:
            await connection.execute("delete from regulars.entries")
        return first + b"".join([chunk async for chunk in chunks])

    assert b"Is the heather out yet?" in told.call(export_while_the_game_goes_on)


def test_a_file_that_is_not_whole_or_not_understood_restores_nothing(told, start_service):
    raw, other = exported(told), start_service()
    plain, before = gzip.decompress(raw), lasting_rows(other)
    cases = [
        (raw[: len(raw) // 2], "cut short"),
        (plain[: plain.index(b'{"table":"notes"')], "cut short"),
        (plain[:-20], "cut short"),
        (plain.replace(b"violet", b"purple"), "changed or damaged"),
        (plain + plain, "changed or damaged"),
        (b"name,text", "not a file that `regulars export` wrote"),
        (resealed(raw, b'"regulars_export":3', b'"regulars_export":4'), "later release"),
        (resealed(raw, b'"table":"notes"', b'"table":"dreams"'), "later release"),
        (resealed(raw, b'"rank"', b'"rank) select"'), "later release"),
        (resealed(raw, b'"grace_s"', b'"grace_ms"'), "later release"),
        (resealed(raw, b'"visits":1', b'"visits":"one"'), "rows of people from here on do not fit"),
    ]
    for content, message in cases:
        response = other.send("POST", RESTORE, content=content)
        assert (response.status_code, message in response.text) == (400, True), response.text
    assert lasting_rows(other) == before

    as_powershell_saves_it = plain.decode().replace("\n", "\r\n").encode("utf-16")
    assert other.ok("POST", RESTORE, content=as_powershell_saves_it)["rows"]["npcs"] == 2


@pytest.mark.slow
def test_a_game_larger_than_a_request_passes_both_ways_and_a_client_may_leave(service, start_service):
    service.post("a", chat(MIRA, "Hello"))
    service.sql(
        "insert into regulars.entries (game, npc, server, type, turn, scene, at, body)"
        " select 'default', 'goldie', 'a', 'group_dissolved', 1, 1, n,"
        " jsonb_build_object('noise', (select string_agg(md5(n || '-' || m), '') from generate_series(1, 30) m))"
        " from generate_series(1, 12000) n"
    )
    raw = exported(service)
    assert len(raw) > 4 * 1024 * 1024
    assert start_service().ok("POST", RESTORE, content=iter([raw[:99], raw[99:]]))["rows"]["entries"] == 12002

    with socket.create_connection(("127.0.0.1", service.port)) as client:
        client.sendall(
            f"GET /v1/admin/export HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {service.admin_key}\r\n\r\n".encode()
        )
        assert client.recv(12) == b"HTTP/1.1 200"
    held = "select from pg_stat_activity where datname = current_database() and query like 'fetch%' and state <> 'idle'"
    eventually(lambda: not service.sql(held), 10)


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(service):
    with socket.create_connection(("127.0.0.1", service.port)) as client:
        head = f"POST {RESTORE} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {service.admin_key}\r\n"
        client.sendall(f"{head}Content-Length: {2**30 + 1}\r\n\r\n".encode())
        assert client.recv(12) == b"HTTP/1.1 413"


def test_a_failed_export_leaves_the_last_good_one(service, tmp_path):
    (tmp_path / "backup.gz").write_text("good")
    assert service.cli("export", "backup.gz", "--yes", "--game", "absent").returncode == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("backup.gz", "good")]


@pytest.mark.slow
def test_the_embedded_database_is_copied_before_a_migration_and_the_copy_restores(tmp_path, monkeypatch):
    (tmp_path / "events.jsonl").write_text(json.dumps(chat(MIRA, "I keep bees") | {"server_id": "a"}))
    run_command(tmp_path, "replay", "events.jsonl").check_returncode()

    async def upgrade():
        async with bootstrap_database.open_database(Settings(data_dir=tmp_path / "data")):
            pass

    known = read_migrations()
    ruinous = Migration(known[-1].version + 1, "ruinous.sql", "delete from regulars.entries")
    monkeypatch.setattr(bootstrap_database, "read_migrations", lambda: [*known, ruinous])
    wait_for(upgrade())
    (dump,) = (tmp_path / "data" / "backups").iterdir()

    assert "Name a new folder" in run_command(tmp_path, "import", dump).stderr
    (tmp_path / "cut.dump").write_bytes(dump.read_bytes()[:-200])
    assert run_command(tmp_path, "import", "cut.dump", "--data-dir", "again").returncode == 1
    run_command(tmp_path, "import", dump, "--data-dir", "again").check_returncode()
    run_command(tmp_path, "export", "game.jsonl", "--data-dir", "again").check_returncode()
    assert "I keep bees" in (tmp_path / "game.jsonl").read_text("utf-8")
