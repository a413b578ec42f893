-- name: claim
insert into regulars.reply_claims (game, npc, server, answer, lease, held_until)
values ($1, $2, $3, $4, $5, now() + $6 * interval '1 second')
on conflict do nothing
returning true;

-- name: claim_expired
update regulars.reply_claims set lease = $5, held_until = now() + $6 * interval '1 second'
where game = $1 and npc = $2 and server = $3 and answer = $4 and held_until <= now()
returning true;

-- name: release
delete from regulars.reply_claims where game = $1 and npc = $2 and server = $3 and answer = $4 and lease = $5;

-- name: count_first
insert into regulars.reply_rates (game, npc, asker, counted) values ($1, $2, $3, array[now() + $4 * interval '1 second'])
on conflict do nothing
returning true;

-- name: count
-- Counts a reply, and returns no row if $5 recent ones still count against the limit.
update regulars.reply_rates
set counted = array(select until from unnest(counted) until where until > clock.now) || clock.ends
from (select now() as now, now() + $4 * interval '1 second' as ends) clock
where game = $1 and npc = $2 and asker = $3 and (select count(*) from unnest(counted) until where until > clock.now) < $5
returning true;

-- name: spend
-- Spends one of today's replies (UTC), and returns no row if $2 are spent already.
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
select n.npc, {settings}::text from regulars.games m, regulars.npcs n
where m.game = $1 and n.game = $1 and not n.is_spawned and {settings} ? 'voice' order by n.npc;

-- name: epoch
-- The NPC's, plus that of its group on server $3. An erasure raises the first, so it waits for this transaction and
-- sees what it stores.
select epoch + coalesce((select epoch from regulars.groups where game = $1 and npc = $2 and server = $3), 0)
from regulars.npcs where game = $1 and npc = $2 for share;

-- name: sweep_claims
delete from regulars.reply_claims where held_until <= now();

-- name: sweep_rates
delete from regulars.reply_rates where now() >= all(counted);

-- name: forget
delete from regulars.reply_rates where game = $1 and npc = $2 and asker = $3;
