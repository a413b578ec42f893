-- Notes, the runs that made them, and each participant's active set.

create sequence regulars.note_ids;
create sequence regulars.run_ids;

create table regulars.runs (
    game    text collate "C" not null,
    npc     text collate "C" not null,
    id      bigint not null default nextval('regulars.run_ids'),
    server  text collate "C",
    status  text not null,
    started timestamptz not null default now(),
    report  jsonb not null,
    primary key (game, npc, id)
);

create table regulars.notes (
    game          text collate "C" not null,
    npc           text collate "C" not null,
    id            bigint not null default nextval('regulars.note_ids'),
    kind          text not null,
    subject       text collate "C",
    matter        text collate "C" not null,
    text          text not null,
    at            double precision not null,
    sources       bigint[] not null,
    hearings      jsonb not null,  -- [[audience, private_to], ...]
    inherits      bigint[] not null,
    told_by       text collate "C",
    state         text,
    weight        real not null,
    pinned        boolean not null,
    details       jsonb not null,
    run           bigint,
    created       timestamptz not null default now(),
    ended         text,
    superseded_by bigint,
    primary key (game, npc, id)
);
create index notes_by_matter on regulars.notes (game, npc, matter, subject);
create index notes_by_run on regulars.notes (game, npc, run);

-- The current notes to load when `holder` is present. The holder '' is the NPC itself: lore, and notes for everyone.
create table regulars.shelves (
    game        text collate "C" not null,
    npc         text collate "C" not null,
    holder      text collate "C" not null,
    note        bigint not null,
    folded_into bigint,  -- The roll-up that stands for this note on this shelf.
    primary key (game, npc, note, holder)
);
create index shelves_by_holder on regulars.shelves (game, npc, holder, note) where folded_into is null;
