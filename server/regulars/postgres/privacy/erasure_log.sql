-- name: add_notice
insert into regulars.erasure_notices as n (game, participant, origin, due)
values ($1, $2, $3, now() + $4 * interval '1 second')
on conflict (game, participant) do update set due = least(n.due, excluded.due);

-- name: due_notices
select game, participant from regulars.erasure_notices where due <= now() order by due limit 8;

-- name: claim_notice
-- If this worker dies, the notice comes due again. Erasing twice does no harm.
update regulars.erasure_notices set due = now() + $3 * interval '1 second'
where game = $1 and participant = $2 and due <= now()
returning game, participant, origin;

-- name: add_names
update regulars.erasure_notices set names = array(select distinct unnest(names || $3::text[]))
where game = $1 and participant = $2
returning names;

-- name: retry_notice
update regulars.erasure_notices set due = now() + $3 * interval '1 second' where game = $1 and participant = $2;

-- name: waiting
select count(*), coalesce(extract(epoch from now() - min(received)), 0)::float8
from regulars.erasure_notices where game = $1;

-- name: salts
select distinct salt from regulars.erasures where game = $1 order by salt;

-- name: last_seen
-- Of the participant $2. A pet, whose NPC is $3, was also there whenever it saw someone.
select greatest(
    (select max(last_seen) from regulars.people where game = $1 and participant = $2),
    (select max(last_seen) from regulars.people where game = $1 and npc = $3), 0
);

-- name: record
insert into regulars.erasures as e (game, last_seen, salt, digest, origin, erased)
values ($1, $2, $3, $4, $5, clock_timestamp())
on conflict (game, salt, digest) do update
set erased = excluded.erased, origin = excluded.origin, last_seen = greatest(e.last_seen, excluded.last_seen);

-- name: delete_notice
delete from regulars.erasure_notices where game = $1 and participant = $2;

-- name: find
select digest, erased, last_seen from regulars.erasures where game = $1 and salt = $2 and digest = any($3::bytea[]);
