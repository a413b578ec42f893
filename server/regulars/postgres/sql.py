"""Named statements. Each module's SQL is in the .sql file of the same name, under `-- name:` lines.

In a statement that has a game as `m` and an NPC as `n`, `{settings}` stands for the settings that hold for the NPC.
The game's id is taken to be $1, and `{settings:$2}` names another. `{awaits_purge}` says whether the entry `e`
of the game $1 and the NPC $2 is about to be deleted, in which case no reader may have it. `{stay_awaits_purge}` does
so for the chat of a row of `stays`.
"""

import re
from pathlib import Path

# Later ones win: the game's defaults, the template's settings, what a game server gave, and the NPC's own. `n` may be a
# row of nulls. Citus needs the game's id repeated. The empty object is a call, as braces would read as a placeholder.
_SETTINGS = """(
    m.defaults || coalesce((
        select template.settings - array['letta', 'owner', 'template'] from regulars.npcs template
        where n.template is not null and template.game = %s and template.npc = n.template
    ), jsonb_object(array[]::text[])) || coalesce(n.given || n.settings, jsonb_object(array[]::text[]))
)"""
_AWAITS_PURGE = """exists (
    select from regulars.purges p
    where p.game = $1 and p.npc = $2 and p.last_ref >= e.ref and (p.scope <> 'chat' or e.type = 'chat')
      and p.participant = any(regulars.owners_of($2, e.type, e.participant, e.private_to, e.audience, e.body)) offset 0
)"""
# Until then the player is still in the audience of others' chat, so the stay must not lead a reader to it.
_STAY_AWAITS_PURGE = """(stays.chat_is_purged and exists (
    select from regulars.purges p where p.game = $1 and p.npc = $2 and p.participant = stays.participant offset 0
))"""


def statements(module_file: str) -> dict[str, str]:
    text = Path(module_file).with_suffix(".sql").read_text("utf-8")
    text = text.replace("{awaits_purge}", _AWAITS_PURGE).replace("{stay_awaits_purge}", _STAY_AWAITS_PURGE)
    text = re.sub(r"\{settings(?::(.+?))?\}", lambda found: _SETTINGS % (found[1] or "$1"), text)
    parts = re.split(r"^-- name: (\w+)$", text, flags=re.M)
    return {name: body.strip().removesuffix(";") for name, body in zip(parts[1::2], parts[2::2], strict=True)}
