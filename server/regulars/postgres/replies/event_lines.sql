-- name: line_of_event
select *, {screening} from regulars.entries e
where game = $1 and npc = $2 and server = $3 and audience is not null and not {awaits_purge}
  and turn = (select turn from regulars.receipts where game = $1 and npc = $2 and key = $4);
