"""What Citus asks of a table that it shards. Citus itself is not run here."""

# Tables that do not grow with what is said. They would not be sharded.
SMALL = {"games", "keys", "migrations", "uptime", "counters", "processes", "reply_budgets", "letta_links"}
SMALL |= {"servers", "sessions_to_end", "erasures", "erasure_notices", "game_lore"}

UNIQUE_KEYS = """
select t.relname::text, i.indexrelid::regclass::text,
       array(select pg_get_indexdef(i.indexrelid, place, true) from generate_series(1, 2) place)
from pg_class t left join pg_index i on i.indrelid = t.oid and (i.indisunique or i.indisexclusion)
where t.relnamespace = 'regulars'::regnamespace and t.relkind in ('r', 'p')
"""


def test_every_large_table_starts_each_unique_key_with_game_and_npc(service):
    keys = service.sql(UNIQUE_KEYS)
    assert {table for table, *_ in keys} >= SMALL | {"entries", "notes"}
    assert [index or table for table, index, columns in keys if table not in SMALL and columns != ["game", "npc"]] == []


def test_no_foreign_key_ties_a_large_table_to_another_shard(service):
    ties = service.sql(
        "select t.relname::text from pg_constraint c join pg_class t on t.oid in (c.conrelid, c.confrelid)"
        " where c.contype = 'f' and t.relnamespace = 'regulars'::regnamespace"
    )
    assert {"keys"} <= {table for (table,) in ties} <= SMALL
