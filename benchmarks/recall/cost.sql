-- name: lines
select count(*) from regulars.entries where audience is not null;

-- name: absent_players
-- $1 copies of player 2, with their lines, stays, groups, passages and notes, under other ids and on other servers.
with copies as (
    select (1000 + n)::text as player, n::bigint * 10000000 as shift from generate_series(1, $1) n
), entries as (
    insert into regulars.entries (game, npc, server, type, turn, scene, at, participant, audience, body, run)
    select game, npc, server || '-' || player, type, turn, scene, at, player, array_replace(audience, '2', player), body,
           run + shift
    from copies, regulars.entries where server like 'past-2-%'
), stays as (
    insert into regulars.stays (game, npc, participant, server, first_turn, last_turn, at)
    select game, npc, player, server || '-' || player, first_turn, last_turn, at
    from copies, regulars.stays where server like 'past-2-%'
), groups as (
    insert into regulars.groups (game, npc, server, state, members, turn, compacted_turn, indexed_turn)
    select game, npc, server || '-' || player, state, members, turn, compacted_turn, indexed_turn
    from copies, regulars.groups where server like 'past-2-%'
), passages as (
    insert into regulars.passages (game, npc, server, number, upto, lines, first_at, last_at, terms, digest)
    select game, npc, server || '-' || player, number, upto, lines, first_at, last_at, terms, digest
    from copies, regulars.passages where server like 'past-2-%'
), notes as (
    insert into regulars.notes
        (game, npc, id, kind, subject, matter, text, at, sources, hearings, inherits, weight, pinned, details, run)
    select game, npc, id + shift, kind, replace(subject, '2', player), matter, text, at, sources, hearings, inherits,
           weight, pinned, details, run + shift
    from copies, regulars.notes where id in (select note from regulars.shelves where holder = '2')
), shelves as (
    insert into regulars.shelves (game, npc, holder, note, rank, size, story)
    select game, npc, player, note + shift, rank, size, story from copies, regulars.shelves where holder = '2'
)
insert into regulars.people (game, npc, participant, name, first_met, last_seen, visits, interactions)
select game, npc, player, name, first_met, last_seen, visits, interactions
from copies, regulars.people where participant = '2';
