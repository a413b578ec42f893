"""Setting up a cluster. Most of this needs `--postgres` to name a Citus coordinator with two workers."""

import json
from functools import partial
from types import SimpleNamespace

import pytest

from regulars.postgres.cluster import ON_EVERY_NODE, ON_THE_COORDINATOR
from regulars.postgres.migrate import Migration, migrate, read_migrations
from tests.ops.cluster import Cluster, GameServer, audit, playing
from tests.ops.steps import add_game
from tests.privacy.support import OF_QUILL, erase, traces, visit
from tests.support.client import MIRA, OTTO, chat, eventually
from tests.support.databases import query
from tests.support.processes import run_command

TABLES = "select relname::text from pg_class where relnamespace = 'regulars'::regnamespace and relkind = 'r'"
SHARDED = "select logicalrelid::text, colocationid from pg_dist_partition where partmethod = 'h'"


@pytest.fixture
def cluster(databases):
    if not databases.workers:
        pytest.skip("needs a Citus cluster")
    return databases


def cluster_check(service):
    checks = json.loads(service.cli("doctor", "--quick", "--json").stdout)["checks"]
    return next((check for check in checks if check["name"] == "cluster"), None)


def test_without_citus_distribute_says_so_and_doctor_is_silent(databases, service):
    if databases.workers:
        pytest.skip("needs a database without Citus")
    refused = service.cli("db", "distribute", "--yes")
    assert (refused.returncode, "has no Citus" in refused.stderr) == (1, True)
    assert cluster_check(service) is None


@pytest.mark.slow
def test_a_coordinator_without_workers_is_refused(cluster, cleanup, start_service):
    cleanup.callback(cluster.drop, url := cluster.create(migrated=False, workers=0))
    assert "citus_add_node" in start_service(url).cli("db", "distribute", "--yes").stderr


@pytest.mark.slow
def test_a_database_in_use_is_sharded_whole_and_no_copy_stays_behind(cluster, new_database, start_service, cleanup):
    service = start_service(new_database(migrated=False))
    games = [service, add_game(service, cleanup)]
    for game in games:
        game.post("a", chat(MIRA, "my dog is called Biscuit"), chat(OTTO, "I live by the harbour", 1))
        game.compact()
    before = [(game.journal(), game.participant(MIRA)) for game in games]
    assert "db distribute" in cluster_check(service)["fix"]
    assert service.cli("db", "distribute").returncode == 1  # Not confirmed.
    assert query(service.database_url, SHARDED) == []

    assert service.cli("db", "distribute", "--yes").returncode == 0
    assert [(game.journal(), game.participant(MIRA)) for game in games] == before
    tables = {f"regulars.{name}" for (name,) in service.sql(TABLES) if name not in ON_EVERY_NODE + ON_THE_COORDINATOR}
    sharded = dict(map(tuple, service.sql(SHARDED)))
    assert (set(sharded), len(set(sharded.values()))) == (tables, 1)
    assert service.sql("select pg_relation_size('regulars.entries')")[0][0] == 0
    assert "Workers: 2" in cluster_check(service)["finding"]
    assert "already sharded" in service.cli("db", "distribute").stdout

    service.post("a", chat(MIRA, "my dog is called Pepper", 9))
    service.compact()
    assert "Pepper" in service.participant(MIRA)["notes"]


def test_a_later_migration_shards_its_new_table(cluster, service):
    known = read_migrations()
    sql = """create table regulars.extra (game text collate "C" primary key);
        alter table regulars.npcs add more text default 'a; b';  -- It's one statement; not two.
        create index more on regulars.npcs (more);
        create function regulars.one() returns int language plpgsql as $$ begin return 1; end $$;  -- The end."""
    service.call(lambda runtime: migrate(runtime.database, [*known, Migration(known[-1].version + 1, "extra", sql)]))
    sharded = dict(map(tuple, service.sql(SHARDED)))
    assert sharded["regulars.extra"] == sharded["regulars.entries"]


def node_of_the_game(url):
    statement = "select shardid, nodename, nodeport from pg_dist_shard_placement where shardid = "
    return tuple(query(url, statement + "get_shard_id_for_distribution_column('regulars.entries', 'default')")[0])


def add_a_worker_and_rebalance(url, worker):
    query(url, "select citus_add_node($1, $2)", *worker)
    query(url, "select rebalance_table_shards(rebalance_strategy => 'by_shard_count')")
    assert query(url, "select from pg_dist_shard_placement where (nodename, nodeport) = ($1, $2)", *worker)
    shard, *node = node_of_the_game(url)
    if tuple(node) != worker:  # The game under load must be one that moves.
        query(url, "select citus_move_shard_placement($1, $2::text, $3::int, $4::text, $5::int)", shard, *node, *worker)
    assert node_of_the_game(url)[1:] == worker


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_nothing_is_lost_through_crashes_an_erasure_and_a_rebalance_under_load(cluster, cleanup, tmp_path):
    cleanup.callback(cluster.drop, url := cluster.create(migrated=False, workers=len(cluster.workers) - 1))
    assert run_command(tmp_path, "db", "distribute", "--yes", REGULARS_DATABASE_URL=url).returncode == 0
    running = Cluster(cleanup, tmp_path, url)
    servers, admin = [GameServer(number, 0, running) for number in range(6)], running.services[1]
    visit(admin, "tavern", "brom")

    def more_events():
        before = sum(server.events for server in servers)
        eventually(lambda: sum(server.events for server in servers) > before + 200, 120)

    with playing(servers):
        for process in (running.services[0], running.workers[0]):
            more_events()
            running.kill_and_restart(process)
        add_a_worker_and_rebalance(url, cluster.workers[-1])
        more_events()
        erase(admin)
        more_events()
    audit(running, servers, url)
    assert traces(SimpleNamespace(sql=partial(query, url)), *OF_QUILL) == []
    assert "pike" in admin.lines("brom")[0]["text"]
