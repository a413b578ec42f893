-- name: beat
-- A gap in the beats means that no service was there to hear the servers.
insert into regulars.uptime as u (since, beat) values (now(), now())
on conflict (only_row) do update
set beat = now(), since = case when $1 or u.beat < now() - $2::float8 * interval '1 second' then now() else u.since end;

-- name: silent_servers
-- Measured up to the last beat, so that a worker that runs alone buries nobody.
select s.game, s.server
from regulars.servers s, regulars.uptime u
where s.alive and u.beat - greatest(s.heard, u.since) > $1::float8 * interval '1 second'
limit $2;

-- name: claim_silent_server
select s.last_at
from regulars.servers s, regulars.uptime u
where s.game = $1 and s.server = $2
  and s.alive and u.beat - greatest(s.heard, u.since) > $3::float8 * interval '1 second'
for update of s skip locked;

-- name: drop_receipts
with old as (
    select game, npc, server, digest from regulars.receipts where expires < now() limit $1 for update skip locked
), gone as (
    delete from regulars.receipts r using old
    where (r.game, r.npc, r.server, r.digest) = (old.game, old.npc, old.server, old.digest)
    returning 1
)
select count(*) from gone;
