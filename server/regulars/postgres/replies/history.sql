-- name: add
-- $5 and $6 are the receipts of the line and of its answer. Someone who was erased meanwhile has no row in `people`.
-- It does not wait for the disk, since the game is waiting and a lost record loses no memory.
with found as materialized (
    select
        (select participant from regulars.people where game = $1 and npc = $2 and participant = $4 for key share) as asker,
        (select ref from regulars.entries where game = $1 and npc = $2 and server = $3 and audience is not null
           and turn = (select turn from regulars.receipts where game = $1 and npc = $2 and key = $5)) as line,
        (select ref from regulars.entries where game = $1 and npc = $2 and server = $3 and audience is not null
           and turn = (select turn from regulars.receipts where game = $1 and npc = $2 and key = $6)) as answer,
        set_config('synchronous_commit', 'off', true)
    from regulars.npcs where game = $1 and npc = $2 for key share
)
insert into regulars.replies (
    game, npc, server, asker, line, answer, is_greeting, duration_ms, skipped, detail, voice, model, lines, notes,
    input_tokens, output_tokens, cached_tokens
)
select $1, $2, $3, asker, line, answer, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17 from found
returning id;

-- name: withdraw_no_voice
-- The bridge asks for a reply before it turns to the game's own model. That first try is no failure.
delete from regulars.replies
where game = $1 and npc = $2 and server = $3 and skipped = 'no_voice' and received > now() - interval '1 minute'
  and id = (select max(id) from regulars.replies where game = $1 and npc = $2 and asker = $4);

-- name: complete
-- For a reply that the game's own model gave, in a second request.
update regulars.replies
set skipped = $6, detail = $7, duration_ms = least(extract(epoch from clock.now - received), 86400) * 1000,
    answer = (select ref from regulars.entries where game = $1 and npc = $2 and server = $3 and audience is not null
                and turn = (select turn from regulars.receipts where game = $1 and npc = $2 and key = $5))
from (select now() as now) clock
where game = $1 and npc = $2 and server = $3 and id = $4 and answer is null and voice = 'game';

-- name: page
select * from regulars.replies
where game = $1 and npc = $2 and id < $3 and (not $5 or skipped is not null) and ($6::bigint is null or answer = $6)
order by id desc limit $4;

-- name: page_of_asker
select * from regulars.replies
where game = $1 and npc = $2 and id < $3 and (not $5 or skipped is not null) and ($6::bigint is null or answer = $6)
  and asker = $7
order by id desc limit $4;

-- name: one
select * from regulars.replies where game = $1 and npc = $2 and id = $3;

-- name: totals
-- By $2, since the start of the UTC day $3. The first row is of them all.
select key, min(npc) as npc,
       coalesce(sum(answered), 0)::bigint as answered, coalesce(sum(skipped), 0)::bigint as skipped,
       coalesce(sum(input_tokens), 0)::bigint as input_tokens, coalesce(sum(output_tokens), 0)::bigint as output_tokens,
       coalesce(sum(cached_tokens), 0)::bigint as cached_tokens,
       coalesce(sum(summarizer_tokens), 0)::bigint as summarizer_tokens
from (
    select case $2::text when 'npc' then npc when 'player' then asker else to_char(day, 'YYYY-MM-DD') end as key, *
    from (
        select npc, asker, (received at time zone 'utc')::date as day, (skipped is null)::int as answered,
               (skipped is not null)::int as skipped, input_tokens, output_tokens, cached_tokens, 0 as summarizer_tokens
        from regulars.replies where game = $1 and received >= $3::date::timestamp at time zone 'utc'
        union all
        select npc, null, day, 0, 0, 0, 0, 0, tokens from regulars.summarizer_spending
        where game = $1 and day >= $3 and (select $2 <> 'player')
    ) spent
    where ($4::text is null or npc = $4) and ($5::text is null or asker = $5)
) keyed
group by rollup (key)
order by grouping(key) desc, case when $2 = 'day' then key end desc,
         sum(input_tokens + output_tokens + summarizer_tokens) desc, count(*) desc, key
limit $6 + 1;

-- name: forget
update regulars.replies set asker = null where game = $1 and npc = $2 and asker = $3 and id <= $4;
