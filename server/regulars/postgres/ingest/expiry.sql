-- name: beat
-- A gap in the beats means that no service was there to hear the servers.
insert into regulars.uptime as u (since, beat) values (now(), now())
on conflict (only_row) do update
set beat = now(), since = case when $1 or u.beat < now() - $2::float8 * interval '1 second' then now() else u.since end;

-- name: silence_cutoff
-- A server last heard before this time has died. It counts back from the service's last beat, not from now, so that a
-- worker left running while no service takes events does not expire every server.
select beat - $1::float8 * interval '1 second' from regulars.uptime where beat - since > $1::float8 * interval '1 second';

-- name: silent_servers
select game, server from regulars.servers where alive and heard < $1 limit $2;

-- name: claim_silent_server
select last_at from regulars.servers where game = $1 and server = $2 and alive and heard < $3 for update skip locked;

-- name: expired_receipts
select game, npc, key from regulars.receipts where expires < now() limit $1;

-- name: drop_receipts
delete from regulars.receipts r using (
    select found.* from unnest($2::text[], $3::bigint[]) wanted (npc, key), lateral (
        select npc, key from regulars.receipts where game = $1 and npc = wanted.npc and key = wanted.key
        limit 1 for update skip locked
    ) found
) old
where r.game = $1 and r.npc = old.npc and r.key = old.key;
