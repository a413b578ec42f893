-- name: local
select relname::text, coalesce(pg_total_relation_size(oid), 0) from pg_class
where relnamespace = to_regnamespace('regulars') and relkind = 'r';

-- name: has_citus
select exists (select from pg_extension where extname = 'citus');

-- name: sharded
select c.relname::text, coalesce(sum(s.shard_size), 0)::bigint
from citus_shards s join pg_class c on c.oid = s.table_name
where c.relnamespace = to_regnamespace('regulars')
group by 1;
