-- name: entries
-- The newest entries up to a turn and before a ref, oldest first.
select * from (
    select * from (
        (select * from regulars.entries
         where game = $1 and npc = $2 and server = $3 and audience is not null and turn <= $4 and ref < $5
         order by turn desc limit $6)
        union all
        (select * from regulars.entries
         where game = $1 and npc = $2 and server = $3 and audience is null and (turn, ref) < ($4, $5)
         order by turn desc, ref desc limit $6)
    ) both_kinds
    order by turn desc, ref desc limit $6
) newest order by turn, ref;

-- name: runs
select wanted.id, r.report, array(
    select (id, kind, subject, text, ended) from regulars.notes
    where game = $1 and npc = $2 and run = wanted.id order by run, id limit $4
) as notes
from unnest($3::bigint[]) wanted (id),
lateral (select report from regulars.runs where game = $1 and npc = $2 and id = wanted.id limit 1) r;
