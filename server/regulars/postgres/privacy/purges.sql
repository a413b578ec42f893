-- name: cutoffs
select nextval('regulars.refs'), nextval('regulars.note_ids'), now();

-- name: queue
-- Deletes the rows by which readers find the player's past, and saves their names and stays in the purge's row.
-- A stay that is still open is copied and not deleted, since that visit goes on.
-- The tests of $4 are subqueries because Citus cannot route a part whose condition is plainly false.
with person as (
    delete from regulars.people where game = $1 and npc = $2 and participant = $3 and (select $4 in ('session', 'erasure')) returning name
), quiet as (
    update regulars.people set interactions = 0 where game = $1 and npc = $2 and participant = $3 and (select $4 in ('chat', 'talk'))
), aliases as (
    delete from regulars.aliases where game = $1 and npc = $2 and participant = $3 and (select $4 in ('session', 'erasure')) returning name
), closed as (
    delete from regulars.stays where game = $1 and npc = $2 and participant = $3 and last_turn is not null
      and (select $4 <> 'chat')
), kept as (
    update regulars.stays set chat_is_purged = true
    where game = $1 and npc = $2 and participant = $3 and last_turn is not null and not chat_is_purged and (select $4 = 'chat')
), unshelved as (
    delete from regulars.shelves s where game = $1 and npc = $2 and holder = $3 and (select $4 = 'chat') and exists (
        select from regulars.notes where game = $1 and npc = $2 and id = s.note
          and kind not in ('deed', 'milestone') and sources <> '{}' offset 0
    )
), {deletions}
insert into regulars.purges (game, npc, participant, scope, last_ref, last_note, due, names, stays)
select $1, $2, $3, $4, $5, $6, $7,
    array(select name collate "C" from person union select name from aliases),
    (
        select coalesce(jsonb_agg(jsonb_build_array(server, first_turn, coalesce(
            last_turn, (select turn from regulars.groups where game = $1 and npc = $2 and server = s.server), first_turn
        ))), '[]')
        from regulars.stays s where game = $1 and npc = $2 and participant = $3 and not (chat_is_purged and $4 = 'chat')
    );

-- name: deletion
-- A part of `queue`, for each table that has `forgotten_by` in postgres/tables.py.
from_{table} as (
    delete from regulars.{table} where game = $1 and npc = $2 and $3 in ({columns}) and (select $4 in {scopes})
);

-- name: leave_group
-- Drops the players from `leavers`, so that a quick return is a new visit. Raises the epoch if they were in the last $6
-- turns.
update regulars.groups g
set state = case when $5 = 'session' and state ? 'leavers' then jsonb_set(state, '{leavers}', (state -> 'leavers') - $4::text[])
                 else state end,
    changed = now(),
    epoch = epoch + exists (
        select from unnest($4::text[]) wanted (id), lateral (
            select last_turn from regulars.stays where game = $1 and npc = $2 and participant = wanted.id and server = $3 offset 0
        ) s
        where coalesce(s.last_turn, g.turn) > g.turn - $6
    )::int
where game = $1 and npc = $2 and server = $3 and (state -> 'members' ?| $4::text[] or state -> 'leavers' ?| $4::text[]);

-- name: due
select game, npc, participant, last_ref from regulars.purges where due <= now() order by due limit $1;

-- name: claim
-- If this worker dies, the purge comes due again. Doing one twice does no harm.
update regulars.purges set due = now() + $5 * interval '1 second'
where game = $1 and npc = $2 and participant = $3 and last_ref = $4 and due <= now()
returning *;

-- name: of_npc
select * from regulars.purges where game = $1 and npc = $2 limit $3;

-- name: of_player
select * from regulars.purges where game = $1 and npc = $2 and participant = $3 order by last_ref;

-- name: being_forgotten
-- Those of the participants $3 with a purge that reaches the ref $4, and the epoch of the group on server $5.
select (select epoch from regulars.groups where game = $1 and npc = $2 and server = $5), array(
    select wanted.id from unnest($3::text[]) wanted (id)
    where exists (
        select from regulars.purges where game = $1 and npc = $2 and participant = wanted.id and last_ref >= $4 offset 0
    )
);

-- name: keep_names
update regulars.purges set names = $5 where game = $1 and npc = $2 and participant = $3 and last_ref = $4;

-- name: finish
delete from regulars.purges where game = $1 and npc = $2 and participant = $3 and last_ref = $4;

-- name: waiting
select count(*), coalesce(extract(epoch from now() - min(queued)), 0)::float8 from regulars.purges where game = $1;
