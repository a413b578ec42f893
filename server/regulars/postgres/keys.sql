-- name: lock_game
-- Creates the game if need be, and keeps other processes from making its keys at the same time.
insert into regulars.games (game) values ($1) on conflict (game) do update set game = excluded.game;

-- name: game_exists
select exists (select from regulars.games where game = $1);

-- name: add
insert into regulars.keys (id, game, role, digest, origin, label) values ($1, $2, $3, $4, $5, $6)
on conflict (digest) do nothing;

-- name: find
select game, role from regulars.keys where digest = $1 and revoked is null;

-- name: drop_replaced
-- A key that has been taken out of the environment for another one stops working.
delete from regulars.keys where game = $1 and role = $2 and origin = 'environment' and revoked is null and digest <> $3;

-- name: has_key
select exists (select from regulars.keys where game = $1 and role = $2 and revoked is null);
