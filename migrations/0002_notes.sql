-- Notes, the runs that made them, and each participant's active set.

create sequence regulars.note_ids;
create sequence regulars.run_ids;

create table regulars.runs (
    game       text collate "C" not null,
    npc        text collate "C" not null,
    id         bigint not null default nextval('regulars.run_ids'),
    server     text collate "C" not null,
    first_turn integer not null,  -- The span of its window. A reflection has that of the run which it followed.
    last_turn  integer not null,
    involved   text[] collate "C" not null,  -- Who spoke or was spoken to. Erasure needs it once the lines are pruned.
    status     text not null,
    started    timestamptz not null default now(),
    report     jsonb not null,  -- Figures, with no chat, names or ids.
    trace      jsonb,           -- The model's calls, while the NPC's `trace` setting is on.
    primary key (game, npc, id)
);
create index runs_with_traces on regulars.runs (game, npc) where trace is not null;

create table regulars.notes (
    game          text collate "C" not null,
    npc           text collate "C" not null,
    id            bigint not null default nextval('regulars.note_ids'),
    kind          text not null,
    subject       text collate "C",
    matter        text collate "C" not null,
    text          text not null,
    at            double precision not null,
    sources       bigint[] not null,  -- Refs of entries.
    hearings      jsonb not null,     -- [[audience, private_to], ...]
    inherits      bigint[] not null,  -- Ids of notes.
    told_by       text collate "C",
    state         text,
    weight        real not null,
    pinned        boolean not null,
    details       jsonb not null,
    run           bigint,             -- Null for an admin's note.
    created       timestamptz not null default now(),
    ended         text,
    superseded_by bigint,
    primary key (game, npc, id)
);
-- Without the notes that were superseded or repeated, so that a fact told every day costs no more to tell again.
create index notes_in_force on regulars.notes (game, npc, matter, (coalesce(subject, '')))
    where ended is null or (ended = 'retired' and run is null);
create index notes_by_subject on regulars.notes (game, npc, subject, id) where subject is not null;
create index notes_by_run on regulars.notes (game, npc, run) where run is not null;
create index notes_by_ancestor on regulars.notes using gin (inherits) where inherits <> '{}';

-- The current notes to load when `holder` is present. The holder '' is the NPC itself: lore, and notes for everyone.
create table regulars.shelves (
    game   text collate "C" not null,
    npc    text collate "C" not null,
    holder text collate "C" not null,
    note   bigint not null,
    rank   real not null,     -- The note's weight, or more if it is pinned.
    size   integer not null,
    story  boolean not null,  -- A scene or summary, which reflection can roll up.
    primary key (game, npc, holder, note)
);
-- Partial only so that the planner never takes it for a lookup by holder, as it may while the table is small.
create index shelves_by_note on regulars.shelves (note) where note > 0;

-- The summarizer's tokens, by UTC day.
create table regulars.summarizer_spending (
    game   text collate "C" not null,
    npc    text collate "C" not null,
    day    date not null,
    tokens bigint not null,
    primary key (game, npc, day)
);
create index summarizer_spending_by_day on regulars.summarizer_spending (day, game);
