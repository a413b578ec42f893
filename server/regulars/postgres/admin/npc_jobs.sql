-- Words in braces are filled in from postgres/tables.py. $2 is the old id and $3 the new.

-- name: stop_batches
-- A batch that has read these NPCs' groups finds its server's version gone, and starts again.
update regulars.servers set version = version + 1
where game = $1 and server in (
    select server from regulars.servers s
    where game = $1 and alive and ($2::text[] is null or exists (
        select from regulars.groups where game = $1 and server = s.server and npc = any($2) offset 0
    ))
    order by server for no key update
);

-- name: hold_npcs
select npc from regulars.npcs where game = $1 and npc = any($2::text[]) order by npc for update;

-- name: count
select count(*) from regulars.{table} where game = $1 and ($2::text is null or npc = $2);

-- name: delete_of_npc
delete from regulars.{table} where game = $1 and npc = $2;

-- name: delete_of_npcs
delete from regulars.{table} where game = $1 and npc = any($2::text[]);

-- name: delete_of_game
delete from regulars.{table} where game = $1;

-- name: unsettle_letta
-- The worker then takes back the blocks of an NPC that is gone, and writes those of any other afresh.
with closed as (
    update regulars.letta_conversations
    set exposure = null, busy_until = null, due = case when due is not null then $3::timestamptz end
    where game = $1 and ($2::text[] is null or npc = any($2))
)
update regulars.letta_links set exposure = null, fingerprint = null, lease = null, held_until = null, due = $3
where game = $1 and ($2::text[] is null or npc = any($2));

-- name: acquaintances
-- The other NPCs that have met this one, heard of it, or hold a record of it.
select npc from regulars.people where game = $1 and participant = $2
union select npc from regulars.stays where game = $1 and participant = $2
union select npc from regulars.records where game = $1 and participant = $2
union select npc from regulars.notes where game = $1 and subject = $2;

-- name: shared_servers
select a.server from regulars.groups a
where a.game = $1 and a.npc = $2
  and exists (select from regulars.groups where game = $1 and npc = $3 and server = a.server offset 0);

-- name: dissolve
update regulars.groups set members = 0, state = state || '{"members": {}, "mingling": []}'
where game = $1 and npc = $2 and server = any($3::text[]);

-- name: close_stays
update regulars.stays s set last_turn = g.turn from regulars.groups g
where s.game = $1 and s.npc = $2 and s.last_turn is null and s.server = any($3::text[])
  and g.game = $1 and g.npc = $2 and g.server = s.server;

-- name: set_aside
update regulars.{table} set server = server || $4 where game = $1 and npc = $2 and server = any($3::text[]);

-- name: strip_receipts
-- Keep the event ids, so that a resent event is still a duplicate, but drop the answers, which name the old id.
update regulars.receipts set turn = null, arrivals = null, server = null
where game = $1 and npc = $2 and (turn is not null or arrivals is not null);

-- name: restart_groups
-- Stops runs in progress from committing, and has the search index built again.
update regulars.groups
set due = case when lease is not null then $3::timestamptz else due end, lease = null, held_until = null,
    indexed_turn = 0, epoch = epoch + 1
where game = $1 and npc = any($2::text[]);

-- name: combine
update regulars.{table} kept set {assignments} from regulars.{table} other
where kept.game = $1 and other.game = $1 and other.{column} = $2 and kept.{column} = $3 and {same};

-- name: drop_doubles
delete from regulars.{table} other
where other.game = $1 and other.{column} = $2
  and exists (select from regulars.{table} kept where kept.game = $1 and kept.{column} = $3 and {same});

-- name: move
update regulars.{table} set {column} = $3 where game = $1 and {column} = $2;

-- name: move_in_rumours
-- Where other NPCs' rows name this one. A meeting of the last second is dropped, as the two will meet again.
with met as (delete from regulars.gossip where game = $1 and other = 'npc:' || $2)
update regulars.rumours
set witness = case when witness = $2 then $3 else witness end, told_by = case when told_by = $2 then $3 else told_by end
where game = $1 and $2 in (witness, told_by);

-- name: keep_names
insert into regulars.aliases (game, npc, participant, name)
select game, npc, participant, name from regulars.people where game = $1 and npc = any($2::text[])
on conflict do nothing;

-- name: delete_alias
delete from regulars.aliases where game = $1 and name = $2 and npc = any($3::text[]);

-- name: replace_in_text
update regulars.{table} set {column} = $3 where game = $1 and npc = any($4::text[]) and {column} = $2;

-- name: replace_in_array
update regulars.{table} set {column} = array_replace({column}, $2::text, $3::text)
where game = $1 and npc = any($4::text[]) and $2 = any({column});

-- name: replace_in_json
-- $2 and $3 are JSON strings with their quotes, so only a whole value or key matches.
update regulars.{table} set {column} = replace({column}::text, $2, $3)::jsonb
where game = $1 and npc = any($4::text[]) and strpos({column}::text, $2) > 0;

-- name: leave_own_groups
-- An NPC is never on its own roster.
with people as (delete from regulars.people where game = $1 and npc = $2 and participant = $3),
stays as (delete from regulars.stays where game = $1 and npc = $2 and participant = $3)
update regulars.groups
set members = members - (state -> 'members' ? $3)::int, state = state #- array['members', $3] #- array['leavers', $3]
where game = $1 and npc = $2 and (state -> 'members' ? $3 or state -> 'leavers' ? $3);

-- name: records_in_both
select a.npc, a.participant from regulars.records a
where a.game = $1 and a.{column} = $2
  and exists (select from regulars.records b where b.game = $1 and b.{column} = $3 and b.{other} = a.{other});

-- name: news_of
delete from regulars.news where game = $1 and npc = $2 returning npc, text, at, until, about, circle;

-- name: current_notes
select id from regulars.notes where game = $1 and npc = $2 and ended is null and kind not in ('scene', 'summary');

-- name: typed_ids
select npc from regulars.npcs where game = $1 and not is_spawned order by npc;

-- name: move_followers
update regulars.npcs
set settings = case when settings ? 'template' then settings || jsonb_object(array['template', $3::text]) else settings end,
    given = case when given ->> 'template' = $2 then given || jsonb_object(array['template', $3::text]) else given end
where game = $1 and template = $2;

-- name: unused
-- The next spawned NPCs after $2 that no server has used for $4 days. $5 narrows them to one template's.
select npc from regulars.npcs n, lateral (select now() - $4::float8 * interval '1 day' as cutoff) c
where game = $1 and npc > $2 and is_spawned and ($5::text is null or template = $5) and created < cutoff
  and not exists (select from regulars.npc_totals where game = $1 and npc = n.npc and changed >= cutoff offset 0)
  and not exists (
      select from regulars.groups where game = $1 and npc = n.npc and is_open and (members > 0 or changed >= cutoff) offset 0
  )
order by npc limit $3;
