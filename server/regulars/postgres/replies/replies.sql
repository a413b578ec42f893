-- name: claim
insert into regulars.reply_claims as c (game, npc, server, answer, lease, held_until)
values ($1, $2, $3, $4, gen_random_uuid(), now() + $5 * interval '1 second')
on conflict (game, npc, server, answer) do update set lease = excluded.lease, held_until = excluded.held_until
where c.held_until <= now()
returning lease;

-- name: release
delete from regulars.reply_claims where game = $1 and npc = $2 and server = $3 and answer = $4 and lease = $5;

-- name: count
-- Gives a row unless $4 replies still count.
insert into regulars.reply_rates as r (game, npc, asker, counted)
values ($1, $2, $3, array[now() + $5 * interval '1 second'])
on conflict (game, npc, asker) do update
set counted = array(select until from unnest(r.counted) until where until > now()) || excluded.counted
where (select count(*) from unnest(r.counted) until where until > now()) < $4
returning true;

-- name: spend
-- Gives a row unless $2 were spent on this UTC day.
insert into regulars.reply_budgets as b (game, day, spent)
values ($1, (now() at time zone 'utc')::date, 1)
on conflict (game) do update set day = excluded.day, spent = case when b.day = excluded.day then b.spent + 1 else 1 end
where b.day <> excluded.day or b.spent < $2 or $2 = 0
returning true;

-- name: refund
update regulars.reply_budgets set spent = spent - 1 where game = $1 and spent > 0;

-- name: spent
select coalesce(max(spent), 0) from regulars.reply_budgets where game = $1 and day = (now() at time zone 'utc')::date;

-- name: voiced
select npc, (defaults || settings)::text from regulars.npcs join regulars.games using (game)
where game = $1 and (defaults || settings) ? 'voice' order by npc;

-- name: epoch
-- The NPC's, plus that of its group on server $3. An erasure raises the first, so it waits for this transaction and
-- sees what it stores.
select epoch + coalesce((select epoch from regulars.groups where game = $1 and npc = $2 and server = $3), 0)
from regulars.npcs where game = $1 and npc = $2 for share;

-- name: sweep
with claims as (delete from regulars.reply_claims where held_until <= now())
delete from regulars.reply_rates where (game, npc, asker) in (
    select game, npc, asker from regulars.reply_rates where now() >= all(counted) for update skip locked
);

-- name: forget
delete from regulars.reply_rates where game = $1 and npc = any($2::text[]) and asker = $3;
