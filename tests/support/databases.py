"""Real PostgreSQL for the tests: one server for the session, and a fresh database for each use."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import asyncpg

from regulars.postgres import cluster
from regulars.postgres.database import Database
from regulars.postgres.embedded import Embedded
from regulars.postgres.migrate import migrate, read_migrations

SHARDS = 4
WORKERS = "select nodename, nodeport from pg_dist_node where groupid <> 0 and noderole = 'primary' order by nodeid"
COORDINATOR = "select nodename, nodeport from pg_dist_node where groupid = 0"


def wait_for(coroutine):
    """Works also where the calling thread has a loop running, as Playwright leaves it."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def query(url, statement, *arguments):
    async def fetch():
        connection = await asyncpg.connect(url, statement_cache_size=0)
        try:
            return await connection.fetch(statement, *arguments)
        finally:
            await connection.close()

    return wait_for(fetch())


def earlier(column, interval):
    """An assignment that moves a time back. Citus refuses the plain subtraction, which depends on the time zone."""
    return f"{column} = ({column} at time zone 'utc' - interval '{interval}') at time zone 'utc'"


@contextmanager
def postgres_server(choice, folder):
    """Gives a URL whose user may create databases."""
    if choice == "embedded":
        embedded = Embedded(folder)
        try:
            url = embedded.acquire()
            _make_fast(url)
            yield url
        finally:
            embedded.release()
    elif choice == "testcontainers":
        from testcontainers.postgres import PostgresContainer

        with PostgresContainer("postgres:15", driver=None) as container:
            yield container.get_connection_url()
    else:
        yield choice


def _make_fast(url):
    """Tests of durability start a server of their own."""
    for setting in ("fsync = off", "full_page_writes = off"):
        query(url, f"alter system set {setting}")
    query(url, "select pg_reload_conf()")
    # Hashing the password 4,096 times was most of the cost of a connection.
    query(f"{url}&scram_iterations=1", f"alter role current_user password '{urlsplit(url).password}'")


class Databases:
    """Given a Citus coordinator, it makes each database on every node, and a migrated one is sharded."""

    def __init__(self, server_url):
        self.server_url = server_url
        has_citus = query(server_url, "select from pg_extension where extname = 'citus'")
        self.workers = [tuple(row) for row in query(server_url, WORKERS)] if has_citus else []
        self.template = self.create(migrated=False)
        wait_for(self._migrate(self.template))
        if self.workers:  # Citus keeps a connection to each database, and a template must have none.
            name = self._name(self.template)
            self._on_every_node(f"alter database {name} allow_connections false")
            self._on_every_node(
                f"select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '{name}'"
            )

    def create(self, migrated=True, workers=None):
        """`workers` is how many of a cluster's workers an unmigrated database starts with."""
        name = f"regulars_test_{secrets.token_hex(6)}"
        source = self._name(self.template) if migrated else "template0"
        self._on_every_node(f"create database {name} template {source} strategy file_copy")
        url = urlsplit(self.server_url)._replace(path=f"/{name}").geturl()
        if self.workers and not migrated:
            self._on_every_node("create extension citus", url)
            query(url, f"alter database {name} set citus.shard_count = {SHARDS}")
            query(url, "select citus_set_coordinator_host($1, $2)", *query(self.server_url, COORDINATOR)[0])
            for worker in self.workers[:workers]:
                query(url, "select citus_add_node($1, $2)", *worker)
        return url

    def drop(self, url):
        self._on_every_node(f"drop database {self._name(url)} with (force)")

    def _on_every_node(self, statement, url=None):
        parts = urlsplit(url or self.server_url)
        query(parts.geturl(), statement)
        for host, port in self.workers:
            query(parts._replace(netloc=f"{parts.netloc.rpartition('@')[0]}@{host}:{port}").geturl(), statement)

    @staticmethod
    def _name(url):
        return urlsplit(url).path[1:]

    @staticmethod
    async def _migrate(url):
        async with Database.open(url, 1) as database:
            await migrate(database, read_migrations())
            async with database.transaction() as connection:
                await cluster.distribute(connection)
