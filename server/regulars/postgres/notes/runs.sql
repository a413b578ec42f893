-- name: add
insert into regulars.runs (game, npc, server, id, first_turn, last_turn, involved, status, started, report, trace)
values ($1, $2, $3, $4, $5, $6, $7, $8, now() - $9 * interval '1 millisecond', $10, $11);

-- name: latest
-- Newest first, for one NPC or for all of a game.
select r.* from regulars.npcs n, lateral (
    select id, npc, server, first_turn, last_turn, status, extract(epoch from started)::float8 as started, report,
           trace is not null as traced
    from regulars.runs
    where game = $1 and npc = n.npc and id < $3 and ($5::text is null or status = $5)
    order by id desc limit $4
) r
where n.game = $1 and ($2::text is null or n.npc = $2)
order by r.id desc limit $4;

-- name: find
select r.* from regulars.npcs n, lateral (
    select id, npc, server, first_turn, last_turn, status, extract(epoch from started)::float8 as started, report,
           trace is not null as traced, trace
    from regulars.runs where game = $1 and npc = n.npc and id = $2 limit 1
) r
where n.game = $1;
