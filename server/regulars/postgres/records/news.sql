-- name: lock
-- One writer of a game's news and lore at a time, so that their limits hold.
select pg_advisory_xact_lock(hashtext($1), hashtext(''));

-- name: ends
select id, until from regulars.news where game = $1 and expires > now();

-- name: drop_expired
delete from regulars.news where game = $1 and expires <= now() returning npc;

-- name: add
-- Replayed news may have ended long ago. Its row is still kept for its full length, since the replay's servers read it
-- by their own time.
insert into regulars.news as n (game, npc, id, text, at, until, about, terms, circle, expires)
values ($1, $2, $3, $4, $5, $6, $7, $8, $10,
        to_timestamp(case when $6::float8 > $9::float8 then $6 else $9 + $6 - $5::float8 end))
on conflict (game, npc, id) do update
set at = greatest(n.at, excluded.at), until = greatest(n.until, excluded.until),
    expires = case when excluded.until > n.until then excluded.expires else n.expires end,
    about = case when n.about @> excluded.about then n.about else n.about || excluded.about end;

-- name: current
select npc, text, at, until, about, circle from regulars.news
where game = $1 and expires > now() and until > extract(epoch from now())
  and ($2::text is null or (npc in ('', $2) and (circle = '' or circle = any($3::text[]))))
order by at desc, id;

-- name: about
select npc, text, at, until, about, circle from regulars.news where game = $1 and $2 = any(about) order by at, id;

-- name: delete
delete from regulars.news where game = $1 and id = $2 returning npc, text, at, until, about, circle;

-- name: delete_about
delete from regulars.news where game = $1 and $2 = any(about) returning npc;

-- name: games_with_expired
select distinct game from regulars.news where expires <= now();

-- name: touch_groups
-- Letta's blocks follow `changed`. A group that is locked is being changed anyway.
update regulars.groups t set changed = now()
from (
    select g.npc, g.server
    from regulars.letta_links l
    join regulars.servers s on s.game = l.game and s.alive
    join regulars.groups g on g.game = l.game and g.npc = l.npc and g.server = s.server
    where l.game = $1 and s.game = $1 and g.game = $1 and ('' = any($2::text[]) or l.npc = any($2::text[]))
    for update of g skip locked
) free
where t.game = $1 and t.npc = free.npc and t.server = free.server;
