-- The search index. All of it is derived from lines, and is rebuilt when it is missing.

create table regulars.passages (
    game     text collate "C" not null,
    npc      text collate "C" not null,
    server   text collate "C" not null,
    number   integer not null,  -- It holds the lines whose turn / 64 is this...
    upto     integer not null,  -- ...as far as this turn.
    lines    integer not null,
    first_at double precision not null,
    last_at  double precision not null,
    terms    tsvector not null,  -- Only as a sorted set: the terms are made in Python.
    digest   bytea not null,     -- JSON.
    model    text,
    vectors  bytea,              -- One embedding for each line, by that model.
    primary key (game, npc, server, number)
) with (toast_tuple_target = 8160);
-- A search reads `terms` of many passages and the rest of a few, so only the rest may leave the row.
alter table regulars.passages
    alter terms set storage main, alter digest set storage external, alter vectors set storage external;
create index passages_to_embed on regulars.passages (last_at) where model is null;

-- `index_due` changes once in 64 turns, so ingest's updates of a group still touch no index.
alter table regulars.groups add indexed_turn integer not null default 0;
alter table regulars.groups add index_due boolean not null
    generated always as ((turn + 1) / 64 > (indexed_turn + 1) / 64 or (members = 0 and turn > indexed_turn)) stored;
create index groups_to_index on regulars.groups (game, npc, server) where index_due;
