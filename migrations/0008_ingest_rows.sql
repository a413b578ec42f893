-- The rows that ingest sends and receives, as named types. Each has a class with the same fields in
-- postgres/ingest/. This changes no table, and takes no time.

create type regulars.server_row as (
    server text collate "C", version bigint, alive boolean, last_at float8, closed_at float8, quits jsonb
);
create type regulars.npc_row as (npc text collate "C", server text collate "C");
create type regulars.group_row as (
    server text collate "C", npc text collate "C", members integer, turn integer, due_in float8, state jsonb
);
create type regulars.person_row as (
    npc text collate "C", participant text collate "C", server text collate "C", name text, appearance text,
    first_met float8, last_seen float8, greeted_at float8, entered_at float8, visits integer, interactions integer
);
create type regulars.stay_row as (
    server text collate "C", npc text collate "C", participant text collate "C", first_turn integer, last_turn integer,
    at float8
);
create type regulars.entry_row as (
    server text collate "C", npc text collate "C", type text, turn integer, scene integer, at float8,
    participant text collate "C", body jsonb, audience text, private_to text collate "C"
);
create type regulars.receipt_row as (
    server text collate "C", npc text collate "C", digest bigint, turn integer, arrivals jsonb, for_good boolean
);

create type regulars.batch_lookup as (
    server text collate "C", version bigint, has_departure boolean, npcs text[] collate "C", groups_lacking integer,
    people_npcs text[] collate "C", people text[] collate "C", people_lacking integer,
    digest_npcs text[] collate "C", digests bigint[]
);
create type regulars.group_found as (npc text, known boolean, settings text, state jsonb, turn integer);
create type regulars.person_found as (
    npc text, participant text, name text, first_met float8, last_seen float8, visits integer, interactions integer,
    greeted_at float8
);
create type regulars.receipt_found as (place integer, turn integer, arrivals jsonb);
