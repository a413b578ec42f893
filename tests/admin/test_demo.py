import re
from contextlib import closing

import pytest

from tests.support.client import eventually
from tests.support.processes import ServeProcess


@pytest.mark.slow
def test_the_demo_remembers_a_player_keeps_her_secret_and_leaves_the_users_game_alone(tmp_path, new_database, cleanup):
    serve = cleanup.enter_context(closing(ServeProcess(tmp_path, "--demo", REGULARS_DATABASE_URL=new_database())))
    eventually(lambda: "is running" in serve.output)
    key = re.search(r"regulars_admin_\w+", serve.output)[0]
    serve.interrupt()
    serve.start()
    eventually(lambda: "is running" in serve.output)

    _, to_friends, to_mira, to_stranger = re.split(r"Goldie is told.*", serve.output)
    assert "Marigold" in to_mira
    assert "under the pier" in to_mira
    assert "pier" not in to_stranger
    assert "Mira" not in to_stranger
    assert all(words in to_friends for words in ("Mira", "is not here", "slew the bog troll", "debt: 40"))
    assert not any(words in to_friends for words in ("pier", "blacksmith", "Marigold"))

    assert serve.journal() == []
    assert key in serve.output
    assert serve.ok("GET", "/v1/npcs/goldie/participants/2001", key=key)["visits"] == 2
    mira, otto = (serve.ok("GET", f"/v1/npcs/goldie/participants/{id}", key=key)["records"] for id in (2001, 2002))
    assert (mira["quests"][0]["state"], otto["standing"]["tier"]) == ("done", "wary")


def test_the_default_games_admin_can_open_the_demo_and_keeps_what_they_changed_in_it(service):
    path = "/v1/admin/console/demo"
    key = service.ok("POST", path)["key"]
    (edge,) = service.ok("GET", "/v1/admin/npcs/goldie/relationships", key=key)["relationships"]
    assert (edge["source"]["name"], edge["relation"], edge["target"]["name"]) == (
        "Mira",
        '"Otto is my brother"',
        "Otto",
    )
    service.ok("PATCH", "/v1/admin/npcs/goldie", {"persona": "Sells fish."}, key=key)
    assert service.ok("POST", path)["key"] == key
    assert service.ok("GET", "/v1/admin/npcs/goldie", key=key)["persona"] == "Sells fish."
    assert service.ok("GET", "/v1/admin/npcs")["npcs"] == []
    other = service.ok("POST", "/v1/admin/games", {"id": "other"})["admin_key"]
    assert service.send("POST", path, key=other).status_code == 403
