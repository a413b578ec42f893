-- name: exists
select exists (select from regulars.npcs where game = $1 and npc = $2);

-- name: raise_epoch
update regulars.npcs set epoch = epoch + 1 where game = $1 and npc = $2;

-- name: lock_own
-- Creates the NPC if need be.
insert into regulars.npcs as n (game, npc) values ($1, $2)
on conflict (game, npc) do update set settings = n.settings
returning settings;

-- name: set_own
update regulars.npcs set settings = $3 where game = $1 and npc = $2;

-- name: lock_defaults
select defaults from regulars.games where game = $1 for no key update;

-- name: set_defaults
update regulars.games set defaults = $2 where game = $1;

-- name: follow_settings
-- Lets workers see new settings. Switching compaction on or off also queues or unqueues the groups that have pending lines.
with concerned as (
    select g.npc, g.server, coalesce((m.defaults || n.settings) ->> 'compact_every', '') <> '0' as compacts, now() as now
    from regulars.games m
    join regulars.npcs n on n.game = $1
    join regulars.groups g on g.game = $1 and g.npc = n.npc
    where m.game = $1 and n.npc = any($2::text[]) and g.is_open and (g.members > 0 or g.turn > g.compacted_turn)
    order by g.server, g.npc
    for no key update of g
)
update regulars.groups g
set changed = c.now, due = case when c.compacts and g.turn > g.compacted_turn then coalesce(g.due, c.now) end
from concerned c
where g.game = $1 and g.npc = c.npc and g.server = c.server;

-- name: all_npcs
select npc from regulars.npcs where game = $1;
