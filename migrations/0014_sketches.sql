-- One bit for each dimension of each line's embedding, so that a long history can be searched by meaning whole.
alter table regulars.passages add sketches bytea;
alter table regulars.passages alter sketches set storage external;
-- The worker embeds these again. Only a service with an embedding model has any.
update regulars.passages set model = null, vectors = null where model is not null;
