-- Claims and runs do not wait for the disk: if one is lost in a crash, its lines are simply pending again.

-- name: due
-- Lists the due groups of all games. It locks none, since Citus takes row locks only within one game.
select game, npc, server from regulars.groups where coalesce(held_until, due) <= now()
order by coalesce(held_until, due) limit $1;

-- name: claim_due
-- Leases those of the groups that are still due. `due` is cleared, so that it is set again only by events during the
-- run.
-- The test of time is a subtraction so that the planner looks each group up by its key.
update regulars.groups g set lease = $2, held_until = now() + $3 * interval '1 second', due = null
from (
    select found.*, set_config('synchronous_commit', 'off', true)
    from unnest($4::text[], $5::text[]) wanted (npc, server), lateral (
        select npc, server, extract(epoch from now() - failing_since)::float8 as failing_s from regulars.groups
        where game = $1 and npc = wanted.npc and server = wanted.server and now() - coalesce(held_until, due) >= '0'
        limit 1 for update skip locked
    ) found
) free
where g.game = $1 and g.npc = free.npc and g.server = free.server
returning g.npc, g.server, g.failures, free.failing_s, g.turn - g.compacted_turn;

-- name: claim
-- For compacting by hand: the group need not be due, and a backoff is ignored.
update regulars.groups set lease = $2, held_until = now() + $3 * interval '1 second', due = null
from (select now() as now) clock
where game = $1 and npc = $4 and server = $5 and (lease is null or held_until <= clock.now)
returning npc, server, failures, extract(epoch from clock.now - failing_since)::float8, turn - compacted_turn;

-- name: behind
select server, turn, compacted_turn from regulars.groups
where game = $1 and npc = $2 and is_open and turn > compacted_turn order by changed;

-- name: pending
-- One statement, so that the epoch, the turn and the lines are of one moment. No lines gives one row of nulls.
-- The last $5 compacted lines come too.
select g.npc, g.server as group_server, g.turn as group_turn, g.compacted_turn, g.epoch, g.redo_turn,
       {settings}::text as settings, e.*,
       {screening}
from regulars.groups g
join regulars.npcs n on n.game = $1 and n.npc = $2
join regulars.games m on m.game = $1
left join lateral (
    select server, ref, turn, scene, at, type, participant, audience, private_to, body, run from regulars.entries
    where game = $1 and npc = $2 and server = $3 and audience is not null
      and turn > g.compacted_turn - $5 and (run is null) = (turn > g.compacted_turn)
    order by turn limit $4 + $5::int
) e on true
where g.game = $1 and g.npc = $2 and g.server = $3
order by e.turn;

-- name: pass_over
-- Marks a withheld line as compacted, so that it can be archived. No real run has the id 0.
update regulars.entries set run = 0
where game = $1 and npc = $2 and ref = $3 and run is null and body ? 'withheld';

-- name: names
select p.npc, p.participant, p.name from unnest($2::text[], $3::text[]) wanted (npc, id),
lateral (select * from regulars.people where game = $1 and npc = wanted.npc and participant = wanted.id limit 1) p;

-- name: finish
-- The group's row is locked last, so ingest waits for nothing but the commit. Gives the number of lines marked,
-- which is 0 if the lease has run out. A new epoch may mean that earlier lines are pending again.
with released as (
    update regulars.groups
    set lease = null, held_until = null, changed = clock.now,
        compacted_turn = case when epoch = $10 then $5 else compacted_turn end,
        due = case when $6 or epoch <> $10 then clock.now when turn > $5 then due end,
        failures = case when $7 then failures else 0 end, failing_since = case when $7 then failing_since end
    from (select statement_timestamp() as now) clock
    where game = $1 and npc = $2 and server = $3 and lease = $4 and held_until > clock.now
    returning 1
), marked as (
    update regulars.entries set run = $8
    where game = $1 and npc = $2 and server = $3 and audience is not null and run is null
      and turn between ($9::int[])[1] and $9[cardinality($9)] and turn = any($9) and exists (select from released)
    returning 1
)
select count(*) from marked;

-- name: touch_elsewhere
-- Marks the groups where a run's players are now, if they have moved to another server, so that Letta is refreshed.
update regulars.groups g set changed = now()
from (
    select found.* from unnest($2::text[], $3::text[], $4::text[]) wanted (npc, server, id), lateral (
        select server from regulars.people where game = $1 and npc = wanted.npc and participant = wanted.id limit 1
    ) p, lateral (
        select npc, server from regulars.groups
        where game = $1 and npc = wanted.npc and server = p.server and p.server <> wanted.server
        limit 1 for update skip locked
    ) found
) free
where g.game = $1 and g.npc = free.npc and g.server = free.server;

-- name: release_idle
-- Releases a group that had nothing to compact. `compacted_turn` moves only if no line became pending meanwhile.
update regulars.groups
set lease = null, held_until = null, failures = 0, failing_since = null,
    compacted_turn = coalesce(case when epoch = $6 then $5::int end, compacted_turn)
where game = $1 and npc = $2 and server = $3 and lease = $4;

-- name: release_until
-- Unlike a retry's wait, this one is cut short by any event that makes the group due.
update regulars.groups
set lease = null, held_until = null, due = least(due, clock.later)
from (select now() + $5 * interval '1 second' as later) clock
where game = $1 and npc = $2 and server = $3 and lease = $4;

-- name: now_and_received
select extract(epoch from now())::float8, extract(epoch from received)::float8
from regulars.entries where game = $1 and npc = $2 and ref = $3;

-- name: release_for_retry
update regulars.groups
set lease = null, held_until = now() + $5 * interval '1 second', due = clock.now, failures = failures + $6::bool::int,
    failing_since = case when $6 then coalesce(failing_since, clock.now) else failing_since end
from (select now() as now) clock
where game = $1 and npc = $2 and server = $3 and lease = $4;

-- name: spent_today
select coalesce(sum(tokens), 0)::bigint from regulars.summarizer_spending
where day = (now() at time zone 'utc')::date and game = $1;

-- name: spend
insert into regulars.summarizer_spending as s values ($1, $2, (now() at time zone 'utc')::date, $3)
on conflict (game, npc, day) do update set tokens = s.tokens + excluded.tokens;

-- name: discard
insert into regulars.summarizer_spending as s (game, npc, day, tokens, discarded_runs, discarded_tokens)
values ($1, $2, (now() at time zone 'utc')::date, 0, 1, $3)
on conflict (game, npc, day) do update
set discarded_runs = s.discarded_runs + 1, discarded_tokens = s.discarded_tokens + excluded.discarded_tokens;

-- name: discarded_today
select coalesce(sum(discarded_runs), 0)::bigint, coalesce(sum(discarded_tokens), 0)::bigint from regulars.summarizer_spending
where day = (now() at time zone 'utc')::date and game = $1;
