-- What keeps the NPC list quick however many servers there have been, and what tells how fast the disk fills.
-- This rewrites `groups`, which takes a few seconds for each million. If it is interrupted, it starts again.

-- The turns of each NPC's closed groups, which outlast their pruning.
create table regulars.npc_totals (
    game    text collate "C" not null,
    npc     text collate "C" not null,
    turns   bigint not null,
    changed timestamptz not null,
    primary key (game, npc)
) with (fillfactor = 50);

-- A group is open until its server has ended, its lines are compacted and its turns are in `npc_totals`.
-- So `is_open` does not change while a server runs, and ingest's updates touch no further index.
alter table regulars.groups
    add counted_turn integer not null default -1,
    add is_open boolean not null generated always as (members > 0 or turn > compacted_turn or turn <> counted_turn) stored;
create index open_groups on regulars.groups (game, npc, server) where is_open;

-- The size of all the tables, once an hour for the last week.
create table regulars.disk_samples (
    hour  integer primary key,  -- Since 1970.
    taken timestamptz not null,
    bytes bigint not null
);
