-- name: servers
-- Every event raises its server's `last_at`, so this finds all that is affected.
select game, server from regulars.servers where last_at > extract(epoch from now())::float8 + $1 limit $2;

-- name: lock_server
select last_at, closed_at, quits, extract(epoch from heard)::float8 as heard, extract(epoch from now())::float8 as now
from regulars.servers where game = $1 and server = $2 for update;

-- name: groups
select npc, state from regulars.groups where game = $1 and server = $2 order by npc;

-- name: entries_ahead
select ref, turn, at, extract(epoch from received)::float8 as received, participant, body -> 'participants' as joined
from (
    select * from regulars.entries where game = $1 and npc = $2 and server = $3 and audience is not null
    union all
    select * from regulars.entries where game = $1 and npc = $2 and server = $3 and audience is null
) e
where at > extract(epoch from received)::float8 + $4
order by ref;

-- name: set_entry
update regulars.entries set at = $4 where game = $1 and npc = $2 and ref = $3;

-- name: stays_ahead
select participant, first_turn, at from regulars.stays where game = $1 and npc = $2 and server = $3 and at > $4;

-- name: set_stay
update regulars.stays set at = $6 where game = $1 and npc = $2 and server = $3 and participant = $4 and first_turn = $5;

-- name: people_ahead
select participant, first_met, last_seen, greeted_at, entered_at from regulars.people
where game = $1 and npc = $2 and participant = any($3::text[]) and last_seen > $4
order by participant for no key update;

-- name: set_person
update regulars.people set first_met = $4, last_seen = $5, greeted_at = $6, entered_at = $7
where game = $1 and npc = $2 and participant = $3;

-- name: set_group
update regulars.groups set state = $4, changed = now() where game = $1 and npc = $2 and server = $3;

-- name: set_server
update regulars.servers set version = version + 1, last_at = $3, closed_at = $4, quits = $5 where game = $1 and server = $2;

-- name: notes_ahead
-- With the time that each should have: that of its newest line, or else when it was made.
select n.id, coalesce(
    (select max(least(e.at, extract(epoch from e.received)::float8)) from regulars.entries e
     where e.game = $1 and e.npc = $2 and e.ref = any(n.sources)),
    extract(epoch from n.created)::float8
)
from regulars.notes n
where n.game = $1 and n.npc = $2 and n.at > extract(epoch from n.created)::float8 + $3;

-- name: set_note
update regulars.notes set at = $4 where game = $1 and npc = $2 and id = $3;
