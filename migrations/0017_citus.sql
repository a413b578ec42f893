-- Removes two things that Citus refuses on a sharded table. It takes no time.

-- Whoever makes an archived line pending again now lowers the mark in the same statement.
drop trigger unarchived on regulars.entries;
drop function regulars.lower_archive_mark();

-- A unique key must include the game. That two NPCs never share an agent is now checked under an advisory lock.
alter table regulars.letta_links drop constraint letta_links_agent_key;
