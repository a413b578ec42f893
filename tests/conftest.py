import os
import sys
from contextlib import ExitStack, closing

import pytest

from tests.support.databases import Databases, postgres_server
from tests.support.service import Service

pytest_plugins = ["tests.support.voice_fixtures", "tests.support.scenes"]

SLOW_FIXTURES = {"browser", "app_server"}  # Chromium, and Letta's App Server.


def pytest_addoption(parser):
    parser.addoption(
        "--postgres",
        default="embedded",
        help="embedded, testcontainers, or the URL of a PostgreSQL whose user may create databases",
    )
    parser.addoption("--write-schema", action="store_true", help="rewrite migrations/schema.sql")
    parser.addoption("--write-docs", action="store_true", help="rewrite the manual's generated tables and samples")


def pytest_configure():
    """No test may meet the keys or endpoints of whoever runs it."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC", "OPENAI", "LETTA", "REGULARS", "PG")) and name != "LETTA_COMMAND":
            del os.environ[name]
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")]))
    # Without cached bytecode, each process that a test starts takes three times as long.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False


def pytest_xdist_auto_num_workers(config):
    """The quick tests spend half their time waiting for a service to start or stop."""
    return min(2 * (os.cpu_count() or 1), 12) if config.option.numprocesses == "auto" else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        by_parameter = item.callspec.id.split("-") if hasattr(item, "callspec") else ()
        if not SLOW_FIXTURES.isdisjoint([*item.fixturenames, *by_parameter]):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def databases(pytestconfig, tmp_path_factory):
    with postgres_server(pytestconfig.getoption("postgres"), tmp_path_factory.mktemp("postgres")) as url:
        databases = Databases(url)
        yield databases
        databases.drop(databases.template)


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def new_database(databases, cleanup):
    """Makes a database for this test alone, and gives its URL."""

    def create(migrated=True):
        url = databases.create(migrated)
        cleanup.callback(databases.drop, url)
        return url

    return create


@pytest.fixture
def start_service(new_database, cleanup, tmp_path):
    """Starts a service with these settings, on a new database unless given one."""

    def start(database_url=None, **settings):
        return cleanup.enter_context(closing(Service(database_url or new_database(), tmp_path, **settings)))

    return start


@pytest.fixture
def service(start_service):
    """A service with no worker."""
    return start_service()
