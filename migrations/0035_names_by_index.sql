-- An erasure finds a name in looks, NPCs' names and records by index, so that it does not slow down with pets.
-- Scripts write names into keys such as owesKevlar99, so these words also end at a capital and around digits.
create function regulars.words_within(written text) returns text[]
language sql immutable parallel safe
return regulars.words_of(regexp_replace(
    written || ' ' || regexp_replace(written collate "C", '([a-z])([A-Z])', '\1 \2', 'g'), '[0-9]+', ' \& ', 'g'
));

create index people_by_looks on regulars.people using gin (regulars.words_within(appearance))
    with (gin_pending_list_limit = 64) where appearance is not null;
create index npcs_met_by_word on regulars.people using gin (regulars.words_within(participant || ' ' || name))
    with (gin_pending_list_limit = 64) where participant like 'npc:%';
create index records_by_word on regulars.records using gin (regulars.words_within(state::text))
    with (gin_pending_list_limit = 64);
