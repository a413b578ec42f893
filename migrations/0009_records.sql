-- What the game vouches for: records, news, and lore for all of its NPCs.

create table regulars.records (
    game        text collate "C" not null,
    npc         text collate "C" not null,
    participant text collate "C" not null,
    state       jsonb not null,               -- Values, quests and deeds, each with its time and who heard it.
    witnesses   text[] collate "C" not null,  -- The other participants that `state` names, for erasure.
    primary key (game, npc, participant)
) with (fillfactor = 70);
create index records_by_witness on regulars.records using gin (witnesses) where witnesses <> '{}';
alter table regulars.records alter state set statistics 0;

-- Each `add` since its key's newest `set`. `records` has their sums; these are read only when the key is set again.
create table regulars.record_additions (
    game        text collate "C" not null,
    npc         text collate "C" not null,
    participant text collate "C" not null,
    key         text collate "C" not null,
    at          double precision not null,
    amount      numeric not null,
    received    timestamptz not null default now(),
    primary key (game, npc, participant, key, at)
);

create table regulars.news (
    game    text collate "C" not null,
    npc     text collate "C" not null,  -- Empty for all of the game's NPCs.
    id      text collate "C" not null,  -- A digest of `npc` and `text`.
    text    text not null,
    at      double precision not null,
    until   double precision not null,
    expires timestamptz not null,       -- Its end by the database's clock, as a quiet server's own time stands still.
    about   text[] collate "C" not null,
    terms   text[] collate "C" not null,
    primary key (game, npc, id)
);

create table regulars.game_lore (
    game   text collate "C" not null,
    title  text collate "C" not null,
    id     text collate "C" not null,  -- A digest of `text`.
    number integer not null,           -- Its place under its title.
    text   text not null,
    taught timestamptz not null default now(),
    primary key (game, title, id)
);
