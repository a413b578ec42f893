-- The refs that an unfinished `regulars rebuild` has left to do. Both are null when none is under way.
alter table regulars.npcs add rebuild_after bigint, add rebuild_until bigint;
