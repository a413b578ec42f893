-- name: progress
select coalesce(rebuild_after, 0),
       coalesce(rebuild_until, (select max(ref) from regulars.entries where game = $1 and npc = $2), 0)
from regulars.npcs where game = $1 and npc = $2;

-- name: set_progress
update regulars.npcs set rebuild_after = $3, rebuild_until = $4 where game = $1 and npc = $2;

-- name: compacted_lines
select ref, run from regulars.entries
where game = $1 and npc = $2 and ref > $3 and ref <= $4 and run is not null order by ref limit $5;

-- name: count_lines
select count(*) from regulars.entries where game = $1 and npc = $2 and ref > $3 and ref <= $4 and run is not null;

-- name: last_run
select coalesce(max(id), 0) from regulars.runs where game = $1 and npc = $2;

-- name: made_after
select coalesce(sum((report ->> 'notes_added')::int) filter (where report ->> 'kind' = 'compaction'), 0),
       coalesce(sum((report ->> 'tokens')::int), 0)
from regulars.runs where game = $1 and npc = $2 and id > $3;

-- name: existing_lines
select ref from regulars.entries where game = $1 and npc = $2 and ref = any($3::bigint[]);
