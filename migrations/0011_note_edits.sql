-- For the graph, and to list a relationship among the notes of both people in it.
create index relationships on regulars.notes (game, npc, id) where kind = 'relationship';

-- A correction has the time of the note that it corrects. Its own time is now kept beside that.
update regulars.notes set details = details || jsonb_build_object('corrected', extract(epoch from created)::float8)
where run is null and inherits <> '{}';
