-- name: add
-- A piece of a statement: ingest and the backfill each give it their rows. It does what Tie.plus does.
insert into regulars.ties as t (game, npc, participant, other, name, first_at, last_at, together, weight, latest)
select $1, npc, participant, other, name, first_at, last_at, together, weight, latest from {rows} r
on conflict (game, npc, participant, other) do update
set name = case when excluded.last_at >= t.last_at then excluded.name else t.name end,
    first_at = least(t.first_at, excluded.first_at),
    last_at = greatest(t.last_at, excluded.last_at),
    together = t.together + excluded.together - (abs(excluded.first_at - t.last_at) <= {same_visit_s})::int,
    weight = regulars.faded(t.weight, excluded.last_at - t.last_at, {half_life_s})
        + regulars.faded(excluded.weight, t.last_at - excluded.last_at, {half_life_s})
        - case when abs(excluded.first_at - t.last_at) <= {same_sitting_s} then least(t.latest, excluded.latest) else 0 end,
    latest = case when abs(excluded.last_at - t.last_at) <= {same_sitting_s} then greatest(t.latest, excluded.latest)
                  when excluded.last_at > t.last_at then excluded.latest else t.latest end;

-- name: company
-- A piece of a statement, which gives it the pairs of an NPC and a player. It is null where none has any company.
(
    select jsonb_agg(jsonb_build_array(npc, participant, ties, deeds, actions)) from (
        select npc, participant, (
            select jsonb_agg(jsonb_build_array(other, name, first_at, last_at, together, weight, latest)) from (
                select * from regulars.ties
                where game = $1 and npc = wanted.npc and participant = wanted.participant and is_close
                order by ln(weight) / ln(2) + last_at / {half_life_s} desc, other limit {most_companions}
            ) strongest
        ) as ties, {deeds} as deeds, {actions} as actions
        from {wanted} wanted (npc, participant) offset 0
    ) found
    where ties is not null or deeds is not null or actions is not null
);

-- name: deeds
-- A piece of `company`: the player's newest notes of shared deeds.
(
    select jsonb_agg(jsonb_build_array(text, at, details -> 'with', details -> 'names', hearings) order by at desc) from (
        select * from regulars.notes n
        where game = $1 and npc = wanted.npc and subject = wanted.participant and details ? 'with' and ended is null
          and exists (
              select from regulars.shelves
              where game = $1 and npc = wanted.npc and holder = wanted.participant and note = n.id offset 0
          )
        order by at desc limit {most_deeds}
    ) newest
);

-- name: actions
-- Another piece: the player's newest actions that are not compacted yet, on the servers of their last stays, each
-- with those of others that may be the same deed. $2 is the NPC.
(
    select jsonb_agg(distinct to_jsonb(e)) from (
        select distinct server from (
            select server from regulars.stays
            where game = $1 and participant = wanted.participant and npc = $2 order by at desc limit 2
        ) newest
    ) s, lateral (
        select server, greatest(compacted_turn, turn - {turns_read}) as after from regulars.groups
        where game = $1 and npc = $2 and server = s.server and turn > compacted_turn limit 1
    ) g, lateral (
        select turn, body ->> 'text' as text, case when body ? 'with' then 0 else {most_doers} end as reach
        from regulars.entries
        where game = $1 and npc = $2 and server = g.server and audience is not null and turn > g.after
          and type = 'action' and (
              participant = wanted.participant
              or body -> 'with' @> jsonb_build_array(jsonb_build_object('id', wanted.participant))
          )
        order by turn desc limit {most_deeds}
    ) own, lateral (
        select ref, server, turn, scene, at, type, participant, audience, private_to, body - 'data' as body, run
        from regulars.entries e
        where game = $1 and npc = $2 and server = g.server and audience is not null and type = 'action'
          and turn between own.turn - own.reach and own.turn + own.reach and body ->> 'text' = own.text
          and not body ? 'withheld' and not {awaits_purge}
        offset 0
    ) e
);

-- name: forget
-- Each tie is stored for both players, so the player's own rows lead to the others'.
with own as (delete from regulars.ties where game = $1 and npc = $2 and participant = $3 returning other)
delete from regulars.ties
where game = $1 and npc = $2 and participant = any(array(select other from own)) and other = $3;

-- name: of_player
select other, name, first_at, last_at, together, weight, latest from regulars.ties
where game = $1 and npc = $2 and participant = $3 order by last_at desc, other;

-- name: latest_pairs
-- Each pair once, with the weight that it had when either was last seen.
select t.participant, a.name, t.other, b.name, t.together, t.last_at,
       regulars.faded(t.weight, greatest(a.last_seen, b.last_seen) - t.last_at, {half_life_s})
from (
    select * from regulars.ties
    where game = $1 and npc = $2 and is_close and (participant = $3 or ($3::text is null and participant < other))
    order by last_at desc limit $4
) t,
lateral (select * from regulars.people where game = $1 and npc = $2 and participant = t.participant limit 1) a,
lateral (select * from regulars.people where game = $1 and npc = $2 and participant = t.other limit 1) b;

-- name: time_and_group
-- Where the player last entered. That server's clock counts only while they are still in the group.
select case when g.state -> 'members' ? $3 then greatest(s.last_at, p.last_seen) else p.last_seen end,
       array(select jsonb_object_keys(case when g.state -> 'members' ? $3 then g.state -> 'members' end))
from regulars.people p
left join regulars.groups g on g.game = $1 and g.npc = $2 and g.server = p.server
left join regulars.servers s on s.game = $1 and s.server = p.server
where p.game = $1 and p.npc = $2 and p.participant = $3;
