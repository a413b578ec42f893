import os
from collections import defaultdict
from itertools import count
from random import Random

import pytest

from tests.bridge.simulation import HOMES, Server

SEEDS = range(int(os.environ.get("BRIDGE_SEEDS", "2")))


def rosters(service, server):
    return {npc: service.present(server.game.job_id, npc) for npc in HOMES}


def stored(lines, server):
    return [
        (line["text"], line["participant"], sorted(line["audience"]))
        for line in lines
        if line["server_id"] == server.game.job_id
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_through_every_accident_rosters_match_and_each_line_is_stored_once(
    seed, service, connect, expire_silent_servers
):
    random, steps = Random(seed), count()
    games = [connect(seed=seed * 10 + index, now=1_750_000_000) for index in range(4)]
    servers = [Server(game, Random(random.random())) for game in games]
    for player in range(-2, 26):
        random.choice(servers).join(str(player))

    def play(length, lively=True):
        for _ in range(length):
            origin, destination = random.sample(servers, 2)
            if lively and origin.players and random.random() < 0.2:
                player = random.choice(sorted(origin.players))
                origin.quit(player)
                destination.join(player)
            number = next(steps)
            for server in servers:
                server.step(number, lively)

    def set_loss(loss):
        for server in servers:
            server.loss = loss

    play(80)
    service.stop()
    play(30)
    service.start()
    play(80)

    # Every server is cut off for so long that the service takes it for dead.
    service.stop()
    play(70)
    service.start()
    expire_silent_servers(lambda: not any(any(rosters(service, server).values()) for server in servers))
    play(80)

    crashed = servers.pop()
    for player in sorted(crashed.players):
        random.choice(servers).join(player)
    play(60)
    set_loss(0)
    play(50, lively=False)

    for server in servers:
        assert rosters(service, server) == server.groups
        assert server.game.stats["queued"] == server.game.stats["rejected"] == 0
        assert server.game.network.busiest_minute() <= 120
    for npc in HOMES:
        lines = service.lines(npc)
        for server in servers:
            assert stored(lines, server) == server.heard[npc]
        before_the_crash = stored(lines, crashed)
        assert before_the_crash == crashed.heard[npc][: len(before_the_crash)]
    heard = [line for server in servers for lines in server.heard.values() for line in lines]
    assert len(heard) > 300 and sum(len(audience) > 1 for *_, audience in heard) > 100

    def only_the_crashed_server_is_gone():
        play(41, lively=False)
        return not any(rosters(service, crashed).values())

    assert any(rosters(service, crashed).values())
    expire_silent_servers(only_the_crashed_server_is_gone)
    play(81, lively=False)
    assert [rosters(service, server) for server in servers] == [server.groups for server in servers]


def expected_records(servers):
    records = defaultdict(lambda: {"debt": None, "standing": 0, "quest": None})
    for _, npc, player, field, value in sorted(change for server in servers for change in server.changes):
        record = records[npc, player]
        if field == "add":
            record["debt"] = (record["debt"] or 0) + value
        elif field == "standing":
            record["standing"] += value
        else:
            record["debt" if field == "set" else field] = value
    return records


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_every_value_is_exact_after_lost_requests_and_responses(seed, service, connect):
    random = Random(seed)
    # The clocks are a little apart, so that no two changes share a time.
    games = [connect(seed=seed * 10 + index, now=1_750_000_000 + index / 10) for index in range(3)]
    servers = [Server(game, Random(random.random())) for game in games]
    for player in range(1, 10):
        servers[player % 3].join(str(player))
    for number in range(150):
        origin, destination = random.sample(servers, 2)
        if len(origin.players) > 1 and random.random() < 0.4:
            player = random.choice(sorted(origin.players))
            origin.quit(player)
            destination.join(player)
        # One server is cut off for a while, so its changes arrive after newer ones from the others.
        servers[0].loss = 0.5 if 40 <= number < 90 else 0.2
        for server in servers:
            server.step(number)
            server.change_a_record(server.game.now)
    for server in servers:
        server.loss = 0
        server.game.wait(45)
        assert server.game.stats["queued"] == server.game.stats["rejected"] == 0
    assert sum(batch.status is None for game in games for batch in game.network.batches) > 10
    for (npc, player), expected in expected_records(servers).items():
        records = service.participant((player,), npc)["records"]
        state = next((quest["state"] for quest in records["quests"]), None)
        assert {
            "debt": records["values"].get("debt"),
            "standing": records["standing"]["score"],
            "quest": state,
        } == expected
