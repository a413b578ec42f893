-- The pieces of the statement that saves batches. rows.py joins those that have rows to write.

-- name: servers
-- Comes first, as `saved`: the servers whose version has not moved since they were loaded. Each row's version is the
-- loaded one XOR $3, so XOR $3 again gives the version that must still be stored. $4 is the longest wait for a lock.
insert into regulars.servers as s (game, server, version, heard, alive, last_at, closed_at, quits)
select $1, server, version, now(), alive, last_at, closed_at, quits
from set_config('lock_timeout', coalesce($4, current_setting('lock_timeout')), true), 
     jsonb_populate_recordset(null::regulars.server_row, $2)
on conflict (game, server) do update
set version = excluded.version, heard = excluded.heard, alive = excluded.alive, last_at = excluded.last_at,
    closed_at = excluded.closed_at, quits = excluded.quits
where s.version = excluded.version # $3::bigint
returning server;

-- name: assumed_server
-- In place of the above, for one batch that was not loaded. It is saved only if loading would have changed nothing: the
-- NPCs $6 have the settings $7, no erasure came after its oldest event at $8, and it has no concerns to be told of.
-- It is not used on Citus.
update regulars.servers b
set version = r.version, heard = now(), alive = r.alive, last_at = r.last_at
from jsonb_populate_record(null::regulars.server_row, $2::jsonb -> 0) r
where b.game = $1 and b.server = $5 and b.version = r.version # $3::bigint
  and $7::text[] = array(
      select {settings}::text from unnest($6::text[]) wanted (npc),
      lateral (select * from regulars.npcs where game = $1 and npc = wanted.npc limit 1) n,
      lateral (select * from regulars.games where game = $1 limit 1) m
  )
  and not exists (select from regulars.erasures where game = $1 and erased > to_timestamp($8))
  and not {has_recent_concerns}
  and set_config('lock_timeout', $4, true) is not null
returning b.server;

-- name: rows
-- This replaces the word in braces in the statements below.
(select * from jsonb_populate_recordset(null::{type}, ${number}) where server = any(array(select server from saved)));

-- name: npcs
insert into regulars.npcs (game, npc) select $1, npc from {rows} r on conflict do nothing;

-- name: groups
insert into regulars.groups as g (game, npc, server, state, members, turn, changed, due)
select $1, npc, server, state, members, turn, now(), case when turn > 0 then now() + due_in * interval '1 second' end
from {rows} r
on conflict (game, npc, server) do update
set state = excluded.state, members = excluded.members, turn = excluded.turn, changed = excluded.changed,
    due = case when excluded.turn > g.compacted_turn then least(g.due, excluded.due) else g.due end;

-- name: people
insert into regulars.people as p
    (game, npc, participant, name, appearance, first_met, last_seen, greeted_at, entered_at, visits, interactions, server)
select $1, npc, participant, name, appearance, first_met, last_seen, greeted_at, entered_at, visits, interactions,
       case when entered_at is not null then server end
from {rows} r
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
    interactions = p.interactions + excluded.interactions;

-- name: stays
insert into regulars.stays (game, server, npc, participant, first_turn, last_turn, at)
select $1, server, npc, participant, first_turn, last_turn, at from {rows} r
on conflict (game, npc, participant, server, first_turn) do update set last_turn = excluded.last_turn, chat_is_purged = false;

-- name: entries
insert into regulars.entries (game, server, npc, type, turn, scene, at, participant, audience, private_to, body)
select $1, server, npc, type, turn, scene, at, participant, audience::text[], private_to, body from {rows} r;

-- name: receipts
-- Expiry is rounded to the minute, because an index stores equal values in a third of the room.
insert into regulars.receipts (game, npc, key, turn, arrivals, server, expires)
select $1, npc, key, turn, arrivals, case when arrivals is not null then server end,
       case when for_good then 'infinity' else date_trunc('minute', now()) + interval '25 hours' end
from {rows} r;

-- name: gossip
insert into regulars.gossip as g (game, npc, server, turn, other, at) select $1, npc, server, turn, other, at from {rows} r
on conflict (game, npc, server, turn, other) do update set at = greatest(g.at, excluded.at);

-- name: past_quits
insert into regulars.quits as q (game, server, participant, at) select $1, server, participant, at from {rows} r
on conflict (game, server, participant) do update set at = greatest(q.at, excluded.at);

-- name: shutdowns
delete from regulars.quits where game = $1 and server = any(array(select server from {rows} r));
