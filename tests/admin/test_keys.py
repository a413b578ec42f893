import pytest
from dotenv import dotenv_values

from regulars.errors import Problem
from tests.support.client import ADMIN_KEY, GAME_KEY

JOURNAL, MEMORY = "/v1/admin/npcs/goldie/journal", "/v1/npcs/goldie/memory?server_id=a"


def statuses(service, key):
    return [service.send("GET", path, key=key).status_code for path in (MEMORY, JOURNAL)]


def test_what_each_key_opens(service):
    assert statuses(service, None) == statuses(service, "wrong") == [401, 401]
    assert statuses(service, GAME_KEY) == [200, 403]
    assert statuses(service, ADMIN_KEY) == [200, 200]


def test_keys_are_made_once_written_down_and_stored_only_as_digests(start_service, tmp_path):
    first = start_service(game_key=None, admin_key=None)
    keys = dotenv_values(tmp_path / "keys.txt")
    second = start_service(first.database_url, game_key=None, admin_key=None)
    assert dotenv_values(tmp_path / "keys.txt") == keys
    assert statuses(second, keys["REGULARS_GAME_KEY"]) == [200, 403]
    assert statuses(second, keys["REGULARS_ADMIN_KEY"]) == [200, 200]
    stored = str(second.sql("select * from regulars.keys"))
    assert not any(key in stored for key in keys.values())


def test_another_databases_keys_do_not_overwrite_the_first_ones(start_service, tmp_path):
    start_service(game_key=None)
    first = dotenv_values(tmp_path / "keys.txt")["REGULARS_GAME_KEY"]
    start_service(game_key=None)
    assert dotenv_values(tmp_path / "keys.txt")["REGULARS_GAME_KEY"] != first
    assert first in (tmp_path / "keys.txt").read_text()


def test_a_key_replaced_in_the_settings_stops_working(service, start_service):
    changed = start_service(service.database_url, game_key="another-dummy-game-key")
    assert statuses(changed, GAME_KEY) == [401, 401]
    assert statuses(changed, "another-dummy-game-key") == [200, 403]


def test_one_key_cannot_be_both(start_service):
    with pytest.raises(Problem, match="should differ"):
        start_service(game_key=ADMIN_KEY)
