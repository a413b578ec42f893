"""What the tests of operating do to a service."""

import asyncio
import json
import socket
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from http.client import HTTPResponse

import asyncpg
from prometheus_client.parser import text_string_to_metric_families

from regulars.postgres import keys
from tests.support.client import ADMIN_KEY, GAME_KEY, Client, eventually
from tests.support.databases import query


def scrape(service, key=ADMIN_KEY):
    """Values by (name, label, ...), with the labels in the order of their names."""
    response = service.send("GET", "/metrics", key=key)
    assert response.is_success, response.text
    samples = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
    return Counter(
        {
            (
                sample.name.removeprefix("regulars_"),
                *(value for _, value in sorted(sample.labels.items())),
            ): sample.value
            for sample in samples
        }
    )


def add_game(service, cleanup, game="other"):
    """Gives a client with that game's keys."""
    client = Client(service.url, f"dummy-game-key-of-{game}", f"dummy-admin-key-of-{game}")
    cleanup.callback(client.http.close)

    async def add(runtime):
        async with runtime.database.transaction() as connection:
            await connection.execute("insert into regulars.games (game) values ($1)", game)
            await keys.add_key(connection, keys.Grant(game, "game"), client.game_key, "created")
            await keys.add_key(connection, keys.Grant(game, "admin"), client.admin_key, "created")

    service.call(add)
    return client


@contextmanager
def holding(database_url, statement):
    """Keeps the locks that a statement takes."""
    taken, done = threading.Event(), threading.Event()

    async def hold():
        connection = await asyncpg.connect(database_url)
        await connection.execute(f"begin; {statement}")
        taken.set()
        await asyncio.to_thread(done.wait)
        await connection.close()

    thread = threading.Thread(target=lambda: asyncio.run(hold()))
    thread.start()
    try:
        assert taken.wait(30)
        yield
    finally:
        done.set()
        thread.join()


def wait_until_blocked(database_url, statements):
    has_citus = query(database_url, "select from pg_extension where extname = 'citus'")
    activity = "citus_stat_activity" if has_citus else "pg_stat_activity"  # The first covers every node.
    waiting = f"select count(*) from {activity} where datname = current_database() and wait_event_type = 'Lock'"
    eventually(lambda: query(database_url, waiting)[0][0] >= statements)


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


class Line:
    """One connection, on which a test sends a request as slowly or as partly as it likes."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)

    def send(self, method, path, document=None, key=GAME_KEY, promised=None):
        body = b"" if document is None else json.dumps(document).encode()
        head = f"{method} {path} HTTP/1.1\r\nAuthorization: Bearer {key}\r\nContent-Length: {promised or len(body)}"
        self.socket.sendall(f"{head}\r\n\r\n".encode() + body)
        return self

    def answer(self):
        with HTTPResponse(self.socket) as response:
            response.begin()
            return response.status, response.headers, response.read()

    def is_dropped(self):
        with suppress(ConnectionError):
            return self.socket.recv(1) == b""
        return True

    def close(self):
        self.socket.close()
