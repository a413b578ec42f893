-- name: seen
select wanted.position from unnest($2::text[], $3::bigint[]) with ordinality wanted (npc, key, position),
lateral (select from regulars.receipts where game = $1 and npc = wanted.npc and key = wanted.key limit 1) receipt;

-- name: before_meeting
-- A second before the first meeting. If that was itself an import without times, the same moment, as neither is older.
select min(p.first_met - (not exists (
    select from regulars.stays
    where game = $1 and participant = p.participant and npc = p.npc and at = p.first_met and server like 'import-undated%'
))::int)
from regulars.people p where p.game = $1 and p.npc = any($2::text[]) and p.participant = any($3::text[]);

-- name: lines
select coalesce(body ->> 'id', ''), participant, body ->> 'text', at from regulars.entries
where game = $1 and npc = $2 and server = any($3::text[]) and audience is not null;
