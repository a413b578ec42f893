"""What Citus asks of the schema and of the SQL. The last test needs `--postgres` to name a Citus coordinator."""

import datetime
import re
import uuid
from pathlib import Path

import asyncpg
import pytest

import regulars.postgres
from regulars.postgres.cluster import ON_EVERY_NODE, ON_THE_COORDINATOR
from regulars.postgres.migrate import read_migrations
from regulars.postgres.sql import statements

NOT_SHARDED = {*ON_EVERY_NODE, *ON_THE_COORDINATOR}

UNIQUE_KEYS = """
select t.relname::text, i.indexrelid::regclass::text, pg_get_indexdef(i.indexrelid, 1, true)
from pg_class t left join pg_index i on i.indrelid = t.oid and (i.indisunique or i.indisexclusion)
where t.relnamespace = 'regulars'::regnamespace and t.relkind in ('r', 'p')
"""


def test_every_sharded_table_starts_each_unique_key_with_game(service):
    keys = service.sql(UNIQUE_KEYS)
    assert {table for table, *_ in keys} >= NOT_SHARDED | {"entries", "notes"}
    assert [index or table for table, index, first in keys if table not in NOT_SHARDED and first != "game"] == []


def test_no_foreign_key_or_trigger_is_on_a_sharded_table(service):
    ties = service.sql(
        "select t.relname::text from pg_constraint c join pg_class t on t.oid in (c.conrelid, c.confrelid)"
        " where c.contype = 'f' and t.relnamespace = 'regulars'::regnamespace"
        " union select t.relname::text from pg_trigger g join pg_class t on t.oid = g.tgrelid"
        " where not g.tgisinternal and t.relnamespace = 'regulars'::regnamespace"
    )
    assert {"keys"} <= {table for (table,) in ties} <= NOT_SHARDED


def test_no_migration_since_sharding_has_a_command_that_citus_refuses():
    local_only = re.compile(r"enable_ddl_propagation = off.*?enable_ddl_propagation = on", re.S)
    refused = re.compile(r"drop index [\w.]+,|set (?:storage|statistics)|create trigger")
    later = [each for each in read_migrations() if each.version > 17]
    assert [each.name for each in later if refused.search(local_only.sub("", each.sql))] == []


def test_no_update_builds_json_with_a_function_that_is_not_immutable():
    """Citus refuses those in a CASE, or when they are given a column."""
    assignments = re.compile(r"\bupdate (?:regulars\.\w+(?: \w+)?\s+)?set (.*?)(?:\b(?:from|where)\b|$)", re.S)
    found = [(name, each) for name, sql in whole_statements() for each in assignments.findall(sql)]
    assert len(found) > 50
    refused = re.compile(r"\bcase\b.*jsonb_build_|jsonb_build_\w+\((?!'\w+', \$\d+::\w+\))", re.S)
    assert [name for name, each in found if refused.search(each)] == []


@pytest.mark.parametrize(
    ("refused", "example"),
    [
        pytest.param(
            r"^insert into [^(]+\([^)]*\)\s*select\b.*\bfrom unnest\b.*\bdo update\b.*\$\d",
            "insert into t (a) select * from unnest($1) on conflict (a) do update set b = $2",
            id="a parameter after `do update`, when the rows come from arrays",
        ),
        pytest.param(
            r"^insert into regulars.(?:entries|notes|replies|runs) \([^)]*\) select\b.*\bfor (?:key )?(?:share|update)",
            "insert into regulars.replies (a) select a from u for key share",
            id="a row lock in the select of an insert that draws from a sequence",
        ),
        pytest.param(
            r"^update\b.*\bset_config\(.*::(?!text)\w+\[\]",
            "update t set a = b from (select *, set_config('x', 'y', true) from unnest($1::text[], $2::int[]) u) v",
            id="`set_config` in an update from arrays, whose columns Citus then takes for text",
        ),
        pytest.param(
            r"^(?:update|delete)\b.*\(select now\(\)\) at time zone",
            "update t set a = 1 where b > date_part('epoch', (select now()) at time zone 'utc')",
            id="a subquery inside an expression that the coordinator works out",
        ),
    ],
)
def test_no_statement_has_a_form_that_citus_refuses(refused, example):
    assert re.search(refused, example)
    bare = {name: " ".join(re.sub("--.*", "", sql).split()) for name, sql in named_statements()}
    assert [name for name, sql in bare.items() if re.search(refused, sql)] == []


SAMPLES = {
    **dict.fromkeys(("int2", "int4", "int8", "float4", "float8", "numeric"), 1),
    **dict.fromkeys(("text", "varchar", "name"), "default"),
    **{"bool": True, "bytea": b"1", "uuid": uuid.uuid4(), "jsonb": [], "json": "[]", "date": datetime.date.today()},
    "timestamptz": datetime.datetime.now(datetime.UTC),
}

# These come from the made-up arguments, or from a piece of SQL that is not run alone.
NOT_REFUSALS = (asyncpg.DataError, asyncpg.IntegrityConstraintViolationError, asyncpg.UndefinedTableError)


def sample(type):
    return [SAMPLES.get(type.name.removesuffix("[]"))] if type.kind == "array" else SAMPLES.get(type.name)


def named_statements():
    root = Path(regulars.postgres.__file__).parent
    for path in sorted(root.rglob("*.sql")):
        for name, sql in statements(path).items():
            yield f"{path.relative_to(root).as_posix()}: {name}", sql


def whole_statements():
    """Those on the schema's tables, but for templates, their parts and scripts, which other tests reach."""
    for name, sql in named_statements():
        is_whole = re.match(r"(?:--.*\n)*(?:select|insert|update|delete|with|\(select)\b", sql)
        if is_whole and "regulars." in sql and not re.search(r"(?<!')\{\w+\}|;\n", sql):
            yield name, sql


@pytest.mark.slow
def test_citus_accepts_every_statement(databases, service):
    """A test of a feature reaches only some branches. This runs each statement, with made-up arguments."""
    if not databases.workers:
        pytest.skip("needs a Citus cluster")

    async def run_all(runtime):
        refused, ran = {}, 0
        for name, sql in whole_statements():
            async with runtime.database.transaction() as connection:
                trial = connection.transaction()
                await trial.start()
                try:
                    prepared = await connection.prepare(sql)
                    await prepared.fetch(*map(sample, prepared.get_parameters()))
                    ran += 1
                except asyncpg.PostgresError as error:
                    # A worker's error can lose its code.
                    if not isinstance(error, NOT_REFUSALS) and "violates" not in str(error):
                        refused[name] = str(error)
                await trial.rollback()
        return refused, ran

    refused, ran = service.call(run_all)
    assert not refused, "\n".join(f"{name}: {why}" for name, why in refused.items())
    assert ran > 150
