-- Lateral lookups end in `limit` or `offset`, which keeps the planner from joining against all of an NPC's notes.

-- name: current
-- The best of each shelf, as far as its bytes go, and all of the NPC's own. Notes that wait for a purge are left out.
select n.*
from (
    select note from unnest($3::text[]) wanted (holder), lateral (
        select note, sum(size) over (order by rank desc, note desc rows unbounded preceding) as filled
        from regulars.shelves where game = $1 and npc = $2 and holder = wanted.holder and size <= $5
        order by rank desc, note desc limit $4
    ) best where filled <= $5
    union
    (select note from regulars.shelves where game = $1 and npc = $2 and holder = '' order by note limit $6)
) shelved, lateral (select * from regulars.notes where game = $1 and npc = $2 and id = shelved.note limit 1) n
where not exists (
    select from regulars.purges p where p.game = $1 and p.npc = $2 and p.last_note >= n.id
      and p.participant = any(array[n.subject, n.told_by, n.details ->> 'speaker']) offset 0
)
order by n.id;

-- name: concerned
-- Of the current notes about these people, those that a new run's notes may repeat, contradict or settle.
select n.* from unnest($3::text[]) wanted (holder),
lateral (select note from regulars.shelves where game = $1 and npc = $2 and holder = wanted.holder and not story offset 0) s,
lateral (select * from regulars.notes where game = $1 and npc = $2 and id = s.note limit 1) n
where n.subject = wanted.holder
  and ($5 or n.state = 'open' or n.details ->> 'stance' <> 'likes' or n.details ->> 'claim' = any($4::text[]))
  and not exists (
      select from regulars.purges p where p.game = $1 and p.npc = $2 and p.last_note >= n.id
        and p.participant = any(array[n.subject, n.told_by]) offset 0
  )
order by n.id;

-- name: strengthen
with ranked as (update regulars.shelves set rank = rank + $5 where game = $1 and npc = $2 and holder = $4 and note = $3)
update regulars.notes set weight = weight + $5 where game = $1 and npc = $2 and id = $3;

-- name: by_id
select n.* from unnest($3::bigint[]) wanted (id),
lateral (select * from regulars.notes where game = $1 and npc = $2 and id = wanted.id limit 1) n
order by n.id;

-- name: begin_change
-- Notes of one NPC change one transaction at a time, so that two servers cannot both keep their own side of a
-- contradiction. Ingest takes neither lock. Gives no row for an unknown NPC.
select epoch, pg_advisory_xact_lock(hashtext($1), hashtext($2))
from (select epoch from regulars.npcs where game = $1::text and npc = $2::text for share) locked;

-- name: new_ids
-- This names no table, or Citus would run it on a worker, whose sequences are its own. A run does not wait for the disk.
select array(select nextval('regulars.note_ids') from generate_series(1, $1)),
       case when $2 then nextval('regulars.run_ids') end, case when $2 then set_config('synchronous_commit', 'off', true) end;

-- name: rivals
select n.* from unnest($3::text[], $4::text[]) wanted (matter, subject), lateral (
    select * from regulars.notes
    where game = $1 and npc = $2 and matter = wanted.matter and coalesce(subject, '') = wanted.subject
      and (ended is null or (ended = 'retired' and run is null))
    offset 0
) n;

-- name: add
with added as (
    insert into regulars.notes (
        game, npc, id, kind, subject, matter, text, at, sources, hearings, inherits, told_by, state, weight, pinned,
        details, run, ended, superseded_by
    )
    select $1, $2, id, kind, subject, matter, text, at, sources, hearings, inherits, told_by, state, weight, pinned,
           details, run, ended, superseded_by
    from jsonb_populate_recordset(null::regulars.notes, $3)
)
insert into regulars.shelves (game, npc, holder, note, rank, size, story)
select $1, $2, holder, note, rank, size, story from jsonb_populate_recordset(null::regulars.shelves, $4)
on conflict (game, npc, holder, note) do update set rank = excluded.rank;

-- name: end
-- Run once for each note. The other collation keeps the planner to `shelves_by_note`, and still names the shard.
with unshelved as (
    delete from regulars.shelves where game = $1::text collate "POSIX" and npc || '' = $2 and note = $3 and note > 0
)
update regulars.notes set ended = $4, superseded_by = $5 where game = $1 and npc = $2 and id = $3;

-- name: needing_reflection
select wanted.holder, notes from unnest($3::text[]) wanted (holder), lateral (
    select array_agg(note) as notes from (
        select note, size, story from regulars.shelves where game = $1 and npc = $2 and holder = wanted.holder
        order by note limit $6
    ) shelf
    having sum(size) > $4 or count(*) filter (where story) > $5
) full_shelf
limit $7;

-- name: unshelve
-- Run once for each holder.
delete from regulars.shelves where game = $1 and npc = $2 and holder = $3 and note = any($4::bigint[]);

-- name: ensure_npc
insert into regulars.npcs (game, npc) values ($1, $2) on conflict do nothing;

-- name: touch_groups
-- Tells whatever mirrors a live group's memory to look again. A group that is locked is being changed anyway.
update regulars.groups set changed = now()
where game = $1 and npc = $2 and server in (
    select server from regulars.groups where game = $1 and npc = $2 and is_open and members > 0 for update skip locked
);
