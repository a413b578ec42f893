-- A group's mark is the last turn that has been screened with the current rules, whose version is in braces.

-- name: mark
case when g.screened_version >= {version} then g.screened_turn else 0 end;

-- name: columns
-- For a statement that reads the lines `e` of the game $1 and the NPC $2.
$2::text as screened_npc,
(select {mark} from regulars.groups g where g.game = $1 and g.npc = $2 and g.server = e.server) as screened_turn,
(select {settings} ->> 'personal_data' = 'keep' from regulars.games m, regulars.npcs n
 where m.game = $1 and n.game = $1 and n.npc = $2) as keeps_personal_data;

-- name: mark_of_group
select {mark} from regulars.groups g where game = $1 and npc = $2 and server = $3;

-- name: live
-- The groups of running servers that have new lines. Those furthest behind come last, so that they delay no others.
select g.game, g.npc, g.server, {mark}, g.turn
from regulars.servers s join regulars.groups g on g.game = s.game and g.server = s.server
where s.alive and g.turn > {mark}
order by g.turn - {mark} limit $1;

-- name: behind
-- Groups that are new, imported or restored, or were screened with older rules.
select g.game, g.npc, g.server, {mark}, g.turn from regulars.groups g where g.caught_up_version < {version} limit $1;

-- name: stretches
select wanted.place, e.* from unnest($2::text[], $3::text[], $4::int[], $5::int[])
    with ordinality wanted (npc, server, first_turn, last_turn, place),
lateral (
    select ref, turn, participant, type = 'action', body, (
        select case when m.since <= e.received then 'muted' else 'speaker_muted' end from regulars.mutes m
        where e.type = 'chat' and m.game = $1 and m.participant = e.participant
    )
    from regulars.entries e
    where game = $1 and npc = wanted.npc and server = wanted.server and audience is not null
      and turn between wanted.first_turn and wanted.last_turn
    order by turn offset 0
) e;

-- name: advance
-- Moves each group's mark to the end of its stretch, if the mark lies in it.
-- It skips a group that is in use and does not wait for the disk, because
-- a mark that stays behind only has some lines screened again.
with moved as (
    update regulars.groups kept
    set screened_turn = free.last_turn, screened_version = greatest(screened_version, {version}),
        caught_up_version = greatest(caught_up_version, case when free.last_turn >= kept.turn then {version} end)
    from (
        select found.*, wanted.last_turn
        from unnest($2::text[], $3::text[], $4::int[], $5::int[]) wanted (npc, server, first_turn, last_turn), lateral (
            select npc, server from regulars.groups g
            where game = $1 and npc = wanted.npc and server = wanted.server and screened_version <= {version}
              and {mark} between wanted.first_turn - 1 and wanted.last_turn
            limit 1 for no key update skip locked
        ) found
    ) free
    where kept.game = $1 and kept.npc = free.npc and kept.server = free.server
    returning 1
)
select set_config('synchronous_commit', 'off', true) from moved;

-- name: rewrite
update regulars.entries set body = $4 where game = $1 and npc = $2 and ref = $3;

-- name: by_model
select id from regulars.runs
where game = $1 and npc = $2 and id = any($3::bigint[]) and report ->> 'summarizer' <> 'builtin';
