-- name: npcs_holding
-- An admin can write a note on a player whom the NPC never met, and no index leads to all such notes.
select n.npc from regulars.npcs n
where n.game = $1 and (
    exists (select from regulars.stays where game = $1 and npc = n.npc and participant = $2 offset 0)
    or exists (select from regulars.people where game = $1 and npc = n.npc and participant = $2 offset 0)
    or exists (select from regulars.aliases where game = $1 and npc = n.npc and participant = $2 offset 0)
    or exists (
        select from regulars.notes
        where game = $1 and npc = n.npc and ($2 in (subject, told_by) or details -> 'names' ? $2) offset 0
    )
);

-- name: groups_listing
-- A `leave` that had no `enter` is recorded nowhere else.
select npc, server from regulars.groups where game = $1 and (state -> 'leavers' ? $2 or state -> 'members' ? $2);

-- name: names
with stays as (
    select s.* from unnest($2::text[]) wanted (npc),
    lateral (select * from regulars.stays where game = $1 and npc = wanted.npc and participant = $3 offset 0) s
)
select name collate "C" from regulars.people where game = $1 and npc = any($2::text[]) and participant = $3
union
select name from regulars.aliases where game = $1 and npc = any($2::text[]) and participant = $3
union
select e.name from stays s, lateral (
    select body ->> 'name' as name from regulars.entries
    where game = $1 and npc = s.npc and server = s.server and audience is not null
      and turn between s.first_turn and coalesce(s.last_turn, 2147483647) and participant = $3
    union
    select body ->> 'name' from regulars.entries
    where game = $1 and npc = s.npc and server = s.server and audience is null
      and turn between s.first_turn - 1 and coalesce(s.last_turn, 2147483647) and participant = $3
) e;

-- name: keep_names
insert into regulars.aliases (game, npc, participant, name)
select $1, npc, $3, name from unnest($2::text[]) npc, unnest($4::text[]) name
on conflict do nothing;

-- name: servers_visited
select distinct server from regulars.stays where game = $1 and npc = any($2::text[]) and participant = $3;

-- name: hold_servers
-- A batch that was read before this starts again.
update regulars.servers s set version = version + 1
from (
    select server from regulars.servers where game = $1 and server = any($2::text[]) order by server for no key update
) held
where s.game = $1 and s.server = held.server;

-- name: hold_person
select from regulars.people where game = $1 and npc = $2 and participant = $3 for update;

-- name: namesakes
select participant, name from regulars.people
where game = $1 and npc = $2
  and lower(name collate "C") = any(array(select lower(name collate "C") from unnest($3::text[]) name));

-- name: attendance
-- For each server, the scenes of the player's stays and the turns that they span.
select s.server, array_remove(array_agg(distinct e.scene), null) as scenes,
       min(s.first_turn) as first_turn, max(coalesce(s.last_turn, 2147483647)) as last_turn
from regulars.stays s left join lateral (
    select scene from regulars.entries
    where game = $1 and npc = $2 and server = s.server and audience is not null
      and turn between s.first_turn and coalesce(s.last_turn, 2147483647)
    union
    select scene from regulars.entries
    where game = $1 and npc = $2 and server = s.server and audience is null
      and turn between s.first_turn - 1 and coalesce(s.last_turn, 2147483647)
      and (participant = $3 or body -> 'participants' ? $3
           or (turn >= s.first_turn and turn < coalesce(s.last_turn, 2147483647)))
) e on true
where s.game = $1 and s.npc = $2 and s.participant = $3 and s.server = any($4::text[])
group by s.server;

-- name: groups
select server, state, turn from regulars.groups where game = $1 and npc = $2 and server = any($3::text[]);

-- name: candidates
-- The entries in turns $4 to $5 that may concern the player. Only Python can fold what is not ASCII.
select ref, turn, scene, participant, audience, private_to, body, run
from (
    select * from regulars.entries
    where game = $1 and npc = $2 and server = $3 and audience is not null and turn between $4 and $5
    union all
    select * from regulars.entries
    where game = $1 and npc = $2 and server = $3 and audience is null and turn between $4 and $5
) e, lateral (select body::text collate "C" as written offset 0) t
where $6::text in (participant, private_to) or strpos(written, $6) > 0
   or (participant = 'npc:' || $2 and cardinality(audience) = 2 and $6 = any(audience))
   or ((scene = any($7::int[]) or body ?| array['status', 'place'])
       and (lower(written) like any($8::text[]) or octet_length(written) > length(written)));

-- name: notes_of_pruned_lines
-- Those that may have one of the names, from lines that can no longer show it.
select n.run, n.text from regulars.notes n
where n.game = $1 and n.npc = $2 and n.run is not null
  and exists (select from regulars.aliases where game = $1 and npc = $2)
  and (lower(n.text collate "C") like any($4::text[]) or octet_length(n.text) > length(n.text))
  and (select server from regulars.runs where game = $1 and npc = $2 and id = n.run) = any($3::text[])
  and cardinality(n.sources) > (select count(*) from regulars.entries where game = $1 and npc = $2 and ref = any(n.sources));

-- name: delete_entries
delete from regulars.entries where game = $1 and npc = $2 and ref = any($3::bigint[]);

-- name: set_body
update regulars.entries set body = $4 where game = $1 and npc = $2 and ref = $3;

-- name: leave_audiences
update regulars.entries set audience = array_remove(audience, $3)
where game = $1 and npc = $2 and ref = any(array(
    select e.ref from regulars.stays s, lateral (
        select ref from regulars.entries
        where game = $1 and npc = $2 and server = s.server and audience is not null
          and turn between s.first_turn and coalesce(s.last_turn, 2147483647) and $3 = any(audience)
        offset 0
    ) e
    where s.game = $1 and s.npc = $2 and s.participant = $3 and s.server = any($4::text[])
));

-- name: set_group
update regulars.groups set state = $4, members = $5, changed = now() where game = $1 and npc = $2 and server = $3;

-- name: clear_records
-- The digests of their events stay, so that a resent batch is still a duplicate.
with person as (
    delete from regulars.people where game = $1 and npc = $2 and participant = $3
), names as (
    delete from regulars.aliases where game = $1 and npc = $2 and participant = $3
), stays as (
    delete from regulars.stays where game = $1 and npc = $2 and participant = $3 and server = any($4::text[])
)
update regulars.receipts
set arrivals = (select jsonb_agg(each) from jsonb_array_elements(arrivals) each where each ->> 'id' <> $3)
where game = $1 and npc = $2 and server = any($4::text[])
  and arrivals @> jsonb_build_array(jsonb_build_object('id', $3::text));

-- name: servers_with_quit
select server from regulars.servers where game = $1 and quits ? $2;

-- name: clear_quits
with waiting as (delete from regulars.sessions_to_end where game = $1 and participant = $2)
update regulars.servers set quits = quits - $2 where game = $1 and server = any($3::text[]);
