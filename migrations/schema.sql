-- Today's schema, for reading. The numbered files beside this one make it, and their comments explain the columns.
-- To rewrite it: pytest tests/ops/test_schema.py --write-schema

create schema regulars;
set search_path = regulars;

create or replace function faded(weight double precision, seconds double precision, half_life_s double precision)
 returns double precision
 language sql
 immutable parallel safe
return greatest((weight * power((0.5)::double precision, least((greatest(seconds, (0)::double precision) / half_life_s), (100)::double precision))), (0.000000001)::double precision);

create or replace function owners_of(npc text, type text, speaker text, private_to text, audience text[], body jsonb)
 returns text[]
 language sql
 immutable parallel safe
return case when ((speaker = ('npc:'::text || npc)) and (cardinality(audience) = 2) and (not (body ? 'to'::text))) then audience else array[speaker, private_to, case when ((type = 'chat'::text) or (speaker = ('npc:'::text || npc))) then (body ->> 'to'::text) else null::text end] end;

create or replace function people_in(hearings jsonb, details jsonb)
 returns jsonb
 language sql
 immutable parallel safe
return ((jsonb_path_query_array(hearings, '$[*][*][*]?(@.type() == "string")'::jsonpath) || jsonb_path_query_array(details, '$."names".keyvalue()."key"'::jsonpath)) || jsonb_path_query_array(details, '$."parties"[*]'::jsonpath));

create or replace function words_of(written text)
 returns text[]
 language sql
 immutable parallel safe
return array(select word.word from unnest(string_to_array(regexp_replace(lower((case when (octet_length(words_of.written) = length(words_of.written)) then words_of.written else regexp_replace(normalize(words_of.written, nfkd), '[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufeff]'::text, ''::text, 'g'::text) end collate "C")), '\\[nrt]|[^a-z0-9]+'::text, ' '::text, 'g'::text), ' '::text)) word(word) where ((octet_length(word.word) >= 1) and (octet_length(word.word) <= 1000)));

create or replace function words_within(written text)
 returns text[]
 language sql
 immutable parallel safe
return words_of(regexp_replace(((written || ' '::text) || regexp_replace((written collate "C"), '([a-z])([A-Z])'::text, '\1 \2'::text, 'g'::text)), '[0-9]+'::text, ' \& '::text, 'g'::text));

create sequence note_ids;

create sequence refs;

create sequence run_ids;

create table activity (
    game text collate "C" not null,
    npc text collate "C" not null,
    step_s integer not null,
    measure text collate "C" not null,
    slot smallint not null,
    bucket integer not null,
    count bigint not null,
    total double precision not null,
    most double precision not null,
    primary key (game, npc, step_s, measure, slot)
) with (fillfactor=70);

create table activity_marks (
    game text collate "C" not null,
    npc text collate "C" not null,
    ref bigint not null default 0,
    run bigint not null default 0,
    primary key (game, npc)
) with (fillfactor=50);

create table aliases (
    game text collate "C" not null,
    npc text collate "C" not null,
    participant text collate "C" not null,
    name text collate "C" not null,
    primary key (game, npc, participant, name)
);
create index aliases_by_participant on aliases (game, participant, npc);

create table archive_marks (
    game text collate "C" not null,
    npc text collate "C" not null,
    ref bigint not null default 0,
    checked timestamptz not null default now(),
    primary key (game, npc)
) with (fillfactor=50);

create table company_backfill (
    game text collate "C" not null,
    npc text collate "C" not null,
    server text collate "C" not null,
    turn integer not null,
    last_ref bigint not null,
    primary key (game, npc, server)
);

create table counters (
    game text collate "C" not null,
    name text collate "C" not null,
    labels text[] collate "C" not null,
    value double precision not null,
    primary key (game, name, labels)
) with (fillfactor=50);

create table disk_samples (
    hour integer not null,
    taken timestamptz not null,
    bytes bigint not null,
    primary key (hour)
);

