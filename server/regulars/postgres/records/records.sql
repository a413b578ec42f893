-- name: lock
-- Makes the rows that are missing, so that two servers cannot both start one. In key order, against deadlocks.
insert into regulars.records as r (game, npc, participant, state, witnesses)
select $1, npc, participant, '{}', '{}' from unnest($2::text[], $3::text[]) wanted (npc, participant)
on conflict (game, npc, participant) do update set state = r.state
returning npc, participant, state;

-- name: take_additions
delete from regulars.record_additions
where game = $1 and npc = $2 and participant = $3 and key = any($4::text[])
returning key, at, amount;

-- name: save
update regulars.records set state = $4, witnesses = $5 where game = $1 and npc = $2 and participant = $3;

-- name: add_addition
insert into regulars.record_additions as a (game, npc, participant, key, at, amount) values ($1, $2, $3, $4, $5, $6)
on conflict (game, npc, participant, key, at) do update set amount = a.amount + excluded.amount;

-- name: read
select r.npc, r.participant, r.state
from unnest($2::text[], $3::text[]) wanted (npc, participant), lateral (
    select * from regulars.records where game = $1 and npc = wanted.npc and participant = wanted.participant limit 1
) r;

-- name: delete
with additions as (delete from regulars.record_additions where game = $1 and npc = $2 and participant = $3)
delete from regulars.records where game = $1 and npc = $2 and participant = $3
returning participant;

-- name: witnessed_by
select npc, $3::text, participant, state from regulars.records
where game = $1 and npc || '' = $2 and witnesses <> '{}' and witnesses @> array[$3::text collate "C"]
order by participant for update;
