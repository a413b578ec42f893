-- name: seen
select wanted.position from unnest($3::text[], $4::bigint[]) with ordinality wanted (npc, digest, position),
lateral (
    select from regulars.receipts where game = $1 and npc = wanted.npc and server = $2 and digest = wanted.digest limit 1
) receipt;
