-- name: wanted
-- A piece of other statements: each NPC's settings and live servers, with a fingerprint that changes when its link
-- needs a sync. $1 says whether Letta has blocks, without which the servers do not matter. $2 is the game.
select n.game, n.npc, n.epoch, own.settings, n.settings ? 'letta' as linked, live.servers, live.changed,
       md5(concat_ws(' ', own.settings, n.epoch, live.followed, extract(epoch from live.changed))) as fingerprint
from regulars.npcs n
join regulars.games m using (game),
lateral (select {settings:$2} as settings) own,
lateral (
    select coalesce(array_agg(server), '{}') as servers,
           case when count(*) = 1 then max(server) end as followed, case when count(*) = 1 then max(changed) end as changed
    from (
        select s.server, g.changed
        from regulars.servers s,
        lateral (select changed from regulars.groups where game = $2 and npc = n.npc and server = s.server limit 1) g
        where $1 and s.game = $2 and s.alive and s.server = coalesce(own.settings #>> '{letta,server_id}', s.server)
        limit 2
    ) first_two
) live
where n.game = $2;

-- name: look
select settings::text, epoch, servers, fingerprint from wanted where game = $2 and npc = $3;

-- name: games_watched
select game from regulars.npcs where settings ? 'letta' union select game from regulars.letta_links;

-- name: notice
-- Each change puts the sync off until $3 seconds of quiet, but never beyond $4 seconds after the first.
insert into regulars.letta_links as l (game, npc, fingerprint, behind_since, due)
select $2, watched.npc, w.fingerprint, now(),
       least(now() + $3 * interval '1 second', coalesce(known.behind_since, now()) + $4 * interval '1 second')
from (
    select npc from regulars.npcs where game = $2 and settings ? 'letta'
    union select npc from regulars.letta_links where game = $2
) watched
left join regulars.letta_links known on known.game = $2 and known.npc = watched.npc,
lateral (select fingerprint from wanted where npc = watched.npc limit 1) w
where w.fingerprint is distinct from known.fingerprint
order by watched.npc
on conflict (game, npc) do update
set fingerprint = excluded.fingerprint, behind_since = coalesce(l.behind_since, excluded.behind_since), due = excluded.due;

-- name: game_due
select game from regulars.letta_links where due <= now() and (held_until is null or held_until <= now())
order by due limit 1;

-- name: claim_due
update regulars.letta_links set lease = $2, held_until = now() + $3 * interval '1 second'
where game = $1 and npc = (
    select npc from regulars.letta_links
    where game = $1 and due <= now() and (held_until is null or held_until <= now())
    order by due limit 1 for update skip locked
)
returning *;

-- name: ensure
insert into regulars.letta_links (game, npc) values ($1, $2) on conflict do nothing;

-- name: claim
-- Takes the lease at once, even during the pause before a retry, since a caller is waiting.
update regulars.letta_links set lease = $3, held_until = now() + $4 * interval '1 second'
where game = $1 and npc = $2 and (lease is null or held_until <= now())
returning *;

-- name: find
select * from regulars.letta_links where game = $1 and npc = $2;

-- name: save
update regulars.letta_links set agent = $4, made_as = $5, blocks = $6, unsettled = $7, recompile = $8
where game = $1 and npc = $2 and lease = $3
returning true;

-- name: expose
update regulars.letta_links set exposure = $4, players = $5
where game = $1 and npc = $2 and lease = $3
returning true;

-- name: announce
-- Gives a row unless there was an announcement in the last $5 seconds.
update regulars.letta_links set announced_server = $3, announced = $4, announced_at = now()
where game = $1 and npc = $2 and (announced_at is null or announced_at <= now() - $5 * interval '1 second')
returning true;

-- name: finish
-- Stores the fingerprint that this pass read, so that whatever changed since is noticed afresh.
update regulars.letta_links
set fingerprint = $4, behind_since = null, synced = now(), due = now() + $5 * interval '1 second',
    lease = null, held_until = null, failures = 0, problem = null
where game = $1 and npc = $2 and lease = $3;

-- name: fail
update regulars.letta_links
set lease = null, held_until = now() + $5 * interval '1 second', due = least(due, clock.now),
    behind_since = coalesce(behind_since, clock.now), failures = failures + ($4::text is not null)::int,
    problem = coalesce($4, problem)
from (select now() as now) clock
where game = $1 and npc = $2 and lease = $3;

-- name: drop
delete from regulars.letta_links where game = $1 and npc = $2 and lease = $3;

-- name: lock_agent
select pg_advisory_xact_lock(hashtextextended('letta agent ' || $1, 0));

-- name: holder_of
select game, npc from regulars.letta_links where agent = $1;

-- name: statuses
-- Of one NPC or, with null, of all.
select game, npc, w.settings::text, w.servers, l.agent, l.problem,
       l.agent is not null and l.exposure is not null and l.blocks = '{}' as needs_no_blocks,
       extract(epoch from l.synced)::float8 as synced_at,
       -- With no worker to notice a change, the lag is at least that change's age.
       coalesce(extract(epoch from now() - coalesce(
           l.behind_since, case when w.fingerprint is distinct from l.fingerprint then w.changed end
       ))::float8, 0) as lag_s,
       l.behind_since is null and w.fingerprint is not distinct from l.fingerprint as up_to_date,
       c.open, c.to_discard, c.kept
from wanted w left join (select * from regulars.letta_links where game = $2) l using (game, npc),
lateral (
    select count(exposure) as open, count(due) - count(exposure) as to_discard, count(*) - count(due) as kept
    from regulars.letta_conversations where game = $2 and npc = w.npc
) c
where (w.linked or l.npc is not null) and game = $2 and npc = coalesce($3, npc)
order by game, npc;

-- name: known_to_letta
select npc from unnest($2::text[]) wanted (npc)
where exists (select from regulars.letta_links where game = $1 and npc = wanted.npc offset 0)
   or exists (select from regulars.letta_conversations where game = $1 and npc = wanted.npc offset 0);

-- name: forget
-- Blocks that held the player are replaced, not rewritten, and a pass that is writing them loses its lease.
with held as (
    select npc, $3 = any(players) as saw, now() as now from regulars.letta_links
    where game = $1 and npc = any($2::text[]) and (($4 and players <> '{}') or $3 = any(players || announced))
    order by npc for update
)
update regulars.letta_links l
set exposure = null, players = array_remove(players, $3), announced = array_remove(announced, $3),
    unsettled = unsettled or saw, lease = case when not saw then lease end, held_until = case when not saw then held_until end,
    behind_since = coalesce(behind_since, held.now), due = held.now
from held where l.game = $1 and l.npc = held.npc
returning case when saw then cardinality(blocks) else 0 end;
