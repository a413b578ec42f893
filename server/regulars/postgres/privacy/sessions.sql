-- name: hold_npcs
-- Those with session memory that the batch names or that know one who quits; for a shutdown ($5), all of them.
select n.npc from regulars.games m join regulars.npcs n on n.game = $1
where m.game = $1 and (m.defaults || n.settings) @> '{"memory_span": "session"}' and (
    n.npc = any($3::text[]) or $5
    or exists (select from regulars.stays where game = $1 and npc = n.npc and participant = any($4::text[]) offset 0)
    or exists (
        select from regulars.groups where game = $1 and npc = n.npc and server = $2 and state -> 'leavers' ?| $4 offset 0
    )
)
order by n.npc for no key update of n;

-- name: npcs_knowing
select n.npc from regulars.games m join regulars.npcs n on n.game = $1
where m.game = $1 and (m.defaults || n.settings) @> '{"memory_span": "session"}' and (
    exists (select from regulars.stays where game = $1 and npc = n.npc and participant = $3 offset 0)
    or exists (select from regulars.groups where game = $1 and npc = n.npc and server = $2 and state -> 'leavers' ? $3 offset 0)
)
order by n.npc;

-- name: players_of_server
with waiting as (delete from regulars.sessions_to_end where game = $1 and server = $2 returning participant)
select participant from waiting
union
select s.participant
from regulars.games m
join regulars.npcs n on n.game = $1 and (m.defaults || n.settings) @> '{"memory_span": "session"}'
join regulars.groups g on g.game = $1 and g.npc = n.npc and g.server = $2, lateral (
    select participant from regulars.stays where game = $1 and npc = n.npc and server = $2
    union
    select jsonb_object_keys(g.state -> 'leavers')
) s
where m.game = $1 and s.participant not like 'npc:%'
order by participant;

-- name: playing_on
-- The server of the player's latest entry, if they have not left it. On this one, a late departure may have been ignored.
select s.server
from (
    select p.server, p.entered_at from regulars.npcs n,
    lateral (select * from regulars.people where game = $1 and npc = n.npc and participant = $3 limit 1) p
    where n.game = $1 and p.entered_at is not null
    order by p.entered_at desc, p.server = $2 limit 1
) latest
join regulars.servers s on s.game = $1 and s.server = latest.server
where s.alive and case
    when s.server = $2 then latest.entered_at > $4 or exists (
        select from regulars.groups where server = $2 and game = $1 and state -> 'members' ? $3
    )
    else latest.entered_at > greatest(s.closed_at, (s.quits ->> $3)::float8)
end;

-- name: put_off
insert into regulars.sessions_to_end (game, server, participant) values ($1, $2, $3) on conflict do nothing;

-- name: ended
delete from regulars.sessions_to_end where game = $1 and participant = $2;

-- name: clear_quits
-- Once a server has closed, its own time tells a late event.
update regulars.servers set quits = '{}' where game = $1 and server = $2 and not alive;
