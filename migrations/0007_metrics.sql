-- What /metrics tells. Every process adds its counts here, so that any of them can answer for all.

create table regulars.counters (
    game   text collate "C" not null,  -- Empty for what belongs to no game.
    name   text collate "C" not null,
    labels text[] collate "C" not null,  -- Words of our own, never a caller's, so the table stays small.
    value  double precision not null,
    primary key (game, name, labels)
) with (fillfactor = 50);

create table regulars.processes (
    id     uuid primary key,
    role   text not null check (role in ('serve', 'worker')),
    memory bigint not null,
    seen   timestamptz not null
) with (fillfactor = 50);
