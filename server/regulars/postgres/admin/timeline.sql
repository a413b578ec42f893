-- Lines and other entries have an index each, so a page is read from both and merged.

-- name: up_to
-- The last entries up to a position, newest first.
select * from (
    (select * from regulars.entries
     where game = $1 and npc = $2 and server = $3 and audience is not null and turn <= $4 and (turn, ref) <= ($4, $5)
     order by turn desc limit $6)
    union all
    (select * from regulars.entries
     where game = $1 and npc = $2 and server = $3 and audience is null and (turn, ref) <= ($4, $5)
     order by turn desc, ref desc limit $6)
) both_kinds
order by turn desc, ref desc limit $6;

-- name: after
-- The entries just after a position, oldest first.
select * from (
    (select * from regulars.entries
     where game = $1 and npc = $2 and server = $3 and audience is not null and turn >= $4 and (turn, ref) > ($4, $5)
     order by turn limit $6)
    union all
    (select * from regulars.entries
     where game = $1 and npc = $2 and server = $3 and audience is null and (turn, ref) > ($4, $5)
     order by turn, ref limit $6)
) both_kinds
order by turn, ref limit $6;

-- name: nearest_line
-- Times have no index. So the group is chosen by its first and last line, and only that group is scanned.
with chosen as (
    select g.server from regulars.groups g,
    lateral (
        select at from regulars.entries where game = $1 and npc = $2 and server = g.server and audience is not null
        order by turn limit 1
    ) first_line,
    lateral (
        select at from regulars.entries where game = $1 and npc = $2 and server = g.server and audience is not null
        order by turn desc limit 1
    ) last_line
    where g.game = $1 and g.npc = $2
    -- The time is typed to the minute, so a group that began within that minute was there.
    order by greatest(first_line.at - 60 - $3, $3 - last_line.at, 0), g.server is distinct from $4, g.server limit 1
)
select e.* from chosen, lateral (
    select server, turn, at from regulars.entries
    where game = $1 and npc = $2 and server = chosen.server and audience is not null
    order by at not between $3 and $3 + 60, abs(at - $3), turn limit 1
) e;

-- name: runs
select id, report from regulars.runs where game = $1 and npc = $2 and id = any($3::bigint[]) order by id;

-- name: notes_of_runs
select n.* from unnest($3::bigint[]) wanted (run), lateral (
    select * from regulars.notes where game = $1 and npc = $2 and run = wanted.run order by run, id limit $4
) n;
