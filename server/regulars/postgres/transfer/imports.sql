-- name: seen
select wanted.position from unnest($2::text[], $3::bigint[]) with ordinality wanted (npc, key, position),
lateral (select from regulars.receipts where game = $1 and npc = wanted.npc and key = wanted.key limit 1) receipt;
