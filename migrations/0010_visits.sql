-- A greeting reads a player's newest stays, and a companion NPC's search only its newest, however many there are.
-- Building it takes about two seconds for each million visits. It can be interrupted, and then starts again.
create index stays_by_time on regulars.stays (game, npc, participant, at);
