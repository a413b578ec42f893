-- name: add_counts
-- In key order, so that two processes cannot deadlock.
insert into regulars.counters as c
select game, name, string_to_array(labels, e'\n'), value
from unnest($1::text[], $2::text[], $3::text[], $4::float8[]) u (game, name, labels, value)
order by 1, 2, 3
on conflict (game, name, labels) do update set value = c.value + excluded.value;

-- name: report_process
with gone as (
    delete from regulars.processes where id = any(array(
        select id from regulars.processes where id <> $1 and seen < now() - interval '1 hour' for update skip locked
    ))
)
insert into regulars.processes values ($1, $2, $3, now())
on conflict (id) do update set memory = excluded.memory, seen = excluded.seen;

-- name: drop_process
delete from regulars.processes where id = $1;

-- name: counts
select name, labels, value from regulars.counters where game = any($1::text[]) order by name, labels;

-- name: game_levels
-- Each part reads only what is live or waiting, however long the game's history is. `collate "POSIX"` keeps the
-- planner off the primary key, which `game || ''` would do too, but Citus would then ask every shard.
select *
from (
    select count(*) as live_servers, coalesce(sum(g.groups), 0) as live_groups,
           coalesce(sum(g.members), 0) as present_participants
    from regulars.servers s, lateral (
        select count(*) as groups, sum(members) as members from regulars.groups
        where server = s.server and game = $1 and members > 0
    ) g
    where s.game = $1 and s.alive
) live, (
    select coalesce(sum((
               select count(*) from regulars.entries
               where game = $1 and npc = g.npc and server = g.server and audience is not null
                 and turn > g.compacted_turn and run is null
           )), 0) as compaction_pending_lines,
           count(*) filter (where failures > 0) as compaction_failing_groups,
           greatest(extract(epoch from now() - min(least(due, failing_since))), 0) as compaction_lag_seconds
    from regulars.groups g where coalesce(held_until, due) is not null and game = $1::text collate "POSIX"
) compaction, (
    select greatest(extract(epoch from now() - min(behind_since)), 0) as letta_sync_lag_seconds,
           count(*) filter (where failures > 0) as letta_failing_npcs
    from regulars.letta_links where game = $1
) letta, (
    select count(*) as purges_waiting, greatest(extract(epoch from now() - min(queued)), 0) as purge_lag_seconds
    from regulars.purges where game = $1
) purges, (
    select count(*) as unseen_concerns from regulars.entries
    where game = $1 and body ? 'concern' and body #>> '{concern,state}' = 'new'
) concerns;

-- name: process_levels
select role, count(*) as processes, max(memory) as process_memory_bytes
from regulars.processes where seen > now() - $1::float8 * interval '1 second' group by role;
