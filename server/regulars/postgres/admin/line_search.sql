-- name: scan_limit
-- The entry at which one request stops reading.
select ref, at from regulars.entries where game = $1 and npc = $2 and ref < $3 order by ref desc offset $4 limit 1;

-- name: of_anyone
select * from (
    select * from regulars.entries where game = $1 and npc = $2 and ref < $3 order by ref desc limit $7::int + 1
) scanned
where audience is not null and ($6::text is null or participant = $6) and body ->> 'text' ~ all($4::text[])
order by ref desc limit $5;

-- name: of_player
-- Their stays lead to their lines, and the NPC's answers to them, without a scan of the journal.
select distinct on (e.ref) e.*
from regulars.stays s, lateral (
    select * from regulars.entries
    where game = $1 and npc = $2 and server = s.server and audience is not null
      and turn between s.first_turn and coalesce(s.last_turn, 2147483647)
      and ref < $3 and body ->> 'text' ~ all($4::text[])
      and (participant = $6 or body -> 'with' @> jsonb_build_array(jsonb_build_object('id', $6::text))
           or (participant = 'npc:' || $2 and $6 in (body ->> 'to', private_to)))
    order by turn desc limit $5
) e
where s.game = $1 and s.npc = $2 and s.participant = $6
order by e.ref desc limit $5;
