"""PostgreSQL passes over a field that a composite type lacks, so each row must match its type."""

from regulars.postgres.ingest.batches import BatchLookup
from regulars.postgres.ingest.rows import ROW_KINDS, ServerRow

FIELDS = """
select attname::text from pg_attribute
where attrelid = (select typrelid from pg_type where oid = $1::text::regtype) and not attisdropped order by attnum
"""


def test_each_row_has_the_fields_of_its_type_in_order(service):
    rows = {"regulars.server_row": ServerRow, "regulars.batch_lookup": BatchLookup}
    for type, row in (rows | {part.sql_type: part.row for part in ROW_KINDS}).items():
        assert tuple(name for (name,) in service.sql(FIELDS, type)) == tuple(row.__annotations__)
