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

-- name: existing_lines
select ref from regulars.entries where game = $1 and npc = $2 and ref = any($3::bigint[]);
