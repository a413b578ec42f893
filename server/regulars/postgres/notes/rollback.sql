-- name: notes_of_runs
select n.id from unnest($3::bigint[]) wanted (run),
lateral (select id from regulars.notes where game = $1 and npc = $2 and run = wanted.run offset 0) n;

-- name: heirs
select id, run, kind from regulars.notes
where game = $1 and npc = $2 and inherits <> '{}' and inherits && $3::bigint[];

-- name: delete_notes
with unshelved as (
    delete from regulars.shelves where game || '' = $1 and npc || '' = $2 and note = any($3::bigint[]) and note > 0
    returning note, holder
), deleted as (
    delete from regulars.notes where game = $1 and npc = $2 and id = any($3::bigint[]) returning id, kind, inherits
)
select array(select distinct unnest(inherits) from deleted where kind = 'summary') as parts,
       array(select distinct holder from unshelved join deleted on id = note where kind = 'summary') as holders;

-- name: free_the_ended
-- The notes that the deleted ones had ended. Those with an ending in $4 are current again until they are settled.
update regulars.notes set superseded_by = null, ended = case when ended = any($4::text[]) then null else ended end
where game = $1 and npc = $2 and superseded_by in (select unnest($3::bigint[]))
returning *;

-- name: make_pending
-- Gives the lines that each run had. A reflection has none.
with undone as (
    select r.* from unnest($3::bigint[]) wanted (id), lateral (
        select id, server, first_turn, last_turn, report from regulars.runs
        where game = $1 and npc = $2 and id = wanted.id and status = 'done' limit 1
    ) r
), lines as (
    update regulars.entries set run = null, archived = false
    where game = $1 and npc = $2 and ref = any(array(
        select e.ref from undone, lateral (
            select ref from regulars.entries
            where game = $1 and npc = $2 and server = undone.server and audience is not null
              and turn between undone.first_turn and undone.last_turn and run = undone.id
            offset 0
        ) e
    ))
    returning server, turn
), groups as (
    update regulars.groups g
    set compacted_turn = least(compacted_turn, earliest.turn - 1), changed = now(),
        due = case when $4 then now() else due end
    from (select server, min(turn) as turn from lines group by server order by server) earliest
    where g.game = $1 and g.npc = $2 and g.server = earliest.server
)
select (select count(*) from lines) as found,
       (select coalesce(sum((report ->> 'lines')::int), 0) from undone) as compacted;

-- name: mark_rolled_back
update regulars.runs set status = 'rolled_back' where game = $1 and npc = $2 and id = any($3::bigint[]);

-- name: runs_involving
select id from regulars.runs where game = $1 and npc = $2 and $3 = any(involved);

-- name: notes_concerning
select * from regulars.notes
where game = $1 and npc = $2 and (
    $3 in (subject, told_by) or details -> 'names' ? $3
    or hearings @> jsonb_build_array(jsonb_build_array(jsonb_build_array($3::text)))
    or hearings @> jsonb_build_array(jsonb_build_array($3::text))
    or (run is null and kind <> 'lore')
);

-- name: set_hearings
update regulars.notes set hearings = $4 where game = $1 and npc = $2 and id = $3;

-- name: clear_records
-- Any trace may show notes on the participant, so all of the NPC's go.
with shelf as (delete from regulars.shelves where game = $1 and npc = $2 and holder = $3),
traces as (
    update regulars.runs set trace = null where game = $1 and npc = $2 and trace is not null and id <> all($4::bigint[])
)
delete from regulars.runs where game = $1 and npc = $2 and id = any($4::bigint[]);
