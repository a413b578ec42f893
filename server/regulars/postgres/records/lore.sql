-- name: all
select title, text from regulars.game_lore where game = $1 order by title, number;

-- name: add
insert into regulars.game_lore (game, title, id, number, text)
select $1, $2, left(encode(sha256(convert_to(text, 'utf8')), 'hex'), 16), number, text from unnest($3::text[]) with ordinality taught (text, number)
on conflict (game, title, id) do update set number = excluded.number;

-- name: delete
delete from regulars.game_lore where game = $1 and title = $2 and text = any($3::text[]);
