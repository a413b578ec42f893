-- name: npcs
-- Pending lines are counted row by row, since after a rollback some lines past `compacted_turn` are compacted.
-- It reads only open groups, so it does not grow with the number of servers that there have been.
select n.npc, {settings}::text as settings, extract(epoch from n.created)::float8 as created,
       g.live_groups, g.present, g.turns + coalesce(t.turns, 0) as turns, p.pending_turns,
       extract(epoch from greatest(g.changed, t.changed))::float8 as changed,
       (select count(*) from regulars.people where game = $1 and npc = n.npc and participant < 'npc:') + (
           select count(*) from (
               select from regulars.people where game = $1 and npc = n.npc and participant >= 'npc:' order by participant limit 100
           ) met
       ) as known, n.is_spawned,
       (select count(*) from (select from regulars.npcs where game = $1 and template = n.npc order by npc limit 100) f) as followers
from regulars.games m
join (select * from regulars.npcs where game = $1 and npc > $2 {conditions} order by npc limit $3) n on true
left join regulars.npc_totals t on t.game = $1 and t.npc = n.npc, lateral (
    select count(*) filter (where members > 0) as live_groups, coalesce(sum(members), 0) as present,
           coalesce(sum(turn - greatest(counted_turn, 0)), 0) as turns, max(changed) as changed
    from regulars.groups where game = $1 and npc = n.npc and is_open
) g, lateral (
    select count(*) as pending_turns from regulars.groups behind, lateral (
        select from regulars.entries
        where game = $1 and npc = n.npc and server = behind.server and audience is not null
          and turn > behind.compacted_turn and run is null
        offset 0
    ) line
    where behind.game = $1 and behind.npc = n.npc and behind.is_open and behind.turn > behind.compacted_turn
) p
where m.game = $1
order by n.npc;

-- name: groups
-- With $5 they are ordered by their last change, and otherwise by key.
select server, state, turn, (
           select count(*) from regulars.entries
           where game = $1 and npc = $2 and server = g.server and audience is not null
             and turn > g.compacted_turn and run is null
       ) as pending_turns, failures, extract(epoch from changed)::float8 as changed
from regulars.groups g
where game = $1 and npc = $2 and server > $3 and (members > 0 or $6)
order by case when $5 then changed end desc, server limit $4;

-- name: players_by_id
-- `of_npc` narrows this and the next two to one NPC's. Written as `or`, it would keep the planner off the index.
select distinct participant from regulars.people
where game = $1 and {of_npc} and participant > $3 and participant not like 'npc:%'
  and ($5 = '' or participant = $5 or name ~ $6)
order by participant limit $4;

-- name: players_by_time
select participant from regulars.people
where game = $1 and {of_npc} and participant > $3 and participant not like 'npc:%'
  and ($5 = '' or participant = $5 or name ~ $6)
group by participant order by max(last_seen) desc, participant limit $4;

-- name: once_called
-- A name that has changed is left in the journal, of which the latest $4 entries are read, or in `aliases` once pruned.
select participant from (
    select participant, name from regulars.aliases where game = $1 and npc = $2
    union
    (select participant, body ->> 'name' from regulars.entries where game = $1 and npc = $2 order by ref desc limit $4)
    offset 0
) named
where name ~ $3 and participant not like 'npc:%'
group by participant order by participant limit $5;

-- name: players
select wanted.id, (array_agg(p.name order by p.last_seen desc))[1] as name, array_agg(p.npc order by p.npc) as npcs,
       min(p.first_met) as first_met, max(p.last_seen) as last_seen,
       sum(p.visits) as visits, sum(p.interactions) as interactions
from unnest($3::text[]) with ordinality wanted (id, position),
lateral (select * from regulars.people where game = $1 and {of_npc} and participant = wanted.id offset 0) p
group by wanted.id, wanted.position order by wanted.position;
