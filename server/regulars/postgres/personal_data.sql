-- name: setting
select coalesce(
    (select settings ->> 'personal_data' from regulars.npcs where game = $1 and npc = $2),
    (select defaults ->> 'personal_data' from regulars.games where game = $1)
);

-- name: lines_between
select wanted.server, e.turn, e.participant, e.text, e.type = 'action'
from unnest($3::text[], $4::int[], $5::int[]) wanted (server, first_turn, last_turn), lateral (
    select turn, participant, body ->> 'text' as text, type from regulars.entries
    where game = $1 and npc = $2 and server = wanted.server and audience is not null
      and turn between wanted.first_turn and wanted.last_turn
    order by turn limit $6
) e;

-- name: lines
select e.* from unnest($3::bigint[]) wanted (ref), lateral (
    select * from regulars.entries where game = $1 and npc = $2 and ref = wanted.ref and audience is not null limit 1
) e;
