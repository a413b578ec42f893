import re
from contextlib import closing

from tests.support.client import eventually
from tests.support.processes import ServeProcess


def test_the_demo_remembers_a_player_keeps_her_secret_and_leaves_the_users_game_alone(tmp_path, new_database, cleanup):
    serve = cleanup.enter_context(closing(ServeProcess(tmp_path, "--demo", REGULARS_DATABASE_URL=new_database())))
    eventually(lambda: "is running" in serve.output)
    serve.interrupt()
    serve.start()
    eventually(lambda: "is running" in serve.output)

    _, to_mira, to_stranger = re.split(r"Goldie is told.*", serve.output)
    assert "Marigold" in to_mira
    assert "under the pier" in to_mira
    assert "pier" not in to_stranger
    assert "Mira" not in to_stranger

    assert serve.journal() == []
    key = re.search(r"regulars_admin_\w+", serve.output)[0]
    assert serve.ok("GET", "/v1/npcs/goldie/participants/2001", key=key)["visits"] == 2
