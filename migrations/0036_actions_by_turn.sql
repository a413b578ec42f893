-- An arrival is told of shared deeds that are not compacted yet. Without this, finding them reads all of the chat too.
create index actions_by_turn on regulars.entries (game, npc, server, turn) where type = 'action';
