-- name: lock_schema
-- Held to the end of the transaction, so it works through a pooler. The number spells "regulars".
select pg_advisory_xact_lock(x'726567756c617273'::bigint);

-- name: create_ledger
-- `if not exists` would still ask for the right to create a schema, which the owner of one may lack.
do $$ begin
    if to_regnamespace('regulars') is null then create schema regulars; end if;
end $$;
create table if not exists regulars.migrations (
    version  integer primary key,
    name     text not null,
    checksum text not null,
    applied  timestamptz not null default now()
);

-- name: has_ledger
select exists (select from pg_tables where schemaname = 'regulars' and tablename = 'migrations');

-- name: applied
select version, checksum from regulars.migrations order by version;

-- name: record
insert into regulars.migrations (version, name, checksum) values ($1, $2, $3);
