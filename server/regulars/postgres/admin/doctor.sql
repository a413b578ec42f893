-- name: server
select current_setting('fsync')::bool as syncs, current_setting('autovacuum')::bool as vacuums,
       current_setting('max_connections')::int as connections;
