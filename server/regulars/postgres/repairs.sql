-- name: games
select game from regulars.games order by game;

-- name: blank_names
-- Such a name is now refused.
update regulars.npcs set settings = settings - 'name'
where game = $1 and settings ->> 'name' ~ '^[\s\u001c-\u001f\u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+$';

-- name: speakers_of_scenes
-- A scene that quotes one line used to name its speaker only in `names`.
update regulars.notes
set details = jsonb_set(details, '{speaker}', jsonb_path_query_first(details, '$.names.keyvalue().key'))
where game = $1 and kind = 'scene' and not details ? 'speaker' and cardinality(sources) = 1
  and jsonb_array_length(jsonb_path_query_array(details, '$.names.keyvalue().key')) = 1
  and text ~ '^[^"]* said "[^"]*"$';

-- name: servers_ahead
-- Every event raises its server's `last_at`. The limit is doubled, as the database's clock may be behind the service's.
select server, extract(epoch from heard)::float8, quits from regulars.servers
where game = $1 and last_at > extract(epoch from heard)::float8 + 2 * $2::float8;

-- name: notes_ahead
-- Each gets the time of its newest line, or else the time when it was made.
update regulars.notes n set at = coalesce(
    (select max(least(e.at, date_part('epoch', e.received at time zone 'utc'))) from regulars.entries e
     where e.game = $1 and e.npc = n.npc and e.ref = any(n.sources)),
    date_part('epoch', n.created at time zone 'utc')
)
where n.game = $1 and n.at > date_part('epoch', n.created at time zone 'utc') + $2
returning npc, id;

-- name: groups
select npc, state from regulars.groups where game = $1 and server = $2 order by npc;

-- name: stays_ahead
-- In this statement and the next two, $4 is when the server was last heard, and times after $5 are from the future.
update regulars.stays s set at = coalesce((
    select min(date_part('epoch', e.received at time zone 'utc')) from regulars.entries e
    where e.game = $1 and e.npc = $2 and e.server = $3 and e.audience is null and e.at = s.at
), $4)
where game = $1 and npc = $2 and server = $3 and at > $5;

-- name: people_ahead
update regulars.people p
set first_met = least(first_met, $4), last_seen = $4,
    greeted_at = case when greeted_at > $5 then $4 else greeted_at end,
    entered_at = case when entered_at > $5 then $4 else entered_at end
where game = $1 and npc = $2 and last_seen > greatest($5, date_part('epoch', now() at time zone 'utc'))
  and exists (select from regulars.stays where game = $1 and npc = $2 and participant = p.participant and server = $3);

-- name: entries_ahead
with passages as (delete from regulars.passages where game = $1 and npc = $2 and server = $3)
update regulars.entries set at = date_part('epoch', received at time zone 'utc')
where game = $1 and npc = $2 and server = $3 and at > date_part('epoch', received at time zone 'utc') + ($5::float8 - $4::float8);

-- name: set_group
-- $6 are the members who had quit.
with closed as (
    update regulars.stays set last_turn = (select turn from regulars.groups where game = $1 and npc = $2 and server = $3)
    where game = $1 and npc = $2 and server = $3 and participant = any($6::text[]) and last_turn is null
)
update regulars.groups set state = $4, members = $5, indexed_turn = 0 where game = $1 and npc = $2 and server = $3;

-- name: set_server
update regulars.servers set version = version + 1, last_at = $3, closed_at = least(closed_at, $3), quits = $4
where game = $1 and server = $2;
