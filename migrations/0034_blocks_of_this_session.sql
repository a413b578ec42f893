-- A link's own setting now says whether its blocks hold earlier play sessions' talk. All are written again.
alter table regulars.letta_links drop this_session;
update regulars.letta_links set fingerprint = null;
