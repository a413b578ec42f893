-- Both statements take the batches of several servers of one game. Arrays arrive as literals, hence the casts through text.

-- name: lock_server
-- Version 0 stands for a server that has sent nothing yet.
insert into regulars.servers as s (game, server, version, heard, alive, last_at, closed_at, quits)
values ($1, $2, 0, now(), false, -1, -1, '{}')
on conflict (game, server) do update set version = s.version;

-- name: load
-- A row for each batch. If its server still has the version that the caller knows, the caller lacks only the first
-- few of its groups and people. The lateral lookups end in `limit 1` to keep the planner from joining against an
-- NPC's whole history.
select s.version, s.last_at, s.closed_at, s.quits,
    array(
        select (wanted.npc, n.settings is not null, (m.defaults || coalesce(n.settings, '{}'))::text, g.state, g.turn)
        from (
            select npc collate "C", position <= b.groups_lacking or s.version is distinct from b.version as needed
            from unnest(b.npcs::text[]) with ordinality named (npc, position)
            union all
            select npc, true from regulars.groups
            where b.has_departure and game = $1 and server = b.server and members > 0 and npc <> all(b.npcs::text[])
        ) wanted
        left join lateral (select settings from regulars.npcs where game = $1 and npc = wanted.npc limit 1) n on true
        left join lateral (
            select state, turn from regulars.groups
            where wanted.needed and game = $1 and npc = wanted.npc and server = b.server limit 1
        ) g on true
    ) as groups,
    array(
        select (p.npc, p.participant, p.name, p.first_met, p.last_seen, p.visits, p.interactions, null::text, p.greeted_at)
        from unnest(b.people_npcs::text[], b.people::text[]) with ordinality wanted (npc, participant, position),
        lateral (
            select * from regulars.people where game = $1 and npc = wanted.npc and participant = wanted.participant limit 1
        ) p
        where wanted.position <= b.people_lacking or s.version is distinct from b.version
    ) as people,
    array(
        select (wanted.position, r.turn, r.arrivals)
        from unnest(b.digest_npcs::text[], b.digests::bigint[]) with ordinality wanted (npc, digest, position),
        lateral (
            select turn, arrivals from regulars.receipts
            where game = $1 and npc = wanted.npc and server = b.server and digest = wanted.digest limit 1
        ) r
    ) as receipts,
    b.has_departure and (
        m.defaults @> '{"memory_span": "session"}'
        or exists (select from regulars.npcs where game = $1 and settings @> '{"memory_span": "session"}')
    ) as has_session_memory,
    b.position
from (select defaults from regulars.games where game = $1 limit 1) m,
unnest(
    $2::text[], $3::bigint[], $4::bool[], $5::text[], $6::int[], $7::text[], $8::text[], $9::int[], $10::text[], $11::text[]
) with ordinality b (
    server, version, has_departure, npcs, groups_lacking, people_npcs, people, people_lacking, digest_npcs, digests, position
)
left join lateral (select * from regulars.servers where game = $1 and server = b.server limit 1) s on true;

