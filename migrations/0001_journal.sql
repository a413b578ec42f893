-- Games, groups and journals. Every large table starts its keys with (game, npc), so that it can be sharded on them.
-- Times named `at` or `*_seen`/`*_met` are the game's, in seconds; timestamptz columns are the database's clock.

create table regulars.games (
    game           text collate "C" primary key,
    defaults       jsonb not null default '{}',  -- NPC settings that hold where an NPC has none of its own.
    place_ids      text[] not null default '{}',
    webhook_secret text,                         -- Kept as it is: checking a signature needs it.
    created        timestamptz not null default now()
);
insert into regulars.games (game) values ('default');

create table regulars.keys (
    id      text collate "C" primary key,
    game    text collate "C" not null references regulars.games,
    role    text not null check (role in ('game', 'admin')),
    digest  bytea not null unique,
    origin  text not null check (origin in ('environment', 'first start', 'created')),
    label   text not null default '',
    created timestamptz not null default now(),
    revoked timestamptz
);

create table regulars.npcs (
    game     text collate "C" not null,
    npc      text collate "C" not null,
    settings jsonb not null default '{}',
    epoch    bigint not null default 0,  -- Raised when lines are taken away, so that work begun on them cannot commit.
    created  timestamptz not null default now(),
    primary key (game, npc)
);
create index npcs_with_session_memory on regulars.npcs (game) where settings @> '{"memory_span": "session"}';

-- Whoever changes the state of a server's groups holds this row and changes its version.
create table regulars.servers (
    game      text collate "C" not null,
    server    text collate "C" not null,
    version   bigint not null,
    heard     timestamptz not null,
    alive     boolean not null,
    last_at   double precision not null,  -- -1 for never, as in closed_at.
    closed_at double precision not null,
    quits     jsonb not null,             -- {participant: at} for the latest to quit, to tell a late event by.
    primary key (game, server)
) with (fillfactor = 50);
create index servers_alive on regulars.servers (game) where alive;

-- One row: since when the service has been up without a break. Silence before that is not a server's fault.
create table regulars.uptime (
    only_row boolean primary key default true check (only_row),
    since    timestamptz not null,
    beat     timestamptz not null
);

create table regulars.groups (
    game           text collate "C" not null,
    npc            text collate "C" not null,
    server         text collate "C" not null,
    state          jsonb not null,
    members        integer not null,
    turn           integer not null,
    changed        timestamptz not null default now(),
    -- Compaction. No line up to `compacted_turn` is pending; later ones are pending while their `run` is null.
    compacted_turn integer not null default 0,
    due            timestamptz,
    lease          uuid,
    held_until     timestamptz,  -- The end of the lease, or of the wait before a retry.
    failures       integer not null default 0,
    failing_since  timestamptz,
    primary key (game, npc, server)
) with (fillfactor = 50);
create index groups_by_server on regulars.groups (server, game);
create index groups_with_work on regulars.groups ((coalesce(held_until, due))) where coalesce(held_until, due) is not null;

create table regulars.people (
    game         text collate "C" not null,
    npc          text collate "C" not null,
    participant  text collate "C" not null,
    name         text not null,
    appearance   text,
    first_met    double precision not null,
    last_seen    double precision not null,
    greeted_at   double precision,
    visits       integer not null,
    interactions integer not null,
    server       text collate "C",  -- Where they last entered, and when.
    entered_at   double precision,
    primary key (game, npc, participant)
) with (fillfactor = 70);

-- The way from a participant to the turns that can concern them: heard, spoken or addressed to them.
-- It may cover more than they heard. A line's own audience is the truth.
create table regulars.stays (
    game        text collate "C" not null,
    npc         text collate "C" not null,
    participant text collate "C" not null,
    server      text collate "C" not null,
    first_turn  integer not null,
    last_turn   integer,  -- Null while they are there.
    at          double precision not null,
    primary key (game, npc, participant, server, first_turn)
) with (fillfactor = 90);

create sequence regulars.refs;

create table regulars.entries (
    game        text collate "C" not null,
    npc         text collate "C" not null,
    ref         bigint not null default nextval('regulars.refs'),
    server      text collate "C" not null,
    type        text not null,
    turn        integer not null,  -- A line's own turn; for other entries, that of the last line before them.
    scene       integer not null,
    at          double precision not null,
    received    timestamptz not null default now(),
    participant text collate "C",  -- The speaker, or who joined or left.
    audience    text[] collate "C",  -- Set for lines, and only for them.
    private_to  text collate "C",
    body        jsonb not null,
    run         bigint,  -- The run that compacted this line.
    archived    boolean not null default false,
    primary key (game, npc, ref)
);
create unique index lines_by_turn on regulars.entries (game, npc, server, turn) where audience is not null;
create index happenings_by_group on regulars.entries (game, npc, server, turn, ref) where audience is null;

-- The event ids already applied, as digests: they outlive erasure, and an id can hold a player's.
create table regulars.receipts (
    game     text collate "C" not null,
    npc      text collate "C" not null,  -- Empty for events of the whole server.
    server   text collate "C" not null,
    digest   bigint not null,
    expires  timestamptz not null,
    turn     integer,  -- Of the line that the event became.
    arrivals jsonb,
    primary key (game, npc, server, digest)
);
create index receipts_by_expiry on regulars.receipts (expires);

-- No plan depends on these, and sorting them is most of what an `analyze` would cost.
alter table regulars.entries alter body set statistics 0, alter audience set statistics 0;
alter table regulars.groups alter state set statistics 0;
alter table regulars.receipts alter arrivals set statistics 0;
