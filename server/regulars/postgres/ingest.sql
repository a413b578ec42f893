-- Arrays arrive as literals, hence the casts through text.

-- name: lock_server
-- Version 0 stands for a server that has sent nothing yet.
insert into regulars.servers as s (game, server, version, heard, alive, last_at, closed_at, quits)
values ($1, $2, 0, now(), false, -1, -1, '{}')
on conflict (game, server) do update set version = s.version;

-- name: load
-- If the server still has version $9, the caller lacks only the first $10 groups and the first $11 people.
-- The lateral lookups end in `limit 1` to keep the planner from joining against an NPC's whole history.
select s.version, s.last_at, s.closed_at, s.quits,
    array(
        select (wanted.npc, n.settings is not null, (m.defaults || coalesce(n.settings, '{}'))::text, g.state, g.turn)
        from (
            select npc collate "C", position <= $10 or s.version is distinct from $9 as needed
            from unnest($3::text::text[]) with ordinality named (npc, position)
            union all
            select npc, true from regulars.groups
            where $4 and game = $1 and server = $2 and members > 0 and npc <> all($3::text::text[])
        ) wanted
        left join lateral (select settings from regulars.npcs where game = $1 and npc = wanted.npc limit 1) n on true
        left join lateral (
            select state, turn from regulars.groups
            where wanted.needed and game = $1 and npc = wanted.npc and server = $2 limit 1
        ) g on true
    ) as groups,
    array(
        select (p.npc, p.participant, p.name, p.first_met, p.last_seen, p.visits, p.interactions, null::text, p.greeted_at)
        from unnest($5::text::text[], $6::text::text[]) with ordinality wanted (npc, participant, position),
        lateral (
            select * from regulars.people where game = $1 and npc = wanted.npc and participant = wanted.participant limit 1
        ) p
        where wanted.position <= $11 or s.version is distinct from $9
    ) as people,
    array(
        select (wanted.position, r.turn, r.arrivals)
        from unnest($7::text::text[], $8::text::bigint[]) with ordinality wanted (npc, digest, position),
        lateral (
            select turn, arrivals from regulars.receipts
            where game = $1 and npc = wanted.npc and server = $2 and digest = wanted.digest limit 1
        ) r
    ) as receipts,
    $4 and (
        m.defaults @> '{"memory_span": "session"}'
        or exists (select from regulars.npcs where game = $1 and settings @> '{"memory_span": "session"}')
    ) as has_session_memory
from regulars.games m
left join regulars.servers s on s.game = $1 and s.server = $2
where m.game = $1;

-- name: save
-- Every part draws its rows through `guard`, which has none if the server's version has moved.
with guard as (
    insert into regulars.servers as s (game, server, version, heard, alive, last_at, closed_at, quits)
    values ($1, $2, $42, now(), $4, $5, $6, $7)
    on conflict (game, server) do update
    set version = $42, heard = now(), alive = $4, last_at = $5, closed_at = $6, quits = $7
    where s.version = $3
    returning 1
), npcs as (
    insert into regulars.npcs (game, npc)
    select $1, npc from guard, unnest($9::text::text[]) npc
    on conflict do nothing
), groups as (
    insert into regulars.groups as g (game, npc, server, state, members, turn, due)
    select $1, npc, $2, state, members, turn, case when turn > 0 then now() + due_in * interval '1 second' end
    from guard, rows from (
        unnest($10::text::text[]), unnest($11::text::int[]), unnest($12::text::int[]), unnest($13::text::float8[]),
        jsonb_array_elements($14)
    ) u (npc, members, turn, due_in, state)
    on conflict (game, npc, server) do update
    set state = excluded.state, members = excluded.members, turn = excluded.turn, changed = now(),
        due = case when excluded.turn > g.compacted_turn then least(g.due, excluded.due) else g.due end
), people as (
    insert into regulars.people as p
        (game, npc, participant, name, appearance, first_met, last_seen, greeted_at, entered_at, visits, interactions, server)
    select $1, npc, participant, labels ->> 0, labels ->> 1, first_met, last_seen, greeted_at, entered_at, visits, interactions,
           case when entered_at is not null then $2 end
    from guard, rows from (
        unnest($15::text::text[]), unnest($16::text::text[]), unnest($17::text::float8[]), unnest($18::text::float8[]),
        unnest($19::text::float8[]), unnest($20::text::float8[]), unnest($21::text::int[]), unnest($22::text::int[]),
        jsonb_array_elements($23)
    ) u (npc, participant, first_met, last_seen, greeted_at, entered_at, visits, interactions, labels)
    on conflict (game, npc, participant) do update
    set name = case when excluded.last_seen >= p.last_seen then excluded.name else p.name end,
        appearance = case when excluded.last_seen >= p.last_seen then coalesce(excluded.appearance, p.appearance)
                          else coalesce(p.appearance, excluded.appearance) end,
        first_met = least(p.first_met, excluded.first_met),
        last_seen = greatest(p.last_seen, excluded.last_seen),
        greeted_at = greatest(p.greeted_at, excluded.greeted_at),
        server = case when excluded.entered_at >= coalesce(p.entered_at, 0) then $2 else p.server end,
        entered_at = greatest(p.entered_at, excluded.entered_at),
        visits = p.visits + excluded.visits,
        interactions = p.interactions + excluded.interactions
), stays as (
    insert into regulars.stays (game, server, npc, participant, first_turn, last_turn, at)
    select $1, $2, u.*
    from guard, unnest($24::text::text[], $25::text::text[], $26::text::int[], $27::text::int[], $28::text::float8[]) u
    on conflict (game, npc, participant, server, first_turn) do update set last_turn = excluded.last_turn
), entries as (
    insert into regulars.entries (game, server, npc, type, turn, scene, at, participant, audience, private_to, body)
    select $1, $2, npc, type, turn, scene, at, participant, cast(audience as text[]), private_to, body
    from guard, rows from (
        unnest($29::text::text[]), unnest($30::text::text[]), unnest($31::text::int[]), unnest($32::text::int[]),
        unnest($33::text::float8[]), unnest($34::text::text[]), unnest($35::text::text[]), unnest($36::text::text[]),
        jsonb_array_elements($37)
    ) u (npc, type, turn, scene, at, participant, audience, private_to, body)
), receipts as (
    insert into regulars.receipts (game, server, expires, npc, digest, turn, arrivals)
    select $1, $2, case when $8 then 'infinity' else now() + interval '25 hours' end, npc, digest, turn, nullif(arrivals, '[]')
    from guard, rows from (
        unnest($38::text::text[]), unnest($39::text::bigint[]), unnest($40::text::int[]), jsonb_array_elements($41)
    ) u (npc, digest, turn, arrivals)
)
select exists (select from guard);
