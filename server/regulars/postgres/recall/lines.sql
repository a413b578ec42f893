-- name: latest
-- A group's newest lines after a turn, newest first.
select {columns} from regulars.entries e
where game = $1 and npc = $2 and server = $3 and audience is not null and turn > $4 and not {awaits_purge}
order by turn desc limit $5;

-- name: at
select {columns} from unnest($3::text[], $4::int[]) wanted (server, turn), lateral (
    select * from regulars.entries
    where game = $1 and npc = $2 and server = wanted.server and audience is not null and turn = wanted.turn limit 1
) e
where not {awaits_purge};

-- name: columns
-- A line is outdated if a note that cites it was superseded by one that does not. A private note never outdates a
-- public line, or others could tell that something was whispered.
e.ref, e.server, e.turn, e.scene, e.at, e.type, e.participant, e.audience, e.private_to, e.body, e.run,
{screening},
e.run is not null and exists (
    select from regulars.notes old
    where old.game = $1 and old.npc = $2 and old.run = e.run and old.ended = 'superseded'
      and old.kind not in ('scene', 'summary') and e.ref = any(old.sources)
      and not exists (
          select from regulars.notes new where new.game = $1 and new.npc = $2 and new.id = old.superseded_by
            and (e.ref = any(new.sources) or (e.private_to is null and new.hearings @? '$[*][1] ? (@ != null)'))
      )
    offset 0
) as outdated;
