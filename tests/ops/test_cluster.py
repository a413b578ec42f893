from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.ops.cluster import Cluster, GameServer, audit, playing, runs_done
from tests.ops.fault_run import fault_run
from tests.ops.steps import scrape
from tests.support.client import MIRA, chat, eventually
from tests.support.databases import query
from tests.support.pgbouncer import pgbouncer


@pytest.mark.slow
@pytest.mark.parametrize("pooled", [False, True], ids=["directly", "behind pgbouncer"])
def test_two_services_and_two_workers_act_as_one(new_database, cleanup, tmp_path, pooled):
    url = new_database(migrated=False)  # So that all four also race to migrate it.
    cluster = Cluster(cleanup, tmp_path, cleanup.enter_context(pgbouncer(url)) if pooled else url)
    servers = [GameServer(number, 0, cluster) for number in range(6)]
    with playing(servers):
        eventually(lambda: min(server.events for server in servers) > 150 and runs_done(url) > 20, 120)
    assert not any(server.outcomes.total() for server in servers)

    batches = [[chat(MIRA, f"Line {each}.", npc="oz")] for each in range(20)]
    with ThreadPoolExecutor(2) as threads:
        for batch in batches:
            answers = threads.map(lambda service, batch=batch: service.post("shared", *batch), cluster.services)
            assert sorted(answer["accepted"] for answer in answers) == [0, 1]

    audit(cluster, servers, url)
    scrape(cluster.services[0])
    figures = scrape(cluster.services[1])
    assert figures["events_total", "accepted"] == sum(server.events for server in servers) + len(batches)
    assert figures["processes", "serve"] == figures["processes", "worker"] == 2
    eventually(lambda: scrape(cluster.services[0])["run_seconds_count", "compaction"] == compactions(url))


def compactions(url):
    return query(url, "select count(*) from regulars.runs where report->>'kind' = 'compaction'")[0][0]


@pytest.mark.slow
def test_no_fault_loses_or_repeats_anything(tmp_path):
    figures = fault_run(tmp_path, seed=1, rounds=1)
    assert figures["refused"]
    assert figures["no answer"]
