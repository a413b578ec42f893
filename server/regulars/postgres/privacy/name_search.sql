-- Where in a whole game a name may stand. These only narrow the search: Python decides.

-- name: namesakes
select name from regulars.people
where game = $1 and participant <> $2 and lower(name collate "C") = any(array(select lower(each collate "C") from unnest($3::text[]) each));

-- name: npcs
-- Of the spawned NPCs, only those with one of the words $2 or the patterns $3. Their persona is their template's.
select n.npc, {settings} ->> 'name', concat_ws(' ', (m.defaults || n.settings) ->> 'persona', n.settings ->> 'help_text')
from regulars.games m, regulars.npcs n where m.game = $1 and n.game = $1 and not n.is_spawned
union
select npc, given ->> 'name', '' from regulars.npcs
where game = $1 and is_spawned and regulars.words_of(npc || ' ' || coalesce(given ->> 'name', '')) && $2::text[]
union
select npc, given ->> 'name', '' from regulars.npcs, lateral (select concat(npc, given ->> 'name') collate "C" as written offset 0) t
where game = $1 and is_spawned and cardinality($3::text[]) > 0
  and (lower(written) like any($3) or octet_length(written) > length(written))
order by 1;

-- name: spans
-- The passages that match $2, the lines that the search index has not reached and that match $4, and the entries with
-- words that it never holds, if they have one of the words $3. One statement, so that no line slips between them. Only
-- Python can fold a line that is not ASCII, so such a line comes with its body. $5 is for a name that is not.
select npc, server, number * 64, number * 64 + 63, null from regulars.passages
where game = $1 and terms @@ $2::text::tsquery
union all
select g.npc, g.server, e.turn, e.turn, case when octet_length(e.written) > length(e.written) then e.written end
from (
    select npc, server, indexed_turn from regulars.groups where game = $1 and index_due
    union
    select g.npc, g.server, g.indexed_turn from regulars.servers s,
    lateral (select * from regulars.groups where game = $1 and server = s.server offset 0) g
    where s.game = $1 and s.alive and g.turn > g.indexed_turn
) g, lateral (
    select turn, body::text collate "C" as written from regulars.entries
    where game = $1 and npc = g.npc and server = g.server and audience is not null and turn >= g.indexed_turn offset 0
) e
where lower(e.written) like any($4::text[]) or octet_length(e.written) > length(e.written)
union all
select npc, server, turn, turn, null from regulars.entries
where game = $1 and {is_unsearched} and regulars.words_of((body - 'id')::text) && $3::text[]
union all
select npc, server, turn, turn, body::text from regulars.entries
where $5 and game = $1 and {is_unsearched} and octet_length(body::text) > length(body::text);

-- name: is_unsearched
body ?| array['data', 'context', 'status', 'set', 'quest', 'masked', 'withheld'];

-- name: all_spans
select npc, server, 0, turn, null from regulars.groups where game = $1;

-- name: notes
-- Those with one of the words $2, and admins' with one of $3.
select npc, id from regulars.notes
where game = $1
  and regulars.words_of(text || ' ' || coalesce(details ->> 'from', '') || ' ' || coalesce(details ->> 'to', '')) && $2::text[]
union
select npc, id from regulars.notes
where game = $1 and run is null
  and regulars.words_of(text || ' ' || coalesce(details ->> 'from', '') || ' ' || coalesce(details ->> 'to', '')) && $3::text[]
union
select npc, id from regulars.notes
where game = $1 and (matter !~ '^[0-9a-f]{16}$' or details ? 'title')
  and regulars.words_of(matter || ' ' || coalesce(details ->> 'title', '')) && $2::text[]
order by npc, id;

-- name: all_notes
select npc, id from regulars.notes, lateral (select text || ' ' || matter || details::text as written offset 0) t
where game = $1 and (lower(written collate "C") like any($2::text[]) or octet_length(written) > length(written))
order by npc, id;

-- name: records
-- This, `appearances` and `npc_names` take patterns $2, and word parts $3 for an index. With none, they scan.
select npc, participant from regulars.records, lateral (select state::text collate "C" as written offset 0) t
where game = $1 and regulars.words_within(state::text) && $3::text[]
  and (lower(written) like any($2::text[]) or octet_length(written) > length(written))
order by npc, participant;

-- name: statuses
-- Not every change of status is in the journal, and an index on `state` would slow each batch.
select npc, server from regulars.groups, lateral (select concat(state -> 'status', state #> '{stage,0}') collate "C" as written offset 0) t
where game = $1 and has_status and (lower(written) like any($2::text[]) or octet_length(written) > length(written))
order by npc, server;

-- name: appearances
select npc, participant, appearance from regulars.people
where game = $1 and appearance is not null and regulars.words_within(appearance) && $3::text[]
  and (lower(appearance collate "C") like any($2::text[]) or octet_length(appearance) > length(appearance));

-- name: npc_names
select distinct npc, participant, name from (
    select npc, participant, name collate "C" from regulars.people
    where game = $1 and participant like 'npc:%' and regulars.words_within(participant || ' ' || name) && $3::text[]
    union all
    select npc, participant, name from regulars.aliases where game = $1 and participant like 'npc:%'
) met, lateral (select participant || ' ' || name as written) t
where lower(written) like any($2::text[]) or octet_length(written) > length(written);

-- name: rewrite_appearance
update regulars.people set appearance = $5 where game = $1 and npc = $2 and participant = $3 and appearance = $4;

-- name: news
select npc, id, text from regulars.news where game = $1 and $2 <> all(about);

-- name: rewrite_news
update regulars.news set text = $4, terms = $5 where game = $1 and npc = $2 and id = $3;

-- name: game_lore
select npc, title, concat_ws(' ', text, marks ->> 'keywords', marks #>> '{when,values}') from regulars.game_lore where game = $1;
