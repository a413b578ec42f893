"""Real PostgreSQL for the tests: one server for the session, and a fresh database for each use."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import asyncpg

from regulars.postgres.database import Database
from regulars.postgres.embedded import Embedded
from regulars.postgres.migrate import migrate, read_migrations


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
    def __init__(self, server_url):
        self.server_url = server_url
        self.template = self.create(migrated=False)
        wait_for(self._migrate(self.template))

    def create(self, migrated=True):
        name = f"regulars_test_{secrets.token_hex(6)}"
        source = self._name(self.template) if migrated else "template0"
        query(self.server_url, f"create database {name} template {source} strategy file_copy")
        return urlsplit(self.server_url)._replace(path=f"/{name}").geturl()

    def drop(self, url):
        query(self.server_url, f"drop database {self._name(url)} with (force)")

    @staticmethod
    def _name(url):
        return urlsplit(url).path[1:]

    @staticmethod
    async def _migrate(url):
        async with Database.open(url, 1) as database:
            await migrate(database, read_migrations())
