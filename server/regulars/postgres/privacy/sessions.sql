-- name: npcs_that_forget
-- Each with its memory span, and whether the game's default is session memory.
select n.npc, (m.defaults || n.settings) ->> 'memory_span', m.defaults @> '{"memory_span": "session"}'
from regulars.games m, regulars.npcs n
where m.game = $1 and n.game = $1 and (m.defaults || n.settings) ->> 'memory_span' <> 'lasting';

-- name: npcs_knowing
-- For each of the players $3, those of the NPCs $2 (or with null, of all) that know them, and whether they have talk
-- or notes to forget.
select n.npc, wanted.id, found.has_talk from regulars.npcs n, unnest($3::text[]) wanted (id), lateral (
    select exists (select from regulars.stays where game = $1 and npc = n.npc and participant = wanted.id offset 0)
        or exists (select from regulars.notes where game = $1 and npc = n.npc and subject = wanted.id offset 0) as has_talk
    offset 0
) found
where n.game = $1 and ($2::text[] is null or n.npc = any($2)) and (
    found.has_talk
    or exists (select from regulars.people where game = $1 and npc = n.npc and participant = wanted.id offset 0)
    or exists (select from regulars.records where game = $1 and npc = n.npc and participant = wanted.id offset 0)
);

-- name: players_of_server
-- Those with a stay on the server, found through what it has in the journal, and those whose session was put off.
with waiting as (delete from regulars.sessions_to_end where game = $1 and server = $2 returning participant)
select participant from waiting
union
select seen.id from unnest($3::text[]) n (npc), lateral (
    select unnest(audience || (body ->> 'to') collate "C") as id from regulars.entries
    where game = $1 and npc = n.npc and server = $2 and audience is not null
    union
    select jsonb_array_elements_text(coalesce(body -> 'left_out', '[]')) from regulars.entries
    where game = $1 and npc = n.npc and server = $2 and audience is not null
    union
    select participant from regulars.entries where game = $1 and npc = n.npc and server = $2 and audience is null
    union
    select jsonb_object_keys(state -> 'leavers') from regulars.groups where game = $1 and npc = n.npc and server = $2
) seen
where seen.id not like 'npc:%' and exists (
    select from regulars.stays where game = $1 and npc = n.npc and participant = seen.id and server = $2 offset 0
);

-- name: still_playing
-- Each player with the server of their latest entry, if they have not left it. On the server $2, a late departure
-- may have been ignored.
select wanted.id, s.server
from unnest($3::text[]) wanted (id), lateral (
    select p.server, p.entered_at from regulars.npcs n,
    lateral (select * from regulars.people where game = $1 and npc = n.npc and participant = wanted.id limit 1) p
    where n.game = $1 and p.entered_at is not null
    order by p.entered_at desc, p.server = $2 limit 1
) latest, lateral (select * from regulars.servers where game = $1 and server = latest.server limit 1) s
where (s.alive or s.server = $2) and case
    when s.server = $2 then latest.entered_at > $4 or exists (
        select from regulars.npcs n, lateral (
            select state from regulars.groups where game = $1 and npc = n.npc and server = $2 limit 1
        ) g where n.game = $1 and g.state -> 'members' ? wanted.id
    )
    else latest.entered_at > greatest(s.closed_at, (s.quits ->> wanted.id)::float8)
end;

-- name: put_off
insert into regulars.sessions_to_end (game, participant, server) values ($1, $2, $3) on conflict do nothing;

-- name: ended
delete from regulars.sessions_to_end where game = $1 and participant = $2;

-- name: delete_news
delete from regulars.news where game = $1 and npc = any($2::text[]) and about && $3::text[] collate "C" returning npc;

-- name: close_conversations
-- Letta's history of this server must not greet them if they come back before the purge. A turn under way may end first.
update regulars.letta_conversations set exposure = null, due = greatest(clock.now, busy_until)
from (select now() as now) clock
where game = $1 and npc = $2 and server = $3 and exposure is not null and $4 = any(players);
