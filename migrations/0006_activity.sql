-- Figures for the console's charts. They hold no chat and no player, and losing them loses no memory.

-- A ring of slots for each step, so that the table stays small with nothing to prune. The npc '' is the whole game.
create table regulars.activity (
    game    text collate "C" not null,
    npc     text collate "C" not null,
    step_s  integer not null,
    measure text collate "C" not null,
    slot    smallint not null,
    bucket  integer not null,  -- Steps since 1970.
    count   bigint not null,
    total   double precision not null,
    most    double precision not null,
    primary key (game, npc, step_s, measure, slot)
) with (fillfactor = 70);

-- The last entry and the last run that have been counted.
create table regulars.activity_marks (
    game text collate "C" not null,
    npc  text collate "C" not null,
    ref  bigint not null default 0,
    run  bigint not null default 0,
    primary key (game, npc)
) with (fillfactor = 50);
