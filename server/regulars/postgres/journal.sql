-- name: latest
-- A group's newest entries that are not archived and wait for no purge, oldest first.
select *, {screening} from (
    select * from (
        (select * from regulars.entries
         where game = $1 and npc = $2 and server = $3 and audience is not null order by turn desc limit $4)
        union all
        (select * from regulars.entries
         where game = $1 and npc = $2 and server = $3 and audience is null order by turn desc, ref desc limit $4)
    ) e
    where not archived and not {awaits_purge}
    order by ref desc limit $4
) e order by ref;

-- name: page
select * from regulars.entries e where game = $1 and npc = $2 and ref > $3 and not {awaits_purge}
order by ref limit $4;

-- name: page_of_participant
-- A participant's lines, joins and leaves, and the NPC's answers to them.
-- `stays` gives the turns at which they were present, which saves a scan.
select distinct on (e.ref) e.*
from regulars.stays s, lateral (
    (select * from regulars.entries
     where game = $1 and npc = $2 and server = s.server and audience is not null
       and turn between s.first_turn and coalesce(s.last_turn, 2147483647)
       and ref > $3 and (participant = $5 or body -> 'with' @> jsonb_build_array(jsonb_build_object('id', $5::text))
                         or (participant = 'npc:' || $2 and $5 in (body ->> 'to', private_to)))
     order by turn limit $4)
    union all
    (select * from regulars.entries
     where game = $1 and npc = $2 and server = s.server and audience is null
       and turn between s.first_turn - 1 and coalesce(s.last_turn, 2147483647)
       and ref > $3 and (participant = $5 or body -> 'participants' ? $5)
     order by turn, ref limit $4)
) e
where s.game = $1 and s.npc = $2 and s.participant = $5
order by e.ref limit $4;
