-- name: survey
-- The passages that these participants' stays touch, or with $4 all of the NPC's, and which of the patterns each has.
-- A companion NPC is on every server there has been, so only its $6 newest stays count.
-- A `group by` would set up a hash table for a thousand passages a stay, which is what the planner expects.
-- `fits` tests each pattern of $5 in turn, which is quicker than a subquery for each passage.
select scope.server, scope.number, case when coalesce(p.upto, -1) < scope.needed then scope.needed end,
       p.lines, p.first_at, p.last_at, {fits}
from (
    select distinct on (server, number) server, number, least(last_turn, number * 64 + 63) as needed
    from (
        select server, last_turn, generate_series(first_turn / 64, last_turn / 64) as number from (
            select server, first_turn, coalesce(
                last_turn, (select turn from regulars.groups where game = $1 and npc = $2 and server = s.server)
            ) as last_turn
            from (
                select server, first_turn, last_turn from regulars.stays
                where game = $1 and npc = $2 and participant = any($3::text[]) and not {stay_awaits_purge}
                union all
                select newest.* from unnest($7::text[]) companion, lateral (
                    select server, first_turn, last_turn from regulars.stays
                    where game = $1 and npc = $2 and participant = companion order by at desc limit $6
                ) newest
            ) s
            union all
            select server, 1, turn from regulars.groups where $4 and game = $1 and npc = $2
        ) spans where first_turn <= last_turn
    ) touched
    order by server, number, last_turn desc
) scope
left join lateral (
    select upto, lines, first_at, last_at, terms from regulars.passages
    where game = $1 and npc = $2 and server = scope.server and number = scope.number limit 1
) p on true;

-- name: fits
-- Which of the patterns each of these passages has, for those that have any.
select wanted.server, wanted.number, p.fits
from unnest($3::text[], $4::int[]) wanted (server, number), lateral (
    select (
        select bit_or(1::bigint << place::int - 1)
        from unnest($5::text[]::tsquery[]) with ordinality asked (pattern, place) where terms @@ pattern
    ) as fits
    from regulars.passages where game = $1 and npc = $2 and server = wanted.server and number = wanted.number limit 1
) p
where p.fits is not null;

-- name: passages
select p.digest, case when p.model = $5 then p.signs end, case when p.model = $5 then p.low_bits end
from unnest($3::text[], $4::int[]) wanted (server, number), lateral (
    select * from regulars.passages
    where game = $1 and npc = $2 and server = wanted.server and number = wanted.number limit 1
) p;

-- name: signs
select p.server, p.number, p.signs
from unnest($3::text[], $4::int[]) wanted (server, number), lateral (
    select server, number, signs from regulars.passages
    where game = $1 and npc = $2 and server = wanted.server and number = wanted.number and model = $5 limit 1
) p;

-- name: lines_of_passages
select e.*, {screening} from unnest($3::text[], $4::int[]) wanted (server, number), lateral (
    select * from regulars.entries
    where game = $1 and npc = $2 and server = wanted.server and audience is not null
      and turn between wanted.number * 64 and wanted.number * 64 + 63
    order by turn limit 64
) e;

-- name: store
insert into regulars.passages as p
    (game, npc, model, server, number, upto, lines, first_at, last_at, terms, digest, signs, low_bits)
select $1, $2, $3, server, number, upto, lines, first_at, last_at, array_to_tsvector(string_to_array(terms, ' ')),
       digest, signs, low_bits
from unnest(
    $4::text[], $5::int[], $6::int[], $7::int[], $8::float8[], $9::float8[], $10::text[], $11::bytea[], $12::bytea[],
    $13::bytea[]
) u (server, number, upto, lines, first_at, last_at, terms, digest, signs, low_bits)
order by server, number
on conflict (game, npc, server, number) do update
set upto = excluded.upto, lines = excluded.lines, first_at = excluded.first_at, last_at = excluded.last_at,
    terms = excluded.terms, digest = excluded.digest,
    model = excluded.model, signs = excluded.signs, low_bits = excluded.low_bits
where excluded.upto > p.upto or (excluded.upto = p.upto and p.model is distinct from excluded.model);

-- name: due
-- Some groups with turns to index. Chosen by chance, so that workers seldom do the same one.
select g.game, g.npc, g.server, g.indexed_turn, case when members = 0 then turn else (turn + 1) / 64 * 64 - 1 end
from (select * from regulars.groups where index_due limit $1 * 10) g
order by random() limit $1;

-- name: unbuilt
-- The passages that lack some of the turns from $4 to $5, each with the turn that it must reach.
select number, least($5, number * 64 + 63) from generate_series($4::int / 64, $5::int / 64) number
where coalesce((
    select upto from regulars.passages p where game = $1 and npc = $2 and server = $3 and p.number = number.number
), -1) < least($5, number * 64 + 63);

-- name: mark_indexed
-- Skips a group that is in use: it stays due.
update regulars.groups set indexed_turn = $5
where game = $1 and npc = $2 and server = (
    select server from regulars.groups where game = $1 and npc = $2 and server = $3 and indexed_turn = $4
    for no key update skip locked
);

-- name: backlog
select count(*) from regulars.groups where index_due;

-- name: shut_out_indexers
-- Waits for those that are at work on these groups, so that the next statement sees what they stored.
select pg_advisory_xact_lock(hashtextextended(concat_ws(' ', $1::text, $2::text, server), 0)) from unnest($3::text[]) server;

-- name: hold_lines
-- False while lines of one of these groups are being changed. It never waits for that.
select bool_and(pg_try_advisory_xact_lock_shared(hashtextextended(concat_ws(' ', $1::text, $2::text, server), 0)))
from unnest($3::text[]) server;

-- name: drop
with dropped as (
    delete from regulars.passages
    where game = $1 and npc = $2 and server = $3 and number between $4::int / 64 and coalesce($5::int, 2147483647) / 64
)
update regulars.groups set indexed_turn = greatest($4::int / 64 * 64 - 1, 0)
where game = $1 and npc = $2 and server = $3 and indexed_turn >= $4::int / 64 * 64;

-- name: of_other_models
-- Some of the newest passages that lack the vectors of model $1. It is written as ranges, which the index can find.
select game, npc, server, number, upto from (
    (select game, npc, server, number, upto from regulars.passages where model is null
     order by model desc, last_at desc limit $2 * 4)
    union all
    (select game, npc, server, number, upto from regulars.passages where model < $1
     order by model desc, last_at desc limit $2 * 4)
    union all
    (select game, npc, server, number, upto from regulars.passages where model > $1
     order by model desc, last_at desc limit $2 * 4)
) stale
order by random() limit $2;
