-- Erasure, session memory and archival.

-- Names that no entry may show any longer, as after a prune. Erasure must still find them in others' lines.
create table regulars.aliases (
    game        text collate "C" not null,
    npc         text collate "C" not null,
    participant text collate "C" not null,
    name        text collate "C" not null,
    primary key (game, npc, participant, name)
);

-- Erasures that were asked for and are not finished.
create table regulars.erasure_notices (
    game        text collate "C" not null,
    participant text collate "C" not null,
    origin      text not null,
    received    timestamptz not null default now(),
    due         timestamptz not null,
    primary key (game, participant)
);

-- Who was last erased when, so that a restore does not bring them back. A game's rows share a salt, but for restored ones.
create table regulars.erasures (
    game   text collate "C" not null,
    salt   bytea not null,
    digest bytea not null,
    erased timestamptz not null default now(),
    origin text not null,
    primary key (game, salt, digest)
);

-- Players who left one server while playing on this one. NPCs with session memory forget them when it closes.
create table regulars.sessions_to_end (
    game        text collate "C" not null,
    server      text collate "C" not null,
    participant text collate "C" not null,
    primary key (game, participant, server)
);

-- Every entry up to `ref` is archived. A mark costs ingest nothing, where an index of the active entries would.
create table regulars.archive_marks (
    game    text collate "C" not null,
    npc     text collate "C" not null,
    ref     bigint not null default 0,
    checked timestamptz not null default now(),
    primary key (game, npc)
) with (fillfactor = 50);

-- A rollback or an erasure can make an archived line pending again.
create function regulars.lower_archive_mark() returns trigger language plpgsql as $$
begin
    update regulars.archive_marks set ref = least(ref, new.ref - 1) where game = new.game and npc = new.npc;
    return null;
end $$;
create trigger unarchived after update of archived on regulars.entries
for each row when (old.archived and not new.archived) execute function regulars.lower_archive_mark();