create table entries (
    game text collate "C" not null,
    npc text collate "C" not null,
    ref bigint not null default nextval('refs'::regclass),
    server text collate "C" not null,
    type text not null,
    turn integer not null,
    scene integer not null,
    at double precision not null,
    received timestamptz not null default now(),
    participant text collate "C",
    audience text[] collate "C",
    private_to text collate "C",
    body jsonb not null,
    run bigint,
    archived boolean not null default false,
    primary key (game, npc, ref)
);
create index actions_by_turn on entries (game, npc, server, turn) where type = 'action'::text;
create index concerns on entries (game, ref) where body ? 'concern'::text;
create index concerns_by_server on entries (game, server, received) where body ? 'concern'::text;
create index entries_by_unsearched_word on entries using gin (words_of((body - 'id'::text)::text)) where body ?| array['data'::text, 'context'::text, 'status'::text, 'set'::text, 'quest'::text, 'masked'::text, 'withheld'::text];
create index happenings_by_group on entries (game, npc, server, turn, ref) where audience is null;
create unique index lines_by_turn on entries (game, npc, server, turn) where audience is not null;

create table erasure_notices (
    game text collate "C" not null,
    participant text collate "C" not null,
    origin text not null,
    received timestamptz not null default now(),
    due timestamptz not null,
    names text[] not null default '{}'::text[],
    primary key (game, participant)
);

create table erasures (
    game text collate "C" not null,
    salt bytea not null,
    digest bytea not null,
    erased timestamptz not null default now(),
    origin text not null,
    last_seen double precision,
    primary key (game, salt, digest)
);
create index erasures_by_time on erasures (game, erased);

create table game_lore (
    game text collate "C" not null,
    title text collate "C" not null,
    id text collate "C" not null,
    number integer not null,
    text text not null,
    taught timestamptz not null default now(),
    vector bytea,
    npc text collate "C" not null default ''::text,
    circle text collate "C" not null default ''::text,
    marks jsonb not null default '{}'::jsonb,
    primary key (game, npc, circle, title, id)
);
create index lore_to_encode on game_lore (game) where vector is null;

create table games (
    game text collate "C" not null,
    defaults jsonb not null default '{}'::jsonb,
    place_ids text[] not null default '{}'::text[],
    webhook_secret text,
    created timestamptz not null default now(),
    applied jsonb,
    primary key (game)
);

create table gossip (
    game text collate "C" not null,
    npc text collate "C" not null,
    server text collate "C" not null,
    turn integer not null,
    other text collate "C" not null,
    at double precision not null,
    primary key (game, npc, server, turn, other)
);

