-- What Regulars has put into Letta, and the limits on replies. None of these tables holds any chat.

-- The state of the sync for each NPC that has a `letta` setting, or still has blocks to take back.
create table regulars.letta_links (
    game             text collate "C" not null,
    npc              text collate "C" not null,
    agent            text collate "C" unique,  -- Blocks belong to an agent, so two NPCs cannot share one.
    made_as          text,                     -- For an agent that we made: a digest of its model and prompt.
    blocks           text[] not null default '{}',
    unsettled        boolean not null default false,  -- A write may still be on its way to these blocks.
    recompile        boolean not null default false,  -- The agent's other conversations have older blocks.
    exposure         jsonb,                           -- Who may be told the blocks. Null: nobody, until a pass.
    players          text[] collate "C" not null default '{}',
    announced_server text collate "C",
    announced        text[] collate "C" not null default '{}',
    announced_at     timestamptz,
    fingerprint      text,  -- Of the settings and groups, as last noticed.
    behind_since     timestamptz,
    synced           timestamptz,
    due              timestamptz not null default now(),
    lease            uuid,
    held_until       timestamptz,  -- The end of the lease, or of the wait before a retry.
    failures         integer not null default 0,
    problem          text,
    primary key (game, npc)
) with (fillfactor = 50);

-- A row stays for as long as Letta has the conversation: for the App Server, which deletes nothing, that is for good.
create table regulars.letta_conversations (
    game         text collate "C" not null,
    npc          text collate "C" not null,
    agent        text collate "C" not null,
    id           text collate "C" not null,
    form         text not null check (form in ('api', 'app_server')),
    server       text collate "C" not null,
    instructions text not null,  -- A digest of those that it began with.
    exposure     jsonb,          -- Who may be told its history. Null once it is closed.
    players      text[] collate "C" not null,
    length       integer not null,
    busy_until   timestamptz,    -- Cleared only by a turn that ends well.
    due          timestamptz,    -- When to discard it.
    primary key (game, npc, agent, id)
);
create index letta_conversations_open on regulars.letta_conversations (game, npc, server) where exposure is not null;
create index letta_conversations_due on regulars.letta_conversations (due) where due is not null;

-- The replies in progress.
create table regulars.reply_claims (
    game       text collate "C" not null,
    npc        text collate "C" not null,
    server     text collate "C" not null,
    answer     text collate "C" not null,
    lease      uuid not null,
    held_until timestamptz not null,
    primary key (game, npc, server, answer)
);

create table regulars.reply_rates (
    game    text collate "C" not null,
    npc     text collate "C" not null,
    asker   text collate "C" not null,  -- A player, or `npc:<server>` for all the NPCs on a server.
    counted timestamptz[] not null,     -- When each recent reply stops counting.
    primary key (game, npc, asker)
);

create table regulars.reply_budgets (
    game  text collate "C" primary key,
    day   date not null,
    spent integer not null
) with (fillfactor = 50);
