-- One index for the entries with words that the search index lacks: the game's own fields, and lines that are masked or
-- withheld. An erasure looks for a name in it.
drop index regulars.entries_by_games_word;
drop index regulars.entries_by_records_word;
create index entries_by_unsearched_word on regulars.entries using gin (regulars.words_of((body - 'id')::text))
    where body ?| array['data', 'context', 'status', 'set', 'quest', 'masked', 'withheld'];
