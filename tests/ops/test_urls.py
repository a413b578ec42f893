"""The URLs that database hosts give their users."""

from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from regulars.postgres.urls import for_asyncpg
from tests.support.client import MIRA, chat

ADDRESS = "postgresql://me:p%40ss@127.0.0.1:5432/games"


@pytest.mark.parametrize(
    ("query", "used"),
    [
        ("", ""),
        ("?pgbouncer=true&connection_limit=1", ""),
        ("?sslmode=require&channel_binding=require", "?sslmode=require"),
        ("?ssl=true&", "?sslmode=require"),
        ("?options=endpoint%3Dep-1&connect_timeout=10", "?options=endpoint%3Dep-1"),
    ],
)
def test_only_what_is_meant_for_other_clients_is_left_out(query, used):
    assert for_asyncpg(ADDRESS + query) == ADDRESS + used


def test_the_systems_certificates_mean_a_full_check():
    used = dict(parse_qsl(urlsplit(for_asyncpg(f"{ADDRESS}?sslrootcert=system&sslmode=require")).query))
    assert used["sslmode"] == "verify-full"
    assert "BEGIN CERTIFICATE" in Path(used["sslrootcert"]).read_text("utf-8")


def test_the_service_runs_on_such_a_url(start_service, new_database):
    url = new_database()
    extra = "channel_binding=require&pgbouncer=true&connect_timeout=10&application_name=mine"
    service = start_service(f"{url}{'&' if '?' in url else '?'}{extra}")
    assert service.post("a", chat(MIRA, "Hello"))["accepted"] == 1
    assert service.sql("select current_setting('application_name')") == [("mine",)]