create table groups (
    game text collate "C" not null,
    npc text collate "C" not null,
    server text collate "C" not null,
    state jsonb not null,
    members integer not null,
    turn integer not null,
    changed timestamptz not null default now(),
    compacted_turn integer not null default 0,
    due timestamptz,
    lease uuid,
    held_until timestamptz,
    failures integer not null default 0,
    failing_since timestamptz,
    indexed_turn integer not null default 0,
    index_due boolean not null generated always as (((turn + 1) / 64) > ((indexed_turn + 1) / 64) or members = 0 and turn > indexed_turn) stored,
    epoch bigint not null default 0,
    redo_turn integer not null default 0,
    counted_turn integer not null default '-1'::integer,
    is_open boolean not null generated always as (members > 0 or turn > compacted_turn or turn <> counted_turn) stored,
    screened_turn integer not null default 0,
    screened_version smallint not null default 0,
    caught_up_version smallint not null default 0,
    has_status boolean not null generated always as (((state -> 'status'::text) <> '{}'::jsonb or (state #> '{stage,0}'::text[]) <> '{}'::jsonb) is true) stored,
    primary key (game, npc, server)
) with (fillfactor=50);
create index groups_by_screening on groups (caught_up_version);
create index groups_by_server on groups (server, game);
create index groups_to_index on groups (game, npc, server) where index_due;
create index groups_with_status on groups (game) where has_status;
create index groups_with_work on groups (coalesce(held_until, due)) where coalesce(held_until, due) is not null;
create index open_groups on groups (game, npc, server) where is_open;

create table keys (
    id text collate "C" not null,
    game text collate "C" not null,
    role text not null,
    digest bytea not null,
    origin text not null,
    label text not null default ''::text,
    created timestamptz not null default now(),
    revoked timestamptz,
    primary key (id),
    unique (digest),
    foreign key (game) references games(game),
    check (origin = any (array['environment'::text, 'first start'::text, 'created'::text])),
    check (role = any (array['game'::text, 'admin'::text]))
);

create table letta_conversations (
    game text collate "C" not null,
    npc text collate "C" not null,
    agent text collate "C" not null,
    id text collate "C" not null,
    form text not null,
    server text collate "C" not null,
    instructions text not null,
    exposure jsonb,
    players text[] collate "C" not null,
    length integer not null,
    busy_until timestamptz,
    due timestamptz,
    primary key (game, npc, agent, id),
    check (form = any (array['api'::text, 'app_server'::text]))
);
create index letta_conversations_by_player on letta_conversations using gin (players) with (gin_pending_list_limit='64');
create index letta_conversations_due on letta_conversations (due) where due is not null;
create index letta_conversations_open on letta_conversations (game, npc, server) where exposure is not null;

create table letta_links (
    game text collate "C" not null,
    npc text collate "C" not null,
    agent text collate "C",
    made_as text,
    blocks text[] not null default '{}'::text[],
    unsettled boolean not null default false,
    recompile boolean not null default false,
    exposure jsonb,
    players text[] collate "C" not null default '{}'::text[],
    announced_server text collate "C",
    announced text[] collate "C" not null default '{}'::text[],
    announced_at timestamptz,
    fingerprint text,
    behind_since timestamptz,
    synced timestamptz,
    due timestamptz not null default now(),
    lease uuid,
    held_until timestamptz,
    failures integer not null default 0,
    problem text,
    primary key (game, npc)
) with (fillfactor=50);

create table migrations (
    version integer not null,
    name text not null,
    checksum text not null,
    applied timestamptz not null default now(),
    primary key (version)
);

create table mutes (
    game text collate "C" not null,
    participant text collate "C" not null,
    since timestamptz not null default now(),
    primary key (game, participant)
);

create table news (
    game text collate "C" not null,
    npc text collate "C" not null,
    id text collate "C" not null,
    text text not null,
    at double precision not null,
    until double precision not null,
    expires timestamptz not null,
    about text[] collate "C" not null,
    terms text[] collate "C" not null,
    circle text collate "C" not null default ''::text,
    primary key (game, npc, id)
);

create table notes (
    game text collate "C" not null,
    npc text collate "C" not null,
    id bigint not null default nextval('note_ids'::regclass),
    kind text not null,
    subject text collate "C",
    matter text collate "C" not null,
    text text not null,
    at double precision not null,
    sources bigint[] not null,
    hearings jsonb not null,
    inherits bigint[] not null,
    told_by text collate "C",
    state text,
    weight real not null,
    pinned boolean not null,
    details jsonb not null,
    run bigint,
    created timestamptz not null default now(),
    ended text,
    superseded_by bigint,
    vector bytea,
    primary key (game, npc, id)
);
create index notes_by_ancestor on notes using gin (inherits) where inherits <> '{}'::bigint[];
create index notes_by_participant on notes using gin (people_in(hearings, details)) with (gin_pending_list_limit='64');
create index notes_by_run on notes (game, npc, run) where run is not null;
create index notes_by_subject on notes (game, subject, npc, id) where subject is not null;
create index notes_by_successor on notes (game, npc, superseded_by) where superseded_by is not null;
create index notes_by_topic_word on notes using gin (words_of((matter || ' '::text) || coalesce(details ->> 'title'::text, ''::text))) with (gin_pending_list_limit='64') where matter !~ '^[0-9a-f]{16}$'::text or details ? 'title'::text;
create index notes_by_word on notes using gin (words_of((((text || ' '::text) || coalesce(details ->> 'from'::text, ''::text)) || ' '::text) || coalesce(details ->> 'to'::text, ''::text))) with (gin_pending_list_limit='64');
create index notes_in_force on notes (game, npc, matter, coalesce(subject, ''::text)) where ended is null or ended = 'retired'::text and run is null;
create index notes_to_encode on notes (game) where vector is null and ended is null;
create index relationships on notes (game, npc, id) where kind = 'relationship'::text;
create index retirements_by_teller on notes (game, npc, told_by) where told_by is not null and run is null;
create index shared_deeds on notes (game, npc, subject, at) where details ? 'with'::text and ended is null;

create table npc_totals (
    game text collate "C" not null,
    npc text collate "C" not null,
    turns bigint not null,
    changed timestamptz not null,
    primary key (game, npc)
) with (fillfactor=50);

create table npcs (
    game text collate "C" not null,
    npc text collate "C" not null,
    settings jsonb not null default '{}'::jsonb,
    epoch bigint not null default (extract(epoch from now()) * 1000000::numeric),
    created timestamptz not null default now(),
    rebuild_after bigint,
    rebuild_until bigint,
    given jsonb not null default '{}'::jsonb,
    given_at double precision not null default '-1'::integer,
    template text collate "C" generated always as (coalesce(settings ->> 'template'::text, given ->> 'template'::text)) stored,
    owner text collate "C" generated always as (coalesce(settings ->> 'owner'::text, given ->> 'owner'::text)) stored,
    is_spawned boolean not null generated always as (settings = '{}'::jsonb and given ?| array['template'::text, 'owner'::text]) stored,
    applied jsonb,
    primary key (game, npc)
);
create index npcs_by_owner on npcs (game, owner) where owner is not null;
create index npcs_by_template on npcs (game, template, npc) where template is not null;
create index npcs_not_spawned on npcs (game, npc) where not is_spawned;
create index npcs_that_forget on npcs (game) where (settings ->> 'memory_span'::text) <> 'lasting'::text;
create index npcs_with_letta on npcs (game, npc) where settings ? 'letta'::text;
create index spawned_by_word on npcs using gin (words_of((npc || ' '::text) || coalesce(given ->> 'name'::text, ''::text))) with (gin_pending_list_limit='64') where is_spawned;

create table passages (
    game text collate "C" not null,
    npc text collate "C" not null,
    server text collate "C" not null,
    number integer not null,
    upto integer not null,
    lines integer not null,
    first_at double precision not null,
    last_at double precision not null,
    terms tsvector not null,
    digest bytea not null,
    model text collate "C",
    signs bytea,
    low_bits bytea,
    primary key (game, npc, server, number)
) with (toast_tuple_target=4000);
create index passages_by_model on passages (model, last_at);
create index passages_by_term on passages using gin (terms);

create table people (
    game text collate "C" not null,
    npc text collate "C" not null,
    participant text collate "C" not null,
    name text not null,
    appearance text,
    first_met double precision not null,
    last_seen double precision not null,
    greeted_at double precision,
    visits integer not null,
    interactions integer not null,
    server text collate "C",
    entered_at double precision,
    primary key (game, npc, participant)
) with (fillfactor=70);
create index npcs_met_by_word on people using gin (words_within((participant || ' '::text) || name)) with (gin_pending_list_limit='64') where participant ~~ 'npc:%'::text;
create index people_by_looks on people using gin (words_within(appearance)) with (gin_pending_list_limit='64') where appearance is not null;
create index people_by_name on people (game, lower(name collate "C"));
create index people_by_participant on people (game, participant, npc);

create table processes (
    id uuid not null,
    role text not null,
    memory bigint not null,
    seen timestamptz not null,
    primary key (id),
    check (role = any (array['serve'::text, 'worker'::text]))
) with (fillfactor=50);

create table purges (
    game text collate "C" not null,
    npc text collate "C" not null,
    participant text collate "C" not null,
    last_ref bigint not null,
    last_note bigint not null,
    scope text not null,
    names text[] not null,
    stays jsonb not null,
    queued timestamptz not null default now(),
    due timestamptz not null,
    primary key (game, npc, participant, last_ref),
    check (scope = any (array['chat'::text, 'talk'::text, 'session'::text, 'erasure'::text]))
) with (autovacuum_vacuum_scale_factor=0, autovacuum_vacuum_threshold=500);
create index purges_by_due on purges (due);
create index purges_by_participant on purges (game, participant, npc);

create table quits (
    game text collate "C" not null,
    server text collate "C" not null,
    participant text collate "C" not null,
    at double precision not null,
    primary key (game, server, participant)
);

create table receipts (
    game text collate "C" not null,
    npc text collate "C" not null,
    server text collate "C",
    key bigint not null,
    expires timestamptz not null,
    turn integer,
    arrivals jsonb,
    primary key (game, npc, key)
);
create index receipts_by_expiry on receipts (expires);
create index receipts_with_arrivals on receipts (game, npc, server) where arrivals is not null;

create table record_additions (
    game text collate "C" not null,
    npc text collate "C" not null,
    participant text collate "C" not null,
    key text collate "C" not null,
    at double precision not null,
    amount numeric not null,
    received timestamptz not null default now(),
    primary key (game, npc, participant, key, at)
);

create table records (
    game text collate "C" not null,
    npc text collate "C" not null,
    participant text collate "C" not null,
    state jsonb not null,
    witnesses text[] collate "C" not null,
    primary key (game, npc, participant)
) with (fillfactor=70);
create index records_by_participant on records (game, participant, npc);
create index records_by_witness on records using gin (witnesses) where witnesses <> '{}'::text[];
create index records_by_word on records using gin (words_within(state::text)) with (gin_pending_list_limit='64');

create table replies (
    game text collate "C" not null,
    npc text collate "C" not null,
    id bigint not null default nextval('refs'::regclass),
    server text collate "C" not null,
    asker text collate "C",
    received timestamptz not null default now(),
    duration_ms integer not null,
    is_greeting boolean not null,
    line bigint,
    answer bigint,
    skipped text,
    detail text,
    voice text,
    model text,
    lines bigint[] not null,
    notes bigint[] not null,
    input_tokens integer not null,
    output_tokens integer not null,
    cached_tokens integer not null,
    primary key (game, npc, id)
);
create index replies_by_asker on replies (game, npc, asker, id) where asker is not null;
create index replies_by_time on replies (game, received);

create table reply_budgets (
    game text collate "C" not null,
    day date not null,
    spent integer not null,
    primary key (game)
) with (fillfactor=50);

create table reply_claims (
    game text collate "C" not null,
    npc text collate "C" not null,
    server text collate "C" not null,
    answer text collate "C" not null,
    lease uuid not null,
    held_until timestamptz not null,
    primary key (game, npc, server, answer)
);

create table reply_rates (
    game text collate "C" not null,
    npc text collate "C" not null,
    asker text collate "C" not null,
    counted timestamptz[] not null,
    primary key (game, npc, asker)
);

create table rumours (
    game text collate "C" not null,
    npc text collate "C" not null,
    ref bigint not null,
    witness text collate "C" not null,
    about text[] collate "C" not null,
    at double precision not null,
    told_by text collate "C",
    by_circle boolean not null,
    steps integer not null,
    heard_at double precision not null,
    expires timestamptz not null,
    primary key (game, ref, npc)
);
create index rumours_by_doer on rumours using gin (about) with (gin_pending_list_limit='64') where steps = 0;
create index rumours_by_time on rumours (game, npc, at);

create table runs (
    game text collate "C" not null,
    npc text collate "C" not null,
    id bigint not null default nextval('run_ids'::regclass),
    server text collate "C" not null,
    first_turn integer not null,
    last_turn integer not null,
    involved text[] collate "C" not null,
    status text not null,
    started timestamptz not null default now(),
    report jsonb not null,
    trace jsonb,
    primary key (game, npc, id)
);
create index runs_by_id on runs (game, id);
create index runs_by_participant on runs using gin (involved) with (gin_pending_list_limit='64') where involved <> '{}'::text[];
create index runs_with_traces on runs (game, npc) where trace is not null;

create table servers (
    game text collate "C" not null,
    server text collate "C" not null,
    version bigint not null,
    heard timestamptz not null,
    alive boolean not null,
    last_at double precision not null,
    closed_at double precision not null,
    quits jsonb not null,
    primary key (game, server)
) with (fillfactor=50);
create index servers_alive on servers (game) where alive;

create table sessions_to_end (
    game text collate "C" not null,
    server text collate "C" not null,
    participant text collate "C" not null,
    primary key (game, participant, server)
);
create index sessions_to_end_by_server on sessions_to_end (server, game);

create table shelves (
    game text collate "C" not null,
    npc text collate "C" not null,
    holder text collate "C" not null,
    note bigint not null,
    rank real not null,
    size integer not null,
    story boolean not null,
    primary key (game, npc, holder, note)
);
create index shelves_by_note on shelves (note) where note > 0;

create table stays (
    game text collate "C" not null,
    npc text collate "C" not null,
    participant text collate "C" not null,
    server text collate "C" not null,
    first_turn integer not null,
    last_turn integer,
    at double precision not null,
    chat_is_purged boolean not null default false,
    primary key (game, npc, participant, server, first_turn)
) with (fillfactor=90);
create index stays_by_time on stays (game, participant, npc, at);

create table summarizer_spending (
    game text collate "C" not null,
    npc text collate "C" not null,
    day date not null,
    tokens bigint not null,
    discarded_runs integer not null default 0,
    discarded_tokens bigint not null default 0,
    primary key (game, npc, day)
);
create index summarizer_spending_by_day on summarizer_spending (day, game);

create table ties (
    game text collate "C" not null,
    npc text collate "C" not null,
    participant text collate "C" not null,
    other text collate "C" not null,
    name text not null,
    first_at double precision not null,
    last_at double precision not null,
    together integer not null,
    weight double precision not null,
    latest double precision not null,
    is_close boolean not null generated always as (weight >= 1::double precision) stored,
    primary key (game, npc, participant, other)
) with (fillfactor=80);
create index close_ties on ties (game, npc, participant) where is_close;

create table uptime (
    only_row boolean not null default true,
    since timestamptz not null,
    beat timestamptz not null,
    primary key (only_row),
    check (only_row)
);

create type batch_lookup as (
    server text collate "C",
    version bigint,
    has_departure boolean,
    npcs text[] collate "C",
    groups_lacking integer,
    people_npcs text[] collate "C",
    people text[] collate "C",
    people_lacking integer,
    receipt_npcs text[] collate "C",
    receipt_keys bigint[]
);

create type entry_row as (
    server text collate "C",
    npc text collate "C",
    type text,
    turn integer,
    scene integer,
    at double precision,
    participant text collate "C",
    body jsonb,
    audience text,
    private_to text collate "C"
);

create type gossip_row as (
    server text collate "C",
    npc text collate "C",
    turn integer,
    other text collate "C",
    at double precision
);

create type group_found as (
    npc text,
    known boolean,
    settings text,
    state jsonb,
    turn integer
);

create type group_row as (
    server text collate "C",
    npc text collate "C",
    members integer,
    turn integer,
    due_in double precision,
    state jsonb
);

create type npc_row as (
    npc text collate "C",
    server text collate "C"
);

create type person_found as (
    npc text,
    participant text,
    name text,
    first_met double precision,
    last_seen double precision,
    visits integer,
    interactions integer,
    greeted_at double precision
);

create type person_row as (
    npc text collate "C",
    participant text collate "C",
    server text collate "C",
    name text,
    appearance text,
    first_met double precision,
    last_seen double precision,
    greeted_at double precision,
    entered_at double precision,
    visits integer,
    interactions integer
);

create type quit_row as (
    server text collate "C",
    participant text collate "C",
    at double precision
);

create type receipt_found as (
    place integer,
    turn integer,
    arrivals jsonb
);

create type receipt_row as (
    server text collate "C",
    npc text collate "C",
    key bigint,
    turn integer,
    arrivals jsonb,
    for_good boolean
);

create type server_row as (
    server text collate "C",
    version bigint,
    alive boolean,
    last_at double precision,
    closed_at double precision,
    quits jsonb
);

create type stay_row as (
    server text collate "C",
    npc text collate "C",
    participant text collate "C",
    first_turn integer,
    last_turn integer,
    at double precision
);

create type tie_row as (
    server text collate "C",
    npc text collate "C",
    participant text collate "C",
    other text collate "C",
    name text,
    first_at double precision,
    last_at double precision,
    together integer,
    weight double precision,
    latest double precision
);
