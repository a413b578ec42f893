-- name: lock
-- One writer of a game's rumours at a time, so that none is passed on while its doer is being erased.
select pg_advisory_xact_lock(hashtext($1), hashtext('/rumours'));

-- name: games_with_gossip
select distinct game from regulars.gossip;

-- name: waiting
-- Lines come before meetings, which may pass them on.
select npc, server, turn, other from regulars.gossip where game = $1 order by turn = 0, at limit $2;

-- name: take_gossip
-- A line is gone if its doer has been erased meanwhile.
with taken as (
    delete from regulars.gossip where game = $1 and (npc, server, turn, other) in (
        select * from unnest($2::text[], $3::text[], $4::int[], $5::text[])
    )
    returning *
)
select t.npc, t.other, t.at, e.ref, e.about
from taken t left join lateral (
    select ref, participant || array(select jsonb_array_elements(body -> 'with') ->> 'id') collate "C" as about
    from regulars.entries
    where game = $1 and npc = t.npc and server = t.server and turn = t.turn and audience is not null and body ? 'rumour'
    limit 1
) e on true
order by t.at, t.turn = 0;

-- name: any
select exists (select from regulars.rumours where game = $1);

-- name: npcs_in_circles
-- Those that the game spawned come last, as there may be far too many.
with defined as (
    select n.npc, n.created, {settings} as settings from regulars.games m, regulars.npcs n
    where m.game = $1 and n.game = $1 and not n.is_spawned
), in_circles as (select * from defined where settings -> 'circles' <> '[]')
select npc, settings::text from (
    select npc, settings, created, false as is_spawned from in_circles
    union all
    select follower.npc, in_circles.settings, follower.created, true from in_circles, lateral (
        select npc, created from regulars.npcs where game = $1 and template = in_circles.npc and is_spawned
        order by npc limit $2
    ) follower
) members
order by is_spawned, created, npc limit $2;

-- name: to_pass_on
-- The newest rumours that $2 knows at the time $4, where $3 does not.
select ref, witness, about, at, expires, steps from (
    select * from regulars.rumours
    where game = $1 and npc = $2 and at > $4::float8 - $5 and heard_at <= $4 and steps < $6 order by at desc limit $7
) r
where not exists (select from regulars.rumours where game = $1 and ref = r.ref and npc = $3 and heard_at <= $4 offset 0);

-- name: add
insert into regulars.rumours as r (game, ref, witness, about, at, expires, heard_at, steps, npc, told_by, by_circle)
values ($1, $2, $3, case when $8 = 0 then $4::text[] else '{}' end, $5, $6, $7, $8, $9, $10, $11)
on conflict (game, ref, npc) do update
set heard_at = excluded.heard_at, steps = excluded.steps, told_by = excluded.told_by, by_circle = excluded.by_circle
where excluded.heard_at < r.heard_at;

-- name: line
-- A piece of the statements below: the line of the rumour `r`, unless it is hidden or a doer is being forgotten.
lateral (
    select *, (
        select {settings} ->> 'personal_data' = 'keep' from regulars.games m, regulars.npcs n
        where m.game = $1 and n.game = $1 and n.npc = r.witness and e.body ? 'masked'
    ) as keeps_personal_data
    from regulars.entries e
    where game = $1 and npc = r.witness and ref = r.ref and body ? 'rumour' and not body ? 'withheld' and not exists (
        select from regulars.purges p
        where p.game = $1 and p.npc = r.witness and p.last_ref >= r.ref and p.scope <> 'chat'
          and p.participant = any(e.participant || array(select jsonb_array_elements(e.body -> 'with') ->> 'id') collate "C")
          offset 0
    )
    limit 1
) e;

-- name: known
-- A piece of a statement in which $2 is an NPC: the newest rumours that it knows, and those of the given players.
(
    select jsonb_agg(jsonb_build_array(to_jsonb(e), r.steps, r.told_by, coalesce(
        (select {settings} ->> 'name' from regulars.games m, regulars.npcs n
         where m.game = $1 and n.game = $1 and n.npc = r.told_by),
        (select name from regulars.people where game = $1 and npc = $2 and participant = 'npc:' || r.told_by),
        r.told_by
    )) order by r.at desc, r.ref)
    from (
        (select * from regulars.rumours
         where game = $1 and npc = $2 and at > {now} - {fades_after_s} and heard_at <= {now}
         order by at desc limit {newest})
        union
        (select known.* from (
             select ref from regulars.rumours
             where game = $1 and steps = 0 and about && {players} collate "C" order by at + 0 desc offset 0
         ) theirs, lateral (select * from regulars.rumours where game = $1 and ref = theirs.ref and npc = $2 limit 1) known
         where at > {now} - {fades_after_s} and heard_at <= {now} limit {most})
    ) r, {line}
);

-- name: newest
-- The rumours as their witnesses know them: the one numbered $2, or those of the player $3, or all.
select e.*, (select count(*) - 1 from regulars.rumours where game = $1 and ref = r.ref) as heard_by
from (
    select * from regulars.rumours
    where game = $1 and steps = 0 and ref between coalesce($2::bigint, 0) and coalesce($2, 9223372036854775807)
      and ($3::text is null or $3 = any(about))
    order by ref desc limit $4
) r, {line}
order by e.ref desc;

-- name: path
select heard_at, steps, npc, told_by, by_circle from regulars.rumours where game = $1 and ref = $2
order by heard_at, steps, npc;

-- name: forget
-- For after a purge, which has deleted the line or its mark.
delete from regulars.rumours where game = $1 and ref = any(array(
    select ref from regulars.rumours r
    where game = $1 and witness = $2 and steps = 0 and about @> array[$3::text] collate "C" and not exists (
        select from regulars.entries where game = $1 and npc = $2 and ref = r.ref and body ? 'rumour' offset 0
    )
))
returning $2::text, $3::text, npc;

-- name: games_with_faded
select distinct game from regulars.rumours where expires <= now();

-- name: drop_faded
delete from regulars.rumours where game = $1 and expires <= now();
