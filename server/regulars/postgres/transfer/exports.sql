-- Words in braces are filled in from postgres/tables.py.

-- name: begin_export
-- Some hosts round floats on output unless told not to.
select now(), set_config('extra_float_digits', '1', true), set_config('timezone', 'UTC', true),
       set_config('bytea_output', 'hex', true);

-- name: counter
select last_value from regulars.{sequence};

-- name: open
-- A cursor in SQL, as the driver's own would not pass through a pooler.
declare transfer no scroll cursor for
select (select row_to_json(shown) from (select {columns}) shown)::text
from regulars.{table} where game = $1 order by {order};

-- name: open_participants
declare transfer no scroll cursor for
{in_keys}
union select unnest(witnesses) from regulars.records where game = $1
union select unnest(about) from regulars.news where game = $1
union select subject from regulars.notes where game = $1 and subject is not null
union select unnest(players) from regulars.letta_conversations where game = $1
union select jsonb_object_keys(quits) from regulars.servers where game = $1
union select jsonb_object_keys(state -> 'leavers') from regulars.groups where game = $1;

-- name: fetch
fetch 500 from transfer;

-- name: close
close transfer;

-- name: has_data
select exists (select from regulars.npcs where game = $1) or exists (select from regulars.news where game = $1)
    or exists (select from regulars.game_lore where game = $1);

-- name: stop_servers
-- The rows stay, so that a batch which read the old data finds its version gone and starts again.
update regulars.servers set version = version + 1, alive = false, last_at = -1, closed_at = -1, quits = '{}'
where game = $1;

-- name: clear
delete from regulars.{table} where game = $1;

-- name: pass_counter
-- Moves a sequence past $1. A small gap is closed with `nextval`, since `setval` could move the sequence back if
-- other games draw ids meanwhile.
select case when $1::bigint - last_value > 10000 then setval('regulars.{sequence}', $1)
            else (select max(nextval('regulars.{sequence}')) from generate_series(last_value, $1)) end
from regulars.{sequence};

-- name: restore
insert into regulars.{table} (game, {columns}) select $1, {columns} from {rows};

-- name: restore_games
-- Keeps a webhook secret that is set here, and does not bring back one that this same game has revoked.
update regulars.games g
set defaults = r.defaults, applied = r.applied, created = r.created,
    place_ids = case when cardinality(g.place_ids) > 0 then g.place_ids else r.place_ids end,
    webhook_secret = coalesce(g.webhook_secret, case when g.created <> r.created then r.webhook_secret end)
from {rows} r where g.game = $1;

-- name: restore_servers
-- One that was alive gets its full time to be heard from again.
insert into regulars.servers as s (game, version, heard, {columns}) select $1, 1, now(), {columns} from {rows}
on conflict (game, server) do update
set version = s.version + 1, heard = excluded.heard, alive = excluded.alive, last_at = excluded.last_at,
    closed_at = excluded.closed_at, quits = excluded.quits;

-- name: restore_npcs
-- The epoch is set from the clock, so that no run or reply in progress can have read it.
insert into regulars.npcs (game, epoch, {columns})
select $1, extract(epoch from now()) * 1000000, {columns} from {rows};

-- name: restore_keys
-- An existing key stays as it is, even if it is revoked or another game's. So does a key from this environment.
insert into regulars.keys (game, {columns}) select $1, {columns} from {rows} r
where r.origin <> 'environment' or r.revoked is not null or not exists (
    select from regulars.keys where game = $1 and role = r.role and origin = 'environment' and revoked is null
)
on conflict do nothing;

-- name: restore_first_receipts
-- Converts receipts of export format 1, as migration 0012 does.
insert into regulars.receipts (game, npc, key, server, expires, turn, arrivals)
select $1, npc, digest # ('x' || encode(substr(sha256(convert_to(server, 'UTF8')), 1, 8), 'hex'))::bit(64)::bigint,
       case when arrivals is not null then server end, expires, turn, arrivals
from json_to_recordset($2::text::json) r (npc text, server text, digest bigint, expires timestamptz, turn int, arrivals jsonb);

-- name: restore_summarizer_spending
insert into regulars.summarizer_spending as s (game, {columns}) select $1, {columns} from {rows}
on conflict (game, npc, day) do update set tokens = greatest(s.tokens, excluded.tokens);

-- name: restore_letta_links
-- With no exposure, the blocks are written afresh before any reply.
insert into regulars.letta_links (game, exposure, {columns}) select $1, null, {columns} from {rows}
on conflict do nothing;

-- name: agents_of_other_games
select agent from regulars.letta_links where game <> $1 and agent is not null;

-- name: restore_letta_conversations
-- They are restored as closed, and only if their agent is not another game's ($3).
insert into regulars.letta_conversations (game, npc, agent, id, form, server, instructions, players, length, due)
select $1, npc, agent, id, form, server, instructions, players, length, case when due is not null then now() end
from {rows} r
where r.agent <> all($3::text[])
on conflict do nothing;

-- name: restore_erasure_notices
insert into regulars.erasure_notices (game, due, {columns}) select $1, now(), {columns} from {rows}
on conflict do nothing;

-- name: restore_erasures
insert into regulars.erasures as e (game, {columns}) select $1, {columns} from {rows}
on conflict (game, salt, digest) do update
set erased = greatest(e.erased, excluded.erased), last_seen = greatest(e.last_seen, excluded.last_seen);

-- name: upgrade_notes
-- This and the next three are what the migrations 0011 and 0013 do to rows of format 1.
update regulars.notes
set details = jsonb_set(details, '{corrected}', extract(epoch from created at time zone 'utc')::text::jsonb)
where game = $1 and run is null and inherits <> '{}';

-- name: upgrade_runs
update regulars.runs set involved = '{}' where game = $1 and report ->> 'summarizer' = 'builtin' and involved <> '{}';

-- name: upgrade_servers
update regulars.servers set quits = '{}' where game = $1 and not alive and quits <> '{}';

-- name: upgrade_stays
insert into regulars.stays (game, npc, participant, server, first_turn, last_turn, at)
select g.game, g.npc, leaver.key, g.server, g.turn + 1, g.turn, (leaver.value ->> 4)::float8
from regulars.groups g, jsonb_each(g.state -> 'leavers') leaver
where g.game = $1 and leaver.value -> 0 = 'null'
on conflict do nothing;

-- name: all_settings
select defaults::text from regulars.games where game = $1
union select settings::text from regulars.npcs where game = $1;

-- name: count_keys
select count(*) from regulars.keys where game = $1 and revoked is null;
