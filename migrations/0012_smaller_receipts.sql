-- Halves the size of a receipt. The server's id, which was most of each row and index entry, is mixed into the key,
-- and is kept only beside arrivals, where erasure looks for it. `receipt_key` in Python makes the same key.
-- This rewrites the table, which holds a day's event ids and those of imports: about ten seconds for each million.

alter table regulars.receipts drop constraint receipts_pkey, alter server drop not null;
alter table regulars.receipts
    alter digest type bigint
        using digest # ('x' || encode(substr(sha256(convert_to(server, 'UTF8')), 1, 8), 'hex'))::bit(64)::bigint,
    alter server type text collate "C" using case when arrivals is not null then server end;
alter table regulars.receipts rename digest to key;
alter table regulars.receipts add primary key (game, npc, key);
create index receipts_with_arrivals on regulars.receipts (game, npc, server) where arrivals is not null;

alter type regulars.receipt_row rename attribute digest to key;
alter type regulars.batch_lookup rename attribute digest_npcs to receipt_npcs;
alter type regulars.batch_lookup rename attribute digests to receipt_keys;
