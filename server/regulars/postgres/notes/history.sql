-- name: page
-- `coalesce` hides the filters from the planner, which would expect so few rows to pass that it would sort them all.
select * from regulars.notes
where game = $1 and npc = $2 and id < $3 and coalesce(
    ($5::text is null or kind = $5) and ($6 or ended is null)
    and text || ' ' || coalesce(jsonb_path_query_array(details, '$.names.*')::text, '') ~ all($7::text[]), false
)
order by id desc limit $4;

-- name: page_of_relationships
select * from regulars.notes
where game = $1 and npc = $2 and id < $3 and kind = 'relationship' and $5 = 'relationship' and ($6 or ended is null)
  and text || ' ' || coalesce(jsonb_path_query_array(details, '$.names.*')::text, '') ~ all($7::text[])
order by id desc limit $4;

-- name: page_about
-- A relationship is filed under one of its two people, and listed for both.
select * from (
    (select * from regulars.notes
     where game = $1 and npc = $2 and subject = $8 and id < $3 and ($5::text is null or kind = $5)
       and ($6 or ended is null)
       and text || ' ' || coalesce(jsonb_path_query_array(details, '$.names.*')::text, '') ~ all($7::text[])
     order by id desc limit $4)
    union all
    (select * from regulars.notes
     where game = $1 and npc = $2 and kind = 'relationship' and id < $3 and ($5::text is null or kind = $5)
       and ($6 or ended is null)
       and text || ' ' || coalesce(jsonb_path_query_array(details, '$.names.*')::text, '') ~ all($7::text[])
       and subject is distinct from $8 and $8 in (details ->> 'from', details ->> 'to')
     order by id desc limit $4)
) both_ends
order by id desc limit $4;

-- name: on_matter
select * from regulars.notes
where game = $1 and npc = $2 and kind = $3 and subject is null and matter = $4 and told_by is not distinct from $5
order by id desc limit $6;

-- name: on_matter_about
select * from regulars.notes
where game = $1 and npc = $2 and kind = $3 and subject = $7 and matter = $4 and told_by is not distinct from $5
order by id desc limit $6;

-- name: replaced_by
select * from regulars.notes where game = $1 and npc = $2 and superseded_by = $3 order by id desc limit $4;

-- name: by_admins_about
select n.* from unnest($3::text[]) wanted (id),
lateral (select * from regulars.notes where game = $1 and npc = $2 and subject = wanted.id and run is null offset 0) n;

-- name: lines
select e.*, {screening} from unnest($3::bigint[]) wanted (ref),
lateral (select * from regulars.entries where game = $1 and npc = $2 and ref = wanted.ref limit 1) e
order by e.ref;

-- name: latest_lines
select *, {screening} from (
    select * from regulars.entries where game = $1 and npc = $2 and server = $3 and audience is not null
    order by turn desc limit $4
) e order by turn;

-- name: latest_server
select server from regulars.groups where game = $1 and npc = $2 and turn > 0 order by changed desc limit 1;

-- name: own_shelf_count
select count(*) from regulars.shelves where game = $1 and npc = $2 and holder = '';

-- name: pin
update regulars.notes set pinned = $4 where game = $1 and npc = $2 and id = any($3::bigint[]);

-- name: mark_retired
update regulars.notes set details = details || jsonb_build_object('retired', $4::float8)
where game = $1 and npc = $2 and id = any($3::bigint[]);
