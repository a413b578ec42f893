-- name: behind
-- The NPCs that have entries or runs still to count, the longest waiting first. A spawned NPC must have an open group.
select n.game, n.npc
from (
    select game, npc from regulars.npcs where not is_spawned or (game = $1 and npc = $2)
    union select game, npc from regulars.groups where is_open
) n
left join lateral (select ref, run from regulars.activity_marks where game = n.game and npc = n.npc limit 1) m on true
where ($1::text is null or n.game = $1) and ($2::text is null or n.npc = $2) and (
    (select max(ref) from regulars.entries where game = n.game and npc = n.npc) > coalesce(m.ref, 0)
    or (select max(id) from regulars.runs where game = n.game and npc = n.npc) > coalesce(m.run, 0)
)
order by m.ref nulls first limit $3;

-- name: lock_mark
-- Stores no row for an NPC that has just been deleted, since a pet's id may hold the UserId of its erased owner.
insert into regulars.activity_marks as m (game, npc)
select game, npc from regulars.npcs where game = $1 and npc = $2 for key share
on conflict (game, npc) do update set ref = m.ref
returning ref, run;

-- name: entries_after
-- Refs are drawn before their batch commits, so the last $5 seconds are left for next time.
with fresh as (
    select ref, received, least(at, extract(epoch from received)::float8) as at, audience is not null as is_line
    from regulars.entries where game = $1 and npc = $2 and ref > $3 order by ref limit $4
)
select case when is_line then 'lines' else 'happenings' end as measure, floor(at / 60) * 60 as at, count(*),
       max(ref) as mark
from fresh
where ref <= (select max(ref) from fresh where received <= now() - $5 * interval '1 second')
group by 1, 2;

-- name: runs_after
with fresh as (
    select id, server, last_turn, status, report,
           started + (report ->> 'duration_ms')::float8 * interval '1 millisecond' as ended
    from regulars.runs where game = $1 and npc = $2 and id > $3 order by id limit $4
)
select id as mark, extract(epoch from ended)::float8 as at, (report ->> 'tokens')::float8 as tokens,
       extract(epoch from ended - last_line.received)::float8 as lag_s
from fresh
left join lateral (
    select received from regulars.entries
    where game = $1 and npc = $2 and server = fresh.server and audience is not null and turn = fresh.last_turn
      and fresh.status <> 'failed' and fresh.report ->> 'kind' = 'compaction'
    limit 1
) last_line on true
where id <= (select max(id) from fresh where ended <= now() - $5 * interval '1 second')
order by id;

-- name: move_mark
update regulars.activity_marks set ref = $3, run = $4 where game = $1 and npc = $2;

-- name: add
-- Adds each sample at every step size, for its NPC and for the game. A spawned NPC's count as its template's.
-- Slots are a ring: a newer bucket replaces an older.
-- Rows are written in key order, as other processes write the game's too.
insert into regulars.activity as a (game, npc, step_s, measure, slot, bucket, count, total, most)
select $1, npc, step_s, measure, bucket % $9, bucket, sum(count), sum(total), max(most)
from unnest($3::text[], $4::float8[], $5::bigint[], $6::float8[], $7::float8[]) sample (measure, at, count, total, most),
     (select '' as npc union all select * from (
         select case when is_spawned then template else npc end from regulars.npcs where game = $1 and npc = $2 for key share
     ) own) whose,
     unnest($8::int[]) step_s,
     lateral (select floor(extract(epoch from now()) / step_s)::int as newest) clock,
     lateral (select least(floor(at / step_s), newest)::int as bucket) place
where bucket > newest - $9 and npc is not null
group by npc, step_s, measure, bucket
order by npc, step_s, measure, bucket % $9
on conflict (game, npc, step_s, measure, slot) do update
set bucket = excluded.bucket,
    count = excluded.count + case when a.bucket = excluded.bucket then a.count else 0 end,
    total = excluded.total + case when a.bucket = excluded.bucket then a.total else 0 end,
    most = greatest(excluded.most, case when a.bucket = excluded.bucket then a.most else 0 end)
where excluded.bucket >= a.bucket;

-- name: newest_bucket
select floor(extract(epoch from now()) / $1::int)::int;

-- name: ring
select measure, bucket, count, total, most from regulars.activity where game = $1 and npc = $2 and step_s = $3;
