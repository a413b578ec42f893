-- name: begin_change
-- Notes of one NPC change one transaction at a time, so that two servers cannot both keep their own side of a
-- contradiction. Ingest takes neither lock. Gives no row for an unknown NPC.
select pg_advisory_xact_lock(hashtext($1), hashtext($2))
from (select npc from regulars.npcs where game = $1::text and npc = $2::text for share) locked;

-- name: try_changes
-- The same locks on several NPCs, where they are free. To wait for one would hold up the rest.
select npc, pg_try_advisory_xact_lock(hashtext($1), hashtext(npc))
from (select npc from regulars.npcs where game = $1::text and npc = any($2::text[]) for share skip locked) locked;

-- name: new_ids
-- This names no table, or Citus would run it on a worker, which has other sequences. For a run it also turns
-- synchronous_commit off: a run that is lost in a crash is simply done again.
select array(select nextval('regulars.note_ids') from generate_series(1, $1)),
       array(select nextval('regulars.run_ids') from generate_series(1, $2)),
       case when $2 > 0 then set_config('synchronous_commit', 'off', true) end;

-- name: add
with added as (
    insert into regulars.notes (
        game, npc, id, kind, subject, matter, text, at, sources, hearings, inherits, told_by, state, weight, pinned,
        details, run, ended, superseded_by, vector
    )
    select $1, npc, id, kind, subject, matter, text, at, sources, hearings, inherits, told_by, state, weight, pinned,
           details, run, ended, superseded_by, vector
    from jsonb_populate_recordset(null::regulars.notes, $2)
)
insert into regulars.shelves (game, npc, holder, note, rank, size, story)
select $1, npc, holder, note, rank, size, story from jsonb_populate_recordset(null::regulars.shelves, $3)
on conflict (game, npc, holder, note) do update set rank = excluded.rank;

-- name: end
-- Run once for each note. `collate` and `|| ''` make the planner use `shelves_by_note` and not the primary key,
-- while Citus can still tell the shard.
with unshelved as (
    delete from regulars.shelves where game = $1::text collate "POSIX" and npc || '' = $2 and note = $3 and note > 0
)
update regulars.notes set ended = $4, superseded_by = $5 where game = $1 and npc = $2 and id = $3;

-- name: strengthen
with ranked as (update regulars.shelves set rank = rank + $5 where game = $1 and npc = $2 and holder = $4 and note = $3)
update regulars.notes set weight = weight + $5 where game = $1 and npc = $2 and id = $3;

-- name: unshelve
-- Run once for each holder.
delete from regulars.shelves where game = $1 and npc = $2 and holder = $3 and note = any($4::bigint[]);

-- name: touch_groups
-- Makes Letta's blocks follow, which go by `changed`. A group that is locked is being changed anyway.
update regulars.groups set changed = now()
where game = $1 and npc = $2 and server in (
    select server from regulars.groups where game = $1 and npc = $2 and is_open and members > 0 for update skip locked
);