-- name: save
-- Gives the servers, with a null for each whose version has moved. Every row names its batch by its place in that
-- array, and is written only if the server is there. $3 is the longest wait for a lock.
with guard as (
    insert into regulars.servers as s (game, server, version, heard, alive, last_at, closed_at, quits)
    select $1, server, $4, now(), alive, last_at, closed_at, quits
    from set_config('lock_timeout', coalesce($3, current_setting('lock_timeout')), true), rows from (
        unnest($6::text::text[]), unnest($8::text::bool[]), unnest($9::text::float8[]), unnest($10::text::float8[]),
        jsonb_array_elements($11)
    ) u (server, alive, last_at, closed_at, quits)
    on conflict (game, server) do update
    set version = $4, heard = now(), alive = excluded.alive, last_at = excluded.last_at, closed_at = excluded.closed_at,
        quits = excluded.quits
    where s.version = ($7::text::bigint[])[array_position($6::text::text[], s.server)]
    returning server
), saved as materialized (
    select array(select case when server in (select server from guard) then server end from unnest($6::text::text[]) server)
        as servers
), npcs as (
    insert into regulars.npcs (game, npc)
    select $1, npc from saved, unnest($5::text::text[]) npc
    on conflict do nothing
), groups as (
    insert into regulars.groups as g (game, npc, server, state, members, turn, due)
    select $1, npc, servers[batch], state, members, turn, case when turn > 0 then now() + due_in * interval '1 second' end
    from saved, rows from (
        unnest($12::text::int[]), unnest($13::text::text[]), unnest($14::text::int[]), unnest($15::text::int[]),
        unnest($16::text::float8[]), jsonb_array_elements($17)
    ) u (batch, npc, members, turn, due_in, state)
    where servers[batch] is not null
    on conflict (game, npc, server) do update
    set state = excluded.state, members = excluded.members, turn = excluded.turn, changed = now(),
        due = case when excluded.turn > g.compacted_turn then least(g.due, excluded.due) else g.due end
), people as (
    insert into regulars.people as p
        (game, npc, participant, name, appearance, first_met, last_seen, greeted_at, entered_at, visits, interactions, server)
    select $1, npc, participant, labels ->> 0, labels ->> 1, first_met, last_seen, greeted_at, entered_at, visits, interactions,
           case when entered_at is not null then servers[batch] end
    from saved, rows from (
        unnest($18::text::text[]), unnest($19::text::text[]), unnest($20::text::int[]), unnest($21::text::float8[]),
        unnest($22::text::float8[]), unnest($23::text::float8[]), unnest($24::text::float8[]), unnest($25::text::int[]),
        unnest($26::text::int[]), jsonb_array_elements($27)
    ) u (npc, participant, batch, first_met, last_seen, greeted_at, entered_at, visits, interactions, labels)
    where servers[batch] is not null
    on conflict (game, npc, participant) do update
    set name = case when excluded.last_seen >= p.last_seen then excluded.name else p.name end,
        appearance = case when excluded.last_seen >= p.last_seen then coalesce(excluded.appearance, p.appearance)
                          else coalesce(p.appearance, excluded.appearance) end,
        first_met = least(p.first_met, excluded.first_met),
        last_seen = greatest(p.last_seen, excluded.last_seen),
        greeted_at = greatest(p.greeted_at, excluded.greeted_at),
        server = case when excluded.entered_at >= coalesce(p.entered_at, 0) then excluded.server else p.server end,
        entered_at = greatest(p.entered_at, excluded.entered_at),
        visits = p.visits + excluded.visits,
        interactions = p.interactions + excluded.interactions
), stays as (
    insert into regulars.stays (game, server, npc, participant, first_turn, last_turn, at)
    select $1, servers[batch], npc, participant, first_turn, last_turn, at
    from saved, unnest(
        $28::text::int[], $29::text::text[], $30::text::text[], $31::text::int[], $32::text::int[], $33::text::float8[]
    ) u (batch, npc, participant, first_turn, last_turn, at)
    where servers[batch] is not null
    on conflict (game, npc, participant, server, first_turn) do update set last_turn = excluded.last_turn
), entries as (
    insert into regulars.entries (game, server, npc, type, turn, scene, at, participant, audience, private_to, body)
    select $1, servers[batch], npc, type, turn, scene, at, participant, cast(audience as text[]), private_to, body
    from saved, rows from (
        unnest($34::text::int[]), unnest($35::text::text[]), unnest($36::text::text[]), unnest($37::text::int[]),
        unnest($38::text::int[]), unnest($39::text::float8[]), unnest($40::text::text[]), unnest($41::text::text[]),
        unnest($42::text::text[]), jsonb_array_elements($43)
    ) u (batch, npc, type, turn, scene, at, participant, audience, private_to, body)
    where servers[batch] is not null
), receipts as (
    insert into regulars.receipts (game, server, expires, npc, digest, turn, arrivals)
    select $1, servers[batch], case when $2 then 'infinity' else now() + interval '25 hours' end, npc, digest, turn,
           nullif(arrivals, '[]')
    from saved, rows from (
        unnest($44::text::int[]), unnest($45::text::text[]), unnest($46::text::bigint[]), unnest($47::text::int[]),
        jsonb_array_elements($48)
    ) u (batch, npc, digest, turn, arrivals)
    where servers[batch] is not null
)
select servers from saved;
